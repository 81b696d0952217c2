package starter

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The domain and the prefix of the basic example and of the tests.
const (
	sampleDomain = "shop.example"
	samplePrefix = "shop-"
)

func (m *Module) takesPrefix() bool { return m.placeholders[varRef(prefixVariable)] != nil }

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
	arguments := []emit.Argument{argument("source", model.String(path))}
	if m.subject != nil {
		arguments = append(arguments, argument(string(domainKind), model.String(sampleDomain)))
	}
	for _, v := range m.basicVariables() {
		arguments = append(arguments, argument(v.Name, varRef(v.Name)))
	}
	if m.takesPrefix() {
		arguments = append(arguments, argument(prefixVariable, model.String(samplePrefix)))
	}
	return newBlock("module", "shop", arguments...)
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
	// sharedIDs names the local value that holds each id which several calls that adopt have,
	// and usedIDs collects those that are read.
	sharedIDs map[model.Value]string
	usedIDs   model.Object
	// declared collects the variables that an example reads.
	declared map[string]variable
	// bound gives, for each keyed placeholder of the baseline, the one that stands in its place in the source.
	bound map[model.Code]model.Code
	// values collects all that the call passes.
	values model.List
}

func (m *Module) newCall(src *genericSource) *call {
	return &call{Module: m, src: src, declared: map[string]variable{}, bound: map[model.Code]model.Code{}}
}

// example returns the documents of the call that reproduces a source, and adds the bodies that it reads to files.
func (m *Module) example(src *genericSource, files map[string][]byte) map[string][]emit.Block {
	dir := "examples/" + src.label + "/"
	c := m.newCall(src)
	block := c.block("../..")
	addBodies(files, dir, c.values)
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

// block returns the call of the module at a path. It has no blank lines, as most calls are a few lines long.
func (c *call) block(path string) emit.Block {
	changes := c.changes()
	arguments := append([]emit.Argument{argument("source", model.String(path))}, c.rootArguments()...)
	for _, p := range c.used[inputKind] {
		if own := c.src.placeholders.byCode[p.code]; own != nil && !c.followsMost(p, own) {
			arguments = append(arguments, argument(p.Name, own.value))
		}
	}
	for _, kind := range []placeholderKind{originKind, externalKind, secretKind} {
		values := model.Object{}
		for _, p := range c.used[kind] {
			if own := c.src.placeholders.byCode[c.bound[p.code]]; own != nil && !c.followsMost(p, own) {
				values[p.Name] = c.valueOf(own)
			}
		}
		if len(values) > 0 {
			c.values = append(c.values, values)
			arguments = append(arguments, onOneLineIfShort(argument(string(kind), values), values))
		}
	}
	for _, g := range c.groups {
		if len(changes[g]) > 0 {
			c.values = append(c.values, changes[g])
			arguments = append(arguments, g.changesArgument(changes[g]))
		}
	}
	return newBlock("module", c.src.label, arguments...)
}

func (g *group) changesArgument(changes model.Object) emit.Argument {
	if g.singleton {
		return onOneLineIfShort(emit.Argument{Name: g.variable, Value: changes[""], Order: g.order()}, changes[""])
	}
	rows := table(g.variable, changes, g.order())
	if len(changes) > 1 {
		return rows
	}
	rows.Order = g.order()
	return onOneLineIfShort(rows, changes)
}

// onOneLineIfShort returns an argument with its value v on one line, if that is not too long to read.
func onOneLineIfShort(a emit.Argument, v model.Value) emit.Argument {
	const longest = 160
	if text := emit.Inline(v, a.Order); len(text) <= longest {
		return argument(a.Name, model.Code(text))
	}
	return a
}

// followsMost reports whether the call can leave a placeholder of the baseline to its default. A default that is
// only this source's own value is passed all the same, so that the module's owner can change it.
func (c *call) followsMost(p, own *placeholder) bool {
	return c.defaultsOfMost[p] && model.Equal(p.value, own.value)
}

func (m *Module) findDefaultsOfMost() map[*placeholder]bool {
	ofMost := map[*placeholder]bool{}
	for _, p := range slices.Concat(m.used[inputKind], m.used[originKind]) {
		count := 0
		for _, src := range m.sources {
			if own := src.placeholders.byCode[p.code]; own != nil && model.Equal(own.value, p.value) {
				count++
			}
		}
		ofMost[p] = count > 1 && m.isMost(count)
	}
	return ofMost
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
	if c.subject == nil || slices.ContainsFunc(c.src.entries, func(e *entry) bool { return e.typ.isSubject }) {
		return arguments
	}
	if c.createsSubject() {
		arguments = append(arguments, argument(c.createName(), model.Bool(false)))
	}
	id := c.literalOrVariable(model.String(root.ID), c.subjectIDName(), "The id of the "+c.subject.Kind+".")
	return append(arguments, argument(c.subjectIDName(), id))
}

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
		return nonsensitive(c.valueOf(p))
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
	if local := c.sharedIDs[value]; local != "" {
		c.usedIDs[local] = value
		return localRef(local)
	}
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
		return c.literalOrVariable(model.String(target.valueOf(attribute)),
			nameOf(c.catalog.Short(g.Name), target.key, attribute), "The "+attribute+" of "+g.Name+" "+target.key+".")
	}
	output := emit.Compose("module._1._2", name(c.src.label), name(c.outputName(g, attribute)))
	if g.singleton {
		return output
	}
	return emit.Compose("_1[_2]", output, model.String(target.key))
}
