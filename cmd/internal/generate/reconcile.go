package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// reconcile sets the module's items from the live ones, by root id, and from its
// lock file, and then lets the states have their say.
func (m *module) reconcile(live map[string][]*mappings.Item) error {
	m.followReplacements(live)
	m.markRejected()
	seen := map[mappings.ID]bool{}
	for _, root := range m.next.Roots {
		for _, item := range live[root.ID] {
			if seen[item.ID()] {
				continue
			}
			seen[item.ID()] = true
			if err := m.takeLive(item); err != nil {
				return err
			}
		}
	}
	whole := m.job.Survey.Inventory.WholeSet()
	for i := range m.lock.Objects {
		if entry := &m.lock.Objects[i]; !seen[entry.ID()] {
			listing := discover.Listing{Type: entry.Type, Root: entry.Root}
			isGone := whole[listing] || m.job.Survey.ProvedGone(entry.ID(), entry.Root)
			if err := m.takeUnseen(entry, isGone && m.job.Survey.Selection.Has(entry.Type)); err != nil {
				return err
			}
		}
	}
	if err := m.holdRejected(); err != nil {
		return err
	}
	m.applyStates()
	return cmp.Or(m.checkOverwrite(), m.checkNewObjects())
}

// checkOwners refuses another account's root of the same id, such as a region:
// every object of the lock file would look deleted there.
func (m *module) checkOwners() error {
	for _, before := range m.lock.Roots {
		if now := m.job.Survey.Inventory.Root(before.ID); before.Owner != "" && now.Owner != "" && now.Owner != before.Owner {
			return fmt.Errorf("the directory holds %s %s of account %s, but the credentials are for account %s; use the first one's, or choose another --out",
				before.Kind, before.Name, before.Owner, now.Owner)
		}
	}
	return nil
}

func (m *module) takeLive(item *mappings.Item) error {
	entry := m.entries[item.ID()]
	switch {
	case entry == nil:
	case entry.Status == workspace.Elsewhere:
		m.stillElsewhere(item, entry)
	case item.Skip.Class == mappings.Deleted:
		if entry.Status == workspace.Managed {
			forget(entry)
		}
	case entry.Status != workspace.Managed:
		if !item.Skipped() { // it is back, under the same id
			item.Name = entry.Name
		}
	case m.pinTakenOver(entry):
		m.report.Kept++
		return m.takeStored(entry)
	case item.Skipped() || (item.Held() && len(entry.Holds) == 0):
		m.report.keep(item)
		return m.takeStored(entry)
	default:
		item.Accepted = true
		m.keepName(item, entry)
	}
	m.items = append(m.items, item)
	return nil
}

// keepName gives a live item the name that it had, unless its key rule has changed.
func (m *module) keepName(item *mappings.Item, entry *workspace.Entry) {
	before, now := m.lock.Options, m.job.Options
	if before.Keys[entry.Type] != now.Keys[entry.Type] && item.Identity != entry.Name.Key {
		return
	}
	if item.Name = entry.Name; entry.Fixed && before.Layout == now.Layout {
		item.Fixed, _ = model.ParseAddress(entry.Address) // if that fails, the item moves back to its name
	}
}

// takeUnseen settles an entry whose object this run did not see. It is gone only
// if everything that could have shown it was read.
func (m *module) takeUnseen(entry *workspace.Entry, wasRead bool) error {
	dismissed := m.job.forgets(m.storedRoot(entry))
	if wasRead = wasRead || dismissed; m.pinTakenOver(entry) && wasRead {
		m.report.warn(entry.Address + " was not found; take it out of your file, or a plan may create it again")
	}
	switch {
	case entry.Status == workspace.Gone || entry.Status == workspace.Forgotten:
	case !wasRead:
		m.report.keepUnread(entry)
		return m.takeStored(entry)
	case entry.Status == workspace.Elsewhere:
	case dismissed && entry.Status == workspace.Managed:
		forget(entry)
		m.report.Dropped++
	case m.parentIsForgotten(entry):
		forget(entry)
	case m.forgetIfReplaced(entry), m.forgetIfDoubtful(entry):
	default:
		entry.Retire(workspace.Gone)
		m.report.Dropped++
	}
	return nil
}

// storedRoot returns an entry's root as the lock file has it.
func (m *module) storedRoot(entry *workspace.Entry) discover.Root {
	if i := slices.IndexFunc(m.lock.Roots, func(known discover.Root) bool { return known.ID == entry.Root }); i >= 0 {
		return m.lock.Roots[i]
	}
	return discover.Root{ID: entry.Root}
}

func (m *module) takeStored(entry *workspace.Entry) error {
	item, err := entry.Item(m.job.Survey.Catalog, m.storedRoot(entry))
	if err != nil {
		return err
	}
	if entry.Status == workspace.Elsewhere {
		if m.stillElsewhere(item, entry); !item.Skipped() {
			return nil
		}
	}
	m.items = append(m.items, item)
	return nil
}

// stillElsewhere remembers what an earlier --state showed, so that a run without
// it does not import the object a second time.
func (m *module) stillElsewhere(item *mappings.Item, entry *workspace.Entry) {
	if m.job.NoState {
		return
	}
	item.Skip, item.Fixed = managedElsewhere, model.Address{}
	if address, err := model.ParseAddress(entry.Address); err == nil && m.theirs.Resources[address.Block()] {
		item.Fixed = address
	}
}

// parentIsForgotten finds the children of an object that is deleted and still
// returned: the API may go on returning them too. A child's import id extends its parent's.
func (m *module) parentIsForgotten(child *workspace.Entry) bool {
	parent := m.job.Survey.Catalog.Type(child.Type).Parent
	return parent != "" && slices.ContainsFunc(m.lock.Objects, func(entry workspace.Entry) bool {
		return entry.Status == workspace.Forgotten && entry.Type == parent && strings.HasPrefix(child.ImportID+"/", entry.ImportID+"/")
	})
}

// forget moves an entry to a plain address, as a removed block cannot name an instance.
func forget(entry *workspace.Entry) {
	plain := model.Address{Type: entry.Type, Name: entry.Name.Label}.String()
	entry.Former, entry.Address, entry.Fixed = movedFrom(entry, plain), plain, false
	entry.Retire(workspace.Forgotten)
}
