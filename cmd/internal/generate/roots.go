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

// checkForget refuses a name that is not that of exactly one root of the lock file.
func (j *Job) checkForget(lock *workspace.Lock) error {
	for _, name := range j.Forget {
		called := slices.DeleteFunc(slices.Clone(lock.Roots), func(root discover.Root) bool {
			return !isCalled(root, name)
		})
		switch {
		case j.Options.Split != "":
			return errors.New("--forget is not for a split directory, whose parts have states of their own; " +
				"delete the part's directory")
		case len(lock.Roots) == 0:
			return fmt.Errorf("%s holds nothing to forget; drop --forget, or correct --out", j.Out)
		case len(called) == 0:
			return fmt.Errorf("%s holds no %q to forget; it holds %s", j.Out, name, survey.Describe(lock.Roots))
		case len(called) > 1:
			return fmt.Errorf("%q names both %s and %s; give --forget one of those ids",
				name, called[0].ID, called[1].ID)
		}
	}
	return nil
}

func rootsByID(roots []discover.Root) map[string]discover.Root {
	byID := make(map[string]discover.Root, len(roots))
	for _, root := range roots {
		byID[root.ID] = root
	}
	return byID
}

// settleRoots compares the roots that were read with those of the lock file. A root that is back
// under a new id is left out, unless the state or --forget says what has become of the old one.
func (r *reconciler) settleRoots() error {
	read := rootsByID(r.next.Roots)
	for _, before := range r.lock.Roots {
		isNamed := slices.ContainsFunc(r.job.Forget, func(name string) bool { return isCalled(before, name) })
		r.leaving[before.ID] = isNamed
		now, isRead := read[before.ID]
		switch {
		case isRead && isNamed:
			return fmt.Errorf("%s %s is still in the scope, so it cannot be forgotten; "+
				"give a scope without it, or drop --forget", now.Kind, now.Name)
		case before.Owner != "" && now.Owner != "" && now.Owner != before.Owner:
			// Two accounts have regions of the same id, and every object would look deleted in the other's.
			return fmt.Errorf("the directory holds %s %s of account %s, but the credentials are for account %s; "+
				"use the first one's, or choose another --out", before.Kind, before.Name, before.Owner, now.Owner)
		}
	}
	successors := r.successors(read)
	r.followReplacements(successors)
	for _, before := range r.lock.Roots {
		if id := successors[before.ID]; id != "" && !r.leaving[before.ID] {
			r.report.noticeNewID(before, id, "run again with --forget "+before.ID+
				", or with --state if Terraform made the new one")
			r.next.Roots = slices.DeleteFunc(r.next.Roots, func(root discover.Root) bool { return root.ID == id })
		}
	}
	return nil
}

// successors returns, for each root of the lock file that was not read, the id of a new one with its name.
func (r *reconciler) successors(read map[string]discover.Root) map[string]string {
	type name struct{ kind, name string }
	newcomers := map[name]string{}
	for _, root := range r.next.Roots {
		if _, isKnown := r.storedRoots[root.ID]; !isKnown {
			newcomers[name{root.Kind, root.Name}] = root.ID
		}
	}
	successors := map[string]string{}
	for _, root := range r.lock.Roots {
		if _, isRead := read[root.ID]; !isRead {
			successors[root.ID] = newcomers[name{root.Kind, root.Name}]
		}
	}
	return successors
}

// noticeNewID makes the run incomplete for a root that is back under another id.
func (r *Report) noticeNewID(before discover.Root, id, remedy string) {
	r.lackedRoots[before.ID] = true
	r.warnf("%s %s has the id %s, but the directory holds it as %s. That stays as it was, and the new one is not "+
		"written. If the old one was deleted, %s. To manage both, name both ids in the scope",
		before.Kind, before.Name, id, before.ID, remedy)
}

// asksForAll reports whether the scope asks for every root of a root's kind and owner.
func (j *Job) asksForAll(root discover.Root) bool {
	s := j.Survey
	all := slices.ContainsFunc(s.Platform.Flags, func(flag providers.Flag) bool {
		return flag.Switch && flag.Root == root.Kind && s.Request.Scope.On(flag.Name)
	})
	return all && !slices.ContainsFunc(s.Inventory.Roots, func(read discover.Root) bool {
		return read.Kind != root.Kind && read.Owner != root.Owner
	})
}

// noticeMissingRoots makes the run incomplete for each root of a lock file that
// the platform does not list. The API does not tell a deletion from a lost permission.
func (j *Job) noticeMissingRoots(top *target, report *Report) error {
	read := rootsByID(j.Survey.Inventory.Roots)
	notice := func(root discover.Root, remedy string) {
		if _, isRead := read[root.ID]; isRead || report.lackedRoots[root.ID] || !j.asksForAll(root) {
			return
		}
		report.lackedRoots[root.ID] = true
		report.warnf("%s %s (%s) is no longer listed, and stays as it was. Give the credentials access to it; "+
			"if it was deleted, a plan would create it, so %s", root.Kind, root.Name, root.ID, remedy)
	}
	if j.Options.Split == "" {
		for _, root := range report.Roots {
			notice(root, "run again with --forget "+root.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(top.lock.Parts)) {
		if _, isRead := read[id]; isRead {
			continue
		}
		dir := filepath.Join(top.path, top.lock.Parts[id])
		roots, err := rootsIn(dir)
		if err != nil {
			return err
		}
		for _, root := range roots {
			notice(root, "delete "+dir)
		}
	}
	return nil
}

// rootsIn returns the roots of a directory's lock file, if it has one.
func rootsIn(dir string) ([]discover.Root, error) {
	lock, err := workspace.ReadLock(dir)
	if lock == nil {
		return nil, err
	}
	return lock.Roots, nil
}
