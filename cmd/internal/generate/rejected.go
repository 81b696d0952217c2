package generate

import (
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

const rejectedPrefix = "In a real plan (--verify tries again): "

// markRejected lets this run's plans, if it has any, overrule what the lock file remembers.
func (m *module) markRejected() {
	if m.job.Rejected == nil {
		return
	}
	for id, entry := range m.entries {
		if reason := m.job.Rejected[id]; entry.Status == workspace.Rejected || (entry.Status == workspace.Managed && reason != "") {
			entry.Status, entry.Rejection = workspace.Rejected, reason
		}
	}
}

// holdRejected holds the items that a real plan rejected, unless --include-review takes them.
func (m *module) holdRejected() error {
	accepted, err := m.job.Survey.Catalog.Matching(m.job.Options.IncludeReview)
	for _, item := range m.items {
		if entry := m.entries[item.ID()]; entry != nil && entry.Status == workspace.Rejected && entry.Rejection != "" {
			item.Hold(rejectedPrefix + entry.Rejection)
			item.Accepted = accepted[item.Type.Name]
		}
	}
	return err
}

// recordRejected keeps a rejected item in the next lock file, with the address that it would come back to.
func (m *module) recordRejected(item *mappings.Item) {
	if old := m.entries[item.ID()]; old != nil && old.Status == workspace.Rejected && item.Held() {
		entry := workspace.NewEntry(item)
		entry.Status, entry.Rejection, entry.Holds = workspace.Rejected, old.Rejection, nil
		entry.Address, entry.Former = old.Address, old.Former
		m.next.Objects = append(m.next.Objects, entry)
		m.keepRoot(item.Root)
	}
}
