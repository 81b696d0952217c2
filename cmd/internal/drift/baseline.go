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
	"github.com/import-infra/import-infra/providers"
)

// The kinds of baseline.
const (
	FromState    = "state"
	FromPlan     = "plan"
	FromSnapshot = "snapshot"
	FromDemo     = "demo"
)

// Baseline is the expected side of a comparison.
type Baseline struct {
	Origin    Origin
	Resources []Resource
	// Snapshot stands in place of Resources.
	Snapshot *discover.Inventory
	// Locks are the lock files of the directory and of its parts.
	Locks []*workspace.Lock
}

// Resource is one instance of a state or a plan.
type Resource struct {
	run.Instance
	// Source is the state or plan that holds it, and Dir the root module that declares it, if known.
	Source, Dir string
	// Ignored are the entries of its ignore_changes.
	Ignored []model.Path
	// Plan is set for a resource of a plan, whose Attributes then only identify the object.
	Plan *Planned
}

// AddState adds a state's instances. dir is its configuration, or "".
func (b *Baseline) AddState(state run.State, dir string) error {
	resources := make([]Resource, len(state.Instances))
	for i, instance := range state.Instances {
		resources[i] = Resource{Instance: instance}
	}
	return b.add(resources, state.Source, dir)
}

func (b *Baseline) add(resources []Resource, source, dir string) error {
	ignored, err := readIgnoreChanges(dir)
	for _, resource := range resources {
		resource.Source, resource.Dir, resource.Ignored = source, dir, ignored.of(resource.Instance)
		b.Resources = append(b.Resources, resource)
	}
	b.Origin.Sources = append(b.Origin.Sources, source)
	return err
}

// Platforms returns the names of the platforms whose types the resources have.
func (b *Baseline) Platforms() []string {
	var names []string
	for _, platform := range providers.All() {
		if slices.ContainsFunc(b.Resources, func(r Resource) bool { return strings.HasPrefix(r.Type, platform.Name+"_") }) {
			names = append(names, platform.Name)
		}
	}
	return names
}

// Holdings returns the declared types and the roots of the objects that the resources manage.
func (b *Baseline) Holdings(catalog *mappings.Catalog) (types []*mappings.Type, roots []discover.Root) {
	for _, r := range b.Resources {
		for _, claim := range catalog.Claims(r.Type, r.Attributes) {
			t := catalog.Type(claim.Type)
			if claim.Direct && !slices.Contains(types, t) {
				types = append(types, t)
			}
			if root := catalog.RootOf(t, r.Attributes); root.Kind != "" && !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
	}
	slices.SortFunc(roots, func(a, b discover.Root) int { return cmp.Compare(a.ID, b.ID) })
	return types, roots
}

// managed is an object that the baseline describes.
type managed struct {
	id       mappings.ID
	expected mappings.Expected
	// root and key are set as far as they are known without the live object.
	root discover.Root
	key  string
	// resource is nil for an object of a snapshot.
	resource *Resource
}

func (m managed) creates() bool {
	return m.resource != nil && m.resource.Plan != nil && m.resource.Plan.Create
}

// holdings is a baseline sorted by what it means for live objects.
type holdings struct {
	managed []managed
	// claimed objects are not unmanaged, and nor are those that an open claim covers.
	claimed map[mappings.ID]bool
	open    []mappings.Claim
	// inhabited holds the ids of the roots in which something is managed.
	inhabited map[string]bool
	// seen holds the listings that a snapshot read whole. It is nil for any other baseline.
	seen map[discover.Listing]bool
}

func (h *holdings) claims(item *mappings.Item) bool {
	return slices.ContainsFunc(item.IDs(), func(id mappings.ID) bool { return h.claimed[id] }) ||
		slices.ContainsFunc(h.open, func(claim mappings.Claim) bool { return claim.Covers(item.ID()) })
}

func (c *checker) holdResources() {
	entries, direct := c.lockEntries(), map[mappings.ID]bool{}
	holders := make([]mappings.Holder, len(c.Baseline.Resources))
	for i := range c.Baseline.Resources {
		resource := &c.Baseline.Resources[i]
		m, reason := c.claim(resource)
		switch entry := entries[m.id]; {
		case reason != "":
			c.notChecked[Tally{Type: resource.Type, Reason: reason}]++
		case direct[m.id] && !m.creates():
			c.notChecked[Tally{Type: resource.Type, Reason: "another resource manages the same object, and was compared"}]++
		default:
			if entry != nil {
				m.key, m.root.ID = entry.Name.Key, entry.Root
			}
			direct[m.id], c.managed = true, append(c.managed, m)
		}
		holders[i] = mappings.Holder{Type: resource.Type, Attributes: resource.Attributes, Generated: entries[m.id] != nil && entries[m.id].Status == workspace.Managed}
	}
	for _, claim := range slices.Concat(c.Survey.Catalog.InlineClaims(holders)...) {
		c.claimed[claim.ID] = true
	}
}

// lockEntries claims what the lock files know to be managed by other configuration, and returns all their objects.
func (c *checker) lockEntries() map[mappings.ID]*workspace.Entry {
	entries := map[mappings.ID]*workspace.Entry{}
	for _, lock := range c.Baseline.Locks {
		for i := range lock.Objects {
			entry := &lock.Objects[i]
			if entries[entry.ID()] = entry; entry.Status == workspace.Elsewhere {
				c.claimed[entry.ID()] = true
			}
		}
	}
	return entries
}

// claim notes a resource's claims, and returns the object to compare it with, or the reason why there is none.
func (c *checker) claim(r *Resource) (m managed, reason string) {
	catalog := c.Survey.Catalog
	if reason = "the type is not supported"; !strings.HasPrefix(r.Type, catalog.Prefix+"_") {
		return m, "it belongs to another provider"
	}
	for _, claim := range catalog.Claims(r.Type, r.Attributes) {
		root := catalog.RootOf(catalog.Type(claim.Type), r.Attributes)
		c.claimed[claim.ID], c.inhabited[root.ID] = true, true
		if claim.Direct {
			m = managed{id: claim.ID, root: root, resource: r}
			continue
		}
		if reason = "it manages a " + claim.Type + " under another schema"; strings.HasSuffix(claim.ImportID, "*") {
			c.open = append(c.open, claim)
		}
	}
	m.expected = mappings.Expected{Attributes: r.Attributes, Ignored: r.Ignored, Sensitive: r.Sensitive}
	switch {
	case m.resource == nil:
		return m, reason
	case r.Plan != nil && r.Plan.Values == nil:
		return m, "the plan removes it"
	case r.Plan != nil:
		m.expected.Attributes = r.Plan.Values
	case !catalog.Fits(catalog.Type(r.Type), r.Attributes):
		return m, "its state is from a release of the provider with another schema"
	}
	return m, ""
}

// holdSnapshot takes what was a person's work in the snapshot as managed.
func (c *checker) holdSnapshot() error {
	earlier := *c.Survey
	earlier.Inventory = c.Baseline.Snapshot
	items, err := earlier.Items(c.Keys)
	c.seen = earlier.Inventory.WholeSet()
	items = slices.DeleteFunc(items, func(item *mappings.Item) bool {
		return item.Skip.Class == mappings.Unowned || item.Skip.Class == mappings.Deleted
	})
	for _, item := range mappings.Deduplicate(items, func(*mappings.Item) bool { return false }) {
		c.claimed[item.ID()] = true
		expected := mappings.Expected{Attributes: item.Values, Observed: true}
		c.managed = append(c.managed, managed{id: item.ID(), expected: expected, root: item.Root, key: item.Identity})
	}
	return err
}
