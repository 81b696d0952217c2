package cmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/patch"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/verify"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// prepareToVerify checks that a plan can run, and gives the evaluator the plan's variables.
func (p *patchRun) prepareToVerify(dir string) error {
	if !p.verifies {
		return nil
	}
	if config.IsTerragruntUnit(dir) {
		return fmt.Errorf("--verify cannot plan the Terragrunt unit %s; "+
			"apply the patch without it, and run `terragrunt plan`", dir)
	}
	for _, option := range tfrun.VariableOptions(p.planArgs) {
		switch {
		case option.Name == "var":
			p.vars = append(p.vars, option.Value)
		case filepath.IsAbs(option.Value):
			p.varFiles = append(p.varFiles, option.Value)
		default:
			p.varFiles = append(p.varFiles, filepath.Join(dir, option.Value))
		}
	}
	_, err := tfrun.Find(p.binary, dir, p.user.Env)
	return err
}

// verify plans a patched copy, if that was asked for, and returns the result without the edits that a plan refutes.
func (p *patchRun) verify(ctx context.Context, result *patch.Result) (*patch.Result, error) {
	if !p.verifies || len(result.Patched) == 0 {
		return result, nil
	}
	scratch, err := os.MkdirTemp("", "import-infra-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	copied, err := result.Copy(p.job.Dir, scratch)
	if err == nil {
		err = p.lendState(copied.Dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s to verify the patch: %w", p.job.Dir, err)
	}
	options := verify.Options{Binary: p.binary, Args: p.planArguments(copied.Dir)}
	session, err := verify.OpenFor(ctx, p.user, p.job.Check.Survey, options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	plan := func(changes []workspace.Change, module string) (*verify.Result, error) {
		if err := copied.Apply(changes); err != nil {
			return nil, err
		}
		return session.Plan(ctx, filepath.Join(copied.Dir, module))
	}
	result, verdict, err := p.job.Verify(result, plan)
	if err != nil {
		return nil, fmt.Errorf("the patch is not verified, and nothing was written: %w", err)
	}
	p.announce(verdict)
	return result, nil
}

// planArguments ends with the variables that the evaluator had. A file within the directory is the copy's.
func (p *patchRun) planArguments(copied string) []string {
	args := slices.Clone(p.planArgs)
	for _, file := range p.varFiles {
		if _, err := os.Stat(file); err != nil {
			file = filepath.Join(p.job.Dir, file)
		}
		file, _ = filepath.Abs(file) // the file has been read
		if relative, isWithin := pathWithin(p.job.Dir, file); isWithin {
			file = filepath.Join(copied, relative)
		}
		args = append(args, "-var-file="+file)
	}
	for _, assignment := range p.vars {
		args = append(args, "-var="+assignment)
	}
	return args
}

// lendState gives a copy without a backend the one state file that --state names.
func (p *patchRun) lendState(dir string) error {
	if len(p.states) != 1 || p.states[0] == "-" || isDirectory(p.states[0]) || tfrun.HasBackend(dir, p.user.Env) {
		return nil
	}
	state, err := os.ReadFile(p.states[0])
	if err != nil {
		return err
	}
	target := filepath.Join(dir, tfrun.LocalState)
	_ = os.Remove(target) // it may be a link to the user's own
	return os.WriteFile(target, state, 0o600)
}

func (p *patchRun) announce(verdict patch.Verdict) {
	if verdict.Verified > 0 {
		p.user.Note("Verified: the plan has no change for what was patched in " +
			console.Count(verdict.Verified, "object") + ", and no new change elsewhere.")
	}
	for _, attribute := range verdict.Unrefreshed {
		p.user.Note("The plan updates " + attribute + " to the value that is live, " +
			"since the provider does not read it back. That edit was checked by evaluation.")
	}
	for _, address := range verdict.Partly {
		p.user.Warn(address + " is not verified: the plan still changes what was not patched in it")
	}
	if verdict.Others > 0 {
		others := console.Count(verdict.Others, "object")
		p.user.Note("As it did before the patch, the plan also changes " + others + ".")
	}
	if verdict.Withdrawn > 0 {
		withdrawn := console.Count(verdict.Withdrawn, "object")
		p.user.Warn("the edits of " + withdrawn + " were withdrawn, as a plan refutes them")
	}
}
