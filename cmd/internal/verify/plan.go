package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

// Plan plans one root module, which may be a copy of a directory. A plan that
// fails on an object has a finding; the error is for one that fails as a whole.
func (s *Session) Plan(ctx context.Context, dir string) (*Result, error) {
	names, err := config.Files(dir)
	if err != nil || len(names) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no .tf files; name the directory of a root module", dir))
	}
	binary, err := run.Find(s.options.Binary, dir, s.env)
	if err != nil {
		return nil, err
	}
	e, err := s.newExplainer(dir, binary)
	if err != nil {
		return nil, err
	}
	s.plans++
	file, err := filepath.Abs(filepath.Join(s.scratch, fmt.Sprintf("%d.tfplan", s.plans)))
	if err != nil {
		return nil, err
	}
	s.warnOfSlowObjects(dir)
	s.user.Note("Planning " + dir + " with " + binary.Name() + ".")
	before, _ := s.Requests()
	step, done := s.user.Counter("Planned", e.outline.objects)
	binary.OnObject = step
	plan, err := binary.Plan(ctx, dir, file, s.options.Args)
	done()
	if err != nil {
		return nil, fmt.Errorf("in %s, %s", dir, e.known.Mask(err.Error()))
	}
	addPlanSecrets(e.known, plan, e.sensitive)
	after, _ := s.Requests()
	failures, err := s.failures(plan, e, after > before)
	if err != nil {
		return nil, fmt.Errorf("%s cannot plan %s: %w", binary.Name(), dir, err)
	}
	if after == before && slices.ContainsFunc(plan.Changes, s.readsThroughGuard) {
		s.user.Warn("the plan did not go through the proxy, and so was not paced: " +
			"a provider block sets its own address, or the plan ran remotely")
	}
	result := &Result{Dir: dir, Tool: binary.Name(), file: file}
	result.fill(plan.Changes, e.known, append(failures, duplicates(plan.Changes, s.catalogs)...))
	return result, nil
}

// newExplainer reads the configuration. What is malformed is left for the plan to report.
func (s *Session) newExplainer(dir string, binary *run.Binary) (explainer, error) {
	options := variableOptions(s.env, s.options.Args)
	loaded, err := config.Load(dir, config.Options{
		Env: s.env, Binary: binary.Path, VarFiles: variableFiles(dir, options), Lenient: true,
	})
	if err != nil {
		return explainer{}, err
	}
	return explainer{
		outline:   outlineOf(loaded),
		catalogs:  s.catalogs,
		known:     variableSecrets(loaded, s.env, options),
		sensitive: sensitiveVariables(loaded),
	}, nil
}

func (s *Session) readsThroughGuard(change run.ResourceChange) bool {
	isOfType := func(prefix string) bool { return strings.HasPrefix(change.Type, prefix) }
	return change.Imports() && slices.ContainsFunc(s.guarded, isOfType)
}

// failures turns a plan's errors into findings, unless no object is to blame.
// A provider's failure to import names no place, but comes after a read.
func (s *Session) failures(plan *run.Plan, e explainer, didRead bool) ([]Finding, error) {
	if len(plan.Errors) == 0 {
		return nil, nil
	}
	for _, guard := range s.guards {
		if err := guard.Trouble(); err != nil {
			return nil, s.from.WithTokenLink(err)
		}
	}
	var findings []Finding
	for _, diagnostic := range plan.Errors {
		findings = append(findings, e.explain(diagnostic)...)
	}
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Address != "" || (didRead && f.Place == "") }) {
		return findings, nil
	}
	var text strings.Builder
	for _, finding := range findings {
		text.WriteString("\n  " + strings.TrimPrefix(finding.Place+": ", ": ") + finding.Message)
	}
	return nil, errors.New(console.Count(len(findings), "error") + text.String())
}
