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
	// byKey holds the entries again, in order of source.
	byKey map[string][]*entry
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
	// disputes lists what the sources have without agreeing on it.
	disputes []dispute
	// isUntyped says that the variable has the type any, and is checked by validations alone.
	isUntyped bool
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
		m.chooseBaseline(g)
		// A typed variable would convert values of several types to one, drop an attribute
		// that the module does not pass on, and take null for "no change".
		g.isUntyped = holdsDynamic(g.fields) || !m.catalog.Starter.OffersAll || g.needsUnsetting()
		for _, reference := range g.references() {
			g.refersTo[m.byType[reference.To.Type]] = true
			g.resourceGroup().refersTo[m.byType[reference.To.Type]] = true
		}
	}
}

func (m *Module) addToGroup(e *entry) *group {
	g := m.byType[e.typ.Name]
	if g == nil {
		g = &group{
			resourceType: e.typ, singleton: true,
			byKey: map[string][]*entry{}, shared: model.Object{}, refersTo: map[*group]bool{},
		}
		m.byType[e.typ.Name] = g
	}
	g.entries = append(g.entries, e)
	g.byKey[e.key] = append(g.byKey[e.key], e)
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
	names[g.enable] = true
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
	g.fields = slices.DeleteFunc(offered, func(f *mappings.Field) bool {
		return notInEntries[f.Name] || (!m.catalog.Starter.OffersAll && !isInUse(f, g.entries))
	})
}

// isInUse reports whether a field is required, or any of the entries sets or offers it. A secret that is ignored
// counts as set: the API withholds it, and a new object needs it.
func isInUse(f *mappings.Field, entries []*entry) bool {
	ignoresIt := func(ignored model.Ignored) bool { return f.Sensitive && ignored.Path[0].Name == f.Name }
	return f.Required || slices.ContainsFunc(entries, func(e *entry) bool {
		return e.exact[f.Name] != nil || slices.Contains(e.live.Style.Offered, f.Name) ||
			slices.ContainsFunc(e.live.Lifecycle.Ignored, ignoresIt)
	})
}

// needsUnsetting reports whether a source lacks an attribute that the baseline sets.
func (g *group) needsUnsetting() bool {
	for _, e := range g.entries {
		if base := g.baseline[e.key]; base != nil {
			for attribute := range base.generic {
				if e.exact[attribute] == nil {
					return true
				}
			}
		}
	}
	return false
}

func allHave(entries []*entry, attribute string, v model.Value) bool {
	return !slices.ContainsFunc(entries, func(e *entry) bool { return !model.Equal(e.generic[attribute], v) })
}
