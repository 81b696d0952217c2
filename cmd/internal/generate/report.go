package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Report accounts for every object that a run saw, and every type that it did not read.
type Report struct {
	job   *Job
	Roots []discover.Root
	// Written counts the objects in the configuration by type.
	Written map[string]int
	// Kept counts those of them that were not read, or would not be written today, and stand as they were.
	Kept int
	// Dropped counts the objects that left the configuration because they are gone.
	Dropped int
	// Forgotten counts those that left it in this run because they are excluded.
	Forgotten             int
	Skipped, Held, Flawed []Note
	Variables             []model.Variable
	// Requests is what a plan of the largest root module costs, once it is imported.
	Requests int
	// IgnoresChanges says that some resource has ignore_changes.
	IgnoresChanges bool
	// Alike names several zones that are nearly the same.
	Alike []string

	// spared counts the written objects by their SparedBy.
	spared map[string]int
	gaps   []gapNote
	warnings
	needs
}

// needs is what a run must read in order to be complete, beside what its flags ask for.
type needs struct {
	// unread holds the listings that the lock file depends on and that were not read whole.
	unread map[discover.Listing]bool
	// inStates holds the types that a state manages.
	inStates map[string]bool
	// lackedRoots holds the ids of the roots of the lock file that are in the scope, and were not listed.
	lackedRoots map[string]bool
}

func (n needs) includes(gap discover.Gap) bool {
	return n.unread[gap.Listing] || (!gap.Guessed && n.inStates[gap.Type])
}

// Note says something about an object, or about a type in a root.
type Note struct {
	Type, Subject, Reason string
	// Needs names the credentials that would have let a type be read.
	Needs string
	// Failed says that a listing failed, and was not merely refused.
	Failed bool
}

// gapNote is a gap, and how it is reported.
type gapNote struct {
	gap  discover.Gap
	note Note
}

func newReport(job *Job) *Report {
	return &Report{job: job, Written: map[string]int{}, spared: map[string]int{}, needs: needs{
		unread:      map[discover.Listing]bool{},
		inStates:    map[string]bool{},
		lackedRoots: map[string]bool{},
	}}
}

// keep notes a live object that would not be written today.
func (r *Report) keep(item *mappings.Item) {
	r.Kept++
	if item.Skip.Class != mappings.Filtered {
		reason := cmp.Or(item.Skip.Reason, strings.Join(item.Holds, "; "))
		r.warnf("%s %s stays as it was, although it would now be left out: %s", item.Type.Name, subjectOf(item), reason)
	}
}

func (r *Report) keepUnread(entry *workspace.Entry) {
	if entry.Status == workspace.Managed {
		r.Kept++
		r.unread[discover.Listing{Type: entry.Type, Root: entry.Root}] = true
	}
}

// count accounts for a module's items once they have their addresses.
func (r *Report) count(items []*mappings.Item) {
	for _, item := range items {
		switch {
		case item.Skipped():
			r.Skipped = append(r.Skipped, noteOn(item, item.Skip.Reason))
		case item.Held():
			r.Held = append(r.Held, noteOn(item, strings.Join(item.Holds, "; ")))
		default:
			r.countWritten(item)
		}
		if !item.Skipped() {
			r.advise(item)
		}
	}
}

func (r *Report) countWritten(item *mappings.Item) {
	r.Written[item.Type.Name]++
	if item.SparedBy != "" {
		r.spared[item.SparedBy]++
	}
	r.IgnoresChanges = r.IgnoresChanges || len(item.Lifecycle.Ignored) > 0
	r.Requests += max(item.Type.Reads, 1)
	for _, warning := range item.Warnings {
		r.Flawed = append(r.Flawed, noteOn(item, warning))
	}
	for _, change := range item.Holds {
		r.Flawed = append(r.Flawed, noteOn(item, "taken from review; the first plan shows "+change))
	}
}

func noteOn(item *mappings.Item, reason string) Note {
	return Note{Type: item.Type.Name, Subject: subjectOf(item), Reason: reason}
}

func subjectOf(item *mappings.Item) string {
	if item.Identity == "" {
		return item.Root.Name
	}
	return item.Root.Name + ": " + cmp.Or(item.Name.Key, item.Identity)
}

// noteGaps accounts for what was not read in a module's roots.
func (r *Report) noteGaps(live *reading, roots []discover.Root) {
	for _, root := range roots {
		for _, gap := range live.gaps[root.ID] {
			r.gaps = append(r.gaps, gapNote{gap: gap, note: noteOnGap(live.survey.Catalog, root, gap)})
		}
	}
}

func noteOnGap(catalog *mappings.Catalog, root discover.Root, gap discover.Gap) Note {
	note := Note{Type: gap.Type, Subject: root.Name, Reason: gap.Reason, Failed: gap.Failed}
	if gap.Object != "" {
		note.Subject += ": " + gap.Object
	}
	if root.ID != root.Name { // a message that quotes the path would otherwise be another reason in each root
		note.Reason = strings.ReplaceAll(note.Reason, "/"+root.ID, "/ID")
	}
	switch {
	case gap.Failed:
		note.Reason = "failed: " + note.Reason
	case gap.NeedsPermission():
		note.Needs = strings.Join(catalog.PermissionsOf(catalog.Type(gap.Type), root.Kind), ", ")
	case gap.Cause == discover.WrongTokenKind:
		note.Needs = "a user's token, not an account's"
	}
	return note
}

// gapNotes returns the notes of the gaps that a test holds for.
func (r *Report) gapNotes(test func(discover.Gap) bool) []Note {
	var notes []Note
	for _, each := range r.gaps {
		if test(each.gap) {
			notes = append(notes, each.note)
		}
	}
	return notes
}

// add takes a module's report into the whole run's.
func (r *Report) add(part *Report) {
	for name, count := range part.Written {
		r.Written[name] += count
	}
	for flag, count := range part.spared {
		r.spared[flag] += count
	}
	r.Kept += part.Kept
	r.Dropped += part.Dropped
	r.Forgotten += part.Forgotten
	r.Requests = max(r.Requests, part.Requests)
	r.Roots = append(r.Roots, part.Roots...)
	r.Variables = append(r.Variables, part.Variables...)
	r.Skipped = append(r.Skipped, part.Skipped...)
	r.Held = append(r.Held, part.Held...)
	r.Flawed = append(r.Flawed, part.Flawed...)
	r.gaps = append(r.gaps, part.gaps...)
	for _, each := range part.list {
		r.addWarning(each)
	}
	maps.Copy(r.unread, part.unread)
	maps.Copy(r.inStates, part.inStates)
	maps.Copy(r.lackedRoots, part.lackedRoots)
}

// Total is the number of objects in the configuration.
func (r *Report) Total() int {
	total := 0
	for _, count := range r.Written {
		total += count
	}
	return total
}

// Incomplete reports whether the run fell short of what was asked of it. A
// strict run falls short by anything not read, and by any object held or not supported.
func (r *Report) Incomplete(strict bool) bool {
	if len(r.lackedRoots) > 0 || (strict && (len(r.Held) > 0 || r.job.Survey.HasRemainder())) {
		return true
	}
	return r.job.Survey.Incomplete(func(gap discover.Gap) bool {
		return r.includes(gap) || (strict && !gap.Guessed)
	})
}

// group is the notes that differ only in their subjects.
type group struct {
	Note
	// Count counts them all, and Subjects holds the first.
	Count    int
	Subjects []string
}

// More counts the subjects that are not listed.
func (g group) More() int { return g.Count - len(g.Subjects) }

func grouped(notes []Note) []group {
	const mostSubjects = 200
	subjects := map[Note][]string{}
	for _, note := range notes {
		key := note
		key.Subject = ""
		subjects[key] = append(subjects[key], note.Subject)
	}
	groups := make([]group, 0, len(subjects))
	for note, list := range subjects {
		slices.Sort(list)
		groups = append(groups, group{Note: note, Count: len(list), Subjects: list[:min(len(list), mostSubjects)]})
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Needs, b.Needs))
	})
	return groups
}
