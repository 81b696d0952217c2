package generate

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// FromLock returns the files that generate would write in a root module if the
// live objects were as a lock file has them, and that lock file in order. Of the
// live items it takes only those that are left out, for the README and review/.
// The bodies under files/ are nil, as a lock file does not hold them.
func FromLock(
	s *survey.Survey, root *config.Config, lock *workspace.Lock, live []*mappings.Item,
) (map[string][]byte, *workspace.Lock, error) {
	job := &Job{Survey: s, Out: root.Dir, Options: lock.Options, Code: config.Options{Env: s.Env}, parsed: root}
	t, err := job.targetWith("", lock)
	if err != nil {
		return nil, nil, err
	}
	next := *lock
	next.Roots = slices.Clone(lock.Roots)
	m := newModule(job, t, &moduleStates{}, &next)
	m.directory = s.Catalog.NewDirectory(s.Inventory.Roots, live)
	for _, item := range live {
		entry := m.entries[item.ID()]
		leftOut := *item
		switch {
		case entry != nil && entry.Status == workspace.Rejected:
			leftOut.Name = entry.Name
			m.items = append(m.items, &leftOut)
		case item.Written():
		case entry == nil || entry.Status == workspace.Gone || entry.Status == workspace.Forgotten:
			m.items = append(m.items, &leftOut)
		}
	}
	for i := range lock.Objects {
		entry := &lock.Objects[i]
		if entry.Status != workspace.Managed && entry.Status != workspace.Elsewhere {
			continue
		}
		if err := m.takeStored(entry); err != nil {
			return nil, nil, err
		}
	}
	if err := m.holdRejected(); err != nil {
		return nil, nil, err
	}
	m.report.noteGaps(newReading(s), next.Roots)
	files, err := m.emit()
	return files, &next, err
}
