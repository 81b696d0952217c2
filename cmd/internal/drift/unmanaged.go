package drift

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// checkUnmanaged reports the live objects that are a person's work and that nothing manages.
func (c *checker) checkUnmanaged(items []*mappings.Item) {
	leftovers := map[mappings.ID]workspace.Leftover{}
	for _, lock := range c.Baseline.Locks {
		for _, leftover := range lock.Leftovers {
			leftovers[leftover.ID()] = leftover
		}
	}
	var inSnapshot map[discover.Listing]bool
	if c.Baseline.Snapshot != nil {
		inSnapshot = c.Baseline.Snapshot.WholeSet()
	}
	for _, item := range items {
		listing := discover.Listing{Type: item.Type.Name, Root: item.Root.ID}
		switch alert := c.alertOn(item); {
		case alert != "":
			finding := unmanagedFinding(item)
			finding.Reason = alert
			finding.Next = "Turn it off, unless someone is still using it."
			c.add(finding)
		case !c.isUnmanaged(item):
		case inSnapshot != nil && !inSnapshot[listing] && !c.isInNewRoot(item):
			c.unlisted[Tally{Type: item.Type.Name, Reason: "the snapshot does not hold its type"}]++
		default:
			finding := unmanagedFinding(item)
			if leftover, known := leftovers[item.ID()]; known {
				finding.Leftover = leftover.Matches(item)
				if !finding.Leftover {
					finding.Reason = "it has changed since generate left it out"
				}
			}
			c.add(finding)
		}
	}
}

// alertOn returns the reason to report an object that is skipped, unless it has been compared.
func (c *checker) alertOn(item *mappings.Item) string {
	if item.Type.Drift.Alert == nil || c.outsideKeys(item.Identity) ||
		c.Survey.IsExcluded(item.ID(), item.Root.ID, item.Identity) {
		return ""
	}
	alert := item.Type.Drift.Alert(item)
	if alert == "" || slices.ContainsFunc(c.all, func(e *expectation) bool { return e.id == item.ID() }) {
		return ""
	}
	return alert
}

func (c *checker) isUnmanaged(item *mappings.Item) bool {
	switch {
	case c.claims(item), item.Skipped() && item.Skip.Class != mappings.Unimportable:
		return false
	case c.inhabited[item.Root.ID] && c.Survey.Catalog.IsRoot(item.Type, item.Root.Kind):
		return false // configuration may only refer to its zone
	}
	return !item.Untouched()
}

func unmanagedFinding(item *mappings.Item) *Finding {
	finding := &Finding{
		Status: Unmanaged,
		Type:   item.Type.Name,
		ID:     item.ImportID,
		Key:    item.Identity,
		Root:   item.Root,
		Reason: item.Skip.Reason,
		Values: shownValues(item, nil),
		Item:   item,
	}
	if item.Held() {
		finding.Reason = "generate holds it for review, as an import would plan a change"
	}
	return finding
}

// isInNewRoot reports whether an item is in a root that the snapshot's own scope would have taken in, had it existed.
func (c *checker) isInNewRoot(item *mappings.Item) bool {
	earlier := c.Baseline.Snapshot
	hasType := func(listing discover.Listing) bool { return listing.Type == item.Type.Name }
	return earlier.Scope.Equal(c.Survey.Inventory.Scope) && earlier.Root(item.Root.ID).Kind == "" &&
		slices.ContainsFunc(earlier.Whole, hasType)
}

// dropUnrelated drops the unmanaged findings that are about neither a child nor a successor of a managed object.
func (c *checker) dropUnrelated(items []*mappings.Item) {
	type object struct{ typeName, root, id string }
	managed := map[object]bool{}
	for _, item := range items {
		if c.claims(item) {
			managed[object{item.Type.Name, item.Root.ID, item.ObjectID}] = true
		}
	}
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool {
		if f.Status != Unmanaged || f.Twin != nil {
			return false
		}
		return !managed[object{f.Item.Type.Parent, f.Root.ID, f.Item.ParentID}]
	})
}
