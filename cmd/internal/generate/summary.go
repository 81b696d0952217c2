package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// linesPerSection keeps the summary to a screen. The README has everything.
	linesPerSection = 6
	summaryWidth    = 100
)

// Stage is how far a run went.
type Stage int

// The stages. After Verified, the plan's own report says what is next.
const (
	Rehearsed Stage = iota
	Written
	Verified
)

// Summary writes what became of the run, and what to type next.
func (r *Report) Summary(user *console.Console, stage Stage) {
	s := summary{Report: r, user: user}
	verb := "Wrote"
	if stage == Rehearsed {
		verb = "Would write"
	}
	s.heading(console.Green, fmt.Sprintf("%s %s of %s to %s", verb, console.Count(r.Total(), "object"), survey.Describe(r.Roots), r.job.Out))
	s.wrapped(r.writtenByType())
	if r.Kept > 0 {
		s.line(fmt.Sprintf("%d kept as they were, and not brought up to date", r.Kept))
	}
	if r.Dropped > 0 {
		s.line(fmt.Sprintf("%d dropped, as they were deleted or are forgotten", r.Dropped))
	}
	s.section(console.Bold, "Skipped: %d", r.Skipped)
	s.section(console.Yellow, "Held for review: %d (in review/; --include-review TYPE takes them)", r.Held)
	s.section(console.Yellow, "Written with a warning: %d", r.Flawed)
	s.notRead()
	if cost := r.planCost(); cost != "" {
		s.heading(console.Bold, "Cost of a plan")
		s.wrapped(strings.Fields(cost))
	}
	if stage == Written {
		s.heading(console.Bold, "Next")
		for _, command := range r.nextCommands(console.ShellWord(r.job.Out)) {
			s.line(command)
		}
	}
}

type summary struct {
	*Report
	user *console.Console
}

func (s summary) heading(colour console.Colour, text string) {
	fmt.Fprintf(s.user.Out, "\n%s\n", s.user.Paint(s.user.Out, colour, console.Clean(text)))
}

func (s summary) line(text string) { fmt.Fprintln(s.user.Out, "  "+console.Clean(text)) }

func (s summary) wrapped(words []string) {
	line := ""
	for _, word := range words {
		if line != "" && len(line)+len(word) > summaryWidth {
			s.line(line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		s.line(line)
	}
}

func (r *Report) writtenByType() []string {
	const most = 12
	names := slices.SortedFunc(maps.Keys(r.Written), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.Written[b], r.Written[a]), cmp.Compare(a, b))
	})
	var counts []string
	for _, name := range names[:min(len(names), most)] {
		counts = append(counts, fmt.Sprintf("%d %s,", r.Written[name], r.job.Survey.Catalog.Short(name)))
	}
	if len(names) > most {
		return append(counts, "and "+console.Count(len(names)-most, "more type"))
	}
	if last := len(counts) - 1; last >= 0 {
		counts[last] = strings.TrimSuffix(counts[last], ",")
	}
	return counts
}

func (s summary) section(colour console.Colour, title string, notes []Note) {
	if len(notes) == 0 {
		return
	}
	groups := grouped(notes)
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(len(b.Subjects), len(a.Subjects)) })
	lines := make([]string, len(groups))
	for i, g := range groups {
		lines[i] = fmt.Sprintf("%d %s: %s", len(g.Subjects), s.job.Survey.Catalog.Short(g.Type), g.Reason)
	}
	s.heading(colour, fmt.Sprintf(title, len(notes)))
	s.capped(lines, linesPerSection)
}

// notRead lists failures first, then refusals by the permission that they lack.
func (s summary) notRead() {
	typesBy, types := map[string][]string{}, map[string]bool{}
	for _, g := range grouped(s.NotRead) {
		why, name := g.Reason, s.job.Survey.Catalog.Short(g.Type)
		if g.Needs != "" {
			why += "; needs " + g.Needs
		}
		typesBy[why], types[name] = append(typesBy[why], name), true
	}
	if len(types) == 0 {
		return
	}
	var failures, refusals []string
	for _, why := range slices.Sorted(maps.Keys(typesBy)) {
		if line := strings.Join(typesBy[why], ", ") + ": " + why; strings.HasPrefix(why, failedPrefix) {
			failures = append(failures, line)
		} else {
			refusals = append(refusals, line)
		}
	}
	s.heading(console.Yellow, "Not read: "+console.Count(len(types), "type")+" (objects of these may exist)")
	s.capped(append(failures, refusals...), 2*linesPerSection)
}

func (s summary) capped(lines []string, most int) {
	if len(lines) > most+1 {
		lines = append(lines[:most:most], fmt.Sprintf("and %d more, listed in the README", len(lines)-most))
	}
	for _, line := range lines {
		s.line(line)
	}
}

// planCost says what a plan asks of an API that has a budget.
func (r *Report) planCost() string {
	limit, subject := r.job.Survey.Platform.Limit, "The first plan"
	if limit.Requests == 0 || r.Requests == 0 {
		return ""
	}
	if r.job.Options.Split != "" && len(r.Roots) > 1 {
		subject = "The first plan of the largest directory"
	}
	first := 2 * r.Requests // an import reads each object twice
	text := fmt.Sprintf("%s makes about %d requests, and each later one about %d. The API allows %d in %d minutes.",
		subject, first, r.Requests, limit.Requests, int(math.Round(limit.Window.Minutes())))
	if first > limit.Requests {
		text += " A plain first plan would go over that and lock you out: use `import-infra verify --save-plan`."
	}
	if partition := r.job.Survey.Catalog.Partition; r.Requests > limit.Requests && r.job.Options.Split == "" && len(r.Roots) > 1 {
		text += " So would every later one: generate with --split " + partition + ", or with fewer types."
	}
	return text
}

// nextCommands are the steps from a generated directory to an applied one.
func (r *Report) nextCommands(dir string) []string {
	switch {
	case r.job.Survey.Request.Demo:
		return []string{"import-infra generate --demo --verify --out " + dir + "    # a real plan, while the sample API is running"}
	case r.job.Options.Split != "" && len(r.Roots) > 1:
		dir += "/DIR"
	}
	var commands []string
	for _, variable := range r.Variables {
		if r.needsValue(variable) && len(commands) < linesPerSection {
			commands = append(commands, "export TF_VAR_"+variable.Name+"=...")
		}
	}
	return append(commands,
		"import-infra verify "+dir+" --save-plan "+dir+"/import.tfplan    # or: cd "+dir+" && tofu init && tofu plan",
		"tofu -chdir="+dir+" apply import.tfplan")
}

// needsValue reports whether a plan would ask for a variable.
func (r *Report) needsValue(variable model.Variable) bool {
	return variable.StandIn == "" && (variable.Secret == "" || r.job.Options.NoSecrets)
}
