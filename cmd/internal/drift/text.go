package drift

import (
	"bytes"
	"fmt"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

var statusColours = map[Status]console.Colour{
	Changed:   console.Yellow,
	Missing:   console.Red,
	Unmanaged: console.Green,
	Unknown:   console.Bold,
}

// Text returns the report for a terminal. paint may colour a word.
func (r *Report) Text(paint func(console.Colour, string) string) []byte {
	const mostNotes = 10
	var out bytes.Buffer
	fmt.Fprintln(&out, console.Clean(r.subtitle()))
	for i, f := range r.Findings {
		if i == 0 || r.Findings[i-1].heading() != f.heading() {
			fmt.Fprintf(&out, "\n%s\n", paint(console.Bold, "== "+console.Clean(f.heading())))
		}
		writeFinding(&out, f, paint)
		// A run of findings with the same remedy says it once.
		if i+1 == len(r.Findings) || r.Findings[i+1].Next != f.Next {
			fmt.Fprintf(&out, "\n  Next: %s\n", console.Clean(f.Next))
		}
	}
	for _, n := range r.notes() {
		fmt.Fprintf(&out, "\n%s:\n", n.Heading)
		for _, line := range firstOf(n.Lines, mostNotes) {
			fmt.Fprintf(&out, "  %s\n", console.Clean(line))
		}
	}
	fmt.Fprintf(&out, "\n%s: %s.\n", paint(console.Bold, r.verdict()), r.Counts())
	if r.Since != nil {
		fmt.Fprintln(&out, console.Clean(r.Since.String()))
	}
	return out.Bytes()
}

func writeFinding(out *bytes.Buffer, f Finding, paint func(console.Colour, string) string) {
	status := paint(statusColours[f.Status], fmt.Sprintf("%-9s", f.Status))
	fmt.Fprintf(out, "\n%s %s", status, console.Clean(f.title()))
	if f.Since != "" {
		fmt.Fprintf(out, " (%s)", f.Since)
	}
	fmt.Fprintln(out)
	lines := append([]string{f.why()}, f.details(console.Clean)...)
	if !f.Leftover {
		if f.Status != Changed && f.ID != "" {
			lines = append(lines, "id "+f.ID)
		}
		lines = append(lines, f.when(), f.Link)
	}
	for _, line := range lines {
		if line != "" {
			fmt.Fprintf(out, "    %s\n", console.Clean(line))
		}
	}
}
