package cmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/patch"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/verify"
)

// verify plans a patched copy, if that was asked for, and reports whether the patched objects have no change.
func (p *patchRun) verify(ctx context.Context, result *patch.Result) (clean bool, err error) {
	if !p.verifies || len(result.Patched) == 0 {
		return true, nil
	}
	scratch, err := os.MkdirTemp("", "import-infra-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	dir, err := result.Copy(p.job.Dir, scratch)
	if err == nil {
		err = p.lendState(dir)
	}
	if err != nil {
		return false, fmt.Errorf("cannot copy %s to verify the patch: %w", p.job.Dir, err)
	}
	session, err := verify.OpenFor(ctx, p.user, p.job.Check.Survey, verify.Options{Binary: p.binary})
	if err != nil {
		return false, err
	}
	defer session.Close()
	clean = true
	for rest := result.Patched; len(rest) > 0; {
		module := rest[0].Module
		own := slices.DeleteFunc(slices.Clone(rest), func(patched patch.Patched) bool { return patched.Module != module })
		planned, err := session.Plan(ctx, filepath.Join(dir, module))
		if err != nil {
			return false, fmt.Errorf("the patch is not verified, and nothing was written: %w", err)
		}
		clean, rest = p.judge(planned, own) && clean, rest[len(own):]
	}
	if clean {
		p.user.Note("Verified: the plan has no change for what was patched in " + console.Count(len(result.Patched), "object") + ".")
	}
	return clean, nil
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

// judge warns of each finding of a plan that counts against the patch, and reports whether there is none.
func (p *patchRun) judge(planned *verify.Result, patched []patch.Patched) (clean bool) {
	clean, others := true, 0
	for _, finding := range planned.Findings {
		if finding.Kind != verify.Failure && !slices.ContainsFunc(patched, func(object patch.Patched) bool { return concerns(finding, object) }) {
			others++
			continue
		}
		clean = false
		p.user.Warn("not verified: " + strings.TrimSpace(finding.Address+" "+finding.Reason()))
	}
	if others > 0 {
		p.user.Note("The plan also has changes that the patch does not make, in " + console.Count(others, "object") + ".")
	}
	return clean
}

// concerns reports whether a finding is about what was patched. In an object that
// is only partly patched, an update of the other attributes is to be expected.
func concerns(finding verify.Finding, object patch.Patched) bool {
	if finding.Address != object.Address && !slices.Contains(finding.Others, object.Address) {
		return false
	}
	if object.Status != drift.Changed || !object.Partly || (finding.Kind != "update" && finding.Kind != "replace") {
		return true
	}
	return slices.ContainsFunc(finding.Differences, func(difference verify.Difference) bool {
		name := difference.Path[:strings.IndexAny(difference.Path+".", ".[")]
		return !difference.Unknown && slices.Contains(object.Attributes, name)
	})
}
