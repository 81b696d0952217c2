package drift

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/report/markdown"
)

const (
	// markdownSize leaves a workflow room for words of its own in a GitHub issue, whose limit is 65,536 characters.
	markdownSize = 60_000
	notesSize    = 8_000
	mostChanges  = 20
	longestLine  = 600
)

// Markdown returns the report for an issue or a job summary. What does not fit is counted.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	s := r.Summary
	fmt.Fprintf(&out, "## %s\n\n%s\n\n", r.verdict(), markdownText(r.subtitle()))
	fmt.Fprint(&out, "| In sync | Changed | Missing | Unmanaged | Unknown |\n|--:|--:|--:|--:|--:|\n")
	fmt.Fprintf(&out, "| %d | %d | %d | %d | %d |\n", s.InSync, s.Changed, s.Missing, s.Unmanaged, s.Unknown)
	if r.Since != nil {
		fmt.Fprintf(&out, "\n%s\n", markdownText(r.Since.String()))
	}
	notes := r.markdownNotes()
	for i, f := range r.Findings {
		entry := markdownFinding(f)
		if i == 0 || r.Findings[i-1].group() != f.group() {
			entry = "\n### " + f.group() + "\n\n" + entry
		}
		if out.Len()+len(entry)+len(notes) > markdownSize {
			fmt.Fprintf(&out, "\n**%s not shown.** The JSON and HTML reports hold them all.\n", console.Count(len(r.Findings)-i, "more finding"))
			break
		}
		out.WriteString(entry)
	}
	return append(out.Bytes(), notes...)
}

func (f Finding) group() string {
	group := strings.ToUpper(string(f.Status[:1])) + string(f.Status[1:])
	if f.Since != "" {
		group += " (" + string(f.Since) + ")"
	}
	return group
}

func markdownFinding(f Finding) string {
	var out strings.Builder
	out.WriteString("- " + markdownCode(f.title()))
	if f.Reason != "" {
		out.WriteString(": " + markdownText(f.Reason))
	}
	for _, change := range f.Changes[:min(len(f.Changes), mostChanges)] {
		out.WriteString("\n  - " + change.line(markdownCode))
	}
	if rest := len(f.Changes) - mostChanges; rest > 0 {
		out.WriteString("\n  - and " + console.Count(rest, "more change"))
	}
	return out.String() + "\n  - Next: " + f.Next + "\n"
}

func (r *Report) markdownNotes() string {
	var out strings.Builder
	notes := r.notes()
	if len(r.Warnings) > 0 {
		notes = append([]note{{"Warnings", r.Warnings}}, notes...)
	}
	for _, n := range notes {
		fmt.Fprintf(&out, "\n<details><summary>%s (%d)</summary>\n\n", n.Heading, len(n.Lines))
		for i, line := range n.Lines {
			if out.Len() > notesSize {
				fmt.Fprintf(&out, "- and %d more\n", len(n.Lines)-i)
				break
			}
			fmt.Fprintf(&out, "- %s\n", markdownText(line))
		}
		out.WriteString("\n</details>\n")
	}
	return out.String()
}

func markdownText(text string) string { return markdown.Text(console.Shortened(text, longestLine)) }

func markdownCode(text string) string { return markdown.Code(console.Shortened(text, longestLine)) }
