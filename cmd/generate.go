package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// generation is one run of the generate command.
type generation struct {
	*app
	flags       *pflag.FlagSet
	scope       *scopeFlags
	job         generate.Job
	states      []string
	plan        planFlags
	verifies    bool
	dryRun      bool
	strict      bool
	resume      bool
	interactive bool
}

func (a *app) generateCommand() *cobra.Command {
	g := &generation{app: a}
	command := &cobra.Command{
		Use:   "generate --out DIR",
		Short: "Write .tf files and import blocks for what is live",
		Long: `Write .tf files and import blocks for what is live.

Run it again on the same directory to bring that up to date. With no scope it
repeats the last one. Addresses do not move, and your edits are not overwritten.`,
		Example: `  import-infra generate --zone example.com --out infra
  import-infra generate --account Example --all-zones --split zone --out infra
  import-infra generate --zone example.com,example.org --interactive --out infra
  import-infra generate --zone example.com --state . --out .`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return g.run(command.Context()) },
	}
	g.addFlags(command.Flags())
	return command
}

func (g *generation) addFlags(flags *pflag.FlagSet) {
	g.flags = flags
	flags.StringVarP(&g.job.Out, "out", "o", "", "the directory to write")
	g.scope = g.addScopeFlags(flags).withSources(flags)
	flags.BoolVarP(&g.interactive, "interactive", "i", false,
		"choose what to leave out in a tree of what was found, and save the choice as excludes")
	addOutputOptions(flags, &g.job.Options)
	flags.StringArrayVar(&g.states, "state", nil,
		"leave out what this manages: a state file, show -json output, - for stdin, or an initialised directory")
	flags.BoolVar(&g.job.NoState, "no-state", false, "confirm that no other configuration manages these objects")
	addVarFileFlag(flags, &g.job.Code.VarFiles)
	flags.BoolVar(&g.job.Force, "force", false,
		"write to a directory that is not empty, and overwrite edits to generated files")
	flags.StringArrayVar(&g.job.Forget, "forget", nil,
		"take a zone, account or region that has left the scope out of the directory, destroying nothing")
	flags.BoolVar(&g.dryRun, "dry-run", false,
		"show the summary, and the diff of an existing directory, and write nothing")
	flags.BoolVar(&g.strict, "strict", false,
		"exit 3 if any type was not read, or any object was held or is not supported")
	flags.BoolVar(&g.verifies, "verify", false, "run a real plan, and move what it rejects to review/")
	g.plan.add(flags)
	flags.BoolVar(&g.resume, "resume", false,
		"go on from what an interrupted or incomplete run read in the last 24 hours")
	addBinaryFlag(flags, &g.plan.Binary)
	allowSettings(flags, "", "out", "strict")
}

func addBinaryFlag(flags *pflag.FlagSet, target *string) {
	flags.StringVar(target, "terraform-binary", "", "the tofu or terraform to run (default: the one on PATH)")
}

func (g *generation) run(ctx context.Context) (err error) {
	var dir *workspace.Dir
	switch {
	case g.interactive && !g.user.IsInteractive():
		return errors.New("--interactive needs a terminal; in a script, use --exclude, or excludes in " +
			settings.FileName)
	case g.job.Out == "" && !g.dryRun:
		return errors.New("say where to write: --out DIR")
	case g.job.Out == "":
		g.job.Out = "DIR" // a dry run needs no place of its own
	case !g.dryRun:
		dir, err = workspace.Open(g.job.Out)
		if err != nil {
			return err
		}
		defer dir.Close()
	}
	lock, err := workspace.ReadLock(g.job.Out)
	if err != nil {
		return err
	}
	if err := g.prepare(ctx, lock); err != nil {
		return err
	}
	defer g.job.Survey.Close()
	isRerun := lock != nil // the lock itself is large, and is let go of before the platform is read
	output, err := g.build(ctx, lock)
	if err != nil {
		return err
	}
	if g.dryRun {
		if isRerun {
			fmt.Fprint(g.user.Out, console.CleanLines(output.Diff(output.Changes)))
		}
		return g.conclude(output.Report)
	}
	if err := g.write(ctx, dir, output); err != nil {
		return err
	}
	if g.verifies {
		return g.concludeVerified(ctx, dir, output.Report)
	}
	return g.conclude(output.Report)
}

// prepare completes the job from the directory's lock file, if it has one.
func (g *generation) prepare(ctx context.Context, lock *workspace.Lock) (err error) {
	journal := survey.OpenJournal(g.user.Env, g.job.Out, g.resume)
	request, err := g.request(lock, journal)
	if err != nil {
		return err
	}
	if lock != nil {
		inheritOptions(g.flags, &g.job.Options, lock.Options)
	}
	if err := errors.Join(checkOptions(g.job.Options), g.prepareVerification()); err != nil {
		return err
	}
	g.job.Code.Env = g.user.Env
	g.job.Code.Binary = g.plan.Binary
	g.job.States, err = tfrun.StateReader{User: g.user, Binary: g.plan.Binary}.ReadAll(ctx, g.states)
	if err != nil {
		return err
	}
	g.job.Survey, err = survey.Prepare(ctx, g.user, request)
	if err == nil && !request.Demo && !g.dryRun {
		g.job.Survey.Journal = journal
	}
	return err
}

// request is what the flags ask for, completed from the run that is resumed, or else from the last one.
func (g *generation) request(lock *workspace.Lock, journal *survey.Journal) (request survey.Request, err error) {
	request = g.scope.request()
	if journal != nil && journal.Request != nil {
		request, err = survey.Repeat(*journal.Request, request)
	} else if g.resume {
		g.user.Note("There is no run to resume; reading everything.")
	}
	if err != nil || lock == nil {
		return request, err
	}
	return lock.Request(request)
}

func (g *generation) build(ctx context.Context, lock *workspace.Lock) (*generate.Output, error) {
	if g.settings.Flags != nil { // a settings file speaks for the keys, even by saying nothing
		keys, err := keyTemplates(g.job.Survey.Catalog, g.settings.Keys)
		if err != nil {
			return nil, err
		}
		g.job.Options.Keys = keys
	}
	if err := g.job.Check(lock); err != nil {
		return nil, err
	}
	for _, state := range g.job.States {
		for _, instance := range state.Instances {
			g.job.Survey.Expect(instance.Type, instance.Attributes)
		}
	}
	g.job.Survey.Terraform = ask.Options{Dir: g.job.Out, Binary: g.plan.Binary}
	if err := g.job.Survey.Read(ctx, g.user); err != nil {
		return nil, err
	}
	if g.interactive {
		if err := g.choose(ctx); err != nil {
			return nil, err
		}
	}
	return g.job.Build()
}

// write commits the changes, unless one would undo an edit.
func (g *generation) write(ctx context.Context, dir *workspace.Dir, output *generate.Output) error {
	if edited, refusal := output.Undone(); refusal != nil {
		fmt.Fprint(g.user.Out, console.CleanLines(output.Diff(edited)))
		return refusal
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return dir.Commit(output.Changes)
}

func (g *generation) conclude(report *generate.Report) error {
	incomplete := report.Incomplete(g.strict)
	report.Warn(g.user)
	if !g.user.Quiet || g.dryRun || incomplete {
		if err := report.Summary(g.user, g.stage()); err != nil {
			return err
		}
	}
	if incomplete {
		g.user.Warn("the result is incomplete: see what was not read, held or supported, mend the cause, and run again")
		return exitIncomplete
	}
	return nil
}

func (g *generation) stage() generate.Stage {
	switch {
	case g.dryRun:
		return generate.DryRun
	case g.verifies:
		return generate.Verified
	}
	return generate.Written
}
