package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file has the words that the formats for people share. None of them is escaped yet.

const (
	timeLayout = "2006-01-02 15:04 UTC"
	// longestValue is how many characters of a value fit in a line.
	longestValue = 240
)

func (o Origin) String() string {
	const few = 3
	switch {
	case o.Kind == FromDemo:
		return "a sample state"
	case len(o.Sources) > few:
		return console.Count(len(o.Sources), o.Kind)
	}
	names := slices.Clone(o.Sources)
	for i, source := range names {
		if source == "-" {
			names[i] = "on standard input"
		}
	}
	return "the " + o.Kind + " " + strings.Join(names, ", ")
}

func (r *Report) subtitle() string {
	return fmt.Sprintf("Compared %s with %s.", cmp.Or(r.Scope, r.Platform), r.Baseline)
}

func (r *Report) verdict() string {
	s := r.Summary
	drifted := s.Changed + s.Missing + s.Unmanaged - s.Leftover
	switch {
	case drifted > 0 && !r.Drifted():
		return "No new drift"
	case drifted > 0 && s.High > 0:
		return fmt.Sprintf("Drift in %s, %d of high severity", console.Count(drifted, "object"), s.High)
	case drifted > 0:
		return "Drift in " + console.Count(drifted, "object")
	case r.Incomplete && s.InSync == 0:
		return "Nothing was compared"
	case r.Incomplete:
		return "No drift in what could be read"
	case s.NotCompared > 0:
		return "No drift in what was compared"
	}
	return "No drift"
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d in sync, %d changed, %d missing, %d unmanaged, %d unknown",
		s.InSync, s.Changed, s.Missing, s.Unmanaged-s.Leftover, s.Unknown)
	if s.Leftover > 0 {
		text += ", " + console.Count(s.Leftover, "known leftover")
	}
	return text
}

// Counts is the rest of the verdict's line: what was found, and what was not looked at.
func (r *Report) Counts() string { return r.Summary.String() + "; " + r.notCompared() }

func (r *Report) notCompared() string {
	text := console.Count(r.Summary.NotCompared, "managed object") + " not compared"
	if attributes := total(r.NotCompared); attributes > 0 {
		text += ", " + console.Count(attributes, "attribute") + " not checked"
	}
	return text
}

func (t Trend) String() string {
	return fmt.Sprintf("Since %s: %d new, %d known, %d resolved.", t.Source, t.New, t.Known, t.Resolved)
}

// heading names the run of findings that one belongs to: its section, and its zone or region.
func (f Finding) heading() string {
	heading := map[section]string{
		highSection:     "High severity",
		normalSection:   "Normal severity",
		resolvedSection: "Resolved",
		leftoverSection: "Known leftovers",
	}[f.section()]
	if f.Root.Name != "" {
		heading += " in " + f.Root.Name
	}
	return heading
}

func (f Finding) title() string {
	if f.Address != "" {
		return f.Address
	}
	return strings.TrimSpace(f.Type + " " + f.Key)
}

// why joins the risk and the reason.
func (f Finding) why() string {
	if f.Risk != "" && f.Reason != "" {
		return f.Risk + "; " + f.Reason
	}
	return f.Risk + f.Reason
}

// when says when the object was last changed and by whom, as far as that is known.
func (f Finding) when() string {
	when := ""
	if !f.ChangedAt.IsZero() {
		when = " on " + f.ChangedAt.Format(timeLayout)
	}
	if f.ChangedBy != "" {
		when += " by " + f.ChangedBy
	}
	if when == "" {
		return ""
	}
	return "last changed" + when
}

// details returns a line for each change, or else for each value. quote escapes each part of a line.
func (f Finding) details(quote func(string) string) []string {
	var lines []string
	for _, change := range f.finestChanges() {
		lines = append(lines, change.line(quote))
	}
	if f.Leftover || f.Pair != nil && f.Status == Missing {
		return lines
	}
	for _, name := range f.Values.Keys() {
		lines = append(lines, quote(name)+" = "+quote(console.Shortened(withDocuments(f.Values[name]), longestValue)))
	}
	return lines
}

// finestChanges returns the changes, with its parts in place of each change to a document.
func (f Finding) finestChanges() []Change {
	var changes []Change
	for _, change := range f.Changes {
		if len(change.Parts) == 0 {
			changes = append(changes, change)
		}
		changes = append(changes, change.Parts...)
	}
	return changes
}

// firstOf returns at most some of the lines, and then one that counts the rest.
func firstOf(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(slices.Clone(lines[:most]), fmt.Sprintf("and %d more, which the JSON report lists", len(lines)-most))
}

// heading says where a change is, and what became of an element.
func (c Change) heading() string {
	heading := c.Path
	if c.Element != "" {
		heading += " (" + c.Element + ")"
	}
	switch c.Kind {
	case mappings.Added, mappings.Removed:
		return heading + " " + string(c.Kind)
	case mappings.Moved:
		return heading + " moved to " + cmp.Or(c.LivePath, "another place in the order")
	}
	return heading
}

// line puts a change in one line. quote escapes each part of it.
func (c Change) line(quote func(string) string) string {
	heading := quote(c.heading())
	expected, live := excerpts(compact(c.Expected), compact(c.Live))
	switch {
	case c.Kind == mappings.Moved:
		return heading
	case c.Kind == mappings.Added:
		return heading + ": " + quote(live)
	case c.Kind == mappings.Removed:
		return heading + ": " + quote(expected)
	case c.Sensitive && expected == live:
		return heading + ": changed " + report.Masked
	}
	return heading + ": " + quote(expected) + " -> " + quote(live)
}

func compact(value json.RawMessage) string {
	parsed, _ := model.ParseJSON(string(value)) // an absent value is null
	return withDocuments(parsed)
}

// withDocuments spells a value as JSON, with each text that is a JSON document as that document, and not escaped.
func withDocuments(v model.Value) string {
	return model.JSON(model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value {
		if document := documentIn(leaf); document != nil {
			return document
		}
		return leaf
	}))
}

// excerpts cuts two long texts down to the part in which they begin to differ.
func excerpts(a, b string) (string, string) {
	const lead = 40
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	cut := func(text []rune) string {
		if max(len(x), len(y)) > longestValue && same > lead {
			text = append([]rune("..."), text[same-lead:]...)
		}
		return console.Shortened(string(text), longestValue)
	}
	return cut(x), cut(y)
}

// note is a list of tallies under its heading.
type note struct {
	Heading string
	Lines   []string
}

// notes say what the findings are silent about.
func (r *Report) notes() []note {
	isUnavailable := func(t Tally) bool { return t.Unavailable }
	notRead := slices.DeleteFunc(slices.Clone(r.NotRead), isUnavailable)
	notReadLines := tallyLines(notRead, "listing")
	if unavailable := total(r.NotRead) - total(notRead); unavailable > 0 {
		line := console.Count(unavailable, "listing") + " of what is not in the plan or is not switched on"
		notReadLines = append(notReadLines, line)
	}
	notes := []note{
		{"Not checked", tallyLines(r.NotChecked, "object")},
		{"Ignored", tallyLines(r.Ignored, "object")},
		{"Not read", notReadLines},
		{"Attributes not checked", tallyLines(r.NotCompared, "object")},
	}
	notes = append(notes, r.Census.notes()...)
	return slices.DeleteFunc(notes, func(n note) bool { return len(n.Lines) == 0 })
}

func tallyLines(list []Tally, noun string) []string {
	var lines []string
	for _, t := range list {
		subject := strings.TrimSuffix(t.Type+"."+t.Attribute, ".")
		lines = append(lines, fmt.Sprintf("%s (%s): %s", subject, console.Count(t.Count, noun), t.Reason))
	}
	return lines
}
