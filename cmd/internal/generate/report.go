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
	Dropped               int
	Skipped, Held, Flawed []Note
	NotRead               []Note
	Warnings              []string
	Variables             []model.Variable
	// Requests is what a plan of the largest root module costs, once it is imported.
	Requests int

	// needed holds the listings that the lock file depends on and that were not read whole.
	needed map[discover.Listing]bool
	// inStates holds the types that a state manages.
	inStates       map[string]bool
	ignoresChanges bool
	// lacksRoot says that a root of the lock file is in the scope, and was not listed.
	lacksRoot bool
}

// failedPrefix begins the reason for a listing that failed, and was not merely refused.
const failedPrefix = "failed: "

// Note says something about an object, or about a type in a root.
type Note struct {
	Type, Subject, Reason string
	// Needs names the permissions that would have let a type be read.
	Needs string
}

func newReport(job *Job) *Report {
	return &Report{job: job, Written: map[string]int{}, needed: map[discover.Listing]bool{}, inStates: map[string]bool{}}
}

func (r *Report) warn(warning string) {
	if warning != "" && !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// keep notes a live object that would not be written today.
func (r *Report) keep(item *mappings.Item) {
	if r.Kept++; item.Skip.Class != mappings.Filtered {
		reason := cmp.Or(item.Skip.Reason, strings.Join(item.Holds, "; "))
		r.warn(item.Type.Name + " " + subjectOf(item) + " stays as it was, although it would now be left out: " + reason)
	}
}

func (r *Report) keepUnread(entry *workspace.Entry) {
	if entry.Status == workspace.Managed {
		r.Kept++
		r.needed[discover.Listing{Type: entry.Type, Root: entry.Root}] = true
	}
}

// count fills in a module's report once its items have their addresses.
func (r *Report) count(m *module, variables []model.Variable) {
	r.Roots, r.Variables = m.next.Roots, variables
	for _, item := range m.items {
		note := Note{Type: item.Type.Name, Subject: subjectOf(item), Reason: item.Skip.Reason}
		switch {
		case item.Skipped():
			r.Skipped = append(r.Skipped, note)
		case item.Held():
			note.Reason = strings.Join(item.Holds, "; ")
			r.Held = append(r.Held, note)
		default:
			r.countWritten(item)
		}
	}
	for _, gap := range r.job.Survey.Gaps() {
		if slices.ContainsFunc(r.Roots, func(root discover.Root) bool { return root.ID == gap.Root }) {
			r.NotRead = append(r.NotRead, r.noteOf(gap))
		}
	}
}

func (r *Report) countWritten(item *mappings.Item) {
	r.Written[item.Type.Name]++
	r.ignoresChanges = r.ignoresChanges || len(item.Lifecycle.Ignored) > 0
	r.Requests += max(item.Type.Reads, 1)
	for _, warning := range item.Warnings {
		r.Flawed = append(r.Flawed, Note{Type: item.Type.Name, Subject: subjectOf(item), Reason: warning})
	}
	for _, change := range item.Holds {
		r.Flawed = append(r.Flawed, Note{Type: item.Type.Name, Subject: subjectOf(item), Reason: "taken from review; the first plan shows " + change})
	}
}

func subjectOf(item *mappings.Item) string {
	if item.Identity == "" {
		return item.Root.Name
	}
	return item.Root.Name + ": " + cmp.Or(item.Name.Key, item.Identity)
}

func (r *Report) noteOf(gap discover.Gap) Note {
	catalog, root := r.job.Survey.Catalog, r.job.Survey.Inventory.Root(gap.Root)
	note := Note{Type: gap.Type, Subject: strings.TrimSuffix(root.Name+": "+gap.Object, ": "), Reason: gap.Reason}
	if root.ID != root.Name { // a message that quotes the path would otherwise be another reason in each root
		note.Reason = strings.ReplaceAll(gap.Reason, "/"+root.ID, "/ID")
	}
	if gap.Failed {
		note.Reason = failedPrefix + note.Reason
	}
	note.Needs = strings.Join(catalog.PermissionsOf(catalog.Type(gap.Type), root.Kind), ", ")
	if gap.Failed || gap.Guessed {
		note.Needs = ""
	}
	return note
}

// add takes a module's report into the whole run's.
func (r *Report) add(part *Report) {
	for name, count := range part.Written {
		r.Written[name] += count
	}
	r.Kept, r.Dropped, r.Requests = r.Kept+part.Kept, r.Dropped+part.Dropped, max(r.Requests, part.Requests)
	r.Roots, r.Variables = append(r.Roots, part.Roots...), append(r.Variables, part.Variables...)
	r.Skipped, r.Held = append(r.Skipped, part.Skipped...), append(r.Held, part.Held...)
	r.Flawed, r.NotRead = append(r.Flawed, part.Flawed...), append(r.NotRead, part.NotRead...)
	for _, warning := range part.Warnings {
		r.warn(warning)
	}
	maps.Copy(r.needed, part.needed)
	maps.Copy(r.inStates, part.inStates)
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
// strict run falls short by any type not read, and by any object held.
func (r *Report) Incomplete(strict bool) bool {
	return r.lacksRoot || (strict && len(r.Held) > 0) || r.job.Survey.Incomplete(func(gap discover.Gap) bool {
		return r.needed[gap.Listing] || (!gap.Guessed && (strict || r.inStates[gap.Type]))
	})
}

// group is the notes that share a type and a reason.
type group struct {
	Note
	Subjects []string
}

func grouped(notes []Note) []group {
	subjects := map[Note][]string{}
	for _, note := range notes {
		key := note
		key.Subject = ""
		subjects[key] = append(subjects[key], note.Subject)
	}
	groups := make([]group, 0, len(subjects))
	for note, list := range subjects {
		slices.Sort(list)
		groups = append(groups, group{note, list})
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Needs, b.Needs))
	})
	return groups
}
