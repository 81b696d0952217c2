package patch

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file adds unmanaged objects to the collections that their siblings come from.

// addEntries searches for an entry for each object. It reports whether another search may find more.
func (a *adder) addEntries(open []*addition) bool {
	goals := make([]*goal, len(open))
	for i, added := range open {
		goals[i] = a.entryGoal(added)
		goals[i].judge = func(t *trial, c *candidate) (bool, reason) {
			address, found := a.match(t, c, added)
			if found {
				t.claim(address, added.item)
				t.owners[added.task] = address
			}
			return found, reason{}
		}
	}
	best := a.reach(goals, nil)
	isCrowded := false
	for i, added := range open {
		isCrowded = isCrowded || (goals[i].wasCrowdedOut && goals[i].accepted == nil)
		if goals[i].accepted != nil {
			added.address = best.owners[added.task]
			added.isPatched = true
			added.isHome = a.isHome(added.address, a.code.Resource(added.address).DefRange.Filename, added.item)
		}
	}
	return isCrowded && best != nil
}

// match finds the new instance that a candidate has made of an object.
func (a *adder) match(t *trial, c *candidate, added *addition) (addrs.Address, bool) {
	if address, isKnown := t.owners[added.task]; isKnown {
		return address, true
	}
	for _, address := range t.freshLike(added.typeName, added.wanted) {
		if t.claimed[address] || address.Mode != addrs.Managed || address.Name != c.target.Name {
			continue
		}
		if a.isFree(address, added.item.ID()) && a.declares(added, t.after.root.Instance(address), c.assumed) {
			return address, true
		}
	}
	return addrs.Address{}, false
}

// entryGoal tries the block that generate would choose, then entries like the siblings', then any block of the type.
func (a *adder) entryGoal(added *addition) *goal {
	var guessed []candidate
	templates := a.siblings[kinOf(added.item)].likest(added.item.Attributes)
	stages := []func() []candidate{func() []candidate { return a.inNaturalBlock(added) }}
	for _, template := range templates {
		stages = append(stages, func() []candidate {
			certain, others := a.likeSibling(added, template)
			guessed = append(guessed, others...)
			return certain
		})
	}
	stages = append(stages, func() []candidate { return guessed }, func() []candidate { return a.inAnyBlock(added) })
	g := &goal{}
	tried := map[document.Identity]bool{}
	g.more = func() []candidate {
		for len(stages) > 0 {
			fresh := slices.DeleteFunc(stages[0](), func(c candidate) bool { return tried[c.edits[0].Identity()] })
			stages = stages[1:]
			for i, c := range fresh {
				tried[c.edits[0].Identity()] = true
				fresh[i].kind = c.target.Config().String() + " " + strconv.Itoa(len(tried))
				for _, warning := range added.item.Warnings {
					c.edits[0].Comments = append(c.edits[0].Comments, "Warning: "+warning+".")
				}
			}
			if len(fresh) > 0 {
				return fresh
			}
		}
		return nil
	}
	return g
}

// siblings are the managed objects of one kin.
type siblings struct {
	all []holding
	// byValue holds a few of those that come from a collection, for each value of each attribute
	// and for each set of attributes.
	byValue map[[2]string][]*holding
}

func shapeOf(attributes model.Object) [2]string {
	return [2]string{"", strings.Join(attributes.Keys(), " ")}
}

func (s *siblings) index() {
	const perValue, perBlock = 12, 2
	s.byValue = map[[2]string][]*holding{}
	for i := range slices.Backward(s.all) {
		h := &s.all[i]
		if !isRepeated(h.instance) {
			continue
		}
		keys := [][2]string{{}, shapeOf(h.item.Attributes)}
		for name, value := range h.item.Attributes {
			keys = append(keys, [2]string{name, model.Text(value)})
		}
		for _, key := range keys {
			known := s.byValue[key]
			inBlock := 0
			for _, other := range known {
				if other.instance.Resource == h.instance.Resource {
					inBlock++
				}
			}
			if len(known) < perValue && inBlock < perBlock {
				s.byValue[key] = append(known, h)
			}
		}
	}
}

// isRepeated reports whether an instance is one of a collection: its block's, or that of a module call above it.
func isRepeated(instance *config.Instance) bool {
	for module := instance.Module; module != nil; module = module.Parent {
		if module.Key != addrs.NoKey {
			return true
		}
	}
	return instance.Address.Key != addrs.NoKey
}

// likest returns the siblings that have the most in common with an object. s may be nil.
func (s *siblings) likest(attributes model.Object) []*holding {
	const most = 6
	if s == nil {
		return nil
	}
	if s.byValue == nil {
		s.index()
	}
	found := slices.Concat(s.byValue[shapeOf(attributes)], s.byValue[[2]string{}])
	for _, name := range attributes.Keys() {
		found = append(found, s.byValue[[2]string{name, model.Text(attributes[name])}]...)
	}
	scores := map[*holding]int{}
	found = slices.DeleteFunc(found, func(h *holding) bool {
		_, isRepeat := scores[h]
		scores[h] = likeness(h.item.Attributes, attributes)
		if h.item.Attributes.Text("type") == attributes.Text("type") {
			scores[h] += len(attributes) // collections are most often split by this
		}
		return isRepeat
	})
	slices.SortStableFunc(found, func(a, b *holding) int { return scores[b] - scores[a] })
	return found[:min(len(found), most)]
}

// anchors returns the leaves that are most likely the instance's own, one in each collection that has any.
func (p *proposer) anchors() []*document.Node {
	const most = 3
	kinds := []config.Kind{config.Literal, config.Reference}
	sites := slices.Concat(p.sites(p.instance.Each, kinds...), p.sites(p.value, kinds...))
	for module := p.instance.Module; module != nil; module = module.Parent {
		sites = append(sites, p.sites(module.Each, kinds...)...)
	}
	depths := map[*document.Node]int{}
	names := map[*document.Node]string{}
	sites = slices.DeleteFunc(sites, func(s site) bool {
		name, path := pathTo(s.node)
		depths[s.node] = len(path)
		names[s.node] = s.node.Document.Name + " " + name
		return len(path) == 0 || s.node.IsInLoop() || (p.isInOwnBlock(s.node) && name != "for_each" && name != "count")
	})
	slices.SortStableFunc(sites, func(a, b site) int {
		return cmp.Or(max(a.readers, 1)-max(b.readers, 1), depths[b.node]-depths[a.node])
	})
	var anchors []*document.Node
	for _, s := range sites {
		isNew := !slices.ContainsFunc(anchors, func(known *document.Node) bool { return names[known] == names[s.node] })
		if isNew && len(anchors) < most && (len(anchors) == 0 || s.readers <= sites[0].readers+1) {
			anchors = append(anchors, s.node)
		}
	}
	return anchors
}

// entries returns the items that may each be what makes the instance: the likeliest, and then from the innermost out.
func (p *proposer) entries() []*document.Node {
	var all []*document.Node
	add := func(node *document.Node) {
		isItem := node != nil && node.Parent != nil && node.Parent.Kind != document.Body
		if isItem && !node.IsInLoop() && !slices.Contains(all, node) {
			all = append(all, node)
		}
	}
	if !isLeaf(p.instance.Each) && hasKeys(p.instance.Each) {
		add(p.bestItem(p.instance.Each).node)
	}
	texts := p.instance.Address.Key.String() + string(p.instance.Address.Module)
	for text := range model.Find[model.String](plainValue(p.value)) {
		texts += "\n" + string(text)
	}
	for _, anchor := range p.anchors() {
		isEntry := func(node *document.Node) bool { return node.Parent != nil && node.Parent.Kind != document.Body }
		for node := itemOf(anchor); isEntry(node); node = itemOf(node.Parent) {
			isAttribute := p.instance.Resource.Expr(node.Key) != nil && node.Kind == document.Scalar
			if node.Parent.Kind == document.List || (strings.Contains(texts, node.Key) && !isAttribute) {
				add(node)
			}
		}
	}
	return all
}

// likeSibling returns the entries that a sibling's suggests: those that it gives a whole pattern for, and the others.
func (a *adder) likeSibling(added *addition, sibling *holding) (certain, guessed []candidate) {
	p := a.newProposer(added.task, sibling.instance)
	p.ids = map[string]string{sibling.item.ObjectID: added.item.ObjectID, sibling.item.ImportID: added.item.ImportID}
	object := counterpart{template: p.value, was: sibling.item.Values, wanted: added.wanted, live: added.item.Values}
	if added.isEarlier {
		object.live = added.item.Values.Pick("ttl", "proxied")
		object.was = nil
	}
	for _, entry := range p.entries() {
		label := added.label
		if key, _ := sibling.instance.Address.Key.Text(); strings.Contains(cmp.Or(entry.Key, key), "/") || label == "" {
			label = cmp.Or(added.item.Name.Key, added.item.Name.Label)
		}
		for _, made := range p.cloneEntry(entry, object, label) {
			p.placeClone(entry, made)
			for _, c := range p.finished() {
				c.target = sibling.instance.Address
				c.assumed = sibling.stored
				if made.guesses == 0 {
					certain = append(certain, c)
				} else {
					guessed = append(guessed, c)
				}
			}
		}
	}
	return certain, guessed
}

// placeClone proposes a clone beside the entry that it is like, and has the block read what is new in it.
func (p *proposer) placeClone(entry *document.Node, made clone) {
	collection := entry.Parent
	if collection.Kind == document.Object {
		p.insert(collection, model.Path{}.Key(made.key), made.value)
	} else {
		p.appendTo(collection, made.value)
	}
	var passing []document.Edit
	for _, name := range made.unpassed.Keys() {
		through := passage{block: p.code.block(p.instance.Resource.Block), name: name}
		passing = append(passing, p.passing(through, made.holder, made.unpassed[name])...)
	}
	for i, c := range p.candidates {
		if c.edits[0].Node == collection {
			c.edits[0].Like = entry
		}
		p.candidates[i].edits = slices.Concat(c.edits, passing)
	}
}

// appendTo proposes a last element, which changes no other's index.
func (p *proposer) appendTo(list *document.Node, value model.Value) {
	if list.Top().Key == "variable" && p.mirror(list, nil, append(elementsOf(list.Value()), value)) {
		return
	}
	p.propose(nil, list.Append(value))
}

// form is a for_each block in one module instance, as its syntax says that it reads its entries.
type form struct {
	// instance stands for one that the block may not have.
	instance *config.Instance
	readings map[string]entryReading
	// collections are where its entries may be written.
	collections []*document.Node
}

// formsFor returns the for_each blocks of an object's type in the modules that manage anything of its zone.
func (a *adder) formsFor(added *addition) []*form {
	if known, isKnown := a.forms[kinOf(added.item)]; isKnown {
		return known
	}
	modules := []*config.ModuleInstance{a.reading.root}
	for _, h := range a.inRoot[added.Root.ID] {
		if !slices.Contains(modules, h.instance.Module) {
			modules = append(modules, h.instance.Module)
		}
	}
	var forms []*form
	for _, module := range modules {
		for _, address := range slices.SortedFunc(maps.Keys(module.Module.Resources), addrs.Address.Compare) {
			if resource := module.Module.Resources[address]; address.Type == added.typeName && resource.ForEach != nil {
				forms = append(forms, a.formOf(added, module, resource))
			}
		}
	}
	a.forms[kinOf(added.item)] = forms
	return forms
}

func (a *adder) formOf(added *addition, module *config.ModuleInstance, resource *config.Resource) *form {
	f := &form{readings: map[string]entryReading{}}
	address := module.Address.Resolve(resource.Address)
	f.instance = &config.Instance{Address: address, Resource: resource, Module: module, Each: null}
	for name, attribute := range resource.Attributes {
		f.readings[name] = readingOf(attribute.Expr)
	}
	for _, block := range resource.Blocks {
		if block.Type == "dynamic" && block.Expr("for_each") != nil {
			f.readings[block.Labels[0]] = readingOf(block.Expr("for_each"))
		}
	}
	f.collections = a.newProposer(added.task, f.instance).holders(module.Value(resource.ForEach))
	return f
}

// inNaturalBlock proposes the entry that generate would write, if the block that it would write it in is there.
func (a *adder) inNaturalBlock(added *addition) []candidate {
	natural := addrs.FromModel(a.lock.naturalAddress(added.item))
	for _, f := range a.formsFor(added) {
		if a.lock != nil && natural.Key != addrs.NoKey && f.instance.Address == natural.Block() {
			return a.inForm(added, f)
		}
	}
	return nil
}

func (a *adder) inAnyBlock(added *addition) []candidate {
	var all []candidate
	for _, f := range a.formsFor(added) {
		// Without a sibling to go by, only a zone that is known to be the object's will do.
		if a.siblings[kinOf(added.item)] != nil || f.instance.Module.Parent != nil || namesRootOf(f.instance, added) {
			all = append(all, a.inForm(added, f)...)
		}
	}
	return all
}

func namesRootOf(instance *config.Instance, added *addition) bool {
	code := codeOf(instance)
	return !slices.ContainsFunc(added.item.Style().Shared, func(name string) bool {
		return code[name] == unknown && readingOf(instance.Resource.Expr(name)).member == ""
	})
}

func (a *adder) inForm(added *addition, f *form) []candidate {
	p := a.newProposer(added.task, f.instance)
	made := f.entryFor(added)
	for _, collection := range f.collections[:min(len(f.collections), 1)] {
		if collection.Kind == document.Object {
			p.insert(collection, model.Path{}.Key(made.key), made.value)
		}
	}
	module := f.instance.Module
	reader := f.instance.Resource.Address.String() + " for_each"
	for _, name := range a.reading.graph(module.Module).variablesReadBy(reader) {
		if variable := module.Module.Variables[name]; variable != nil {
			p.addToVariable(variable, made)
		}
	}
	block := a.reading.block(f.instance.Resource.Block)
	var passing []document.Edit
	for _, name := range made.unpassed.Keys() {
		passing = append(passing, p.passing(passage{block: block, name: name}, nil, made.unpassed[name])...)
	}
	for i := range p.candidates {
		p.candidates[i].edits = append(p.candidates[i].edits, passing...)
		p.candidates[i].target = f.instance.Address
	}
	return p.finished()
}

// addToVariable proposes an entry for a variable that is an empty collection, or null.
func (p *proposer) addToVariable(variable *config.Variable, made clone) {
	module := p.instance.Module
	value := module.Variable(variable.Name)
	ty := value.Type()
	given, isSet := module.Given(variable)
	switch {
	case !value.IsKnown() || ty.IsPrimitiveType():
	case hasKeys(value) || ty == cty.DynamicPseudoType:
		p.setVariable(module, variable, model.Path{}.Key(made.key), made.value)
	case isSet && len(p.holders(given)) > 0 && p.holders(given)[0].Kind == document.List:
		p.appendTo(p.holders(given)[0], made.value)
	case isLeaf(value):
		p.setVariable(module, variable, nil, model.List{made.value})
	}
	defaults := p.holders(value)
	if !isSet && module.Parent == nil && len(defaults) > 0 && defaults[0].Kind == document.List {
		p.propose(nil, defaults[0].Append(made.value))
	}
}

// entryFor names each attribute of an object as the block reads it.
func (f *form) entryFor(added *addition) clone {
	entry := model.Object{}
	made := clone{key: cmp.Or(added.item.Name.Key, added.item.Name.Label), value: entry, unpassed: model.Object{}}
	for name, reading := range f.readings {
		value := added.wanted[name]
		if live := added.item.Values[name]; value == nil && !reading.isOptional && isScalar(live) {
			value = live
		}
		switch {
		case reading.isKey:
			made.key = cmp.Or(model.Text(value), made.key)
		case reading.isWhole && value != nil:
			made.value = value
		case reading.member != "" && (value != nil || !reading.isOptional):
			entry[reading.member] = value
		}
	}
	for name, value := range added.wanted {
		if _, isRead := f.readings[name]; !isRead && !model.Holds[model.Blocks](value) {
			entry[name] = value
			made.unpassed[name] = value
		}
	}
	return made
}
