package cmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/verify"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// prepareVerification refuses, before anything is read or written, what would keep the plan from running.
func (g *generation) prepareVerification() error {
	switch {
	case !g.verifies && (g.plan.savePlan != "" || g.plan.NoCache):
		return errors.New("--save-plan and --no-cache are for a real plan; add --verify")
	case !g.verifies:
		return nil
	case g.dryRun:
		return errors.New("--verify plans what was written, and --dry-run writes nothing; drop one")
	}
	g.job.Rejected = map[mappings.ID]string{} // what an earlier plan rejected is tried again
	if _, err := tfrun.Find(g.plan.Binary, g.job.Out, g.user.Env); err != nil || g.plan.savePlan == "" {
		return err
	}
	return verify.CheckPlanFile(filepath.Clean(g.plan.savePlan))
}

// settling moves what real plans reject into review, until they reject nothing that can be moved.
type settling struct {
	*generation
	dir     *workspace.Dir
	session *verify.Session
	// report describes the directory as it now stands.
	report *generate.Report
}

// concludeVerified plans what was just written, and ends the run.
func (g *generation) concludeVerified(ctx context.Context, dir *workspace.Dir, written *generate.Report) error {
	s := &settling{generation: g, dir: dir, report: written}
	verdict, err := s.settleAll(ctx)
	if err != nil {
		return fmt.Errorf("%s is written, but not verified: %w", g.job.Out, err)
	}
	err = g.conclude(s.report)
	if !g.user.Quiet || !verdict.Clean {
		verdict.WriteText(g.user)
	}
	if !verdict.Clean {
		g.user.Warn("these findings cannot be moved to review/: " +
			"they are in the state, were taken with --include-review, or are not a generated object's")
		return exitFindings
	}
	return err
}

func (s *settling) settleAll(ctx context.Context) (*verify.Report, error) {
	lock, err := workspace.ReadLock(s.job.Out)
	if err != nil {
		return nil, err
	}
	modules, err := s.plan.modules(s.job.Out, lock)
	if err != nil {
		return nil, err
	}
	s.session, err = verify.OpenFor(ctx, s.user, s.job.Survey, s.plan.Options)
	if err != nil {
		return nil, err
	}
	defer s.session.Close()
	return planEach(ctx, s.session, modules, s.settle)
}

// settle ends, as each round rejects at least one more of a finite set of objects.
func (s *settling) settle(ctx context.Context, dir string) (*verify.Result, error) {
	for {
		result, err := s.session.Plan(ctx, dir)
		if err != nil {
			return nil, err
		}
		rejected, err := s.session.Rejections(ctx, result)
		before := len(s.job.Rejected)
		maps.Copy(s.job.Rejected, rejected)
		if err != nil || len(s.job.Rejected) == before {
			return result, err
		}
		s.user.Note("The plan rejects " + console.Count(len(rejected), "object") + "; moving that to review/.")
		if err := s.rewrite(ctx); err != nil {
			return nil, err
		}
	}
}

func (s *settling) rewrite(ctx context.Context) error {
	output, err := s.job.Build()
	if err != nil {
		return err
	}
	output.Report.Dropped += s.report.Dropped // the lock file has had those as gone since the first write
	output.Report.Forgotten += s.report.Forgotten
	s.report = output.Report
	return s.write(ctx, s.dir, output)
}
