package generate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/report/markdown"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
)

func newPage(r *Report) *markdown.Page {
	p := &markdown.Page{}
	p.Paragraph("<!-- " + emit.Header + " -->")
	p.Paragraph("# " + markdown.Text(r.job.Survey.Platform.Name+": "+survey.Describe(r.Roots)))
	return p
}

// readme is the README of one root module.
func readme(r *Report) []byte {
	p := newPage(r)
	p.Paragraphf("This configuration imports %s. Its first plan should show those imports and nothing else.", console.Count(r.Total(), "object"))
	p.Paragraph("## Next")
	p.Paragraph("Set up a remote state (`backend.tf` has an example), then, in this directory:")
	p.Paragraph("```sh\n" + strings.Join(r.nextCommands("."), "\n") + "\n```")
	p.Paragraph(r.planCost())
	p.Paragraph("After the first apply the file of import blocks can be deleted. Commit everything that `.gitignore` lets through: `" +
		workspace.LockFile + "` is what keeps addresses from moving when `import-infra generate --out .` runs again.")
	p.Paragraph(editingAdvice(r))
	p.Section("Written", "", markdown.Row("Type", "Objects"), writtenRows(r))
	p.Section("Variables", "CI needs each of these that has no stand-in. Where a stand-in is used, supply the real value, and take the attribute out of `ignore_changes`, before you edit that resource.",
		markdown.Row("Environment variable", "For", "Value"), variableRows(r))
	p.Section("Held for review", "The provider would plan a change for these whatever is written. They are in `review/`, which Terraform does not load. `--include-review TYPE` takes them knowingly.",
		markdown.Row("Type", "Change", "Objects"), noteRows(r.Held))
	p.Section("Written with a warning", "", markdown.Row("Type", "Warning", "Objects"), noteRows(r.Flawed))
	p.Section("Skipped", "These exist, and this configuration does not manage them.", markdown.Row("Type", "Reason", "Objects"), noteRows(r.Skipped))
	p.Section("Not read", "Objects of these types may exist.", markdown.Row("Type", "Reason", "Where"), noteRows(r.NotRead))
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
	rows := make([]string, len(parts))
	for i, part := range parts {
		rows[i] = markdown.Row("[" + markdown.Text(part) + "](" + part + "/" + readmeFile + ")")
	}
	p.Section("Directories", "Each is a root module with a state, a lock file and a README of its own. Ids of objects in another are literal. Run `import-infra generate --out .` here to update them all.",
		markdown.Row("Directory"), rows)
	p.Paragraph(r.planCost())
	return p.Bytes()
}

func writtenRows(r *Report) []string {
	var rows []string
	for _, name := range slices.Sorted(maps.Keys(r.Written)) {
		rows = append(rows, markdown.Row(markdown.Code(name), strconv.Itoa(r.Written[name])))
	}
	return rows
}

func variableRows(r *Report) []string {
	rows := make([]string, len(r.Variables))
	for i, variable := range r.Variables {
		value := "secret: from the environment, or `" + workspace.SecretsFile + "`"
		if variable.StandIn != "" {
			value = "stand-in: the API does not reveal it"
		}
		rows[i] = markdown.Row(markdown.Code("TF_VAR_"+variable.Name), markdown.Text(variable.Description), value)
	}
	return rows
}

func noteRows(notes []Note) []string {
	const most = 200
	var rows []string
	for _, g := range grouped(notes) {
		var subjects []string
		for _, subject := range g.Subjects[:min(len(g.Subjects), most)] {
			subjects = append(subjects, markdown.Code(subject))
		}
		if len(g.Subjects) > most {
			subjects = append(subjects, fmt.Sprintf("and %d more", len(g.Subjects)-most))
		}
		reason := markdown.Text(g.Reason)
		if g.Needs != "" {
			reason += "; needs " + markdown.Text(g.Needs)
		}
		rows = append(rows, markdown.Row(markdown.Code(g.Type), reason, strings.Join(subjects, ", ")))
	}
	return rows
}
