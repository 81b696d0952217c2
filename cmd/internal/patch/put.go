package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file turns "this value should be there" into candidates. A value that stands in a module is
// first set through the module's call.

// set proposes to give a node a value, or to take it away for nil. literal is as for propose.
func (p *proposer) set(node *document.Node, value model.Value, literal *config.Origin) {
	if !node.IsPart() && p.mirror(node, nil, value) {
		return
	}
	parent := node.Parent
	isRemovable := parent != nil && parent.IsKeyed() && parent.Key != "locals" && parent.Key != "variable"
	switch {
	case value != nil || !isRemovable:
		p.propose(literal, node.Replace(value))
	case isUsual(node) && node.Document.Format != document.CSV:
		p.propose(literal, node.Replace(nil))
		p.propose(literal, node.Remove())
	default:
		p.propose(literal, node.Remove())
		p.propose(literal, node.Replace(nil))
	}
}

// siblingsOf returns a sample of the other items of a node's collection.
func siblingsOf(node *document.Node) []*document.Node {
	const sample = 20
	if node.Parent == nil || node.Parent.Kind == document.Body {
		return nil
	}
	items := node.Parent.Items()
	near := items[max(node.Index-sample, 0):min(node.Index+sample, len(items))]
	return slices.DeleteFunc(slices.Clone(near), func(item *document.Node) bool { return item == node })
}

// isUsual reports whether a member is in an entry that has siblings, all of which have that member too.
func isUsual(member *document.Node) bool {
	siblings := siblingsOf(member.Parent)
	return len(siblings) > 0 && !slices.ContainsFunc(siblings, func(sibling *document.Node) bool {
		return sibling.Member(member.Key) == nil
	})
}

// insert proposes to set a path within a node that does not have it yet.
func (p *proposer) insert(node *document.Node, path model.Path, value model.Value) {
	for len(path) > 1 && node.Member(path[0].Name) != nil && node.Member(path[0].Name).Kind == document.Object {
		node = node.Member(path[0].Name)
		path = path[1:]
	}
	inner, fits := nested(path[1:], value)
	if !fits || path[0].IsIndex() || p.mirror(node, path, value) {
		return
	}
	step := path[0]
	isAttribute := !step.Key || (len(p.path) > 0 && p.path[len(p.path)-1] == model.Step{Name: step.Name})
	switch {
	case node.Kind == document.Scalar && node.Value() == nil:
		p.propose(nil, node.Replace(model.Object{step.Name: inner}))
	case !node.IsKeyed() || node.Member(step.Name) != nil:
	case isAttribute || node.Kind == document.Body:
		p.propose(nil, node.Set(step.Name, inner))
	default:
		p.propose(nil, node.AddEntry(step.Name, inner))
	}
}

// putIn proposes to set a path within an evaluated collection, wherever that is written.
func (p *proposer) putIn(collection cty.Value, path model.Path, value model.Value) {
	const mostHolders = 2
	inner, rest := descend(collection, path)
	if isLeaf(inner) {
		for _, lack := range config.Origins(inner, config.Missing) {
			p.putIn(lack.Value, slices.Concat(lack.Path, rest), value)
		}
	}
	holders := p.holders(inner)
	if len(rest) == 0 && isLeaf(inner) {
		for _, s := range p.literalSites(inner) {
			holders = append(holders, s.node)
		}
	}
	for _, holder := range holders[:min(len(holders), mostHolders)] {
		if len(rest) == 0 {
			p.set(holder, value, nil)
		} else {
			p.insert(holder, rest, value)
		}
	}
}

// itemOf returns the node, or the expression around it, that is an item of a collection.
func itemOf(node *document.Node) *document.Node {
	for node.Parent != nil && !node.Parent.IsKeyed() && node.Parent.Kind != document.List {
		node = node.Parent
	}
	return node
}

// holders returns the lists or the objects in which the members of a value are written. The one
// with the most of them that nothing else reads comes first. An empty value is its own holder.
func (p *proposer) holders(value cty.Value) []*document.Node {
	var nodes []*document.Node
	for _, holder := range p.weighHolders(value) {
		nodes = append(nodes, holder.node)
	}
	return nodes
}

type weighed struct {
	node   *document.Node
	weight float64
}

func (p *proposer) weighHolders(value cty.Value) []weighed {
	const sample = 16
	if isLeaf(value) {
		return p.emptyHolders(value)
	}
	kind := document.List
	if hasKeys(value) {
		kind = document.Object
	}
	var all []weighed
	members := config.Members(value)
	for _, member := range members[max(len(members)-sample, 0):] {
		item := p.bestItem(member)
		if item.node == nil || item.node.Parent == nil || item.node.Parent.Kind != kind {
			continue
		}
		i := slices.IndexFunc(all, func(known weighed) bool { return known.node == item.node.Parent })
		if i < 0 {
			i = len(all)
			all = append(all, weighed{node: item.node.Parent})
		}
		all[i].weight += item.weight
	}
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	return all
}

func (p *proposer) emptyHolders(value cty.Value) []weighed {
	var all []weighed
	for _, s := range p.literalSites(value) {
		if s.node.Kind != document.Scalar || s.node.Value() == nil {
			all = append(all, weigh(s))
		}
	}
	return all
}

// bestItem returns the item that a member of a collection is most likely written as.
func (p *proposer) bestItem(member cty.Value) weighed {
	var options []weighed
	if isLeaf(member) {
		for _, s := range p.sites(member, config.Literal, config.Reference) {
			options = append(options, weigh(s))
		}
	} else {
		options = p.weighHolders(member)
	}
	if len(options) == 0 {
		return weighed{}
	}
	best := slices.MaxFunc(options, func(a, b weighed) int { return cmp.Compare(a.weight, b.weight) })
	return weighed{itemOf(best.node), min(best.weight, 1)}
}

// weigh favours a site that few read, and that is not evaluated anew for each element of a loop.
func weigh(s site) weighed {
	weight := 1 / float64(max(s.readers, 1))
	if s.node.IsInLoop() {
		weight /= 100
	}
	return weighed{s.node, weight}
}

// moduleOf returns the module instance, among the instance's and those that call it, whose files have a node, or nil.
func (p *proposer) moduleOf(node *document.Node) *config.ModuleInstance {
	for module := p.instance.Module; module != nil; module = module.Parent {
		if slices.Contains(module.Module.Files, node.Document.Name) {
			return module
		}
	}
	return nil
}

// childModuleOf is moduleOf for a module that is called, by a module block or by Terragrunt.
func (p *proposer) childModuleOf(node *document.Node) *config.ModuleInstance {
	module := p.moduleOf(node)
	if module == nil || (module.Parent == nil && module.Module.Dir == ".") {
		return nil
	}
	return module
}

// pathTo returns the name of the attribute of a top-level block that holds a node, and the path from there.
func pathTo(node *document.Node) (string, model.Path) {
	var path model.Path
	for ; node.Parent != nil && node.Parent.Kind != document.Body; node = node.Parent {
		switch node.Parent.Kind {
		case document.Object:
			path = append(path, model.Step{Name: node.Key, Key: true})
		case document.List:
			path = append(path, model.Step{Index: node.Index})
		}
	}
	slices.Reverse(path)
	return node.Key, path
}

// mirror proposes to set, from outside, a path within a node that is a variable's default or a module's
// local value. It reports whether the node is a module's default, which is not to be edited in place.
func (p *proposer) mirror(node *document.Node, within model.Path, value model.Value) (isModuleDefault bool) {
	module := p.moduleOf(node)
	if module == nil {
		return false
	}
	top := node.Top()
	name, path := pathTo(node)
	path = slices.Concat(path, within)
	isCalled := p.childModuleOf(node) != nil
	switch {
	case top.Key == "variable" && top.Kind == document.Body && module.Module.Variables[top.Labels[0]] != nil:
		p.setVariable(module, module.Module.Variables[top.Labels[0]], path, value)
		return isCalled
	case top.Key == "locals" && isCalled:
		for _, variable := range p.overlays(module, name, path) {
			p.overlay(module, variable, path, value)
		}
	}
	return false
}

// overlays returns the variables that a module may lay over one of its local values, the likeliest first.
func (p *proposer) overlays(module *config.ModuleInstance, local string, path model.Path) []*config.Variable {
	const mostGuesses = 2
	var named, guessed []*config.Variable
	for _, name := range p.code.graph(module.Module).variablesReadBy(p.ownerIn(module)) {
		switch variable := module.Module.Variables[name]; {
		case variable == nil || !admits(variable.Type, path):
		case strings.HasSuffix(local, name) || (len(path) > 0 && strings.Contains(local, name)):
			named = append(named, variable)
		case len(path) > 0 && !isScalar(plainValue(module.Variable(name))):
			guessed = append(guessed, variable)
		}
	}
	if len(named) > 0 {
		slices.SortStableFunc(named, func(a, b *config.Variable) int { return len(b.Name) - len(a.Name) })
		return named
	}
	return guessed[:min(len(guessed), mostGuesses)]
}

// ownerIn names the block of a module through which the instance reads it.
func (p *proposer) ownerIn(module *config.ModuleInstance) string {
	owner := p.instance.Resource.Address.String()
	for inner := p.instance.Module; inner != module; inner = inner.Parent {
		owner = "module." + inner.Call.Name
	}
	return owner
}

// admits reports whether a type can have something at a path.
func admits(ty cty.Type, path model.Path) bool {
	for _, step := range path {
		switch {
		case ty == cty.DynamicPseudoType:
			return true
		case ty.IsObjectType() && ty.HasAttribute(step.Name):
			ty = ty.AttributeType(step.Name)
		case ty.IsCollectionType() && ty.IsMapType() != step.IsIndex():
			ty = ty.ElementType()
		default:
			return false
		}
	}
	return true
}

// overlay proposes to set a path in a variable, and then each outer part of the attribute, since a
// module may lay its input over a whole attribute at once.
func (p *proposer) overlay(
	module *config.ModuleInstance, variable *config.Variable, path model.Path, value model.Value,
) {
	type option struct {
		path  model.Path
		value model.Value
	}
	options := []option{{path, value}}
	for cut := 1; p.outer != nil && cut < len(p.path) && cut <= len(path); cut++ {
		outer, found := p.outer(len(p.path) - cut)
		if !found || path[len(path)-cut].Name != p.path[len(p.path)-cut].Name || model.Holds[model.Variable](outer) {
			break
		}
		options = append(options, option{path[:len(path)-cut], outer})
	}
	for _, o := range options {
		if !slices.ContainsFunc(o.path, model.Step.IsIndex) {
			p.setVariable(module, variable, o.path, o.value)
		}
	}
}

// setVariable proposes to set a path within a variable, where the module is given its variables.
func (p *proposer) setVariable(
	module *config.ModuleInstance, variable *config.Variable, path model.Path, value model.Value,
) {
	if given, isSet := module.Given(variable); isSet && !given.IsNull() {
		p.putIn(given, path, value)
		return
	}
	// What is given takes the place of the whole default.
	fallback := model.Value(nil)
	if variable.Default != nil {
		fallback = plainValue(module.Value(variable.Default))
	}
	whole := with(fallback, path, value)
	switch outside := p.outside(module); {
	case outside == nil:
	case outside.Member(variable.Name) != nil:
		p.set(outside.Member(variable.Name), whole, nil)
	case module.Parent != nil:
		if module.Call.ForEach != nil {
			p.passOn(passage{block: outside, each: module.Each, name: variable.Name, fallback: fallback}, whole)
		}
		p.propose(nil, outside.Set(variable.Name, whole))
	case outside.Document.Name == config.TerragruntFile && outside.Kind == document.Body:
		p.insert(outside, model.PathTo("inputs").Attribute(variable.Name), whole)
	default:
		p.propose(nil, outside.Set(variable.Name, whole))
	}
}

// outside returns where a module's variables are set: its call, the last --var-file, or Terragrunt's
// inputs. It is nil for a root module without those, whose defaults are its own to edit.
func (p *proposer) outside(module *config.ModuleInstance) *document.Node {
	switch files := p.code.VarFiles; {
	case module.Parent != nil:
		return p.code.block(module.Call.Block)
	case len(p.Check.Baseline.Options.VarFiles) > 0 && p.code.Syntax(files[len(files)-1]) != nil:
		return p.code.file(files[len(files)-1]).Root
	case p.code.Terragrunt == nil:
		return nil
	}
	unit := p.code.file(config.TerragruntFile).Root
	inputs := unit.Member("inputs")
	if inputs == nil {
		return unit
	}
	for _, node := range slices.Backward(append([]*document.Node{inputs}, inputs.Items()...)) {
		if node.Kind == document.Object && (node == inputs || inputs.Function == "merge") {
			return node
		}
	}
	return nil
}
