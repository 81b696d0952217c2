package generate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
)

// page builds a Markdown document from parts that are already escaped.
type page struct{ bytes.Buffer }

func newPage(r *Report) *page {
	p := &page{}
	p.WriteString("<!-- " + emit.Header + " -->\n")
	p.paragraph("# " + console.Markdown(r.job.Survey.Platform.Name+": "+survey.Describe(r.Roots)))
	return p
}

func (p *page) paragraph(text string) {
	if text != "" {
		p.WriteString("\n" + text + "\n")
	}
}

// section adds a heading, an introduction and a table, unless the table has no rows.
func (p *page) section(heading, introduction string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.paragraph("## " + heading)
	p.paragraph(introduction)
	lines := []string{strings.Join(columns, " | "), strings.Repeat("--- | ", len(columns)-1) + "---"}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, " | "))
	}
	p.paragraph("| " + strings.Join(lines, " |\n| ") + " |")
}

// readme is the README of one root module.
func readme(r *Report) []byte {
	p := newPage(r)
	p.paragraph(fmt.Sprintf("This configuration imports %s. Its first plan should show those imports and nothing else.", console.Count(r.Total(), "object")))
	p.paragraph("## Next")
	p.paragraph("Set up a remote state (`backend.tf` has an example), then, in this directory:")
	p.paragraph("```sh\n" + strings.Join(r.nextCommands("."), "\n") + "\n```")
	p.paragraph(r.planCost())
	p.paragraph("After the first apply the file of import blocks can be deleted. Commit everything that `.gitignore` lets through: `" +
		workspace.LockFile + "` is what keeps addresses from moving when `import-infra generate --out .` runs again.")
	p.paragraph(editingAdvice(r))
	p.section("Written", "", []string{"Type", "Objects"}, writtenRows(r))
	p.section("Variables", "CI needs each of these that has no stand-in. Where a stand-in is used, supply the real value, and take the attribute out of `ignore_changes`, before you edit that resource.",
		[]string{"Environment variable", "For", "Value"}, variableRows(r))
	p.section("Held for review", "The provider would plan a change for these whatever is written. They are in `review/`, which Terraform does not load. `--include-review TYPE` takes them knowingly.",
		[]string{"Type", "Change", "Objects"}, noteRows(r.Held))
	p.section("Written with a warning", "", []string{"Type", "Warning", "Objects"}, noteRows(r.Flawed))
	p.section("Skipped", "These exist, and this configuration does not manage them.", []string{"Type", "Reason", "Objects"}, noteRows(r.Skipped))
	p.section("Not read", "Objects of these types may exist.", []string{"Type", "Reason", "Where"}, noteRows(r.NotRead))
	return p.Bytes()
}

func editingAdvice(r *Report) string {
	advice := "A key in a `locals` map is an address in the state: edit the values, never the key."
	if r.ignoresChanges {
		advice += " An attribute in `ignore_changes` is one that the provider cannot read back. Editing it plans nothing: apply the edit with `-replace=ADDRESS`, or remove its entry from that list."
	}
	return advice
}

// indexReadme is the README at the top of a split directory.
func indexReadme(r *Report, parts []string) []byte {
	p := newPage(r)
	rows := make([][]string, len(parts))
	for i, part := range parts {
		rows[i] = []string{"[" + console.Markdown(part) + "](" + part + "/" + readmeFile + ")"}
	}
	p.section("Directories", "Each is a root module with a state, a lock file and a README of its own. Ids of objects in another are literal. Run `import-infra generate --out .` here to update them all.",
		[]string{"Directory"}, rows)
	p.paragraph(r.planCost())
	return p.Bytes()
}

func writtenRows(r *Report) [][]string {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(r.Written)) {
		rows = append(rows, []string{console.MarkdownCode(name), strconv.Itoa(r.Written[name])})
	}
	return rows
}

func variableRows(r *Report) [][]string {
	rows := make([][]string, len(r.Variables))
	for i, variable := range r.Variables {
		value := "secret: from the environment, or `" + workspace.SecretsFile + "`"
		if variable.StandIn != "" {
			value = "stand-in: the API does not reveal it"
		}
		rows[i] = []string{console.MarkdownCode("TF_VAR_" + variable.Name), console.Markdown(variable.Description), value}
	}
	return rows
}

func noteRows(notes []Note) [][]string {
	const most = 200
	var rows [][]string
	for _, g := range grouped(notes) {
		var subjects []string
		for _, subject := range g.Subjects[:min(len(g.Subjects), most)] {
			subjects = append(subjects, console.MarkdownCode(subject))
		}
		if len(g.Subjects) > most {
			subjects = append(subjects, fmt.Sprintf("and %d more", len(g.Subjects)-most))
		}
		reason := console.Markdown(g.Reason)
		if g.Needs != "" {
			reason += "; needs " + console.Markdown(g.Needs)
		}
		rows = append(rows, []string{console.MarkdownCode(g.Type), reason, strings.Join(subjects, ", ")})
	}
	return rows
}
