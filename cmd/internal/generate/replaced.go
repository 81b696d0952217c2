package generate

import (
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// When Terraform replaces an object, its address in the state comes to hold a
// new id. To the lock file that looks like one object deleted and another made,
// and dropping the old address would plan to destroy the new object.

// followReplacements gives an entry the id that the directory's own state has at its
// address, where the old object is gone and the new one is live. successors holds the
// new ids of roots by their old ones. A root that the state follows to its successor is leaving.
func (r *reconciler) followReplacements(successors map[string]string) {
	var live []*mappings.Item
	for _, root := range r.next.Roots {
		live = append(live, r.live.items[root.ID]...)
	}
	vacated := r.addressesOfUnseen(live)
	for _, item := range live {
		for _, address := range r.ownAddresses(item) {
			entry := vacated[address]
			switch {
			case entry == nil:
			case entry.Status == workspace.Forgotten: // the address is in use again, so no removed block may name it
				entry.Status = workspace.Gone
			case r.entries[item.ID()] != nil || entry.Type != item.Type.Name:
			case successors[entry.Root] == item.Root.ID:
				r.leaving[entry.Root] = true
				r.transfer(entry, item)
			case entry.Root == item.Root.ID:
				r.transfer(entry, item)
			}
		}
	}
}

// addressesOfUnseen returns the entries in the configuration whose objects are not live, by each of their addresses.
func (r *reconciler) addressesOfUnseen(live []*mappings.Item) map[string]*workspace.Entry {
	isLive := make(map[mappings.ID]bool, len(live))
	for _, item := range live {
		isLive[item.ID()] = true
	}
	entries := map[string]*workspace.Entry{}
	for id, entry := range r.entries {
		if !isLive[id] && (entry.Status == workspace.Managed || entry.Status == workspace.Forgotten) {
			for _, address := range entry.Addresses() {
				entries[address] = entry
			}
		}
	}
	return entries
}

// ownAddresses returns where the directory's own state has an object.
func (r *reconciler) ownAddresses(item *mappings.Item) []string {
	var addresses []string
	for _, s := range r.states.sources {
		for _, c := range s.claims.exact[item.ID()] {
			if s.isOwn() && c.direct {
				addresses = append(addresses, c.Address)
			}
		}
	}
	return addresses
}

// transfer makes an entry that of another object.
func (r *reconciler) transfer(entry *workspace.Entry, to *mappings.Item) {
	delete(r.entries, entry.ID())
	entry.ImportID = to.ImportID
	entry.Root = to.Root.ID
	r.entries[to.ID()] = entry
}

// identity is what an object has in common with one that is made in its place.
type identity struct{ typeName, root, key string }

// newcomers returns the identities of the objects that the lock file does not have.
// There are none if a state, or --no-state, says who made them.
func (r *reconciler) newcomers() map[identity]bool {
	if r.job.NoState || r.states.seesOwn() || r.isNew() {
		return nil
	}
	newcomers := map[identity]bool{}
	for _, item := range r.items {
		if r.entries[item.ID()] == nil {
			newcomers[identity{item.Type.Name, item.Root.ID, item.Identity}] = true
		}
	}
	return newcomers
}

// wasMadeAnew reports whether a new object has an entry's key. Forgetting the
// address is right whichever of the two the state has there.
func wasMadeAnew(entry *workspace.Entry, newcomers map[identity]bool) bool {
	withoutSuffix := strings.TrimSuffix(entry.Name.Key, "-"+mappings.Digest(entry.ImportID))
	return newcomers[identity{entry.Type, entry.Root, entry.Name.Key}] ||
		newcomers[identity{entry.Type, entry.Root, withoutSuffix}]
}
