package starter

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// sampleDomain is the domain of the basic example and of the tests.
const sampleDomain = "shop.example"

func (m *Module) basicInputs() []input {
	inputs := m.ownerInputs()
	if m.subject != nil && !m.createsSubject() {
		inputs = append(inputs, m.subjectInputs()...)
	}
	for i := range inputs {
		inputs[i].validations = nil // the module has them
	}
	return inputs
}

func (m *Module) basicCall(path string) emit.Block {
	var arguments []emit.Argument
	if m.subject != nil {
		arguments = append(arguments, argument(string(domainName), model.String(sampleDomain)))
	}
	for _, in := range m.basicInputs() {
		arguments = append(arguments, argument(in.name, code("var.%s", in.name)))
	}
	return emit.Block{Type: "module", Labels: []string{"shop"}, Groups: [][]emit.Argument{{argument("source", model.String(path))}, arguments}}
}

// call is a call of the module that gives one source.
type call struct {
	*Module
	src *source
	// adopts says that the call is the source's own, and so has its ids and what is
	// its owner's. An example has a variable for each id and secret instead.
	adopts bool
	// outside returns the value of an external id, in a call that adopts.
	outside func(mappings.Referent) model.Value
	// variables collects those that an example reads.
	variables map[string]input
}

// example returns the documents of the call that reproduces a source, and adds the bodies that it reads to files.
func (m *Module) example(src *source, files map[string][]byte) map[string][]emit.Block {
	c, dir := &call{Module: m, src: src, variables: map[string]input{}}, "examples/"+src.label+"/"
	block := c.block("../..")
	addBodies(files, dir, valuesOf(block))
	var inputs []input
	for _, name := range slices.Sorted(maps.Keys(c.variables)) {
		inputs = append(inputs, c.variables[name])
	}
	return map[string][]emit.Block{dir + "main.tf": {block}, dir + "variables.tf": inputBlocks(inputs), dir + "versions.tf": m.versionsBlocks()}
}

func valuesOf(block emit.Block) (values model.List) {
	for _, a := range slices.Concat(block.Groups...) {
		values = append(values, a.Value)
		for _, row := range a.Entries {
			values = append(values, row.Value)
		}
	}
	return values
}

func (c *call) block(path string) emit.Block {
	groups := [][]emit.Argument{{argument("source", model.String(path))}, c.identity()}
	for _, kind := range []placeholderKind{origin, external, secret} {
		values := model.Object{}
		for _, p := range c.usedOf(kind) {
			values[p.name] = c.fillIn(c.src.placeholders[p.code])
		}
		if len(values) > 0 {
			groups = append(groups, []emit.Argument{{Name: string(kind), Value: values, Tall: true}})
		}
	}
	changes := c.changes()
	for _, g := range c.groups {
		if rows := changes[g]; len(rows) > 0 && g.single {
			groups = append(groups, []emit.Argument{{Name: g.input, Value: rows[""], Order: g.order()}})
		} else if len(rows) > 0 {
			groups = append(groups, []emit.Argument{table(g.input, rows, g.order())})
		}
	}
	return emit.Block{Type: "module", Labels: []string{c.src.label}, Groups: groups}
}

// identity returns the arguments that say which root the call is for.
func (c *call) identity() (arguments []emit.Argument) {
	root := c.src.root
	if c.subject != nil {
		arguments = append(arguments, argument(string(domainName), model.String(root.Name)))
	}
	if c.takesOwner() {
		arguments = append(arguments, argument(string(owner), c.fillIn(&placeholder{kind: owner, value: model.String(root.Owner)})))
	}
	for _, p := range c.usedOf(region) {
		arguments = append(arguments, argument(c.src.region.Kind, p.value))
	}
	if c.subject == nil || slices.ContainsFunc(c.src.entries, func(e *entry) bool { return e.group.isSubject }) {
		return arguments
	}
	if c.createsSubject() {
		arguments = append(arguments, argument("create_"+c.subject.Kind, model.Bool(false)))
	}
	id := c.subject.Kind + "_id"
	return append(arguments, argument(id, c.hidden(id, "The id of the "+c.subject.Kind+".", model.String(root.ID))))
}

// changes returns, by group and key, what the source has that the baseline does not.
func (c *call) changes() map[*group]model.Object {
	changes := map[*group]model.Object{}
	for _, e := range slices.Concat(c.src.entries, c.src.parts) {
		own := maps.Clone(e.exact)
		if base := e.group.baseline[e.key]; base != nil {
			if maps.DeleteFunc(own, func(name string, v model.Value) bool { return model.Equal(v, base.general[name]) }); len(own) == 0 {
				continue
			}
		} else if e.owned != "" && !c.adopts {
			continue
		}
		if changes[e.group] == nil {
			changes[e.group] = model.Object{}
		}
		changes[e.group][e.key] = c.concrete(own, cmp.Or(e.group.whole, e.group))
	}
	return changes
}

// concrete fills in the placeholders and references of an entry that the call passes in.
func (c *call) concrete(attributes model.Object, from *group) model.Value {
	return asData(model.MapLeaves(attributes, nil, func(_ model.Path, leaf model.Value) model.Value {
		switch leaf := leaf.(type) {
		case model.Reference:
			return c.reference(leaf, from)
		case model.File:
			leaf.Path = "files/" + c.src.label + leaf.Path[len("files"):]
			return leaf
		case model.Code:
			if p := c.src.placeholders[leaf]; p != nil && p.kind == secret {
				return c.unmarked(p)
			} else if p != nil {
				return c.fillIn(p)
			}
		}
		return leaf
	}))
}

// unmarked returns a secret for an entry. A mark on it would spread to the whole
// entry in the module, and the provider's schema marks what must not be shown.
func (c *call) unmarked(p *placeholder) model.Value {
	if variable, _ := p.value.(model.Variable); variable.Nonsensitive {
		return c.fillIn(p) // the entry unmarks it already
	}
	return model.Call{Function: "nonsensitive", Arguments: model.List{c.fillIn(p)}}
}

func (c *call) fillIn(p *placeholder) model.Value {
	switch p.kind {
	case owner:
		return c.hidden(string(owner), "The id of the account.", p.value)
	case subjectID:
		if !c.adopts {
			return code("module.%s.%s_id", c.src.label, c.subject.Kind)
		}
	case external:
		if c.adopts {
			return c.outside(p.referent)
		}
		return c.hidden(p.name, "For "+p.usedBy+".", nil)
	case secret:
		if variable, _ := p.value.(model.Variable); c.adopts {
			variable.Nonsensitive = false
			return variable
		}
		c.variables[p.name] = input{name: p.name, description: "For " + p.usedBy + ".", typ: "string", required: true, sensitive: true}
		return code("var.%s", p.name)
	}
	return p.value
}

// hidden returns a value of the source's, which an example takes from a variable.
func (c *call) hidden(name, description string, value model.Value) model.Value {
	if c.adopts {
		return value
	}
	c.variables[name] = input{name: name, description: description, typ: "string", required: true}
	return code("var.%s", name)
}

// reference reads another entry through the module's outputs, unless that would
// close a cycle, or the call lacks the entry.
func (c *call) reference(reference model.Reference, from *group) model.Value {
	g, target := c.byType[reference.To.Type], c.src.byPlace[reference.To]
	switch output := "module." + c.src.label + "." + c.outputName(g, reference.Attribute); {
	case g == from || g.reaches(from, map[*group]bool{}) || (target.owned != "" && !c.adopts):
		return c.hidden(nameOf(c.catalog.Short(g.Name), target.key, reference.Attribute),
			"The "+reference.Attribute+" of "+g.Name+" "+target.key+".", model.String(target.item.Exports[reference.Attribute]))
	case g.single:
		return model.Code(output)
	default:
		return code("%s[%s]", output, model.Quote(target.key))
	}
}
