package cmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// comparison holds the flags for state, scope and ignore rules, and finds the drift that they ask about.
type comparison struct {
	*app
	scope            *scopeFlags
	states, varFiles []string
	// vars are the name=value of a plan's -var options.
	vars        []string
	binary      string
	managedOnly bool
	// askProvider says that the providers will read what no platform here can.
	askProvider bool
	// reportOnly says that the command makes no use of the configuration but to report on it.
	reportOnly bool
	// dir is the directory that is compared, if there is one.
	dir string
	// plan and snapshot are other baselines, for a command that has flags for them.
	plan, snapshot string
	// beforeReading, if set, is given the check when only the live side is yet to be read.
	beforeReading func(*drift.Check)
}

func (a *app) addComparisonFlags(flags *pflag.FlagSet) *comparison {
	c := &comparison{app: a}
	flags.StringArrayVar(&c.states, "state", nil,
		"a state to use in place of the directory's: "+
			"a file, show -json output, - for stdin, or an initialised directory")
	c.scope = a.addScopeFlags(flags).withSources(flags)
	addBinaryFlag(flags, &c.binary)
	addVarFileFlag(flags, &c.varFiles)
	return c
}

// prepare reads the baseline, and then what is live. dir may be "" if a flag
// names the baseline. The caller must close the check's Survey.
func (c *comparison) prepare(ctx context.Context, dir string) (*drift.Check, error) {
	baseline, err := c.baseline(ctx, dir)
	if err != nil {
		return nil, err
	}
	c.dir = dir
	check, err := c.prepareAgainst(ctx, baseline)
	if err != nil {
		return nil, err
	}
	if err := baseline.Complete(); err != nil {
		check.Survey.Close()
		return nil, err
	}
	return check, nil
}

// prepareAgainst is prepare for a baseline that is already at hand.
func (c *comparison) prepareAgainst(ctx context.Context, baseline *drift.Baseline) (*drift.Check, error) {
	asked := c.scope.request()
	namesPlatform := asked.Platform != "" || asked.Snapshot != "" || asked.Demo || len(asked.Scope) > 0
	if c.askProvider && !namesPlatform && len(baseline.Locks)+len(baseline.Platforms()) == 0 {
		check := &drift.Check{Survey: survey.None(), Baseline: baseline, Now: time.Now()}
		return check, c.applyIgnores(check)
	}
	request, err := completeRequest(asked, baseline)
	if err != nil {
		return nil, err
	}
	for _, lock := range baseline.Locks { // what a directory excludes is no drift, whatever the scope
		request.Filter = request.Excluding(lock.Filter)
	}
	s, err := survey.Prepare(ctx, c.user, request)
	if err != nil {
		return nil, err
	}
	s.LockedKey = workspace.LockedKeys(baseline.Locks...)
	s.Terraform = ask.Options{Dir: c.dir, Binary: c.binary}
	check := &drift.Check{
		Survey:      s,
		Baseline:    baseline,
		ChosenKeys:  asked.Match != nil,
		ManagedOnly: c.managedOnly,
		Now:         time.Now(),
	}
	check.Fit(asked.Types != nil)
	err = c.applyRules(check)
	if err == nil {
		c.workAhead(check)
		err = s.Read(ctx, c.user)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return check, nil
}

// workAhead starts what needs only the baseline, as reading the platform is mostly waiting.
func (c *comparison) workAhead(check *drift.Check) {
	if check.Baseline.Snapshot != nil {
		check.Survey.ConvertAhead(check.Baseline.Snapshot)
	}
	if c.beforeReading != nil {
		c.beforeReading(check)
	}
}

// applyRules gives a check its key templates and its ignore rules.
func (c *comparison) applyRules(check *drift.Check) (err error) {
	if locks := check.Baseline.Locks; len(locks) > 0 {
		check.Keys = locks[0].Options.Keys
	} else {
		check.Keys, err = keyTemplates(check.Survey.Catalog, c.settings.Keys)
	}
	if err != nil {
		return err
	}
	return c.applyIgnores(check)
}

func (c *comparison) applyIgnores(check *drift.Check) (err error) {
	check.Rules, err = drift.CompileRules(check.Survey.Catalog, c.settings.Ignores, check.Baseline.Types()...)
	return err
}

// completeRequest takes what the flags leave unsaid from the snapshot, the lock file, or the resources' types.
func completeRequest(asked survey.Request, baseline *drift.Baseline) (survey.Request, error) {
	switch platforms := baseline.Platforms(); {
	case baseline.Snapshot != nil:
		earlier := survey.Request{Platform: baseline.Snapshot.Platform, Scope: baseline.Snapshot.Scope}
		return survey.Repeat(earlier, asked)
	case len(baseline.Locks) > 0:
		return baseline.Locks[0].Request(asked)
	case asked.Platform != "" || asked.Snapshot != "" || len(platforms) == 0:
	case len(platforms) == 1:
		asked.Platform = platforms[0]
	default:
		return asked, fmt.Errorf("the state holds %s; one run checks one, so choose with --platform",
			strings.Join(platforms, " and "))
	}
	return asked, nil
}

func (c *comparison) baseline(ctx context.Context, dir string) (_ *drift.Baseline, err error) {
	b := &drift.Baseline{
		Origin: drift.Origin{Kind: drift.FromState},
		Options: config.Options{
			Env: c.user.Env, Binary: c.binary, VarFiles: c.varFiles, Vars: c.vars, Origins: !c.reportOnly,
		},
		ReportOnly: c.reportOnly,
	}
	switch {
	case c.snapshot != "" && (c.plan != "" || c.states != nil):
		return nil, errors.New("--baseline stands in place of a state or a plan; drop one")
	case c.snapshot != "":
		b.Origin = drift.Origin{Kind: drift.FromSnapshot, Sources: []string{c.snapshot}}
		b.Snapshot, err = survey.ReadSnapshot(c.snapshot)
		return b, err
	}
	modules, err := readLocks(b, dir)
	sources := c.states
	switch {
	case err != nil:
		return nil, err
	case c.plan != "":
		b.Origin.Kind = drift.FromPlan
		err = b.AddPlan(c.plan, dir)
	case sources == nil:
		sources = modules
	}
	if err != nil {
		return nil, err
	}
	states, err := tfrun.StateReader{User: c.user, Binary: c.binary, Outlines: c.reportOnly}.ReadAll(ctx, sources)
	for _, state := range states {
		configuration := dir
		if isDirectory(state.Source) {
			configuration = state.Source
		}
		if err := b.AddState(state, configuration); err != nil {
			return nil, err
		}
	}
	return b, err
}

// readLocks gives a baseline the lock files of a directory, and returns its root modules: itself, or its parts.
func readLocks(b *drift.Baseline, dir string) ([]string, error) {
	if dir == "" {
		return nil, nil
	}
	if !isDirectory(dir) {
		return nil, fmt.Errorf(
			"%s is not a directory; name the one with the configuration, and pass a state file to --state", dir)
	}
	read := workspace.ReadLock
	if b.ReportOnly {
		read = workspace.ReadLockOutline
	}
	lock, err := read(dir)
	if lock == nil {
		return []string{dir}, err
	}
	b.Locks = append(b.Locks, lock)
	if len(lock.Parts) == 0 {
		return []string{dir}, nil
	}
	var modules []string
	for _, part := range slices.Sorted(maps.Values(lock.Parts)) {
		path := filepath.Join(dir, part)
		lock, err = read(path)
		if err != nil {
			return nil, err
		}
		modules = append(modules, path)
		if lock != nil {
			b.Locks = append(b.Locks, lock)
		}
	}
	return modules, nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// driftStatus warns of what a report warns of, and returns its exit code.
func (a *app) driftStatus(report *drift.Report) error { return a.statusOf(report, report.Drifted()) }

// statusOf is driftStatus for a caller that decides which findings count.
func (a *app) statusOf(report *drift.Report, hasFindings bool) error {
	for _, warning := range report.Warnings {
		a.user.Warn(warning)
	}
	if report.Incomplete {
		a.user.Warn("the check is incomplete: see what was not read or compared, mend the cause, and run again")
	}
	switch {
	case hasFindings:
		return exitFindings
	case report.Incomplete:
		return exitIncomplete
	}
	return nil
}
