// Package verify runs a real plan, behind the platform's guard, and says of each
// object whether the plan would leave it alone. It never applies, and nothing
// that it returns holds a secret.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

// Options say how to plan.
type Options struct {
	// Binary is the value of --terraform-binary.
	Binary string
	// Args are handed to plan.
	Args    []string
	NoCache bool
}

// Session runs plans that share one request budget and one cache.
type Session struct {
	user     *console.Console
	options  Options
	env      console.Env
	catalogs []*mappings.Catalog
	guards   []providers.Guard
	// guarded holds the prefixes of the types whose reads should pass a guard.
	guarded []string
	// own is the survey that Close must end, if any.
	own *survey.Survey
	// scratch holds the plan files, which hold secrets.
	scratch string
	plans   int
}

// Open starts a session for a directory with this lock file, and the demo if it
// is the demo's. With a nil lock any platform may be in use. The caller must Close it.
func Open(ctx context.Context, user *console.Console, lock *workspace.Lock, options Options) (*Session, error) {
	if lock == nil {
		return open(ctx, user, user.Env, providers.All(), options)
	}
	prepared, err := survey.Prepare(ctx, user, survey.Request{Platform: lock.Platform, Demo: lock.Demo})
	if err != nil {
		return nil, err
	}
	s, err := OpenFor(ctx, user, prepared, options)
	if err != nil {
		prepared.Close()
		return nil, err
	}
	s.own = prepared
	return s, nil
}

// OpenFor starts a session on the platform that a survey reaches. The caller
// must Close it, before the survey.
func OpenFor(ctx context.Context, user *console.Console, from *survey.Survey, options Options) (*Session, error) {
	return open(ctx, user, from.Env, []*providers.Platform{from.Platform}, options)
}

func open(ctx context.Context, user *console.Console, env console.Env, platforms []*providers.Platform, options Options) (_ *Session, err error) {
	s := &Session{user: user, env: env, options: options}
	if s.options.Args, err = s.checkArgs(options.Args); err != nil {
		return nil, err
	}
	if s.scratch, err = os.MkdirTemp("", "import-infra-"); err != nil {
		return nil, err
	}
	for _, platform := range platforms {
		if err := s.add(ctx, platform); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (s *Session) checkArgs(args []string) (kept []string, err error) {
	for _, arg := range args {
		switch name, _ := splitOption(arg); name {
		case "out":
			return nil, errors.New("-out would keep a plan that is not clean; use --save-plan FILE")
		case "detailed-exitcode": // it would make a plan with imports look like a failure
			continue
		case "target", "target-file", "exclude", "exclude-file", "refresh", "refresh-only":
			s.user.Warn("with -" + name + " the result may not hold for a full plan")
		}
		kept = append(kept, arg)
	}
	return kept, nil
}

// splitOption takes apart -name=value and --name=value. Anything else has no name.
func splitOption(arg string) (name, value string) {
	if strings.HasPrefix(arg, "-") {
		name, value, _ = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	}
	return name, value
}

func (s *Session) add(ctx context.Context, platform *providers.Platform) error {
	catalog, err := platform.Catalog()
	if err != nil {
		return err
	}
	if s.catalogs = append(s.catalogs, catalog); platform.Guard == nil {
		return nil
	}
	access := discover.Access{Kinds: catalog.Kinds(catalog.Types), Getenv: s.env.Get, Trace: s.user.Trace, Notify: s.user.Note}
	guard, err := platform.Guard(ctx, access, !s.options.NoCache)
	if err != nil {
		return err
	}
	s.guards, s.guarded, s.env = append(s.guards, guard), append(s.guarded, catalog.Prefix+"_"), s.env.With(guard.Env())
	return nil
}

// Close stops the guards, and removes every plan that was not saved.
func (s *Session) Close() {
	for _, guard := range s.guards {
		_ = guard.Close() // nothing depends on it any more
	}
	if os.RemoveAll(s.scratch); s.own != nil {
		s.own.Close()
	}
}

// Requests counts those that the plans so far made of a guard, and those that reached an API from there.
func (s *Session) Requests() (received, sent int) {
	for _, guard := range s.guards {
		r, f := guard.Requests()
		received, sent = received+r, sent+f
	}
	return received, sent
}

// Plan plans one root module, which may be a copy of a directory. A plan that
// fails on an object has a finding; the error is for one that fails as a whole.
func (s *Session) Plan(ctx context.Context, dir string) (*Result, error) {
	if names, err := terraform.ConfigFiles(dir); err != nil || len(names) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no .tf files; name the directory of a root module", dir))
	}
	binary, err := run.Find(s.options.Binary, dir, s.env)
	if err != nil {
		return nil, err
	}
	s.plans++
	result := &Result{Dir: dir, Tool: binary.Name()}
	if result.file, err = filepath.Abs(filepath.Join(s.scratch, fmt.Sprintf("%d.tfplan", s.plans))); err != nil {
		return nil, err
	}
	s.user.Note("Planning " + dir + " with " + binary.Name() + ".")
	outline := terraform.ReadOutline(dir)
	known := variableSecrets(dir, outline, s.env, s.options.Args)
	before, _ := s.Requests()
	plan, err := binary.Plan(ctx, dir, result.file, s.options.Args)
	if err != nil {
		return nil, fmt.Errorf("in %s, %s", dir, known.Mask(err.Error()))
	}
	addPlanSecrets(known, plan, outline)
	after, _ := s.Requests()
	failures, err := s.failures(plan, explainer{outline, s.catalogs, known}, after > before)
	if err != nil {
		return nil, fmt.Errorf("%s cannot plan %s: %w", binary.Name(), dir, err)
	}
	if after == before && slices.ContainsFunc(plan.Changes, s.readsThroughGuard) {
		s.user.Warn("the plan did not go through the proxy, and so was not paced: a provider block sets its own address, or the plan ran remotely")
	}
	result.fill(plan.Changes, known, append(failures, duplicates(plan.Changes, s.catalogs)...))
	return result, nil
}

func (s *Session) readsThroughGuard(change run.ResourceChange) bool {
	return change.Imports() && slices.ContainsFunc(s.guarded, func(prefix string) bool { return strings.HasPrefix(change.Type, prefix) })
}

// failures turns a plan's errors into findings, unless no object is to blame.
// A provider's failure to import names no place, but comes after a read.
func (s *Session) failures(plan *run.Plan, e explainer, didRead bool) ([]Finding, error) {
	if len(plan.Errors) == 0 {
		return nil, nil
	}
	for _, guard := range s.guards {
		if err := guard.Trouble(); err != nil {
			return nil, err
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
