package patch

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file looks at the instance's own block, for what has no origin because it is not there.

// written follows a path through the block's syntax for as long as it can. It returns the node that it
// has come to, the steps that are left, and the innermost body on the way. The node is nil within a JSON document.
func (p *proposer) written(path model.Path) (*document.Node, model.Path, *config.Body) {
	if !p.isWritten {
		return nil, path, p.body
	}
	body := p.body
	for len(path) > 1 && path[1].IsIndex() && path[1].Index < len(blocksOf(body, path[0].Name)) {
		body = blocksOf(body, path[0].Name)[path[1].Index]
		path = path[2:]
	}
	if len(path) == 0 || body.Block.Expr(path[0].Name) == nil {
		return p.code.block(body.Block), path, body
	}
	node := p.code.nodeAt(body.Block.Expr(path[0].Name).Range())
	for path = path[1:]; node != nil && len(path) > 0 && node.Find(path[:1]) != nil; path = path[1:] {
		node = node.Find(path[:1])
	}
	return node, path, body
}

func blocksOf(body *config.Body, blockType string) []*config.Body {
	isOther := func(nested *config.Body) bool { return nested.Type != blockType }
	return slices.DeleteFunc(slices.Clone(body.Blocks), isOther)
}

// addMember proposes to give a collection or a block what it lacks.
func (p *proposer) addMember(collection cty.Value, rest model.Path, wanted model.Value) {
	node, unwritten, body := p.written(p.path)
	value, fits := nested(rest[1:], wanted)
	if !fits {
		return
	}
	isThere := node != nil && len(unwritten) == len(rest)
	if isThere && node == p.code.block(body.Block) {
		p.addToBlock(body, node, rest[0].Name, value)
		return
	}
	if isThere && node.IsKeyed() {
		p.insert(node, rest, wanted)
	}
	p.putIn(collection, rest, wanted)
	// A map that others read as well gains the key for this resource alone.
	if isThere && !node.IsKeyed() && rest[0].Key && node.MayCall() && collection.IsKnown() {
		arguments := model.List{model.Code(node.Source()), model.Object{rest[0].Name: value}}
		p.propose(nil, node.Replace(model.Call{Function: "merge", Arguments: arguments}))
	}
}

// addToBlock proposes an attribute or nested blocks for a block, or for each entry that the block is made of.
func (p *proposer) addToBlock(body *config.Body, block *document.Node, name string, value model.Value) {
	blocks, isBlocks := value.(model.Blocks)
	for _, dynamic := range body.Block.Blocks {
		if dynamic.Type == "dynamic" && slices.Contains(dynamic.Labels, name) && body == p.body {
			p.putIn(p.instance.Value(dynamic.Expr("for_each")), nil, model.List(blocks))
			p.overrideNearby(nil, model.List(blocks))
		}
	}
	switch {
	case isBlocks:
	case body.Dynamic != nil:
		iterator := body.Type
		if named := p.code.block(body.Dynamic).Member("iterator"); named != nil {
			iterator = named.Source()
		}
		p.passOn(passage{block: block, iterator: iterator, each: body.Each, name: name}, value)
	case p.instance.Resource.ForEach != nil:
		p.passOn(passage{block: block, each: p.instance.Each, name: name}, value)
	}
	p.propose(nil, block.Set(name, value)).block = p.instance.Resource.Block
}

// passage is an attribute on its way from the entries of a collection to the block that is made for each.
type passage struct {
	block *document.Node
	// iterator is "" for each.
	iterator string
	each     cty.Value
	name     string
	// fallback is what the entries without the attribute are to give.
	fallback model.Value
}

// passOn proposes a member for the entry, and a line by which the block reads it from each entry that has it.
func (p *proposer) passOn(through passage, value model.Value) {
	holders := slices.DeleteFunc(p.holders(through.each), func(holder *document.Node) bool {
		return holder.Kind != document.Object || holder.IsInLoop()
	})
	if len(holders) == 0 || !through.block.MayCall() {
		return
	}
	for _, c := range p.collect(func() { p.insert(holders[0], model.Path{}.Attribute(through.name), value) }) {
		c.edits = append(c.edits, p.passing(through, holders[0], value)...)
		p.candidates = append(p.candidates, c)
	}
}

// passing returns the edits by which a block reads an attribute from entries that are like one.
func (p *proposer) passing(through passage, entry *document.Node, value model.Value) []document.Edit {
	each := model.Keyword("each.value")
	if through.iterator != "" {
		each = model.Keyword(through.iterator + ".value")
	}
	code := emit.Compose("lookup(_1, _2, _3)", each, model.String(through.name), through.fallback)
	if strings.Contains(through.block.Source(), "try("+string(each)) {
		code = emit.Compose("try(_1._2, _3)", each, model.Keyword(through.name), through.fallback)
	}
	edits := []document.Edit{through.block.Set(through.name, code)}
	edits = append(edits, admitting(through.block, through.name)...)
	if constraint := p.constraintOf(entry); constraint != nil && constraint.Member(through.name) == nil {
		optional := emit.Compose("optional(_1)", typeOf(value))
		if through.fallback != nil {
			optional = emit.Compose("optional(_1, _2)", typeOf(value), through.fallback)
		}
		edits = append(edits, constraint.Set(through.name, optional))
	}
	return edits
}

// admitting adds a name to each list against which a block's conditions check the keys of an entry.
func admitting(node *document.Node, name string) []document.Edit {
	items := node.Items()
	if node.Function == "setsubtract" && len(items) == 2 && items[0].Source() == "keys(each.value)" {
		allowed, isList := items[1].Value().(model.List)
		if isList && !slices.ContainsFunc(allowed, func(v model.Value) bool { return model.Text(v) == name }) {
			return []document.Edit{items[1].Append(model.String(name))}
		}
	}
	var edits []document.Edit
	for _, item := range items {
		if item.Key != "for_each" {
			edits = append(edits, admitting(item, name)...)
		}
	}
	return edits
}

// constraintOf returns the object type, among the variables that the instance reads, that has all of an
// entry's members, or nil. Such a type would drop any other member.
func (p *proposer) constraintOf(entry *document.Node) *document.Node {
	for module := p.instance.Module; module != nil && entry != nil; module = module.Parent {
		for _, name := range p.code.graph(module.Module).variablesReadBy(p.ownerIn(module)) {
			variable := module.Module.Variables[name]
			if variable == nil || variable.Expr("type") == nil {
				continue
			}
			if found := objectTypeIn(p.code.nodeAt(variable.Expr("type").Range()), entry); found != nil {
				return found
			}
		}
	}
	return nil
}

func objectTypeIn(node, entry *document.Node) *document.Node {
	lacks := func(member *document.Node) bool { return node.Member(member.Key) == nil }
	if node.Kind == document.Object && node.Parent.Function == "object" && !slices.ContainsFunc(entry.Items(), lacks) {
		return node
	}
	for _, item := range node.Items() {
		if found := objectTypeIn(item, entry); found != nil {
			return found
		}
	}
	return nil
}

// typeOf returns a type constraint that takes a value, and others of its attribute.
func typeOf(value model.Value) model.Keyword {
	switch value := value.(type) {
	case model.String:
		return "string"
	case model.Number:
		return "number"
	case model.Bool:
		return "bool"
	case model.List:
		if len(value) > 0 && isScalar(value[0]) {
			return "list(" + typeOf(value[0]) + ")"
		}
	}
	return "any"
}

// variablesBehind names the variables of the instance's module that one of its attributes reads.
func (p *proposer) variablesBehind(attribute string) []string {
	g := p.code.graph(p.instance.Module.Module)
	return g.variablesReadBy(p.instance.Resource.Address.String() + " " + attribute)
}

// placeOfValue returns where a person would edit the value at a path.
func (p *proposer) placeOfValue(path model.Path) place {
	value, rest := descend(p.value, path)
	node, _, _ := p.written(path)
	if holders := p.holdersNear(path[:len(path)-len(rest)]); len(rest) > 0 && len(holders) > 0 {
		return p.placeFor(holders[0])
	}
	if sites := p.sites(value, config.Literal); len(rest) == 0 && len(sites) > 0 && (isLeaf(value) || node == nil) {
		return p.placeFor(sites[0].node)
	}
	if holders := p.holders(value); len(rest) == 0 && len(holders) > 0 && (node == nil || node.Kind != document.List) {
		return p.placeFor(holders[0])
	}
	return p.placeFor(node)
}

// placeOfInstance returns the instance's entry, or else its block.
func (p *proposer) placeOfInstance() place {
	if entries := p.entries(); len(entries) > 0 && isRepeated(p.instance) {
		return p.placeFor(entries[0])
	}
	return p.placeFor(nil)
}

// placeFor returns a node's place. For one in a module that others share, or that is not the user's, it
// is that of the call. A nil node stands for the instance's block.
func (p *proposer) placeFor(node *document.Node) place {
	at := p.code.placeAt(p.instance.Resource.DefRange)
	module := p.instance.Module
	if node != nil {
		at = p.code.placeOf(node)
		module = p.moduleOf(node)
	}
	for ; module != nil && !p.isPrivate(module, at.file); module = module.Parent {
		if module.Parent != nil {
			at = p.code.placeAt(module.Call.DefRange)
		} else if inputs := p.outside(module); inputs != nil && module.Module.Dir != "." {
			at = p.code.placeOf(inputs)
		}
	}
	return at
}

// isPrivate reports whether a file of a module may be edited, and serves no other instance of the module.
func (p *proposer) isPrivate(module *config.ModuleInstance, file string) bool {
	if p.code.moduleCounts == nil {
		p.code.moduleCounts = map[string]int{}
		for _, instance := range p.code.root.Modules() {
			p.code.moduleCounts[instance.Module.Dir]++
		}
	}
	return p.code.moduleCounts[module.Module.Dir] == 1 && p.code.obstacle(file) == ""
}
