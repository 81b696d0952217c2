package mappings

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// linker turns ids into references, in the attributes that are declared to hold
// them and nowhere else, and keeps the graph of blocks free of cycles.
type linker struct {
	exporters map[export][]*Item
	// edges holds, for each block, the blocks that it refers to.
	edges map[model.Address]map[model.Address]bool
}

// export is a value by which objects of a type are known.
type export struct {
	target
	value string
}

func newLinker(items []*Item) *linker {
	l := &linker{exporters: map[export][]*Item{}, edges: map[model.Address]map[model.Address]bool{}}
	for _, item := range items {
		if item.Written() || (item.Skip.Class == Elsewhere && item.Address != model.Address{}) {
			for attribute, value := range item.Exports {
				key := export{target{item.Type.Name, attribute}, value}
				l.exporters[key] = append(l.exporters[key], item)
			}
		}
	}
	return l
}

// find returns the one object that a value names, as seen from an item. Names
// recur between roots, so the item's own root comes first, and then its account's.
func (l *linker) find(to target, value string, from *Item) *Item {
	all := l.exporters[export{to, value}]
	for _, near := range []func(*Item) bool{
		func(item *Item) bool { return item.Root.ID == from.Root.ID },
		func(item *Item) bool { return item.Root.Owner == from.Root.Owner },
	} {
		if i := slices.IndexFunc(all, near); i >= 0 {
			if slices.ContainsFunc(all[i+1:], near) {
				return nil
			}
			return all[i]
		}
	}
	return nil
}

// connect records that one block refers to another, unless that closes a cycle.
func (l *linker) connect(from, to model.Address) bool {
	if l.edges[from][to] {
		return true
	}
	if l.reaches(to, from, map[model.Address]bool{}) {
		return false
	}
	if l.edges[from] == nil {
		l.edges[from] = map[model.Address]bool{}
	}
	l.edges[from][to] = true
	return true
}

func (l *linker) reaches(from, to model.Address, seen map[model.Address]bool) bool {
	if from == to {
		return true
	}
	seen[from] = true
	for next := range l.edges[from] {
		if !seen[next] && l.reaches(next, to, seen) {
			return true
		}
	}
	return false
}

// linking is the linker at work on one item.
type linking struct {
	*linker
	from     *Item
	resource *model.Resource
}

func (l *linking) object(attributes model.Object, all fields) model.Object {
	linked := maps.Clone(attributes)
	for _, f := range all {
		if v := attributes[f.name]; v != nil && (len(f.references) > 0 || len(f.children) > 0) {
			linked[f.name] = l.value(v, f, f.Type)
			if unordered(f.Type) && model.Holds[model.Reference](linked[f.name]) {
				linked[f.name] = byAddress(linked[f.name])
			}
		}
	}
	return linked
}

// byAddress sorts a set that now holds references. It was in the order of the
// ids, which means nothing to a reader, and differs between two equal estates.
func byAddress(set model.Value) model.Value {
	switch set := set.(type) {
	case model.List:
		return sortedSet(set)
	case model.Blocks:
		return model.Blocks(sortedSet(model.List(set)))
	}
	return set
}

func (l *linking) value(v model.Value, f *field, t schema.Type) model.Value {
	if len(f.children) == 0 {
		return model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value { return l.leaf(leaf, f) })
	}
	switch v := v.(type) {
	case model.List:
		return l.elements(v, f, t.Element())
	case model.Blocks:
		return model.Blocks(l.elements(v, f, t.Element()))
	case model.Object:
		if t.Kind() == schema.Object {
			return l.object(v, f.children)
		}
		members := make(model.Object, len(v))
		for _, key := range v.Keys() {
			members[key] = l.value(v[key], f, t.Element())
		}
		return members
	}
	return v
}

func (l *linking) elements(elements []model.Value, f *field, t schema.Type) model.List {
	linked := make(model.List, len(elements))
	for i, element := range elements {
		linked[i] = l.value(element, f, t)
	}
	return linked
}

// leaf applies each of a field's references to whatever is still literal.
func (l *linking) leaf(v model.Value, f *field) model.Value {
	for _, r := range f.references {
		v = model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value {
			if text, literal := part.(model.String); literal && r.within != nil {
				return l.within(string(text), r, f)
			}
			return l.refer(part, r.target, f)
		})
	}
	return v
}

func (l *linking) within(text string, r reference, f *field) model.Value {
	var parts []model.Value
	done := 0
	for _, match := range r.within.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			parts = append(parts, model.String(text[done:start]), l.refer(model.String(text[start:end]), r.target, f))
			done = end
		}
	}
	return model.Join(append(parts, model.String(text[done:]))...)
}

func (l *linking) refer(v model.Value, to target, f *field) model.Value {
	found := l.find(to, model.Text(v), l.from)
	switch {
	case found == nil || found == l.from:
		return v
	case !l.from.Held() && !l.connect(l.from.Address.Block(), found.Address.Block()):
		l.resource.Comments = appendNew(l.resource.Comments, f.path+" names "+found.Address.String()+" literally: a reference would close a cycle.")
		return v
	}
	return model.Reference{To: found.Address, Attribute: to.attribute}
}
