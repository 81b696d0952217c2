package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/fill"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// filling is one run of fill.
type filling struct {
	*app
	options          fill.Options
	dryRun, verifies bool
}

func (a *app) fillCommand() *cobra.Command {
	f := &filling{app: a}
	command := &cobra.Command{
		Use:   "fill DIR",
		Short: "Write the resource blocks that a directory's import blocks lack, for any provider",
		Long: `Write a resource block for each import block that has none, by asking the directory's
own provider to import, validate and plan. It never applies, and edits no file of yours.

The provider runs with your credentials: it makes the requests, and reads secret values.

Exit status: 0 if all are clean, 2 if one is written that plans a change,
3 if one could not be written, 1 for an error.`,
		Example: `  import-infra fill infra
  import-infra fill infra --dry-run
  import-infra fill infra --output queues.tf --verify`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one directory: import-infra fill DIR")
			}
			f.options.Dir = args[0]
			return f.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.options.Output, "output", "o", fill.DefaultOutput, "the file to add, in DIR")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the blocks, and write nothing")
	flags.BoolVar(&f.verifies, "verify", false, "end with a real plan")
	addProviderTimeoutFlag(flags, &f.options.Timeout)
	addVarFileFlag(flags, &f.options.VarFiles)
	addBinaryFlag(flags, &f.options.Binary)
	return command
}

func addProviderTimeoutFlag(flags *pflag.FlagSet, target *time.Duration) {
	flags.DurationVar(target, "provider-timeout", 2*time.Minute, "the deadline of each call to a provider")
}

func (f *filling) run(ctx context.Context) error {
	if f.verifies && f.dryRun {
		return errors.New("--verify plans what was written, and --dry-run writes nothing; drop one")
	}
	result, err := fill.Run(ctx, f.user, f.options)
	if err != nil {
		return err
	}
	if err := f.deliver(result); err != nil {
		return err
	}
	report := result.Report
	if f.verifies && len(report.Failed) > 0 {
		f.user.Warn("not verified: a plan fails while an import block lacks its resource")
	} else if f.verifies {
		return f.verifyFilled(ctx)
	}
	switch {
	case len(report.Changing) > 0:
		return exitFindings
	case len(report.Failed) > 0:
		return exitIncomplete
	}
	return nil
}

// deliver writes or prints the files, and the summary.
func (f *filling) deliver(result *fill.Result) error {
	summaryTo := f.user.Out
	if f.dryRun {
		summaryTo = f.user.Err
		result.Report.DryRun = true
		for _, file := range result.Files {
			if !file.Secret {
				fmt.Fprintf(f.user.Out, "# %s\n%s", console.Clean(file.Path()), file.Added)
			}
		}
	} else if err := result.Write(); err != nil {
		return err
	}
	if f.user.Quiet {
		return result.Report.WriteProblems(f.user.Err)
	}
	return result.Report.WriteSummary(summaryTo)
}

func (f *filling) verifyFilled(ctx context.Context) error {
	var plan planFlags
	plan.Binary = f.options.Binary
	for _, name := range f.options.VarFiles {
		absolute, _ := filepath.Abs(name)
		if _, err := os.Stat(absolute); err == nil { // any other name is relative to DIR, where the plan runs
			name = absolute
		}
		plan.Args = append(plan.Args, "-var-file="+name)
	}
	err := f.verify(ctx, f.options.Dir, &plan, "text")
	if _, explained := errors.AsType[exitCode](err); err != nil && !explained {
		return fmt.Errorf("%s is filled, but not verified: %w", f.options.Dir, err)
	}
	return err
}
