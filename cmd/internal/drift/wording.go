package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The words that the formats for people share. None of them is escaped yet.

func (o Origin) String() string {
	const few = 3
	switch {
	case o.Kind == FromDemo:
		return "a sample state"
	case len(o.Sources) > few:
		return console.Count(len(o.Sources), o.Kind)
	}
	names := make([]string, len(o.Sources))
	for i, source := range o.Sources {
		if names[i] = source; source == "-" {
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
	switch drifted := s.Changed + s.Missing + s.Unmanaged; {
	case drifted > 0 && !r.Drifted():
		return "No new drift"
	case drifted > 0:
		return "Drift in " + console.Count(drifted, "object")
	case r.Incomplete:
		return "No drift in what could be read"
	}
	return "No drift"
}

func (s Summary) String() string {
	return fmt.Sprintf("%d in sync, %d changed, %d missing, %d unmanaged, %d unknown", s.InSync, s.Changed, s.Missing, s.Unmanaged, s.Unknown)
}

func (t Trend) String() string {
	return fmt.Sprintf("Since %s: %d new, %d known, %d resolved.", t.Source, t.New, t.Known, t.Resolved)
}

func (f Finding) title() string {
	if f.Address != "" {
		return f.Address
	}
	title := strings.TrimSpace(f.Type + " " + f.Key)
	if f.Root.Name != "" {
		title += " in " + f.Root.Name
	}
	return title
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
		return heading + ": changed " + hidden
	}
	return heading + ": " + quote(expected) + " -> " + quote(live)
}

func compact(value json.RawMessage) string {
	parsed, _ := model.ParseJSON(string(value)) // an absent value is null
	return model.JSON(parsed)
}

// excerpts cuts two long texts down to the part in which they begin to differ.
func excerpts(a, b string) (string, string) {
	const longest, lead = 240, 40
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	cut := func(text []rune) string {
		if max(len(x), len(y)) > longest && same > lead {
			text = append([]rune("..."), text[same-lead:]...)
		}
		return console.Shortened(string(text), longest)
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
	var notes []note
	add := func(heading, noun string, list []Tally) {
		n := note{Heading: heading}
		for _, t := range list {
			n.Lines = append(n.Lines, fmt.Sprintf("%s (%s): %s", strings.TrimSuffix(t.Type+"."+t.Attribute, "."), console.Count(t.Count, noun), t.Reason))
		}
		if len(list) > 0 {
			notes = append(notes, n)
		}
	}
	add("Not checked", "object", r.NotChecked)
	add("Ignored", "object", r.Ignored)
	add("Not read", "listing", r.NotRead)
	add("Attributes not checked", "object", r.NotCompared)
	return notes
}

func (c *checker) nextStep(f Finding) string {
	switch {
	case f.Status == Unknown:
		return "Mend the cause and run again; `import-infra permissions` lists what each type needs."
	case c.Baseline.Snapshot != nil:
		return "If this was meant, take a new snapshot as the baseline; if not, undo it."
	case f.Status == Changed && f.Changes[0].Sensitive:
		return "To keep the change, put it in the code and the secret in its variable; to undo it, apply."
	case f.Status == Changed:
		return "To keep the change, run `import-infra patch`. To undo it, apply, or change it back if the plan does not show it."
	case f.Status == Missing && f.ID == "":
		return "Apply the plan to create it, or import it if it exists under another id."
	case f.Status == Missing:
		return "To make it again, apply; if it should stay gone, remove it from the code."
	case f.Item.Skipped():
		return "It cannot be imported: make it anew with Terraform, delete it, or add an ignore rule."
	case f.Item.Held():
		return "Import it knowingly with `import-infra generate --include-review " + f.Type + "`, delete it, or add an ignore rule."
	}
	return "Import it with `import-infra patch` or `generate`, delete it, or add an ignore rule."
}
