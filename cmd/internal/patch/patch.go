// Package patch brings the findings of a drift check into configuration that
// people have edited, by replacing as few bytes as it can. A wrong edit is its
// worst fault: what it is not sure of, it lists and leaves alone. It knows no platform.
//
// Each attribute is traced to where it is written (node), and compared with the
// state and the live object. The edits are then made in memory, and the result
// is read and planned again: an object that is not settled by then is vetoed,
// and the round is repeated without it.
package patch

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// Job is one run of patch.
type Job struct {
	Dir   string
	Check *drift.Check
	Drift *drift.Result
	// RemoveMissing allows the code of objects that are gone to be removed.
	RemoveMissing bool
}

// Result is what a Job comes to. Nothing has been written yet.
type Result struct {
	// Changes have paths within the job's directory.
	Changes []workspace.Change
	Patched []Patched
	// Refusals count lines as the files are, and Remaining as they are after the changes.
	Refusals, Remaining []Refusal

	secrets secrets
	// reach is how many levels above the directory its local modules lie.
	reach int
}

// Patched is an object whose code changes.
type Patched struct {
	Status drift.Status
	// Module is the root module within the job's directory.
	Module, Address string
	// Attributes are those of a changed object that now say what is live.
	Attributes []string
	// Partly says that others still differ.
	Partly bool
}

// Refusal is something that is left for a person. It holds no secret.
type Refusal struct {
	Status drift.Status
	// File and Line are empty where there is no code to point at.
	File               string
	Line               int
	Subject, Attribute string
	Reason, Live       string
}

// run is the work on one root module.
type run struct {
	*Job
	catalog *mappings.Catalog
	// part is the root module within the job's directory, and dir its path.
	part, dir string
	findings  []*drift.Finding
	resources []*drift.Resource
	// live holds the live objects, and named copies of them with names for code and files.
	live, named map[mappings.ID]*mappings.Item
	items       []*mappings.Item
	lock        *workspace.Lock
	entries     map[mappings.ID]*workspace.Entry
	// reserved holds each address that the lock file has given out.
	reserved map[string]mappings.ID
	vetoes   map[*drift.Finding]string
	parsed   map[string]*file
}

// Build works out the changes.
func (j *Job) Build() (*Result, error) {
	result := &Result{secrets: secretsOf(j)}
	top, err := workspace.ReadLock(j.Dir)
	if err != nil {
		return nil, err
	}
	partOf, parts := func(string) string { return "." }, []string{"."}
	if top != nil && len(top.Parts) > 0 {
		partOf, parts = func(root string) string { return top.Parts[root] }, slices.Sorted(maps.Values(top.Parts))
	}
	for _, part := range parts {
		r, err := j.newRun(part, func(root string) bool { return partOf(root) == part })
		if err == nil {
			err = r.patch(result)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, f := range j.Drift.Findings {
		refusal := Refusal{Status: f.Status, Subject: cmp.Or(f.Address, f.Type+" "+f.Key), Reason: "no part of the directory holds " + f.Root.Name}
		if f.Status != drift.Unknown && partOf(f.Root.ID) == "" {
			result.Refusals, result.Remaining = append(result.Refusals, refusal), append(result.Remaining, refusal)
		}
	}
	return result, nil
}

func (j *Job) newRun(part string, holds func(root string) bool) (r *run, err error) {
	r = &run{
		Job: j, catalog: j.Check.Survey.Catalog, part: part, dir: filepath.Join(j.Dir, part),
		live: map[mappings.ID]*mappings.Item{}, vetoes: map[*drift.Finding]string{}, parsed: map[string]*file{},
	}
	for i := range j.Drift.Findings {
		if f := &j.Drift.Findings[i]; f.Status != drift.Unknown && holds(f.Root.ID) {
			r.findings = append(r.findings, f)
			if f.Item != nil {
				r.live[f.Item.ID()] = f.Item
			}
		}
	}
	for i := range j.Check.Baseline.Resources {
		if resource := &j.Check.Baseline.Resources[i]; r.isOwn(resource.Dir) {
			r.resources = append(r.resources, resource)
		}
	}
	for _, item := range j.Drift.Items {
		if holds(item.Root.ID) {
			r.live[item.ID()], r.items = item, append(r.items, item)
		}
	}
	return r, r.readLock()
}

// isOwn reports whether the configuration of a state is this module, or the split directory as a whole.
func (r *run) isOwn(dir string) bool {
	absolute := func(dir string) string {
		full, _ := filepath.Abs(dir) // without a working directory, nothing could have been read
		return full
	}
	return dir == r.dir || dir == r.Dir || absolute(dir) == absolute(r.dir)
}

func (r *run) patch(result *Result) error {
	if err := r.assignNames(); err != nil {
		return err
	}
	for {
		before := len(r.vetoes)
		planned, err := r.plan(nil)
		if err != nil {
			return err
		}
		patched, checked, err := planned.try(result.secrets, before)
		switch {
		case err != nil:
			return err
		case len(r.vetoes) > before: // this ends, as no finding is vetoed twice
			continue
		}
		if patched, err = planned.keepLockTrue(patched, checked, result.secrets); err != nil {
			return err
		}
		return result.add(planned, checked, patched)
	}
}

func (r *run) veto(pl *plan, reason string) {
	if r.vetoes[pl.Finding] == "" {
		r.vetoes[pl.Finding] = reason
	}
}

// try makes the edits in memory, and vetoes those that do not stand up. It stops at the first new veto.
func (p *planner) try(known secrets, vetoes int) (patched contents, checked *planner, err error) {
	if p.vetoDangling(); len(p.vetoes) > vetoes {
		return nil, nil, nil
	}
	if patched = p.apply(known); len(p.vetoes) > vetoes || len(patched) == 0 {
		return patched, p, nil
	}
	if checked, err = p.plan(patched); err != nil {
		return nil, nil, fmt.Errorf("the patched code cannot be read, so nothing was changed: %w", err)
	}
	for _, pl := range p.notSettledIn(checked) {
		p.veto(pl, "the edit that was tried does not give the live object")
	}
	return patched, checked, nil
}

// notSettledIn returns the plans whose objects a later reading finds more to do about.
func (p *planner) notSettledIn(later *planner) (plans []*plan) {
	for i, pl := range p.plans {
		if again := later.plans[i]; pl.operations != nil && (len(again.operations) > 0 || len(again.refusals) > len(pl.refusals)) {
			plans = append(plans, pl)
		}
	}
	return plans
}

// apply returns the new content of each file that the plans change.
func (p *planner) apply(known secrets) contents {
	operations, owners, seen := map[*file][]operation{}, map[*file][]*plan{}, map[operation]bool{}
	for _, pl := range p.plans {
		if len(pl.operations) == 0 {
			pl.operations = nil
		}
		for _, o := range pl.operations {
			if owners[o.file] = append(owners[o.file], pl); !seen[o] {
				seen[o], operations[o.file] = true, append(operations[o.file], o)
			}
		}
	}
	patched := contents{}
	for f, all := range operations {
		content, reason := known.tryEdits(f, all)
		if patched[f.name] = content; reason != "" {
			p.blame(f, slices.Compact(owners[f]), known, reason)
		}
	}
	return patched
}

// blame vetoes the plans whose edits to a file fail by themselves, or else all that edit it.
func (p *planner) blame(f *file, owners []*plan, known secrets, reason string) {
	before := len(p.vetoes)
	for _, pl := range owners {
		own := slices.DeleteFunc(slices.Clone(pl.operations), func(o operation) bool { return o.file != f })
		if _, fault := known.tryEdits(f, own); fault != "" {
			p.veto(pl, fault)
		}
	}
	if len(p.vetoes) == before {
		for _, pl := range owners {
			p.veto(pl, reason)
		}
	}
}

func (s secrets) tryEdits(f *file, operations []operation) (content []byte, fault string) {
	content, sound := f.edited(operations)
	switch {
	case !sound:
		return nil, "the code in " + f.name + " is laid out in a way that cannot be edited safely"
	case s.shownBy(f.raw, content):
		return nil, "the diff would show a secret that stands next to the edit in " + f.name
	}
	return content, ""
}

func (result *Result) add(planned, checked *planner, patched contents) error {
	for _, name := range slices.Sorted(maps.Keys(patched)) {
		old, err := workspace.ReadFile(planned.dir, name)
		if err != nil {
			return err
		}
		if f := planned.config.files[name]; f != nil {
			old = f.raw // what the edits were made to
		}
		result.Changes = append(result.Changes, workspace.Change{Path: path.Join(planned.part, name), Old: old, New: patched[name]})
	}
	for i, pl := range planned.plans {
		result.Refusals, result.Remaining = append(result.Refusals, pl.refusals...), append(result.Remaining, checked.plans[i].refusals...)
		if pl.operations != nil {
			result.Patched = append(result.Patched, Patched{
				Status: pl.Status, Module: planned.part, Address: pl.at.String(),
				Attributes: pl.settled(), Partly: slices.Contains(slices.Collect(maps.Values(pl.unsettled)), true),
			})
		}
	}
	for _, m := range planned.config.modules {
		result.reach = max(result.reach, levelsUp(path.Join(planned.part, m.dir)))
	}
	return nil
}

// settled returns the attributes that were edited and now say just what is live.
func (pl *plan) settled() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pl.patched)), func(name string) bool { return !pl.patched[name] || pl.unsettled[name] })
}
