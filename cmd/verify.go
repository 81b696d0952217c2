package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/verify"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// planFlags are the flags of the commands that run a real plan.
type planFlags struct {
	verify.Options
	savePlan string
}

func (p *planFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&p.savePlan, "save-plan", "",
		"keep the plan in this file, if it is clean; applying it makes no API request")
	flags.BoolVar(&p.NoCache, "no-cache", false, "send each of the plan's reads to the API, still within its budget")
}

// modules returns the root modules to plan, and clears the way for their saved plans.
func (p *planFlags) modules(dir string, lock *workspace.Lock) ([]verify.Module, error) {
	modules := verify.Modules(dir, lock, p.savePlan)
	if p.savePlan == "" {
		return modules, nil
	}
	for _, module := range modules {
		if err := errors.Join(verify.CheckPlanFile(module.PlanFile), verify.DiscardPlan(module.PlanFile)); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func (a *app) verifyCommand() *cobra.Command {
	var plan planFlags
	var format string
	command := &cobra.Command{
		Use:   "verify DIR [-- PLAN-ARGUMENTS]",
		Short: "Run a real plan, and say whether it is imports only",
		Long: `Run a real plan with your own tofu or terraform, and report each object that is
neither a bare import nor already managed and unchanged. It never applies.

Exit status: 0 if the plan is imports only, 2 if it is not, 1 for an error.`,
		Example: `  import-infra verify infra
  import-infra verify infra --save-plan infra/import.tfplan
  import-infra verify infra --format json -- -var-file=prod.tfvars`,
		RunE: func(command *cobra.Command, args []string) error {
			own := args
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				own, plan.Args = args[:dash], args[dash:]
			}
			if len(own) != 1 {
				return errors.New("name one directory: import-infra verify DIR; arguments for plan go after --")
			}
			return a.verify(command.Context(), own[0], &plan, format)
		},
	}
	addChoice(command.Flags(), &format, "format", "the form of the report", "text", "json")
	plan.add(command.Flags())
	addBinaryFlag(command.Flags(), &plan.Binary)
	return command
}

func (a *app) verify(ctx context.Context, dir string, plan *planFlags, format string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a directory; name the one that holds the .tf files", dir)
	}
	lock, err := workspace.ReadLock(dir)
	if err != nil {
		return err
	}
	session, err := verify.Open(ctx, a.user, lock, plan.Options)
	if err != nil {
		return err
	}
	defer session.Close()
	modules, err := plan.modules(dir, lock)
	if err != nil {
		return err
	}
	report, err := planEach(ctx, session, modules, session.Plan)
	if err != nil {
		return err
	}
	if format == "json" {
		err = report.WriteJSON(a.user.Out)
	} else {
		report.WriteText(a.user)
	}
	if err == nil && !report.Clean {
		return exitFindings
	}
	return err
}

// planEach gets the result of each module, and then saves the plans that are clean.
func planEach(
	ctx context.Context, session *verify.Session, modules []verify.Module,
	plan func(context.Context, string) (*verify.Result, error),
) (_ *verify.Report, err error) {
	results := make([]*verify.Result, len(modules))
	for i, module := range modules {
		results[i], err = plan(ctx, module.Dir)
		if err != nil {
			return nil, err
		}
	}
	for i, module := range modules {
		if err := results[i].Save(module.PlanFile); err != nil {
			return nil, err
		}
	}
	return session.Report(results), nil
}
