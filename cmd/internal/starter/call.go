package starter

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// sampleDomain is the domain of the basic example and of the tests.
const sampleDomain = "shop.example"

func (m *Module) basicVariables() []variable {
	variables := m.ownerVariables()
	if !m.createsSubject() {
		variables = append(variables, m.subjectVariables()...)
	}
	for i := range variables {
		variables[i].validations = nil // the module has them
	}
	return variables
}

// basicCall is the smallest call of the module at a path.
func (m *Module) basicCall(path string) emit.Block {
	var arguments []emit.Argument
	if m.subject != nil {
		arguments = append(arguments, argument(string(domainKind), model.String(sampleDomain)))
	}
	for _, v := range m.basicVariables() {
		arguments = append(arguments, argument(v.Name, varRef(v.Name)))
	}
	block := newBlock("module", "shop", argument("source", model.String(path)))
	block.Groups = append(block.Groups, arguments)
	return block
}

// call is a call of the module that gives one source.
type call struct {
	*Module
	src *genericSource
	// adopts says that the call is the source's own, and so has its ids and what is
	// its owner's. An example has a variable for each id and secret instead.
	adopts bool
	// inRoot gives, in a call that adopts, the address of each object that the root module declares itself.
	inRoot map[*mappings.Item]model.Address
	// declared collects the variables that an example reads.
	declared map[string]variable
}

// example returns the documents of the call that reproduces a source, and adds the bodies that it reads to files.
func (m *Module) example(src *genericSource, files map[string][]byte) map[string][]emit.Block {
	dir := "examples/" + src.label + "/"
	c := &call{Module: m, src: src, declared: map[string]variable{}}
	block := c.block("../..")
	addBodies(files, dir, valuesOf(block))
	var variables []variable
	for _, name := range slices.Sorted(maps.Keys(c.declared)) {
		variables = append(variables, c.declared[name])
	}
	return map[string][]emit.Block{
		dir + "main.tf":      {block},
		dir + "variables.tf": variableBlocks(variables),
		dir + "versions.tf":  m.versionsBlocks(),
	}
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
	groups := [][]emit.Argument{{argument("source", model.String(path))}, c.rootArguments()}
	for _, kind := range []placeholderKind{originKind, externalKind, secretKind} {
		values := model.Object{}
		for _, p := range c.usedOf(kind) {
			values[p.Name] = c.valueOf(c.src.placeholders.byCode[p.code])
		}
		if len(values) > 0 {
			groups = append(groups, []emit.Argument{{Name: string(kind), Value: values, Tall: true}})
		}
	}
	for _, g := range c.groups {
		changes := c.changes(g)
		if len(changes) > 0 && g.singleton {
			groups = append(groups, []emit.Argument{{Name: g.variable, Value: changes[""], Order: g.order()}})
		} else if len(changes) > 0 {
			groups = append(groups, []emit.Argument{table(g.variable, changes, g.order())})
		}
	}
	return emit.Block{Type: "module", Labels: []string{c.src.label}, Groups: groups}
}

// rootArguments say which root the call is for.
func (c *call) rootArguments() (arguments []emit.Argument) {
	root := c.src.root
	if c.subject != nil {
		arguments = append(arguments, argument(string(domainKind), model.String(root.Name)))
	}
	if c.takesOwner() {
		owner := c.valueOf(&placeholder{kind: ownerKind, value: model.String(root.Owner)})
		arguments = append(arguments, argument(string(ownerKind), owner))
	}
	for _, p := range c.usedOf(regionKind) {
		arguments = append(arguments, argument(c.src.region.Kind, p.value))
	}
	if c.subject == nil || slices.ContainsFunc(c.src.entries, func(e *entry) bool { return e.typ.isSubject }) {
		return arguments
	}
	if c.createsSubject() {
		arguments = append(arguments, argument(c.createName(), model.Bool(false)))
	}
	id := c.literalOrVariable(model.String(root.ID), c.subjectIDName(), "The id of the "+c.subject.Kind+".")
	return append(arguments, argument(c.subjectIDName(), id))
}

// changes returns, by key, what the source has of a group that the baseline does not.
func (c *call) changes(g *group) model.Object {
	changes := model.Object{}
	for _, e := range g.entries {
		if c.src.byID[e.id()] != e {
			continue
		}
		own := maps.Clone(e.exact)
		if base := g.baseline[e.key]; base != nil {
			maps.DeleteFunc(own, func(name string, v model.Value) bool { return model.Equal(v, base.generic[name]) })
			if len(own) == 0 {
				continue
			}
		} else if c.omits(e) {
			continue
		}
		changes[e.key] = c.fillIn(own, g.resourceGroup())
	}
	return changes
}

// omits reports whether an entry is one that only its owner's own call has.
func (c *call) omits(e *entry) bool { return e.ownedBecause != "" && !c.adopts }

// fillIn replaces the placeholders and references of an entry that the call passes in.
func (c *call) fillIn(attributes model.Object, from *group) model.Value {
	return blocksAsLists(model.MapLeaves(attributes, nil, func(_ model.Path, leaf model.Value) model.Value {
		switch leaf := leaf.(type) {
		case model.Reference:
			return c.reference(leaf, from)
		case model.File:
			leaf.Path = "files/" + c.src.label + strings.TrimPrefix(leaf.Path, "files")
			return leaf
		case model.Code:
			if p := c.src.placeholders.byCode[leaf]; p != nil {
				return c.nonsensitiveValueOf(p)
			}
		}
		return leaf
	}))
}

// nonsensitiveValueOf is valueOf for use in an entry. A secret's mark would spread to the whole entry in the module,
// and the provider's schema marks what must not be shown. The entry may have its own call of nonsensitive.
func (c *call) nonsensitiveValueOf(p *placeholder) model.Value {
	if secret, isSecret := p.value.(model.Variable); isSecret && !secret.Nonsensitive {
		return model.Call{Function: "nonsensitive", Arguments: model.List{c.valueOf(p)}}
	}
	return c.valueOf(p)
}

// valueOf returns what the call passes for a placeholder.
func (c *call) valueOf(p *placeholder) model.Value {
	switch p.kind {
	case ownerKind:
		return c.literalOrVariable(p.value, string(ownerKind), "The id of the account.")
	case subjectIDKind:
		if !c.adopts {
			return emit.Compose("module._1._2", name(c.src.label), name(c.subjectIDName()))
		}
	case externalKind:
		to := p.Referent
		if address, declared := c.inRoot[to.Item]; declared && to.Item.Values.Text(to.Attribute) == to.Value {
			return model.Reference{To: address, Attribute: to.Attribute}
		}
		return c.literalOrVariable(p.value, p.Name, "For "+p.UsedBy+".")
	case secretKind:
		if secret, _ := p.value.(model.Variable); c.adopts {
			secret.Nonsensitive = false
			return secret
		}
		secret := requiredString(p.Name, "For "+p.UsedBy+".")
		secret.sensitive = true
		c.declared[p.Name] = secret
		return varRef(p.Name)
	}
	return p.value
}

// literalOrVariable returns a value of the source's in a call that adopts. An example takes it from a variable.
func (c *call) literalOrVariable(value model.Value, name, description string) model.Value {
	if c.adopts {
		return value
	}
	c.declared[name] = requiredString(name, description)
	return varRef(name)
}

// reference reads another entry through the module's outputs, unless that would
// close a cycle, or the call lacks the entry.
func (c *call) reference(reference model.Reference, from *group) model.Value {
	attribute := reference.Attribute
	target := c.src.byID[reference.To]
	g := c.byType[target.typ.Name]
	if g == from || g.reaches(from, map[*group]bool{}) || c.omits(target) {
		return c.literalOrVariable(model.String(target.item.Exports[attribute]),
			nameOf(c.catalog.Short(g.Name), target.key, attribute), "The "+attribute+" of "+g.Name+" "+target.key+".")
	}
	output := emit.Compose("module._1._2", name(c.src.label), name(c.outputName(g, attribute)))
	if g.singleton {
		return output
	}
	return emit.Compose("_1[_2]", output, model.String(target.key))
}
