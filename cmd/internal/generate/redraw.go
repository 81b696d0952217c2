package generate

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// Redraw returns the files that generate would write in a root module if the
// live objects were as a lock file has them, and that lock file in order. Of the
// live items it takes only those that are left out, for the README and review/.
// The bodies under files/ are nil, as a lock file does not hold them.
func Redraw(s *survey.Survey, dir string, lock *workspace.Lock, live []*mappings.Item) (map[string][]byte, *workspace.Lock, error) {
	t, err := openTarget(dir, "")
	if err != nil {
		return nil, nil, err
	}
	next := *lock
	t.lock, next.Roots = lock, slices.Clone(lock.Roots)
	m := newModule(&Job{Survey: s, Out: dir, Options: lock.Options}, t, &next)
	for _, item := range live {
		entry := m.entries[item.ID()]
		switch leftOut := *item; {
		case entry != nil && entry.Status == workspace.Rejected:
			leftOut.Name = entry.Name
			m.items = append(m.items, &leftOut)
		case (entry == nil || entry.Status == workspace.Gone || entry.Status == workspace.Forgotten) && !item.Written():
			m.items = append(m.items, &leftOut)
		}
	}
	for i := range lock.Objects {
		if entry := &lock.Objects[i]; entry.Status == workspace.Managed || entry.Status == workspace.Elsewhere {
			if err := m.takeStored(entry); err != nil {
				return nil, nil, err
			}
		}
	}
	if err := m.holdRejected(); err != nil {
		return nil, nil, err
	}
	files, _, err := m.draw()
	return files, &next, err
}
