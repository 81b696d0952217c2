package generate

import (
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// When Terraform replaces an object, its address in the state comes to hold a
// new id. To the lock file that looks like one object deleted and another made,
// and dropping the old address would plan to destroy the new object.

// followReplacements gives an entry the id that the directory's own state has
// at its address, where the old object is gone and the new one is live.
func (m *module) followReplacements(live map[string][]*mappings.Item) {
	byID := map[mappings.ID]*mappings.Item{}
	for _, root := range m.next.Roots {
		for _, item := range live[root.ID] {
			byID[item.ID()] = item
		}
	}
	atAddress := map[string]*workspace.Entry{}
	for _, entry := range m.entries {
		if byID[entry.ID()] == nil && (entry.Status == workspace.Managed || entry.Status == workspace.Forgotten) {
			for _, address := range entry.Addresses() {
				atAddress[address] = entry
			}
		}
	}
	for _, h := range m.holders() {
		isOwn := h.inDirectory || h.knowsLock
		m.seesState = m.seesState || isOwn
		switch entry, item := atAddress[h.Address], byID[h.claim.ID]; {
		case !isOwn || !h.claim.Direct || entry == nil || item == nil:
		case entry.Status == workspace.Forgotten: // the address is in use again, so no removed block may name it
			entry.Status = workspace.Gone
		case m.entries[item.ID()] == nil && entry.Type == item.Type.Name && entry.Root == item.Root.ID:
			delete(m.entries, entry.ID())
			entry.ImportID, m.entries[item.ID()] = item.ImportID, entry
		}
	}
}

// forgetIfReplaced settles an entry whose object is gone, if a new object has
// its key and no state says who made that. Forgetting the address is right
// whichever of the two it holds.
func (m *module) forgetIfReplaced(entry *workspace.Entry) bool {
	isSuccessor := func(item *mappings.Item) bool {
		return item.Type.Name == entry.Type && item.Root.ID == entry.Root && m.entries[item.ID()] == nil &&
			(entry.Name.Key == item.Identity || entry.Name.Key == item.Identity+"-"+mappings.Digest(entry.ImportID))
	}
	if m.seesState || m.job.NoState || !slices.ContainsFunc(m.items, isSuccessor) {
		return false
	}
	m.report.warn(fmt.Sprintf("%s was made anew, so it is forgotten, and the new object is imported at another address. If Terraform replaced it, run again with --state to keep the address", entry.Address))
	forget(entry)
	return true
}
