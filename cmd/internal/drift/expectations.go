package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// expectation is what the baseline says of one object. It has a resource or an earlier item.
type expectation struct {
	id mappings.ID
	// root and key are set as far as they are known without the live object.
	root discover.Root
	key  string

	resource *Resource
	// part is set if the resource is of another type or release than the object.
	part *mappings.Part
	// entry is the object in the lock file, if generate wrote it.
	entry *workspace.Entry
	// earlier is the object in a snapshot.
	earlier *mappings.Item
}

func (e *expectation) isPlannedCreate() bool {
	return e.resource != nil && e.resource.Plan != nil && e.resource.Plan.Create
}

// expectations is a baseline sorted by what it means for live objects.
type expectations struct {
	all []*expectation
	// translations are keyed by the resource type that they read.
	translations map[string][]translation
	// inline holds the lists of children that each resource manages.
	inline map[*Resource][]inlineList
	// ownedApart holds, by object, the values that a resource of their own manages.
	ownedApart map[mappings.ID]ownedApart
	// untranslated are the resources of an earlier release that cannot be compared.
	untranslated []*Resource
	// notChecked counts the other resources that are not compared.
	notChecked tallies
	// unsupported holds those of them that only their own provider can read, each with its reason.
	unsupported map[*Resource]string

	// claimed objects are not unmanaged, and nor are those that an open claim covers.
	claimed map[mappings.ID]bool
	open    []mappings.Claim
	// roots are those in which something is managed, as far as the resources name them, and inhabited their ids.
	roots     map[discover.Root]bool
	inhabited map[string]bool
}

func newExpectations() *expectations {
	return &expectations{
		translations: map[string][]translation{},
		inline:       map[*Resource][]inlineList{},
		ownedApart:   map[mappings.ID]ownedApart{},
		notChecked:   tallies{},
		claimed:      map[mappings.ID]bool{},
		roots:        map[discover.Root]bool{},
		inhabited:    map[string]bool{},
		unsupported:  map[*Resource]string{},
	}
}

func (e *expectations) claims(item *mappings.Item) bool {
	return slices.ContainsFunc(item.IDs(), func(id mappings.ID) bool { return e.claimed[id] }) ||
		slices.ContainsFunc(e.open, func(claim mappings.Claim) bool { return claim.Covers(item.ID()) })
}

// expectSnapshot takes what was a person's work in a snapshot as managed.
func expectSnapshot(items []*mappings.Item) *expectations {
	e := newExpectations()
	items = slices.DeleteFunc(items, func(item *mappings.Item) bool {
		class := item.Skip.Class
		return class == mappings.Unowned || class == mappings.Deleted || class == mappings.Controlled
	})
	for _, item := range mappings.Deduplicate(items, func(*mappings.Item) bool { return false }) {
		e.claimed[item.ID()] = true
		e.all = append(e.all, &expectation{id: item.ID(), root: item.Root, key: item.Identity, earlier: item})
	}
	return e
}

// translation is a mappings.Translation with the type that declares it.
type translation struct {
	mappings.Translation
	into *mappings.Type
}

// resourceReader makes expectations of the resources of states and plans.
type resourceReader struct {
	*expectations
	catalog  *mappings.Catalog
	releases *releases
	entries  map[mappings.ID]*workspace.Entry
	// compared holds the objects that have a resource of their own type.
	compared map[mappings.ID]bool
}

func expectResources(catalog *mappings.Catalog, b *Baseline) *expectations {
	reader := &resourceReader{
		expectations: newExpectations(),
		catalog:      catalog,
		releases:     findReleases(catalog, b.Resources),
		entries:      map[mappings.ID]*workspace.Entry{},
		compared:     map[mappings.ID]bool{},
	}
	for _, t := range catalog.Types {
		for _, declared := range t.Drift.Translations {
			reader.translations[declared.Type] = append(reader.translations[declared.Type], translation{declared, t})
		}
	}
	for _, lock := range b.Locks {
		reader.readLock(lock)
	}
	for i := range b.Resources {
		if reason := reader.read(&b.Resources[i]); reason != "" {
			reader.notChecked[Tally{Type: b.Resources[i].Type, Reason: reason}]++
		}
	}
	reader.readDeposed(b.deposed)
	reader.readInlineLists(b.Resources)
	return reader.expectations
}

// readLock notes the objects that generate wrote, and claims those that it left to other configuration.
func (r *resourceReader) readLock(lock *workspace.Lock) {
	for i := range lock.Objects {
		entry := &lock.Objects[i]
		r.entries[entry.ID()] = entry
		if entry.Status == workspace.Elsewhere {
			r.claimed[entry.ID()] = true
		}
	}
}

// readDeposed claims the objects that are yet to be destroyed, with the children that they list.
func (r *resourceReader) readDeposed(deposed []run.Instance) {
	holders := make([]mappings.Holder, len(deposed))
	for i, instance := range deposed {
		holders[i] = mappings.Holder{Type: instance.Type, Attributes: instance.Attributes}
		r.claim(&Resource{Instance: instance})
		r.notChecked[Tally{Type: instance.Type, Reason: "it is deposed, and the next apply destroys it"}]++
	}
	for _, claim := range slices.Concat(r.catalog.InlineClaims(holders)...) {
		r.claimed[claim.ID] = true
	}
}

// read notes a resource's claims and expectations. It returns the reason why it is not compared, or "".
func (r *resourceReader) read(resource *Resource) string {
	if !strings.HasPrefix(resource.Type, r.catalog.Prefix+"_") {
		return r.leaveToProvider(resource, "it belongs to another provider")
	}
	claims := r.claim(resource)
	t := r.catalog.Type(resource.Type)
	isEarlier := r.releases.isEarlier(resource)
	switch {
	case resource.Plan != nil && resource.Plan.Values == nil:
		return "the plan removes it"
	case t != nil && !isEarlier:
		return r.expectWhole(t, resource)
	case r.expectParts(resource):
		return ""
	case isEarlier:
		r.untranslated = append(r.untranslated, resource)
		return ""
	case len(claims) > 0:
		return r.leaveToProvider(resource, "it manages a "+claims[0].Type+" under another schema")
	}
	return r.leaveToProvider(resource, "the type is not supported")
}

func (r *resourceReader) leaveToProvider(resource *Resource, reason string) string {
	r.unsupported[resource] = reason
	return reason
}

func (r *resourceReader) claim(resource *Resource) []mappings.Claim {
	claims := r.catalog.Claims(resource.Type, resource.Attributes)
	for _, claim := range claims {
		r.claimed[claim.ID] = true
		r.inhabit(r.catalog.RootOf(r.catalog.Type(claim.Type), resource.Attributes))
		if !claim.Direct && strings.HasSuffix(claim.ImportID, "*") {
			r.open = append(r.open, claim)
		}
	}
	return claims
}

func (r *resourceReader) inhabit(root discover.Root) {
	r.inhabited[root.ID] = true
	if root.Kind != "" {
		r.roots[root] = true
	}
}

func (r *resourceReader) expectWhole(t *mappings.Type, resource *Resource) string {
	root := r.catalog.RootOf(t, resource.Attributes)
	e := &expectation{id: t.IDOf(resource.Attributes), root: root, resource: resource}
	if r.compared[e.id] && !e.isPlannedCreate() {
		return "another resource manages the same object, and was compared"
	}
	r.compared[e.id] = true
	if entry := r.entries[e.id]; entry != nil {
		e.key = entry.Name.Key
		e.root.ID = entry.Root
		if entry.Status == workspace.Managed {
			e.entry = entry
		}
	}
	r.all = append(r.all, e)
	return ""
}

// expectParts reports whether a translation made anything of the resource.
func (r *resourceReader) expectParts(resource *Resource) bool {
	before := len(r.all)
	for _, translation := range r.translations[resource.Type] {
		if translation.Inline != "" {
			continue
		}
		for _, e := range r.partsOf(resource, translation) {
			r.all = append(r.all, e)
			r.inhabit(e.root)
			if translation.Partial {
				r.ownedApart[e.id] = r.ownedApart[e.id].with(translation.into, e.part.Values)
			}
		}
	}
	return len(r.all) > before
}

func (r *resourceReader) partsOf(resource *Resource, translation translation) []*expectation {
	values := resource.values()
	root := r.catalog.RootOf(translation.into, values)
	var all []*expectation
	for _, part := range translation.Parts(values) {
		id := mappings.ID{Type: translation.into.Name, ImportID: part.ImportID}
		all = append(all, &expectation{id: id, root: root, resource: resource, part: &part})
	}
	return all
}

// byListing returns the import ids of all that is expected. A root that is not known has the empty id.
func (e *expectations) byListing() map[discover.Listing][]string {
	ids := map[discover.Listing][]string{}
	for _, one := range e.withInline() {
		listing := discover.Listing{Type: one.id.Type, Root: one.root.ID}
		ids[listing] = append(ids[listing], one.id.ImportID)
	}
	return ids
}

// withInline returns every expectation, those of inline lists too.
func (e *expectations) withInline() []*expectation {
	all := slices.Clone(e.all)
	for _, lists := range e.inline {
		for _, list := range lists {
			all = append(all, list.members...)
		}
	}
	return all
}

// attributes returns the expected values under the names of the object's own type.
func (e *expectation) attributes() model.Object {
	switch {
	case e.earlier != nil:
		return e.earlier.Values
	case e.part != nil:
		return e.part.Over(nil)
	case e.resource.Plan != nil:
		return e.resource.Plan.Values
	}
	return e.resource.Attributes
}

// importID is the id that a report gives an object that was not seen. A signature is none.
func (e *expectation) importID(t *mappings.Type) string {
	switch {
	case e.isPlannedCreate():
		return ""
	case e.part != nil && t.Signature != nil:
		return cmp.Or(e.resource.Attributes.Text("id"), e.id.ImportID)
	}
	return e.id.ImportID
}
