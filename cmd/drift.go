package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// driftRun is one run of the drift command.
type driftRun struct {
	*comparison
	format, output, since, failOn string
	also                          []string
	who                           bool
	providerTimeout               time.Duration
}

var driftFormats = []string{"text", "json", "markdown", "html", "prometheus", "slack"}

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
It exits 0 without drift, 2 with drift, and 3 if something could not be read or compared.`,
		Example: `  import-infra drift --demo
  import-infra drift infra
  import-infra drift infra --managed-only --fail-on high --format slack
  import-infra drift --state a.tfstate --state b.json --all-zones --format html --output drift.html
  import-infra drift --baseline last-week.json`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	d := &driftRun{comparison: a.addComparisonFlags(flags)}
	d.reportOnly = true
	flags.StringVar(&d.plan, "plan", "", "expect the values of this saved plan, as show -json gives it")
	flags.StringVar(&d.snapshot, "baseline", "", "expect what this snapshot holds; no Terraform is needed")
	flags.BoolVar(&d.managedOnly, "managed-only", false, "read and report only what a state holds, and its children")
	flags.BoolVar(&d.who, "who", false, "name who made each change, from Cloudflare's audit log")
	flags.BoolVar(&d.askProvider, "ask-provider", false,
		"have the directory's own providers read every other type; they run with your credentials")
	addProviderTimeoutFlag(flags, &d.providerTimeout)
	addChoice(flags, &d.failOn, "fail-on", "the lowest severity that gives exit 2", "normal", "high")
	addChoice(flags, &d.format, "format", "the form of the report", driftFormats...)
	flags.StringVar(&d.output, "output", "", "the file to write the report to (default: stdout)")
	flags.StringArrayVar(&d.also, "also", nil, "write the same report in another format too, as FORMAT=FILE")
	flags.StringVar(&d.since, "since", "",
		"an earlier JSON report: mark findings as new, known or resolved, and exit 2 only for new ones")
	command.RunE = func(command *cobra.Command, args []string) error { return d.run(command.Context(), args) }
	return command
}

func (d *driftRun) run(ctx context.Context, args []string) error {
	files, err := d.files()
	if err != nil {
		return err
	}
	report, err := d.report(ctx, args)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := d.write(report, file); err != nil {
			return err
		}
	}
	if drift.Severity(d.failOn) == drift.High {
		return d.statusOf(report, report.DriftedHigh())
	}
	return d.driftStatus(report)
}

func (d *driftRun) report(ctx context.Context, args []string) (*drift.Report, error) {
	if d.managedOnly && d.snapshot != "" {
		return nil, errors.New("--managed-only needs a state or a plan, and --baseline has neither; drop one")
	}
	if d.askProvider && (d.snapshot != "" || d.plan != "") {
		return nil, errors.New("--ask-provider needs a state, and neither --baseline nor --plan is one; drop one")
	}
	earlier, err := d.earlierReport()
	if err != nil {
		return nil, err
	}
	check, err := d.check(ctx, args)
	if err != nil {
		return nil, err
	}
	defer check.Survey.Close()
	if d.askProvider {
		options := ask.Options{Binary: d.binary, VarFiles: d.varFiles, Timeout: d.providerTimeout}
		if err := check.AskProviders(ctx, d.user, options); err != nil {
			return nil, err
		}
	}
	result, err := check.Run()
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		result.MarkSince(earlier, d.since)
	}
	if d.who {
		err = check.AddActors(ctx, result.Report)
	}
	return result.Report, err
}

// earlierReport returns the report that --since names, or nil.
func (d *driftRun) earlierReport() (*drift.Report, error) {
	if d.since == "" {
		return nil, nil
	}
	return drift.ReadReport(d.since)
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
	whole := *d.comparison // the state is made of all that there is
	whole.managedOnly = false
	check, err := whole.prepareAgainst(ctx, &drift.Baseline{})
	if err != nil {
		return nil, err
	}
	check.ManagedOnly = d.managedOnly
	check.Baseline, err = drift.Sample(check.Survey)
	if err != nil {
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
			return nil, fmt.Errorf("--also %s is not FORMAT=FILE, as in html=drift.html; the formats are %s",
				spelt, strings.Join(driftFormats, ", "))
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
		d.user.Note("Wrote " + file.path + ": " + report.Counts() + ".")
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
	case "slack":
		return report.Slack()
	}
	return report.Text(func(colour console.Colour, text string) string {
		if !file.isStdout() {
			return text
		}
		return d.user.Paint(d.user.Out, colour, text)
	}), nil
}
