package generate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
)

const (
	// linesPerSection keeps the summary to a screen. The README has everything.
	linesPerSection = 6
	summaryWidth    = 100
)

// Stage is how far a run went.
type Stage string

// The stages. After Verified, the plan's own report says what is next.
const (
	DryRun   Stage = "dry run"
	Written  Stage = "written"
	Verified Stage = "verified"
)

// summary is what the summary's template reads.
type summary struct {
	page
	console.Palette
	Stage Stage
	Out   string
	// width is where a paragraph breaks.
	width int
}

// section is the first lines under one heading of the summary.
type section struct {
	Lines []string
	// More counts the lines that are left to the README.
	More int
}

// Summary writes what became of the run, and what to type next.
func (r *Report) Summary(user *console.Console, stage Stage) error {
	data := summary{
		page:    r.page(console.ShellWord(r.job.Out)),
		Palette: user.Palette(user.Out),
		Stage:   stage,
		Out:     r.job.Out,
		width:   min(cmp.Or(user.Width(user.Out), summaryWidth), summaryWidth),
	}
	text, err := prose.Render("summary.txt", data)
	fmt.Fprint(user.Out, console.Wrapped(string(text), user.Width(user.Out)))
	return err
}

// Lines renders another template, which the READMEs share.
func (s summary) Lines(name string) ([]string, error) {
	text, err := prose.Render(name, s.page)
	return strings.Split(string(text), "\n"), err
}

// Wrapped is Lines for a paragraph.
func (s summary) Wrapped(name string) ([]string, error) {
	text, err := prose.Render(name, s.page)
	return s.wrap(strings.Fields(string(text))), err
}

// wrap fills indented lines with words. A word may hold spaces, and is never broken.
func (s summary) wrap(words []string) []string {
	var lines []string
	for _, word := range words {
		last := len(lines) - 1
		if last < 0 || len("  "+lines[last]+" "+word) > s.width {
			lines = append(lines, word)
		} else {
			lines[last] += " " + word
		}
	}
	return lines
}

// Types counts what was written, the commonest type first.
func (s summary) Types() []string {
	const most = 12
	names := slices.SortedFunc(maps.Keys(s.Written), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Written[b], s.Written[a]), cmp.Compare(a, b))
	})
	var counts []string
	for _, name := range names[:min(len(names), most)] {
		counts = append(counts, fmt.Sprintf("%d %s", s.Written[name], s.job.Survey.Catalog.Short(name)))
	}
	if len(names) > most {
		counts = append(counts, "and "+console.Count(len(names)-most, "more type"))
	}
	return s.wrapList(counts)
}

func (s summary) wrapList(entries []string) []string {
	for i := range len(entries) - 1 {
		entries[i] += ","
	}
	return s.wrap(entries)
}

// Services counts, by service, what was seen and is not supported.
func (s summary) Services() []string { return s.wrapList(s.Remainder.Counts()) }

// CensusLimits says what the census cannot see.
func (s summary) CensusLimits() []string {
	return s.wrap(strings.Fields(strings.Join(s.Remainder.Limits, " ")))
}

// AlikeFlags selects the zones that are nearly the same, or the first of very many.
func (s summary) AlikeFlags() string {
	const most = 20
	var flags []string
	if s.Demo {
		flags = append(flags, "--demo")
	}
	for _, name := range s.Alike[:min(len(s.Alike), most)] {
		flags = append(flags, "--"+s.job.Survey.Catalog.Starter.Subject.Kind, console.ShellWord(name))
	}
	return strings.Join(flags, " ")
}

// ByReason counts notes on objects, the largest group first.
func (s summary) ByReason(notes []Note) section {
	groups := grouped(notes)
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.Count, a.Count) })
	lines := make([]string, len(groups))
	for i, g := range groups {
		lines[i] = fmt.Sprintf("%d %s: %s", g.Count, s.job.Survey.Catalog.Short(g.Type), g.Reason)
	}
	return firstOf(lines, linesPerSection)
}

// isRemarkable is false for a gap that the user need do nothing about: a guess, or
// something that the root does not have. The README lists those.
func (s summary) isRemarkable(gap discover.Gap) bool {
	isAskedFor := s.job.Survey.Selection.Named[gap.Type] && !gap.Guessed
	return gap.Failed || isAskedFor || s.includes(gap) || (!gap.Guessed && !gap.Unavailable())
}

// NotRead returns the notes on the gaps that the summary explains.
func (s summary) NotRead() []Note { return s.gapNotes(s.isRemarkable) }

// Unavailable returns the notes on the gaps that the summary only counts.
func (s summary) Unavailable() []Note {
	return s.gapNotes(func(gap discover.Gap) bool { return !gap.Guessed && !s.isRemarkable(gap) })
}

// CountTypes counts the types that notes are about.
func (summary) CountTypes(notes []Note) int {
	types := map[string]bool{}
	for _, note := range notes {
		types[note.Type] = true
	}
	return len(types)
}

// ByCause lists failures first, then refusals by the permission that they lack.
func (s summary) ByCause(notes []Note) section {
	typesBy := map[string][]string{}
	failed := map[string]bool{}
	for _, g := range grouped(notes) {
		cause := g.Reason
		if g.Needs != "" {
			cause += "; needs " + g.Needs
		}
		typesBy[cause] = append(typesBy[cause], s.job.Survey.Catalog.Short(g.Type))
		failed[cause] = g.Failed
	}
	var failures, refusals []string
	for _, cause := range slices.Sorted(maps.Keys(typesBy)) {
		line := strings.Join(typesBy[cause], ", ") + ": " + cause
		if failed[cause] {
			failures = append(failures, line)
		} else {
			refusals = append(refusals, line)
		}
	}
	return firstOf(append(failures, refusals...), 2*linesPerSection)
}

func firstOf(lines []string, most int) section {
	if len(lines) <= most+1 {
		return section{Lines: lines}
	}
	return section{Lines: lines[:most], More: len(lines) - most}
}
