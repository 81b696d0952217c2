package cmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/starter"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
)

// moduleRun is one run of the module command.
type moduleRun struct {
	*app
	scope                    *scopeFlags
	out, adopt, binary       string
	states                   []string
	force, strict, noSecrets bool

	// state is what --state holds.
	state []tfrun.Instance
}

func (a *app) moduleCommand() *cobra.Command {
	r := &moduleRun{app: a}
	command := &cobra.Command{
		Use:   "module --out DIR",
		Short: "Turn what is live into a reusable starter module",
		Long: `Turn what is live into a reusable starter module.

The source's content is the baseline, without its domain, its ids and its secrets.
With several zones, the baseline is what most of them have, value by value.
--adopt also writes the configuration that puts the sources under the module.`,
		Example: `  import-infra module --zone example.com --out modules/zone
  import-infra module --zone example.com --zone example.org --out modules/zone --adopt live
  import-infra module --zone example.com --out modules/zone --adopt live --state infra`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return r.run(command.Context()) },
	}
	flags := command.Flags()
	flags.StringVarP(&r.out, "out", "o", "", "the directory to write the module to")
	r.scope = a.addScopeFlags(flags).withSources(flags)
	flags.StringVar(&r.adopt, "adopt", "",
		"also write a root configuration here, which imports the sources into the module")
	flags.StringArrayVar(&r.states, "state", nil,
		"with --adopt, move what this manages: "+
			"a state file, show -json output, - for stdin, or an initialised directory")
	flags.BoolVar(&r.noSecrets, "no-secrets", false, "with --adopt, write no secret value to disk")
	flags.BoolVar(&r.force, "force", false,
		"write to a directory that is not empty, and replace what an earlier run wrote there")
	flags.BoolVar(&r.strict, "strict", false, "exit 3 if any type was not read or any object was held")
	addBinaryFlag(flags, &r.binary)
	allowSettings(flags, "", "no-secrets", "strict")
	return command
}

func (r *moduleRun) check() error {
	switch {
	case r.out == "":
		return errors.New("say where to write: --out DIR")
	case r.adopt == "" && len(r.states) > 0:
		return errors.New("--state only says what --adopt must move; add --adopt DIR, or drop it")
	case len(r.states) > 1:
		return errors.New("a configuration has one state, and objects cannot move between states; " +
			"give --state once, and run again for each of the others")
	case r.adopt == "":
		return starter.CheckDir(r.out, "--out", r.force)
	}
	if _, err := starter.PathFrom(r.adopt, r.out); err != nil {
		return err
	}
	err := errors.Join(starter.CheckDir(r.out, "--out", r.force), starter.CheckDir(r.adopt, "--adopt", r.force))
	if err != nil {
		return err
	}
	local, _ := workspace.ReadFile(r.adopt, tfrun.LocalState) // Terraform cannot use an unreadable one either
	if len(r.states) == 0 && (local != nil || tfrun.HasBackend(r.adopt, nil)) {
		return fmt.Errorf("%s has a state, whose objects the new configuration could plan to destroy; "+
			"add --state %[1]s",
			console.ShellWord(r.adopt))
	}
	return nil
}

func (r *moduleRun) run(ctx context.Context) error {
	if err := r.check(); err != nil {
		return err
	}
	states, err := tfrun.StateReader{User: r.user, Binary: r.binary}.ReadAll(ctx, r.states)
	if err != nil {
		return err
	}
	for _, state := range states {
		if len(state.Deposed) > 0 {
			return fmt.Errorf("%s has a deposed object, which the next apply destroys; apply first, and run again",
				state.Deposed[0].Address)
		}
		r.state = state.Instances
	}
	s, err := survey.Take(ctx, r.user, r.scope.request())
	if err != nil {
		return err
	}
	defer s.Close()
	r.warnOfGaps(s)
	module, err := starter.New(s, r.adopt != "")
	if err != nil {
		return err
	}
	adoption, err := r.write(ctx, module)
	if err != nil {
		return err
	}
	if err := r.summarise(module, adoption); err != nil {
		return err
	}
	if r.isIncomplete(s, module) {
		r.user.Warn("the module is incomplete: see what was not read or was held in its README, " +
			"mend the cause, and run again with --force")
		return exitIncomplete
	}
	return nil
}

// write writes the module, and the adoption if one was asked for.
func (r *moduleRun) write(ctx context.Context, module *starter.Module) (*starter.Adoption, error) {
	absolute, err := filepath.Abs(r.out)
	if err != nil {
		return nil, err
	}
	files, err := module.Files(filepath.Base(absolute))
	if err != nil {
		return nil, err
	}
	outputs := []starter.Output{{Dir: r.out, Files: files}}
	if r.adopt == "" {
		return nil, starter.Write(ctx, outputs)
	}
	path, err := starter.PathFrom(r.adopt, r.out)
	if err != nil {
		return nil, err
	}
	adoption, err := module.Adopt(path, r.state)
	if err != nil {
		return nil, err
	}
	root := starter.Output{Dir: r.adopt, Files: adoption.Files}
	if !r.noSecrets {
		root.Secrets = adoption.Variables
	}
	return adoption, starter.Write(ctx, append(outputs, root))
}

// warnOfGaps names each type that was not read, as the module may lack objects of it. A product that the source's
// plan does not include is left to the README.
func (r *moduleRun) warnOfGaps(s *survey.Survey) {
	var types []string
	for _, gap := range s.Gaps() {
		if gap.Failed {
			root := s.Inventory.Root(gap.Root)
			r.user.Warn(fmt.Sprintf("not read: %s in %s: %s", gap.Type, root.Name, gap.Reason))
		} else if !gap.Guessed && !gap.Unavailable() {
			types = append(types, s.Catalog.Short(gap.Type))
		}
	}
	types = slices.Compact(types)
	if len(types) > 0 {
		r.user.Warn("refused, and so missing from the module if the source has any: " + strings.Join(types, ", "))
	}
}

func (r *moduleRun) isIncomplete(s *survey.Survey, module *starter.Module) bool {
	return (r.strict && module.HoldsForReview()) || s.Incomplete(func(gap discover.Gap) bool {
		inState := slices.ContainsFunc(r.state, func(i tfrun.Instance) bool { return i.Type == gap.Type })
		return !gap.Guessed && (r.strict || inState)
	})
}

// summarise prints what was written, and warns of what an apply would forget. adoption may be nil.
func (r *moduleRun) summarise(module *starter.Module, adoption *starter.Adoption) error {
	written := starter.Written{Dir: r.out, Adoption: adoption, AdoptDir: r.adopt, FromState: len(r.states) > 0}
	summary, err := module.Summary(written)
	if err != nil {
		return err
	}
	if !r.user.Quiet {
		r.printWithHeadings(string(summary))
	}
	if adoption != nil && len(adoption.Forgotten) > 0 {
		r.user.Warn(fmt.Sprintf("the state has %s that this run did not read or cannot write, such as %s. "+
			"An apply forgets them and destroys nothing: see %s, or widen the scope",
			console.Count(len(adoption.Forgotten), "object"), adoption.Forgotten[0],
			filepath.Join(r.adopt, "removed.tf")))
	}
	return nil
}

// printWithHeadings prints text, with the lines that are not indented in bold.
func (r *moduleRun) printWithHeadings(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if line != "" && line[0] != ' ' {
			line = r.user.Paint(r.user.Out, console.Bold, line)
		}
		fmt.Fprintln(r.user.Out, r.user.Wrap(r.user.Out, line))
	}
}
