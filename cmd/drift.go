package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// driftRun is one run of the drift command.
type driftRun struct {
	*comparison
	format, output, since string
	also                  []string
}

var driftFormats = []string{"text", "json", "markdown", "html", "prometheus"}

// reportFile is a form of the report, and where it goes: to a file, or to stdout for "" or "-".
type reportFile struct{ format, path string }

func (f reportFile) isStdout() bool { return f.path == "" || f.path == "-" }

func (a *app) driftCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "drift [DIR]",
		Short: "Compare what is live with what Terraform manages",
		Long: `Compare what is live with what Terraform manages.

It reports objects that changed, are missing, are unmanaged, or could not be read.
Without scope flags, the scope comes from the lock file, or from the ids in the state.
It exits 0 without drift, 2 with drift, and 3 if something could not be read.`,
		Example: `  import-infra drift --demo
  import-infra drift infra
  import-infra drift --state a.tfstate --state b.json --account Example --all-zones --format html --output drift.html
  import-infra drift --baseline last-week.json`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	d := &driftRun{comparison: a.addComparisonFlags(flags)}
	flags.StringVar(&d.plan, "plan", "", "expect the values of this saved plan, as show -json gives it")
	flags.StringVar(&d.snapshot, "baseline", "", "expect what this snapshot holds; no Terraform is needed")
	addChoice(flags, &d.format, "format", "the form of the report", driftFormats...)
	flags.StringVar(&d.output, "output", "", "the file to write the report to (default: stdout)")
	flags.StringArrayVar(&d.also, "also", nil, "write the same report in another format too, as FORMAT=FILE")
	flags.StringVar(&d.since, "since", "", "an earlier JSON report: mark findings as new, known or resolved, and exit 2 only for new ones")
	command.RunE = func(command *cobra.Command, args []string) error { return d.run(command.Context(), args) }
	return command
}

func (d *driftRun) run(ctx context.Context, args []string) error {
	files, err := d.files()
	if err != nil {
		return err
	}
	var earlier *drift.Report
	if d.since != "" {
		if earlier, err = drift.ReadReport(d.since); err != nil {
			return err
		}
	}
	check, err := d.check(ctx, args)
	if err != nil {
		return err
	}
	defer check.Survey.Close()
	result, err := check.Run()
	if err != nil {
		return err
	}
	if earlier != nil {
		result.MarkSince(earlier, d.since)
	}
	for _, file := range files {
		if err := d.write(result.Report, file); err != nil {
			return err
		}
	}
	return d.driftStatus(result.Report)
}

func (d *driftRun) check(ctx context.Context, args []string) (*drift.Check, error) {
	switch {
	case len(args) > 0:
		return d.prepare(ctx, args[0])
	case d.states != nil || d.plan != "" || d.snapshot != "":
		return d.prepare(ctx, "")
	case d.scope.request().Demo:
		return d.sample(ctx)
	}
	return d.prepare(ctx, ".")
}

// sample checks the demo against a state that is made up for it.
func (d *driftRun) sample(ctx context.Context) (*drift.Check, error) {
	check, err := d.prepareAgainst(ctx, &drift.Baseline{})
	if err != nil {
		return nil, err
	}
	if check.Baseline, err = drift.Sample(check.Survey); err != nil {
		check.Survey.Close()
	}
	return check, err
}

func (d *driftRun) files() ([]reportFile, error) {
	files := []reportFile{{d.format, d.output}}
	for _, spelt := range d.also {
		format, path, _ := strings.Cut(spelt, "=")
		file := reportFile{format, path}
		if !slices.Contains(driftFormats, format) || file.isStdout() {
			return nil, fmt.Errorf("--also %s is not FORMAT=FILE, as in html=drift.html; the formats are %s", spelt, strings.Join(driftFormats, ", "))
		}
		files = append(files, file)
	}
	return files, nil
}

func (d *driftRun) write(report *drift.Report, file reportFile) error {
	content, err := d.render(report, file)
	if err == nil {
		err = d.writeResult(file.path, content)
	}
	if err == nil && !file.isStdout() {
		d.user.Note("Wrote " + file.path + ": " + report.Summary.String() + ".")
	}
	return err
}

func (d *driftRun) render(report *drift.Report, file reportFile) ([]byte, error) {
	switch file.format {
	case "json":
		return report.JSON()
	case "markdown":
		return report.Markdown(), nil
	case "html":
		return report.HTML()
	case "prometheus":
		return report.Prometheus(), nil
	}
	return report.Text(func(colour console.Colour, text string) string {
		if !file.isStdout() {
			return text
		}
		return d.user.Paint(d.user.Out, colour, text)
	}), nil
}
