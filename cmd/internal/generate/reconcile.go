package generate

import (
	"cmp"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// reconciler settles the objects of one module, and amends its entries to match.
type reconciler struct {
	*module
	live *reading
	// leaving holds the ids of the roots whose objects are to be forgotten.
	leaving map[string]bool
	// forgotten holds the objects whose entries are Forgotten.
	forgotten map[mappings.ID]bool
}

// reconcile sets a module's items from the live ones and from its lock file, and
// then leaves to the states and the user's code what is theirs.
func reconcile(m *module, live *reading) error {
	r := &reconciler{module: m, live: live, leaving: map[string]bool{}, forgotten: map[mappings.ID]bool{}}
	if err := r.settleRoots(); err != nil {
		return err
	}
	r.markRejected()
	if err := r.takeAll(); err != nil {
		return err
	}
	if err := r.holdRejected(); err != nil {
		return err
	}
	r.applyStates()
	if err := r.applyImports(); err != nil {
		return err
	}
	err := cmp.Or(r.checkApplied(), r.checkNewObjects(), r.evaluated.root.Err())
	r.forgetExcluded()
	return err
}

func (r *reconciler) takeAll() error {
	for id, entry := range r.entries {
		if entry.Status == workspace.Forgotten {
			r.forgotten[id] = true
		}
	}
	fit := r.fitToProvider()
	seen := map[mappings.ID]bool{}
	for _, root := range r.next.Roots {
		for _, item := range r.live.items[root.ID] {
			if seen[item.ID()] {
				continue
			}
			seen[item.ID()] = true
			fit(item)
			if err := r.takeLive(item); err != nil {
				return err
			}
		}
	}
	newcomers := r.newcomers()
	for i := range r.lock.Objects {
		entry := &r.lock.Objects[i]
		if seen[entry.ID()] {
			continue
		}
		if err := r.takeUnseen(entry, newcomers); err != nil {
			return err
		}
	}
	return nil
}

func (r *reconciler) takeLive(item *mappings.Item) error {
	entry := r.entries[item.ID()]
	switch {
	case entry == nil:
	case entry.Status == workspace.Elsewhere:
		r.stillElsewhere(item, entry)
	case item.Skip.Class == mappings.Deleted:
		if entry.Status == workspace.Managed {
			r.forget(entry)
		}
	case entry.Status != workspace.Managed:
		if !item.Skipped() || item.Skip.Class == mappings.Excluded { // it is there, under the same id
			item.Name = entry.Name
		}
		if !item.Skipped() && entry.Excluded {
			r.report.warnf("%s %s was excluded before, and nothing excludes it in this run, so it is imported again",
				item.Type.Name, subjectOf(item))
		}
	case r.isTakenOver(entry):
		r.leaveInTheirFile(entry)
		r.report.Kept++
		return r.takeStored(entry)
	case item.Skip.Class == mappings.Controlled && len(item.Holds) == 0:
		r.keepName(item, entry)
		r.stayControlled(item)
	case item.Skipped() || (item.Held() && len(entry.Holds) == 0):
		if !r.isExcluded(entry) {
			r.report.keep(item)
		}
		return r.takeStored(entry)
	default:
		item.Accepted = true
		r.keepName(item, entry)
	}
	r.items = append(r.items, item)
	return nil
}

// keepName gives a live item the name that it had, unless its key rule has changed.
func (r *reconciler) keepName(item *mappings.Item, entry *workspace.Entry) {
	entry.PassOn(item)
	before, now := r.lock.Options, r.job.Options
	if before.Keys[entry.Type] != now.Keys[entry.Type] && item.Identity != entry.Name.Key {
		return
	}
	item.Name = entry.Name
	if entry.Fixed && before.Layout == now.Layout {
		item.Fixed, _ = model.ParseAddress(entry.Address) // if that fails, the item moves back to its name
	}
}

// isTakenOver reports whether the user has moved an entry's block to a file of their own.
func (r *reconciler) isTakenOver(entry *workspace.Entry) bool {
	return entry.Status == workspace.Managed && r.code.takenOver[blockOf(entry)]
}

// leaveInTheirFile fixes an entry at the address that it has in the user's file.
func (r *reconciler) leaveInTheirFile(entry *workspace.Entry) {
	entry.Fixed = true
	r.report.warnf("%s is now in a file of your own, which generate does not update; `import-infra patch` does",
		blockOf(entry))
}

// blockOf returns the block that an entry's object was written in.
func blockOf(entry *workspace.Entry) model.Address {
	block, _, _ := strings.Cut(entry.Address, "[")
	return model.Address{Type: entry.Type, Name: strings.TrimPrefix(block, entry.Type+".")}
}

func (r *reconciler) forget(entry *workspace.Entry) {
	entry.Forget()
	r.forgotten[entry.ID()] = true
}
