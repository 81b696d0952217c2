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
	*resourceType
	entries []*entry
	// singleton says that a source has at most one entry, without a key.
	singleton bool
	// variable names the input that changes the entries, and enable the one that switches their product area.
	variable, enable string
	// shared attributes stand in the resource block, and in no entry.
	shared model.Object
	// fields are those that an entry may set.
	fields []*mappings.Field
	// baseline holds, by key, the entries that every call begins with.
	baseline map[string]*entry
	// refersTo holds the groups that its entries, or their parts, refer to.
	refersTo map[*group]bool
	// parts is nil if no source has any, and the list is then an attribute like others. parent is the way back.
	parts, parent *group
	layout
}

// order lists the attributes that are written first.
func (g *group) order() []string { return g.entries[0].live.Style.Order }

// makeGroups gathers the sources' entries by type, and chooses the baseline of each.
func (m *Module) makeGroups(names model.Names) {
	m.byType = map[string]*group{}
	for _, src := range m.sources {
		for _, e := range src.entries {
			g := m.addToGroup(e)
			for _, part := range e.parts {
				g.parts = m.addToGroup(part)
				g.parts.parent = g
			}
		}
	}
	for _, typeName := range slices.Sorted(maps.Keys(m.byType)) {
		g := m.byType[typeName]
		m.groups = append(m.groups, g)
		m.nameVariables(g, names)
		m.chooseFields(g)
		g.baseline = chooseBaseline(g, len(m.sources))
		for _, reference := range g.references() {
			g.refersTo[m.byType[reference.To.Type]] = true
			g.resourceGroup().refersTo[m.byType[reference.To.Type]] = true
		}
	}
}

func (m *Module) addToGroup(e *entry) *group {
	g := m.byType[e.typ.Name]
	if g == nil {
		g = &group{resourceType: e.typ, singleton: true, shared: model.Object{}, refersTo: map[*group]bool{}}
		m.byType[e.typ.Name] = g
	}
	g.entries = append(g.entries, e)
	g.singleton = g.singleton && e.key == ""
	return g
}

// resourceGroup is the group whose resource blocks hold the entries: the parent's, for parts.
func (g *group) resourceGroup() *group { return cmp.Or(g.parent, g) }

func (g *group) references() (references []model.Reference) {
	for _, e := range g.entries {
		references = slices.AppendSeq(references, model.Find[model.Reference](e.generic))
	}
	return references
}

func (m *Module) nameVariables(g *group, names model.Names) {
	noun := emit.Plural(g.Name, m.catalog.Prefix)
	if g.singleton {
		noun = m.catalog.Short(g.Name)
	}
	g.variable = names.Claim(nameOf(noun))
	g.enable = "enable_" + nameOf(g.File)
	if m.subject != nil && g.File == m.subject.Kind {
		g.enable += "_extras"
	}
}

// chooseFields moves the attributes that say where the objects live from the entries to the resource block, and
// lets entries set the others.
func (m *Module) chooseFields(g *group) {
	candidates := g.entries[0].live.Style.Shared
	if g.isSubject {
		candidates = m.subject.Attributes.Keys()
	}
	notInEntries := map[string]bool{}
	if g.parts != nil {
		notInEntries[g.parts.parentAttribute] = true
	}
	for _, name := range candidates {
		v := g.entries[0].generic[name]
		mayBeAbsent := model.Holds[model.Reference](v) || len(m.optionalIn(v)) > 0
		if mayBeAbsent || !allHave(g.entries, name, v) {
			continue
		}
		notInEntries[name] = true
		if v != nil {
			g.shared[name] = v
		}
		for _, e := range g.entries {
			delete(e.generic, name)
			delete(e.exact, name)
		}
	}
	objects := make([]model.Object, len(g.entries))
	for i, e := range g.entries {
		objects[i] = e.exact
	}
	offered := offeredFields(g.schema, objects, g.order())
	g.fields = slices.DeleteFunc(offered, func(f *mappings.Field) bool { return notInEntries[f.Name] })
}

// chooseBaseline returns the entries that are the same in all of so many sources, and are no owner's alone. The
// subject is always in the baseline, with the attributes that the sources agree on.
func chooseBaseline(g *group, sources int) map[string]*entry {
	byKey := map[string][]*entry{}
	for _, e := range g.entries {
		byKey[e.key] = append(byKey[e.key], e)
	}
	baseline := map[string]*entry{}
	for key, entries := range byKey {
		first := entries[0]
		differs := func(e *entry) bool { return e.ownedBecause != "" || !model.Equal(e.generic, first.generic) }
		if len(entries) == sources && !slices.ContainsFunc(entries, differs) {
			baseline[key] = first
		} else if g.isSubject {
			common := *first
			common.generic = maps.Clone(first.generic)
			maps.DeleteFunc(common.generic, func(name string, v model.Value) bool { return !allHave(entries, name, v) })
			baseline[key] = &common
		}
	}
	return baseline
}

func allHave(entries []*entry, attribute string, v model.Value) bool {
	return !slices.ContainsFunc(entries, func(e *entry) bool { return !model.Equal(e.generic[attribute], v) })
}

func (m *Module) placeholdersOfBaseline() map[model.Code]*placeholder {
	var values model.List
	for _, g := range m.groups {
		values = append(values, g.shared)
		for _, e := range g.baseline {
			values = append(values, e.generic)
		}
	}
	used := map[model.Code]*placeholder{}
	for _, p := range m.sources[0].placeholders.in(values) {
		used[p.code] = p
	}
	return used
}

// optionalIn returns the external ids and secrets that a value of the baseline reads.
func (m *Module) optionalIn(v model.Value) []*placeholder {
	return slices.DeleteFunc(m.sources[0].placeholders.in(v), func(p *placeholder) bool { return !p.isOptional() })
}

// isEnabled reports whether a call that changes no entry has the one with an id. withOptional says whether the
// call sets every external id and secret, or none.
func (m *Module) isEnabled(id model.Address, withOptional bool) bool {
	e := m.byType[id.Type].baseline[id.Key]
	if e == nil || (!withOptional && len(m.optionalIn(e.generic)) > 0) {
		return false
	}
	for reference := range model.Find[model.Reference](e.generic) {
		if !m.isEnabled(reference.To, withOptional) {
			return false
		}
	}
	return true
}
