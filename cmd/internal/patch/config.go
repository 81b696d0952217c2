package patch

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// config is a root module and the local modules that it calls.
type config struct {
	tree
	root       *module
	modules    []*module
	files      map[string]*file
	containers map[hclsyntax.Node]*container
	imports    []*directive
	// moves holds the moved blocks by the address that they lead from.
	moves map[string]*directive
	// reads counts the calls that read each body.
	reads map[string]int
	// objects holds the attributes that a reference reads, by address.
	objects map[string]model.Object
}

// module is one call of a module, or the root.
type module struct {
	config *config
	dir    string
	// address leads to the module, without keys.
	address   model.Path
	locals    map[string]*node
	resources map[model.Address]*resource
	calls     map[string]*module
	uses      map[string][]use
	// call is where the module is called, and obstacle why it cannot be edited.
	call     place
	obstacle string
}

// place is a position in a file.
type place struct {
	file   *file
	offset int
}

// resource is a resource block. Its block is nil in JSON syntax.
type resource struct {
	place
	module   *module
	address  model.Address
	block    *hclsyntax.Block
	obstacle string
	// instances counts those in the state.
	instances int
	entries   *node
}

// directive is an import or a moved block. Its block is nil in JSON syntax.
type directive struct {
	place
	block *hclsyntax.Block
	to    model.Path
	// address spells the to of an import block.
	address string
	id      hcl.Expression
}

const reasonOverridden = "it is declared twice, or in an override file"

func load(t tree) (*config, error) {
	c := &config{tree: t, files: map[string]*file{}, containers: map[hclsyntax.Node]*container{}, moves: map[string]*directive{}}
	c.reads, c.objects = map[string]int{}, map[string]model.Object{}
	c.root = c.newModule(".", nil)
	if err := c.root.load(nil); err != nil {
		return nil, err
	}
	calls := map[string]int{}
	for _, m := range c.modules {
		calls[m.dir]++
	}
	for _, m := range c.modules {
		if calls[m.dir] > 1 && m.dir != "" {
			m.obstacle = "the module is called more than once, so several objects share its code"
		}
	}
	return c, nil
}

func (c *config) newModule(dir string, address model.Path) *module {
	m := &module{
		config: c, dir: dir, address: address, locals: map[string]*node{},
		resources: map[model.Address]*resource{}, calls: map[string]*module{}, uses: map[string][]use{},
	}
	c.modules = append(c.modules, m)
	return m
}

func (c *config) file(name string) (f *file, err error) {
	if f = c.files[name]; f == nil {
		if f, err = c.open(name); err == nil {
			c.files[name] = f
		}
	}
	return f, err
}

func (c *config) container(f *file, syntax hclsyntax.Node) *container {
	if c.containers[syntax] == nil {
		c.containers[syntax] = newContainer(f, syntax)
	}
	return c.containers[syntax]
}

// top returns the blocks of a file in native syntax.
func (c *config) top(f *file) *container {
	body, _ := f.body.(*hclsyntax.Body)
	return c.container(f, body)
}

// blockAt returns the blocks of a file, and the position of the one that begins at a place.
func (c *config) blockAt(at place) (*container, int) {
	top := c.top(at.file)
	i, _ := slices.BinarySearchFunc(top.items, at.offset, func(it item, start int) int { return cmp.Compare(it.start, start) })
	return top, i
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "module", LabelNames: []string{"name"}},
	{Type: "locals"}, {Type: "import"}, {Type: "moved"},
}}

// load reads the module, which the directories of callers lead to.
func (m *module) load(callers []string) error {
	names, err := m.config.configFiles(m.dir)
	for _, name := range names {
		f, err := m.config.file(name)
		if err != nil {
			return err
		}
		m.noteUses(f)
		content, _, _ := f.body.PartialContent(topLevel) // what is malformed is left for Terraform to report
		for _, block := range content.Blocks {
			if err := m.add(f, block, callers); err != nil {
				return err
			}
		}
	}
	return err
}

func (m *module) add(f *file, block *hcl.Block, callers []string) error {
	at := place{f, block.DefRange.Start.Byte}
	var native *hclsyntax.Block
	if _, isNative := f.body.(*hclsyntax.Body); isNative {
		top, i := m.config.blockAt(at)
		native = top.items[i].block
	}
	switch block.Type {
	case "resource":
		r := &resource{place: at, module: m, address: model.Address{Type: block.Labels[0], Name: block.Labels[1]}, block: native}
		if m.resources[r.address] != nil {
			r.obstacle = reasonOverridden
		}
		m.resources[r.address] = r
	case "locals":
		m.addLocals(f, block.Body)
	case "import":
		to := terraform.AddressIn(terraform.Argument(block.Body, "to"))
		m.config.imports = append(m.config.imports, &directive{at, native, to, to.String(), terraform.ArgumentIfSet(block.Body, "id")})
	case "moved":
		from, to := terraform.AddressIn(terraform.Argument(block.Body, "from")), terraform.AddressIn(terraform.Argument(block.Body, "to"))
		m.config.moves[slices.Concat(m.address, from).String()] = &directive{place: at, block: native, to: slices.Concat(m.address, to)}
	case "module":
		return m.addCall(at, block, append(slices.Clip(callers), m.dir))
	}
	return nil
}

func (m *module) addLocals(f *file, body hcl.Body) {
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		n := &node{scope: &scope{module: m}, file: f, span: spanOf(attribute.Expr.Range())}
		switch native, isNative := attribute.Expr.(hclsyntax.Expression); {
		case m.locals[name] != nil:
			n = n.opaque("local." + name + " is declared twice, or in an override file")
		case isNative:
			n.expr = native
		default:
			n = n.opaque(f.obstacle)
		}
		m.locals[name] = n
	}
}

func (m *module) addCall(at place, block *hcl.Block, callers []string) error {
	name, source := block.Labels[0], model.Text(constant(terraform.ArgumentIfSet(block.Body, "source")))
	if known := m.calls[name]; known != nil {
		known.obstacle = reasonOverridden
		return nil
	}
	child := m.config.newModule("", m.address.Attribute("module").Attribute(name))
	m.calls[name], child.call, child.obstacle = child, at, m.obstacle
	dir := path.Join(m.dir, source)
	if !terraform.IsLocalSource(source) || slices.Contains(callers, dir) {
		child.obstacle = "it is in a remote module"
		return nil
	}
	if child.dir = dir; terraform.ArgumentIfSet(block.Body, "count") != nil || terraform.ArgumentIfSet(block.Body, "for_each") != nil {
		child.obstacle = "the module has count or for_each, so its instances share its code"
	}
	return child.load(callers)
}

// moved returns the address to which the moved blocks lead from another.
func (c *config) moved(address model.Path) model.Path {
	for range len(c.moves) {
		next := c.movedOnce(address)
		if next == nil {
			break
		}
		address = next
	}
	return address
}

func (c *config) movedOnce(address model.Path) model.Path {
	for length := len(address); length > 1; length-- {
		move, rest := c.moves[address[:length].String()], address[length:]
		// A move to an instance is of one instance, not of all.
		if move != nil && len(move.to) > 0 && (len(rest) == 0 || !isKey(rest[0]) || !isKey(move.to[len(move.to)-1])) {
			return slices.Concat(move.to, rest)
		}
	}
	return nil
}

// importsFile is where import blocks go: with the most of the others, or in a file of their own.
func (c *config) importsFile() (*file, error) {
	var best *file
	counts := map[*file]int{}
	for _, d := range c.imports {
		if counts[d.file]++; d.file.obstacle == "" && counts[d.file] > counts[best] {
			best = d.file
		}
	}
	if best != nil {
		return best, nil
	}
	return c.file(emit.ImportsFile + ".tf")
}
