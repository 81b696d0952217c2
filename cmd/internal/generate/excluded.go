package generate

import (
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// An object that was written may have been applied, so leaving it out would plan to destroy it.
// One that the user excludes is forgotten. One that turns out to be another controller's stays.

func lockedKeys(modules []*module) func(mappings.ID) string {
	locks := make([]*workspace.Lock, len(modules))
	for i, m := range modules {
		locks[i] = m.lock
	}
	return workspace.LockedKeys(locks...)
}

func (r *reconciler) isExcluded(entry *workspace.Entry) bool {
	return r.job.Survey.IsExcluded(entry.ID(), entry.Root, entry.Name.Key)
}

// forgetExcluded takes the excluded objects out of the configuration. It must
// follow the states, which say at which address each has to be forgotten.
func (r *reconciler) forgetExcluded() {
	var leaving []*mappings.Item
	for _, item := range r.items {
		entry := r.entries[item.ID()]
		switch {
		case entry == nil || entry.Status != workspace.Managed || !r.isExcluded(entry):
		case r.isTakenOver(entry):
			r.report.warnf("%s is excluded, but stays in a file of your own; put a removed block in its place",
				entry.Address)
		default:
			leaving = append(leaving, item)
		}
	}
	if slices.ContainsFunc(leaving, func(item *mappings.Item) bool { return item.Name == mappings.Name{} }) {
		r.job.Survey.Catalog.Assign(leaving, mappings.Reserved{Addresses: r.reserved()}) // only a state had them
	}
	for _, item := range leaving {
		entry := r.entries[item.ID()]
		entry.Name = item.Name
		entry.Root = item.Root.ID
		r.forget(entry)
		entry.Excluded = true
		item.Skip = mappings.Excluded.Because("excluded")
		r.report.Forgotten++
	}
}

// stayControlled keeps in the configuration, and up to date, an object that a new directory would skip.
func (r *reconciler) stayControlled(item *mappings.Item) {
	r.report.warnf("%s %s is %s, and stays here as it was written before. %s forgets it; "+
		"--include-owned keeps it without this warning", item.Type.Name, subjectOf(item), item.Controller,
		r.report.flagToExclude(item))
	item.Skip = mappings.Skip{}
}

// Locks returns the lock files of the directory and of its parts.
func (j *Job) Locks() ([]*workspace.Lock, error) {
	top, err := workspace.ReadLock(j.Out)
	if top == nil {
		return nil, err
	}
	locks := []*workspace.Lock{top}
	for _, part := range top.Parts {
		lock, err := workspace.ReadLock(filepath.Join(j.Out, part))
		if err != nil {
			return nil, err
		}
		if lock != nil {
			locks = append(locks, lock)
		}
	}
	return locks, nil
}
