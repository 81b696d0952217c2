package generate

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers"
)

// A root that a run does not read keeps its objects, as no listing shows them to
// be gone. Only the user can say that it has left, with --forget.

func isCalled(root discover.Root, name string) bool {
	return name == root.ID || (name != "" && strings.EqualFold(name, root.Name))
}

func (j *Job) forgets(root discover.Root) bool {
	return slices.ContainsFunc(j.Forget, func(name string) bool { return isCalled(root, name) })
}

// checkForget refuses a name that is not that of exactly one root of the lock file.
func (j *Job) checkForget(lock *workspace.Lock) error {
	for _, name := range j.Forget {
		called := slices.DeleteFunc(slices.Clone(lock.Roots), func(root discover.Root) bool { return !isCalled(root, name) })
		switch {
		case j.Options.Split != "":
			return errors.New("--forget is not for a split directory, whose parts have states of their own; delete the part's directory")
		case len(lock.Roots) == 0:
			return fmt.Errorf("%s holds nothing to forget; drop --forget, or correct --out", j.Out)
		case len(called) == 0:
			return fmt.Errorf("%s holds no %q to forget; it holds %s", j.Out, name, survey.Describe(lock.Roots))
		case len(called) > 1:
			return fmt.Errorf("%q names both %s and %s; give --forget one of those ids", name, called[0].ID, called[1].ID)
		}
	}
	return nil
}

// checkForgottenAreUnread refuses to forget what the same run would write again.
func (j *Job) checkForgottenAreUnread() error {
	for _, root := range j.Survey.Inventory.Roots {
		if j.forgets(root) {
			return fmt.Errorf("%s %s is still in the scope, so it cannot be forgotten; give a scope without it, or drop --forget", root.Kind, root.Name)
		}
	}
	return nil
}

// isMissing reports whether the scope asks for every root of a root's kind and owner, and did not get it.
func (j *Job) isMissing(root discover.Root) bool {
	s := j.Survey
	all := slices.ContainsFunc(s.Platform.Flags, func(flag providers.Flag) bool {
		return flag.Switch && flag.Root == root.Kind && s.Request.Scope.On(flag.Name)
	})
	return all && !slices.ContainsFunc(s.Inventory.Roots, func(read discover.Root) bool {
		return read.ID == root.ID || (read.Kind != root.Kind && read.Owner != root.Owner)
	})
}

// noticeMissingRoots makes the run incomplete for each root of a lock file that
// the platform does not list. The API does not tell a deletion from a lost permission.
func (j *Job) noticeMissingRoots(top *target, report *Report) error {
	notice := func(roots []discover.Root, remedy func(discover.Root) string) {
		for _, root := range roots {
			if j.isMissing(root) {
				report.lacksRoot = true
				report.warn(fmt.Sprintf("%s %s (%s) is no longer listed, and stays as it was. Give the credentials access to it; if it was deleted, a plan would create it, so %s",
					root.Kind, root.Name, root.ID, remedy(root)))
			}
		}
	}
	if j.Options.Split == "" {
		notice(report.Roots, func(root discover.Root) string { return "run again with --forget " + root.ID })
	}
	for _, id := range slices.Sorted(maps.Keys(top.lock.Parts)) {
		if slices.ContainsFunc(j.Survey.Inventory.Roots, func(root discover.Root) bool { return root.ID == id }) {
			continue
		}
		dir := filepath.Join(top.path, top.lock.Parts[id])
		lock, err := workspace.ReadLock(dir)
		if err != nil {
			return err
		}
		if lock != nil {
			notice(lock.Roots, func(discover.Root) string { return "delete " + dir })
		}
	}
	return nil
}
