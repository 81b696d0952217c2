package starter

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// group is the entries of one type, from all sources.
type group struct {
	*mappings.Type
	// schema is all the type's fields, and fields those that an entry may set.
	schema, fields []*mappings.Field
	entries        []*entry
	// isSubject marks the type of the root itself; a single group has one entry, without a key.
	isSubject, single bool
	// input names the group's variable, and toggle the one that switches its area.
	input, toggle string
	// baseline holds, by key, the entries that every call begins with.
	baseline map[string]*entry
	// shared attributes stand in the resource block, and in no entry.
	shared model.Object
	// blocks begins with the one that takes the entries which a caller adds.
	blocks  []*block
	blockOf map[string]*block
	// refersTo holds the groups that its entries refer to.
	refersTo map[*group]bool
	// parts is the group that one of its lists makes. That has a whole, and names the attribute.
	parts, whole *group
	attribute    string
}

func newGroup(t *mappings.Type, fields []*mappings.Field) *group {
	return &group{Type: t, schema: fields, baseline: map[string]*entry{}, shared: model.Object{}, blockOf: map[string]*block{}, refersTo: map[*group]bool{}}
}

func (m *Module) groupOf(t *mappings.Type) (*group, error) {
	if m.byType[t.Name] == nil {
		fields, err := m.catalog.FieldsOf(t)
		if err != nil {
			return nil, err
		}
		g := newGroup(t, fields)
		g.isSubject, g.parts = m.subject != nil && m.subject.Type == t.Name, m.partsOf(g)
		m.byType[t.Name], m.groups = g, append(m.groups, g)
	}
	return m.byType[t.Name], nil
}

func (g *group) order() []string { return g.entries[0].Style.Order }

// arrange settles the groups once all sources are in.
func (m *Module) arrange() {
	slices.SortFunc(m.groups, func(a, b *group) int { return cmp.Compare(a.Name, b.Name) })
	taken := names{}
	for _, reserved := range []string{
		"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "given_secrets",
		string(domainName), string(owner), string(origin), string(external), string(secret), m.catalog.Partition + "_id",
	} {
		taken[reserved] = true
	}
	taken[m.sources[0].region.Kind] = true
	for _, g := range m.groups {
		m.settle(g, taken)
	}
	depths := map[model.Address]int{}
	for _, g := range m.groups {
		if g.whole != nil { // its name sorts it after its whole
			g.divideParts(taken)
		} else {
			m.divide(g, taken, depths)
		}
	}
	m.findUsed()
	if guards := m.catalog.Starter.Guards; guards != nil {
		var items []*mappings.Item
		for _, src := range m.sources {
			items = append(items, src.items...)
		}
		m.guards = slices.DeleteFunc(guards(items), func(guard mappings.Guard) bool { return m.byType[guard.Type] == nil })
	}
}

func (m *Module) settle(g *group, taken names) {
	g.single = !slices.ContainsFunc(g.entries, func(e *entry) bool { return e.key != "" })
	if g.single {
		g.input = taken.take(m.catalog.Short(g.Name))
	} else {
		g.input = taken.take(emit.Plural(g.Name, m.catalog.Prefix))
	}
	if g.toggle = "enable_" + nameOf(g.File); m.subject != nil && g.File == m.subject.Kind {
		g.toggle += "_extras"
	}
	absent := m.findShared(g)
	if g.hasParts() {
		absent[g.parts.attribute] = true
	}
	var objects []model.Object
	byKey := map[string][]*entry{}
	for _, e := range g.entries {
		objects, byKey[e.key] = append(objects, e.exact), append(byKey[e.key], e)
		for reference := range model.Find[model.Reference](e.general) {
			g.refersTo[m.byType[reference.To.Type]] = true
			cmp.Or(g.whole, g).refersTo[m.byType[reference.To.Type]] = true
		}
	}
	g.fields = slices.DeleteFunc(offered(g.schema, objects, g.order()), func(f *mappings.Field) bool { return absent[f.Name] })
	for key, twins := range byKey {
		differs := func(e *entry) bool { return e.owned != "" || !model.Equal(e.general, twins[0].general) }
		if len(twins) == len(m.sources) && !slices.ContainsFunc(twins, differs) {
			g.baseline[key] = twins[0]
		} else if g.isSubject {
			g.baseline[key] = commonPart(twins)
		}
	}
}

// commonPart is an entry with the attributes that all the entries agree on.
func commonPart(entries []*entry) *entry {
	common := *entries[0]
	common.general = maps.Clone(common.general)
	maps.DeleteFunc(common.general, func(name string, v model.Value) bool {
		return slices.ContainsFunc(entries, func(e *entry) bool { return !model.Equal(e.general[name], v) })
	})
	return &common
}

// findShared moves the attributes that say where the objects live out of the
// entries, and returns the names that no entry may then set.
func (m *Module) findShared(g *group) map[string]bool {
	candidates, fixed := g.entries[0].Style.Shared, map[string]bool{}
	if g.isSubject {
		candidates = m.subject.Attributes.Keys()
	}
	for _, name := range candidates {
		v := g.entries[0].general[name]
		if len(m.needs(v)) > 0 || slices.ContainsFunc(g.entries, func(e *entry) bool { return !model.Equal(e.general[name], v) }) {
			continue
		}
		if fixed[name] = true; v != nil {
			g.shared[name] = v
		}
		for _, e := range g.entries {
			delete(e.general, name)
			delete(e.exact, name)
		}
	}
	return fixed
}

// findUsed notes the placeholders of the baseline. Each has the first source's value.
func (m *Module) findUsed() {
	m.used = map[model.Code]*placeholder{}
	for _, g := range m.groups {
		values := model.List{g.shared}
		for _, e := range g.baseline {
			values = append(values, e.general)
		}
		for expression := range model.Find[model.Code](values) {
			if p := m.sources[0].placeholders[expression]; p != nil {
				m.used[expression] = p
			}
		}
	}
}
