package drift

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/report/markdown"
)

const (
	// markdownSize leaves a workflow room for words of its own in a GitHub issue, whose limit is 65,536 characters.
	markdownSize = 60_000
	notesSize    = 8_000
	mostDetails  = 20
	longestLine  = 600
)

// Markdown returns the report for an issue or a job summary. What does not fit is counted.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	s := r.Summary
	fmt.Fprintf(&out, "## %s\n\n%s %s.\n\n", r.verdict(), markdownText(r.subtitle()), r.notCompared())
	fmt.Fprint(&out, "| In sync | Changed | Missing | Unmanaged | Unknown | Known leftovers |\n")
	fmt.Fprint(&out, "|--:|--:|--:|--:|--:|--:|\n")
	fmt.Fprintf(&out, "| %d | %d | %d | %d | %d | %d |\n",
		s.InSync, s.Changed, s.Missing, s.Unmanaged-s.Leftover, s.Unknown, s.Leftover)
	if r.Since != nil {
		fmt.Fprintf(&out, "\n%s\n", markdownText(r.Since.String()))
	}
	notes := r.markdownNotes()
	for i, f := range r.Findings {
		entry := markdownFinding(f)
		if i == 0 || r.Findings[i-1].heading() != f.heading() {
			entry = "\n### " + markdownText(f.heading()) + "\n\n" + entry
		}
		if out.Len()+len(entry)+len(notes) > markdownSize {
			rest := console.Count(len(r.Findings)-i, "more finding")
			fmt.Fprintf(&out, "\n**%s not shown.** The JSON and HTML reports hold them all.\n", rest)
			break
		}
		out.WriteString(entry)
	}
	return append(out.Bytes(), notes...)
}

func markdownFinding(f Finding) string {
	first := "- **" + strings.TrimSpace(string(f.Since)+" "+string(f.Status)) + "** " + markdownCode(f.title())
	if why := f.why(); why != "" {
		first += ": " + markdownText(why)
	}
	if f.Link != "" {
		first += " ([open](" + linkEscaper.Replace(console.Clean(f.Link)) + "))"
	}
	lines := append([]string{first}, firstOf(f.details(markdownCode), mostDetails)...)
	lines = append(lines, markdownText(f.when()), "Next: "+f.Next)
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return strings.Join(lines, "\n  - ") + "\n"
}

// linkEscaper keeps a URL within the brackets of Markdown's and Slack's links.
var linkEscaper = strings.NewReplacer(
	"(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20", `\`, "%5C",
)

func (r *Report) markdownNotes() string {
	var out strings.Builder
	for _, n := range r.notesWithWarnings() {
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

func (r *Report) notesWithWarnings() []note {
	if len(r.Warnings) == 0 {
		return r.notes()
	}
	return append([]note{{"Warnings", r.Warnings}}, r.notes()...)
}

func markdownText(text string) string { return markdown.Text(console.Shortened(text, longestLine)) }

func markdownCode(text string) string { return markdown.Code(console.Shortened(text, longestLine)) }
