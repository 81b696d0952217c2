// Package generate works out what an output directory should hold, from a
// survey, from what the directory held before, and from the user's states. No
// result of it plans a destroy: an object that the lock file has stays in the
// configuration until it is known to be gone.
//
// Each root module goes through three stages. A target is its directory as it was
// found. A reconciler settles its objects. A module names and writes them.
package generate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// Job is one run of generate.
type Job struct {
	Survey  *survey.Survey
	Out     string
	Options workspace.Options
	// Code says how to read the user's own configuration.
	Code config.Options
	// States are those that --state names.
	States []run.State
	// NoState says that nothing else manages these objects, whatever was said before.
	NoState bool
	// Force allows a directory that is not empty, and overwrites edits.
	Force bool
	// Forget names roots of the lock file, by name or id, that are to leave the configuration.
	Forget []string
	// Rejected holds the reason for each object, not in the state, that this run's
	// plans rejected. If it is nil, the rejections of the lock file stand.
	Rejected map[mappings.ID]string

	// parsed, if set, is the configuration in Out, for a job with no other root module.
	parsed *config.Config
}

// statesAreNamed reports whether the user has said which states there are.
func (j *Job) statesAreNamed() bool { return j.NoState || len(j.States) > 0 }

// Check refuses what can be refused before the platform is asked anything. lock is the directory's, or nil.
func (j *Job) Check(lock *workspace.Lock) error {
	catalog := j.Survey.Catalog
	if _, err := catalog.Matching(j.Options.IncludeReview); err != nil {
		return fmt.Errorf("--include-review: %w", err)
	}
	if split := j.Options.Split; split != "" && split != catalog.Partition {
		return fmt.Errorf("%s cannot be split by %q; drop --split, or choose %q",
			j.Survey.Platform.Name, split, catalog.Partition)
	}
	top, err := j.targetWith("", lock)
	if err != nil {
		return err
	}
	if err := j.checkForget(top.lock); err != nil {
		return err
	}
	switch {
	case top.isNew():
		return j.checkNew(top)
	case top.lock.Options.Split != j.Options.Split:
		return errors.New("--split cannot change in a directory that exists: " +
			"its objects would move between states; choose another --out")
	case top.lock.Demo != j.Survey.Request.Demo:
		return errors.New("the demo and a real estate cannot share a directory; choose another --out")
	}
	return nil
}

func (j *Job) checkNew(top *target) error {
	empty, err := workspace.IsEmpty(j.Out)
	if err != nil || empty {
		return err
	}
	needsStates := top.code.managesAny(j.Survey.Catalog.Prefix) && !j.statesAreNamed()
	addsToTheirs := j.statesAreNamed() && top.hasTheirFiles()
	switch {
	case !needsStates && (j.Force || addsToTheirs):
		return nil
	case top.lockIsMissing():
		return top.missingLock("addresses may move")
	case needsStates:
		return fmt.Errorf("%s is not empty, and its configuration may already manage these objects; pass its state "+
			"with --state, or --no-state if it manages none (--force does not answer that)", j.Out)
	}
	return fmt.Errorf("%s is not empty; choose another --out, or pass --force to write there "+
		"(--state or --no-state adds to hand-written configuration)", j.Out)
}

// Build works out the changes. It may be called again after the Job is amended.
func (j *Job) Build() (*Output, error) {
	top, err := j.openTarget("")
	if err != nil {
		return nil, err
	}
	output := &Output{Report: newReport(j)}
	modules, err := j.modules(top, output.Report)
	if err != nil {
		return nil, err
	}
	if err := j.distribute(modules); err != nil {
		return nil, err
	}
	for _, m := range modules {
		changes, err := m.render()
		if err != nil {
			return nil, err
		}
		output.add(m, changes)
	}
	output.Report.Alike = nearlySame(j.Survey.Catalog, modules)
	if err := j.noticeMissingRoots(top, output.Report); err != nil {
		return nil, err
	}
	if j.Options.Split == "" {
		return output, nil
	}
	changes, err := j.renderIndex(top, modules, output.Report)
	output.Changes = append(output.Changes, changes...)
	return output, err
}

// distribute gives each module its items: the live ones, and those of its lock
// file that must stay as they were.
func (j *Job) distribute(modules []*module) error {
	live, err := j.read(modules)
	if err != nil {
		return err
	}
	var all []*mappings.Item
	hasOwner := map[*mappings.Item]bool{}
	for _, m := range modules {
		if err := reconcile(m, live); err != nil {
			return err
		}
		all = append(all, m.items...)
		for _, item := range m.items {
			hasOwner[item] = m.isManaged(item) || item.Skip.Class == mappings.Elsewhere
		}
	}
	kept := make(map[*mappings.Item]bool, len(all))
	for _, item := range mappings.Deduplicate(all, func(item *mappings.Item) bool { return hasOwner[item] }) {
		kept[item] = true
	}
	directory := j.Survey.Catalog.NewDirectory(j.Survey.Inventory.Roots, all)
	for _, m := range modules {
		m.directory = directory
		m.items = slices.DeleteFunc(m.items, func(item *mappings.Item) bool {
			return !kept[item] && !m.isManaged(item)
		})
		m.report.noteGaps(live, m.next.Roots)
		m.next.Leftovers = workspace.Leftovers(m.items, m.lock.Leftovers, live.whole)
	}
	return nil
}

// newLock returns a lock file for this run, without objects or files.
func (j *Job) newLock() *workspace.Lock {
	request := j.Survey.Request
	return &workspace.Lock{
		Platform: j.Survey.Platform.Name,
		Demo:     request.Demo,
		Scope:    maps.Clone(request.Scope),
		Filter:   request.Filter,
		Options:  j.Options,
		Roots:    slices.Clone(j.Survey.Inventory.Roots),
	}
}
