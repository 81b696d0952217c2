package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/patch"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// patchRun is one run of the patch command.
type patchRun struct {
	*comparison
	job              patch.Job
	writes, verifies bool
}

func (a *app) patchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "patch [DIR]",
		Short: "Print the smallest diff that brings live changes into your configuration",
		Long: `Print the smallest diff that brings live changes into your configuration.

The diff goes to stdout, for git apply. What cannot be edited safely is listed on
stderr, and left alone. It exits 0 with nothing to do, 2 with a diff or something
left for you, and 3 if something could not be read.`,
		Example: `  import-infra patch --demo
  import-infra patch infra > hotfix.diff
  import-infra patch infra --write --verify`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	p := &patchRun{comparison: a.addComparisonFlags(flags)}
	flags.BoolVar(&p.writes, "write", false, "make the changes, all or none, in place of printing them")
	flags.BoolVar(&p.job.RemoveMissing, "remove-missing", false, "remove the code of objects that are gone, if nothing refers to them")
	flags.BoolVar(&p.verifies, "verify", false, "show by a real plan on a copy that the patched objects have no change")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 && p.scope.request().Demo {
			return p.sample(command.Context())
		}
		return p.run(command.Context(), append(args, ".")[0])
	}
	return command
}

func (p *patchRun) run(ctx context.Context, dir string) (err error) {
	if err := p.checkDirectory(dir); err != nil {
		return err
	}
	var claimed *workspace.Dir
	if p.writes {
		if claimed, err = workspace.Open(dir); err != nil {
			return err
		}
		defer claimed.Close()
	}
	if p.job.Check, err = p.prepare(ctx, dir); err != nil {
		return err
	}
	defer p.job.Check.Survey.Close()
	result, err := p.build(dir)
	if err != nil {
		return err
	}
	verified, err := p.verify(ctx, result)
	switch {
	case err != nil:
		return err
	case !p.writes:
		return p.print(result, p.diffPrefix(dir, result))
	case !verified:
		p.user.Warn("nothing was written; without --write the diff is printed")
		return p.conclude(result, result.Refusals, "Would patch")
	}
	if err := errors.Join(ctx.Err(), unchangedSinceRead(dir, result.Changes)); err != nil {
		return err
	}
	if err := claimed.Commit(result.Changes); err != nil {
		return err
	}
	return p.conclude(result, result.Remaining, "Patched")
}

// checkDirectory refuses what can be refused before anything is read.
func (p *patchRun) checkDirectory(dir string) error {
	if !isDirectory(dir) {
		return fmt.Errorf("%s is not a directory; name the one with the configuration", dir)
	}
	names, err := terraform.ConfigFiles(dir)
	if lock, _ := workspace.ReadFile(dir, workspace.LockFile); err == nil && len(names) == 0 && lock == nil {
		return fmt.Errorf("%s holds no .tf files; name the directory of a root module, or start one with generate", dir)
	}
	if err == nil && p.verifies {
		_, err = tfrun.Find(p.binary, dir, p.user.Env)
	}
	return err
}

// unchangedSinceRead keeps a write from undoing an edit that was saved during the run.
func unchangedSinceRead(dir string, changes []workspace.Change) error {
	for _, change := range changes {
		if now, err := workspace.ReadFile(dir, change.Path); err != nil || string(now) != string(change.Old) {
			return fmt.Errorf("%s changed during the run, so nothing was written; run again", filepath.Join(dir, change.Path))
		}
	}
	return nil
}

// sample patches code and a state that are made up for the demo.
func (p *patchRun) sample(ctx context.Context) (err error) {
	if p.writes || p.verifies || p.states != nil {
		return errors.New("--write, --verify and --state need a directory; `import-infra generate --demo --out demo` makes one")
	}
	dir, err := os.MkdirTemp("", "import-infra-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if p.job.Check, err = p.prepareAgainst(ctx, &drift.Baseline{}); err != nil {
		return err
	}
	defer p.job.Check.Survey.Close()
	if p.job.Check.Baseline, err = patch.Sample(p.job.Check.Survey, dir); err != nil {
		return err
	}
	result, err := p.build(dir)
	if err != nil {
		return err
	}
	for i := range result.Refusals {
		result.Refusals[i].File = strings.Replace(result.Refusals[i].File, dir, "demo", 1)
	}
	return p.print(result, "demo")
}

func (p *patchRun) build(dir string) (_ *patch.Result, err error) {
	if p.job.Drift, err = p.job.Check.Run(); err != nil {
		return nil, err
	}
	p.job.Dir = dir
	return p.job.Build()
}

// diffPrefix returns the directory as git apply needs it: relative, and not above the current one.
func (p *patchRun) diffPrefix(dir string, result *patch.Result) string {
	if filepath.IsLocal(dir) {
		return filepath.ToSlash(dir)
	}
	here, _ := os.Getwd() // without one, no path is within it
	full, _ := filepath.Abs(dir)
	if relative, err := filepath.Rel(here, full); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	if len(result.Changes) > 0 {
		p.user.Note("git applies no diff outside the current directory, so apply this one in " + dir + ".")
	}
	return "."
}

func (p *patchRun) print(result *patch.Result, prefix string) error {
	if _, err := io.WriteString(p.user.Out, result.Diff(prefix)); err != nil {
		return fmt.Errorf("cannot write the diff: %w", err)
	}
	return p.conclude(result, result.Refusals, "The diff patches")
}

// conclude says what was done and what is left, and returns the exit code.
func (p *patchRun) conclude(result *patch.Result, left []patch.Refusal, verb string) error {
	report, counts := p.job.Drift.Report, map[drift.Status]int{}
	for _, patched := range result.Patched {
		counts[patched.Status]++
	}
	if len(result.Patched) > 0 {
		p.user.Note(fmt.Sprintf("%s %s: %d changed, %d added, %d removed.",
			verb, console.Count(len(result.Patched), "object"), counts[drift.Changed], counts[drift.Unmanaged], counts[drift.Missing]))
	}
	p.list(left)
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
	_ = p.driftStatus(report) // for its warnings: drift that the code already has is nothing to do
	switch {
	case len(result.Changes) > 0 || len(left) > 0:
		return exitFindings
	case report.Incomplete:
		return exitIncomplete
	}
	p.user.Note("Nothing to patch.")
	return nil
}

func (p *patchRun) list(left []patch.Refusal) {
	if len(left) > 0 {
		fmt.Fprintln(p.user.Err, p.user.Paint(p.user.Err, console.Yellow, "Left for you, and not edited:"))
	}
	for _, refusal := range left {
		lines := []string{strings.TrimSuffix(string(refusal.Status)+" "+refusal.Subject+": "+refusal.Attribute, ": "), "  " + refusal.Reason}
		if refusal.File != "" {
			lines[0] = fmt.Sprintf("%s:%d: %s", refusal.File, refusal.Line, lines[0])
		}
		if refusal.Live != "" {
			lines = append(lines, "  live: "+refusal.Live)
		}
		for _, line := range lines {
			fmt.Fprintln(p.user.Err, "  "+console.Clean(line))
		}
	}
}
