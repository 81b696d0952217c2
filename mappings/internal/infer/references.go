package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/link"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Node is an object of one module that may refer to others, or be referred to.
type Node struct {
	// Address is what a reference spells, and Block is the block that declares it.
	Address, Block model.Address
	// Values are its state. Without them nothing refers to it.
	Values model.Object
	// Changing says that a plan changes it. Nothing refers to it then, as its attributes may become unknown.
	Changing bool
	// Schema may be nil. All but its id and arn then count as its configuration.
	Schema *schema.Resource
	// Resource, if set, gets references in place of the literals that name other nodes.
	Resource *model.Resource
}

// export is an attribute by which a node may be known.
type export struct {
	node      *Node
	attribute string
}

type linker struct {
	// ids holds the ids and ARNs that the platform made, and furtherIDs its other ids, by value.
	ids, furtherIDs map[string][]export
	// names holds whatever may be a name.
	names  map[nameKey][]export
	blocks link.Graph
}

// References links the nodes. A wrong reference has the right value, and no plan would expose it, so
// the rules are narrow. dependencies are those that the module has already: no reference closes a cycle.
func References(nodes []Node, dependencies map[model.Address]map[model.Address]bool) {
	l := &linker{
		ids: map[string][]export{}, furtherIDs: map[string][]export{}, names: map[nameKey][]export{},
		blocks: link.Graph{},
	}
	for from, all := range dependencies {
		l.blocks[from] = map[model.Address]bool{}
		for to := range all {
			l.blocks[from][to] = true
		}
	}
	for i := range nodes {
		if !nodes[i].Changing {
			l.export(&nodes[i])
		}
	}
	// Where there is a cycle, a policy that mentions an object gives way to an attribute that needs it.
	for _, rule := range []rule{l.whole, l.sibling, l.part, l.mention} {
		for i := range nodes {
			if node := &nodes[i]; node.Resource != nil {
				node.Resource.Attributes, _ = rewrite(node.Resource.Attributes, site{node: node}, rule).(model.Object)
			}
		}
	}
}

func (l *linker) export(node *Node) {
	kind := lastWord(node.typeName())
	for _, name := range node.Values.Keys() {
		value, _ := node.Values[name].(model.String)
		text := string(value)
		described := node.attribute(name)
		if text == "" || described.Sensitive {
			continue
		}
		e := export{node, name}
		switch {
		case !isDistinctive(text):
		case (name == "id" || name == "arn") && node.isGenerated(name):
			l.ids[text] = append(l.ids[text], e)
		case strings.HasSuffix(name, "_id") && described.Computed && !described.Optional:
			l.furtherIDs[text] = append(l.furtherIDs[text], e)
		}
		l.names[nameKey{kind, text}] = append(l.names[nameKey{kind, text}], e)
	}
	for _, metadata := range node.Values.Objects("metadata") {
		key := nameKey{kind, metadata.Text("name")}
		l.names[key] = append(l.names[key], export{node, metadataName})
	}
}

// metadataName is where the Kubernetes provider has an object's name.
const metadataName = "metadata[0].name"

func (n *Node) attribute(name string) *schema.Attribute {
	if n.Schema != nil && n.Schema.Attributes[name] != nil {
		return n.Schema.Attributes[name]
	}
	generated := name == "id" || name == "arn"
	return &schema.Attribute{Computed: generated, Optional: !generated}
}

// isGenerated reports whether an attribute is the platform's, and no copy of the node's own configuration.
func (n *Node) isGenerated(name string) bool {
	text := model.String(n.Values.Text(name))
	for other, v := range n.Values {
		described := n.attribute(other)
		configured := described.Required || (described.Optional && other != "id" && other != "arn")
		if configured && slices.Contains(slices.Collect(model.Find[model.String](v)), text) {
			return false
		}
	}
	return n.attribute(name).Computed
}

// isDistinctive is false for an id that other text may equal by chance: a short one, a number or a plain word.
func isDistinctive(id string) bool { return len(id) >= 6 && !commonplace.MatchString(id) }

var (
	commonplace = regexp.MustCompile(`^([0-9]+|[a-z]{1,7})$`)
	nameSuffix  = regexp.MustCompile(`(^|_)(name|id|identifier|arn)s?$`)
	segment     = regexp.MustCompile(`[^/:]+`)
)

// site is a place in a node's attributes.
type site struct {
	node *Node
	// attribute is the nearest one, and owner the one around that. dotted is the whole path.
	attribute, owner, dotted string
	// siblings is the object that has the attribute.
	siblings model.Object
	// inDocument says that the place is within a call of jsonencode.
	inDocument bool
}

// rule returns what to write for a string.
type rule func(at site, text string) model.Value

func rewrite(v model.Value, at site, apply rule) model.Value {
	each := func(elements []model.Value) []model.Value {
		rewritten := make([]model.Value, len(elements))
		for i, element := range elements {
			rewritten[i] = rewrite(element, at, apply)
		}
		return rewritten
	}
	switch v := v.(type) {
	case model.String:
		return apply(at, string(v))
	case model.List:
		return model.List(each(v))
	case model.Blocks:
		return model.Blocks(each(v))
	case model.Call:
		at.inDocument = true
		return model.Call{Function: v.Function, Arguments: each(v.Arguments)}
	case model.Object:
		members := make(model.Object, len(v))
		for _, key := range v.Keys() {
			inner := site{node: at.node, attribute: key, owner: at.attribute, siblings: v, inDocument: at.inDocument}
			inner.dotted = strings.TrimPrefix(at.dotted+"."+key, ".")
			members[key] = rewrite(v[key], inner, apply)
		}
		return members
	}
	return v
}

// whole links a string that is an id, an ARN or a name.
func (l *linker) whole(at site, text string) model.Value {
	if at.inDocument {
		return model.String(text)
	}
	found := l.byID(at, text)
	if found == nil {
		found = l.byName(at, text)
	}
	return l.refer(at, text, found)
}

// mention links an id or an ARN in a JSON document.
func (l *linker) mention(at site, text string) model.Value {
	if !at.inDocument {
		return model.String(text)
	}
	return l.refer(at, text, l.byID(at, text))
}

// sibling links a further id of an object that the node already refers to, such as an API's root resource.
func (l *linker) sibling(at site, text string) model.Value {
	if at.inDocument || !nameSuffix.MatchString(at.attribute) {
		return model.String(text)
	}
	return l.refer(at, text, onlyOne(l.furtherIDs[text], func(e export) bool {
		return e.node != at.node && l.blocks[at.node.Block][e.node.Block]
	}))
}

// part links within a string such as integrations/ID or NAME:1, to an object of the same service.
func (l *linker) part(at site, text string) model.Value {
	if at.inDocument || strings.HasPrefix(text, "arn:") || strings.ContainsAny(text, " \n") {
		return model.String(text)
	}
	var parts []model.Value
	done := 0
	for i, span := range segment.FindAllStringIndex(text, -1) {
		piece := text[span[0]:span[1]]
		found := l.byID(at, piece)
		if found == nil && i == 0 && strings.HasPrefix(text, piece+":") {
			found = l.byName(at, piece)
		}
		if found != nil && piece != text && sameService(found.node, at.node) {
			parts = append(parts, model.String(text[done:span[0]]), l.refer(at, piece, found))
			done = span[1]
		}
	}
	return model.Join(append(parts, model.String(text[done:]))...)
}

// byID finds the one object that has an id or an ARN.
func (l *linker) byID(at site, text string) *export {
	all := l.ids[text]
	if len(all) == 0 || slices.ContainsFunc(all, func(e export) bool { return e.node != all[0].node }) {
		return nil
	}
	if len(all) > 1 && strings.HasSuffix(strings.TrimSuffix(at.attribute, "s"), "_id") {
		return &all[1] // its id and its ARN are the same
	}
	return &all[0]
}

func sameService(a, b *Node) bool { return words(a, 2) == words(b, 2) }

// words returns the first words of a node's type: one is its provider, and two are its service.
func words(n *Node, count int) string {
	all := strings.Split(n.Block.Type, "_")
	return strings.Join(all[:min(count, len(all))], "_")
}

func onlyOne(all []export, test func(export) bool) *export {
	i := slices.IndexFunc(all, test)
	if i < 0 || slices.ContainsFunc(all[i+1:], test) {
		return nil
	}
	return &all[i]
}

func (l *linker) refer(at site, text string, to *export) model.Value {
	if to == nil || to.node == at.node {
		return model.String(text)
	}
	if l.blocks.Connect(at.node.Block, to.node.Block) {
		return model.Reference{To: to.node.Address, Attribute: to.attribute}
	}
	comment := at.attribute + " names " + to.node.Address.String() + " literally: a reference would close a cycle."
	if resource := at.node.Resource; !slices.Contains(resource.Comments, comment) {
		resource.Comments = append(resource.Comments, comment)
	}
	return model.String(text)
}
