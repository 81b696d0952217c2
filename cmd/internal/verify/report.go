package verify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings/model"
)

const formatVersion = 1

// Report is the verdict on a whole directory.
type Report struct {
	FormatVersion int  `json:"format_version"`
	Clean         bool `json:"clean"`
	// Requests counts those that the guards sent to an API.
	Requests int       `json:"requests"`
	Results  []*Result `json:"directories"`
}

// Report sums up the session's results.
func (s *Session) Report(results []*Result) *Report {
	_, sent := s.Requests()
	clean := !slices.ContainsFunc(results, func(r *Result) bool { return !r.Clean() })
	return &Report{FormatVersion: formatVersion, Clean: clean, Requests: sent, Results: results}
}

// WriteJSON writes the report for a program.
func (r *Report) WriteJSON(out io.Writer) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	_, err := out.Write(model.EscapeControls(text.Bytes()))
	return err
}

// WriteText writes the report for a person.
func (r *Report) WriteText(user *console.Console) {
	for _, result := range r.Results {
		result.writeText(user)
	}
	if r.Requests > 0 {
		user.Note("Verifying took " + console.Count(r.Requests, "API request") + ".")
	}
}

func (r *Result) writeText(user *console.Console) {
	line := func(text string) { fmt.Fprintln(user.Out, user.Wrap(user.Out, "  "+console.Clean(text))) }
	colour, verdict := console.Green, "imports only"
	if !r.Clean() {
		colour, verdict = console.Red, "not imports only, with "+console.Count(len(r.Findings), "finding")
	}
	fmt.Fprintf(user.Out, "\n%s\n", user.Paint(user.Out, colour, console.Clean("The plan of "+r.Dir+" is "+verdict)))
	line(r.counts())
	for _, finding := range r.Findings {
		fmt.Fprintln(user.Out)
		line(cmp.Or(finding.Address, "(no address)") + ": " + finding.Headline())
		if finding.Place != "" {
			line("    at " + finding.Place)
		}
		for _, difference := range finding.Differences {
			line("    " + difference.String())
		}
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == Failure }) {
		fmt.Fprintln(user.Out)
		line("The plan stopped at these errors, so other objects may not have been checked.")
	}
	if r.SavedPlan != "" {
		path, _ := filepath.Abs(r.SavedPlan) // -chdir would change what a relative path means
		line("Saved the plan, which holds secrets. To apply it:")
		line(r.Tool + " -chdir=" + console.ShellWord(r.Dir) + " apply " + console.ShellWord(path))
	}
}

func (r *Result) counts() string {
	parts := []string{
		fmt.Sprintf("%d to import unchanged", r.Imports),
		fmt.Sprintf("%d already managed and unchanged", r.Unchanged),
	}
	if r.Moved > 0 {
		parts[1] += fmt.Sprintf(" (%d moved)", r.Moved)
	}
	if r.Forgotten > 0 {
		parts = append(parts, fmt.Sprintf("%d to forget", r.Forgotten))
	}
	return strings.Join(parts, ", ")
}
