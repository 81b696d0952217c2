package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/patch"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// patchRun is one run of the patch command.
type patchRun struct {
	*comparison
	job              patch.Job
	only             []string
	writes, verifies bool
	// planArgs are the arguments after "--".
	planArgs []string
}

func (a *app) patchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "patch [DIR] [-- PLAN-ARGUMENTS]",
		Short: "Print the smallest diff that brings live changes into your configuration",
		Long: `Print the smallest diff that brings live changes into your configuration.

The diff goes to stdout, for git apply. What cannot be edited safely is listed on
stderr, and left alone. It exits 0 with nothing to do, 2 with a diff or something
left for you, and 3 if something could not be read.`,
		Example: `  import-infra patch --demo
  import-infra patch infra > hotfix.diff
  import-infra patch infra --only changed --var-file prod.tfvars
  import-infra patch infra --write --verify -- -parallelism=20`,
	}
	flags := command.Flags()
	p := &patchRun{comparison: a.addComparisonFlags(flags)}
	flags.BoolVar(&p.writes, "write", false, "make the changes, all or none, in place of printing them")
	flags.StringSliceVar(&p.only, "only", nil, "make only these `kinds` of edit: changed, unmanaged, missing")
	flags.BoolVar(&p.job.RemoveMissing, "remove-missing", false,
		"remove the code of objects that are gone, if nothing refers to them")
	flags.BoolVar(&p.verifies, "verify", false, "keep only the edits that a real plan on a copy bears out")
	command.RunE = func(command *cobra.Command, args []string) error {
		if dash := command.ArgsLenAtDash(); dash >= 0 && p.verifies {
			p.planArgs = args[dash:]
			args = args[:dash]
		}
		if len(args) > 1 {
			return errors.New("name one directory; arguments for plan need --verify, and go after --")
		}
		if err := p.chooseKinds(); err != nil {
			return err
		}
		if len(args) == 0 && p.scope.request().Demo {
			return p.sample(command.Context())
		}
		return p.run(command.Context(), append(slices.Clip(args), ".")[0])
	}
	return command
}

func (p *patchRun) chooseKinds() error {
	for _, word := range p.only {
		kind := drift.Status(word)
		if kind != drift.Changed && kind != drift.Unmanaged && kind != drift.Missing {
			return fmt.Errorf("--only does not know %q; choose from changed, unmanaged and missing", word)
		}
		p.job.Only = append(p.job.Only, kind)
	}
	return nil
}

func (p *patchRun) run(ctx context.Context, dir string) (err error) {
	if err := checkPatchDirectory(dir); err != nil {
		return err
	}
	if err := p.prepareToVerify(dir); err != nil {
		return err
	}
	var claimed *workspace.Dir
	if p.writes {
		claimed, err = workspace.Open(dir)
		if err != nil {
			return err
		}
		defer claimed.Close()
	}
	p.job.Dir = dir
	p.beforeReading = p.job.Begin
	p.job.Check, err = p.prepare(ctx, dir)
	if err != nil {
		return err
	}
	defer p.job.Check.Survey.Close()
	result, err := p.build()
	if err != nil {
		return err
	}
	result, err = p.verify(ctx, result)
	if err != nil {
		return err
	}
	if !p.writes {
		return p.print(result, p.diffPrefix(dir, result))
	}
	if err := errors.Join(ctx.Err(), unchangedSinceRead(dir, result.Changes)); err != nil {
		return err
	}
	if err := claimed.Commit(result.Changes); err != nil {
		return err
	}
	return p.conclude(result, result.Remaining, "Patched")
}

// checkPatchDirectory refuses what can be refused before anything is read.
func checkPatchDirectory(dir string) error {
	if !isDirectory(dir) {
		return fmt.Errorf("%s is not a directory; name the one with the configuration", dir)
	}
	names, err := config.Files(dir)
	lock, _ := workspace.ReadFile(dir, workspace.LockFile) // one that cannot be read is reported later
	if err == nil && len(names) == 0 && lock == nil && !config.IsTerragruntUnit(dir) {
		return fmt.Errorf("%s holds no .tf files; name the directory of a root module, or start one with generate", dir)
	}
	return err
}

// unchangedSinceRead keeps a write from undoing an edit that was saved during the run.
func unchangedSinceRead(dir string, changes []workspace.Change) error {
	for _, change := range changes {
		if now, err := workspace.ReadFile(dir, change.Path); err != nil || string(now) != string(change.Old) {
			return fmt.Errorf("%s changed during the run, so nothing was written; run again",
				filepath.Join(dir, change.Path))
		}
	}
	return nil
}

// sample patches code and a state that are made up for the demo.
func (p *patchRun) sample(ctx context.Context) error {
	if p.writes || p.verifies || p.states != nil {
		return errors.New(
			"--write, --verify and --state need a directory; `import-infra generate --demo --out demo` makes one")
	}
	dir, err := os.MkdirTemp("", "import-infra-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p.job.Check, err = p.prepareAgainst(ctx, &drift.Baseline{})
	if err != nil {
		return err
	}
	defer p.job.Check.Survey.Close()
	p.job.Check.Baseline, err = patch.Sample(p.job.Check.Survey, dir)
	if err != nil {
		return err
	}
	p.job.Dir = dir
	p.job.Begin(p.job.Check)
	result, err := p.build()
	if err != nil {
		return err
	}
	for i := range result.Refusals {
		result.Refusals[i].File = strings.Replace(result.Refusals[i].File, dir, "demo", 1)
	}
	return p.print(result, "demo")
}

func (p *patchRun) build() (_ *patch.Result, err error) {
	p.job.Drift, err = p.job.Check.Run()
	if err != nil {
		return nil, err
	}
	return p.job.Build()
}

// diffPrefix returns the directory as git apply needs it: relative, and not above the current one.
func (p *patchRun) diffPrefix(dir string, result *patch.Result) string {
	if filepath.IsLocal(dir) {
		return filepath.ToSlash(dir)
	}
	if relative, isWithin := pathWithin(".", dir); isWithin {
		return filepath.ToSlash(relative)
	}
	if len(result.Changes) > 0 {
		p.user.Note("git applies no diff outside the current directory, so apply this one in " + dir + ".")
	}
	return "."
}

// pathWithin returns a path relative to a directory, and false if it is outside that.
func pathWithin(dir, path string) (string, bool) {
	base, _ := filepath.Abs(dir) // without a working directory, no path is within another
	full, _ := filepath.Abs(path)
	relative, err := filepath.Rel(base, full)
	return relative, err == nil && filepath.IsLocal(relative)
}

func (p *patchRun) print(result *patch.Result, prefix string) error {
	if err := p.user.WriteDiff(result.Diff(prefix)); err != nil {
		return fmt.Errorf("cannot write the diff: %w", err)
	}
	return p.conclude(result, result.Refusals, "The diff patches")
}

// conclude says what was done and what is left, and returns the exit code.
func (p *patchRun) conclude(result *patch.Result, left []patch.Refusal, verb string) error {
	counts := map[drift.Status]int{}
	for _, patched := range result.Patched {
		counts[patched.Status]++
	}
	if len(result.Patched) > 0 {
		p.user.Note(fmt.Sprintf("%s %s: %d changed, %d added, %d removed.",
			verb, console.Count(len(result.Patched), "object"),
			counts[drift.Changed], counts[drift.Unmanaged], counts[drift.Missing]))
	}
	if result.PassedOver > 0 {
		p.user.Note("--only leaves out " + console.Count(result.PassedOver, "finding") + ".")
	}
	p.list(left)
	report := p.job.Drift.Report
	for _, finding := range report.Findings {
		if finding.Status == drift.Unknown {
			p.user.Warn(finding.Address + " was not read: " + finding.Reason)
		}
	}
	for _, tally := range report.NotRead {
		if report.Incomplete {
			p.user.Note("Not read: " + tally.Type + ": " + tally.Reason)
		}
	}
	// Drift that the code already has is nothing to do.
	status := p.statusOf(report, len(result.Changes) > 0 || len(left) > 0)
	if status == nil {
		p.user.Note("Nothing to patch.")
	}
	return status
}

func (p *patchRun) list(left []patch.Refusal) {
	if len(left) > 0 {
		fmt.Fprintln(p.user.Err, p.user.Paint(p.user.Err, console.Yellow, "Left for you, and not edited:"))
	}
	for _, refusal := range left {
		heading := strings.TrimSuffix(string(refusal.Status)+" "+refusal.Subject+": "+refusal.Attribute, ": ")
		if refusal.File != "" {
			heading = fmt.Sprintf("%s:%d: %s", refusal.File, refusal.Line, heading)
		}
		lines := []string{heading, "  " + refusal.Reason}
		if refusal.Live != "" {
			lines = append(lines, "  live: "+refusal.Live)
		}
		for _, line := range lines {
			fmt.Fprintln(p.user.Err, "  "+console.Clean(line))
		}
	}
}
