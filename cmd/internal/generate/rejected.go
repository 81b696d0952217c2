package generate

import (
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

const rejectedPrefix = "In a real plan (--verify tries again): "

// markRejected lets this run's plans, if it has any, overrule what the lock file remembers.
func (r *reconciler) markRejected() {
	if r.job.Rejected == nil {
		return
	}
	for id, entry := range r.entries {
		reason := r.job.Rejected[id]
		if entry.Status == workspace.Rejected || (entry.Status == workspace.Managed && reason != "") {
			entry.Status = workspace.Rejected
			entry.Rejection = reason
		}
	}
}

// holdRejected holds the items that a real plan rejected, unless --include-review takes them.
func (m *module) holdRejected() error {
	accepted, err := m.job.Survey.Catalog.Matching(m.job.Options.IncludeReview)
	if err != nil {
		return err
	}
	for _, item := range m.items {
		entry := m.entries[item.ID()]
		if entry != nil && entry.Status == workspace.Rejected && entry.Rejection != "" {
			item.Hold(rejectedPrefix + entry.Rejection)
			item.Accepted = accepted[item.Type.Name]
		}
	}
	return nil
}

// rejectedEntry records a rejected item, with the address that it would come back to.
func rejectedEntry(item *mappings.Item, old *workspace.Entry) workspace.Entry {
	entry := workspace.NewEntry(item)
	entry.Status = workspace.Rejected
	entry.Rejection = old.Rejection
	entry.Holds = nil
	entry.Address = old.Address
	entry.Former = old.Former
	return entry
}
