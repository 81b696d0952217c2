package verify

import (
	"fmt"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
)

// warnOfSlowObjects says, before the user waits, which generated objects the provider takes very long to plan.
func (s *Session) warnOfSlowObjects(dir string) {
	lock, _ := workspace.ReadLock(dir) // a plan does without it
	if lock == nil {
		return
	}
	for _, catalog := range s.catalogs {
		for i := range lock.Objects {
			entry := &lock.Objects[i]
			t := catalog.Type(entry.Type)
			if t == nil || t.Slow == nil || entry.Status != workspace.Managed {
				continue
			}
			if reason := t.Slow(entry.Model); reason != "" {
				root := (&discover.Inventory{Roots: lock.Roots}).Root(entry.Root)
				flag := console.ShellWord(survey.ExcludeFlag(catalog, t.Name, root, entry.Name.Key))
				s.user.Warn(fmt.Sprintf("this plan will be slow because of %s: %s. "+
					"generate --exclude %s leaves it out", entry.Address, reason, flag))
			}
		}
	}
}
