// Package verify runs a real plan, behind the platform's guard, and says of each
// object whether the plan would leave it alone. It never applies, and nothing
// that it returns holds a secret.
package verify

import (
	"context"
	"errors"
	"os"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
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
	// from is the survey that the session was opened for, and own the one that Close must end. Either may be nil.
	from, own *survey.Survey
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
	s, err := open(ctx, user, from.Env, []*providers.Platform{from.Platform}, options)
	if err == nil {
		s.from = from
	}
	return s, err
}

func open(
	ctx context.Context, user *console.Console, env console.Env, platforms []*providers.Platform, options Options,
) (*Session, error) {
	args, err := checkArgs(user, options.Args)
	if err != nil {
		return nil, err
	}
	options.Args = args
	scratch, err := os.MkdirTemp("", "import-infra-")
	if err != nil {
		return nil, err
	}
	s := &Session{user: user, env: env, options: options, scratch: scratch}
	for _, platform := range platforms {
		if err := s.add(ctx, platform); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// checkArgs returns the user's arguments that are handed to plan.
func checkArgs(user *console.Console, args []string) ([]string, error) {
	var kept []string
	for _, arg := range args {
		switch name := run.ParseOption(arg).Name; name {
		case "out":
			return nil, errors.New("-out would keep a plan that is not clean; use --save-plan FILE")
		case "detailed-exitcode": // it would make a plan with imports look like a failure
			continue
		case "target", "target-file", "exclude", "exclude-file", "refresh", "refresh-only":
			user.Warn("with -" + name + " the result may not hold for a full plan")
		}
		kept = append(kept, arg)
	}
	return kept, nil
}

func (s *Session) add(ctx context.Context, platform *providers.Platform) error {
	catalog, err := platform.Catalog()
	if err != nil {
		return err
	}
	s.catalogs = append(s.catalogs, catalog)
	if platform.Guard == nil {
		return nil
	}
	access := discover.Access{
		Kinds: catalog.Kinds(catalog.Types), Getenv: s.env.Get, Trace: s.user.Trace, Notify: s.user.Note,
	}
	guard, err := platform.Guard(ctx, access, !s.options.NoCache)
	if err != nil {
		return err
	}
	s.guards = append(s.guards, guard)
	s.guarded = append(s.guarded, catalog.Prefix+"_")
	s.env = s.env.With(guard.Env())
	return nil
}

// Close stops the guards, and removes every plan that was not saved.
func (s *Session) Close() {
	for _, guard := range s.guards {
		_ = guard.Close() // nothing depends on it any more
	}
	os.RemoveAll(s.scratch)
	if s.own != nil {
		s.own.Close()
	}
}

// Requests counts those that the plans so far made of a guard, and those that reached an API from there.
func (s *Session) Requests() (received, sent int) {
	for _, guard := range s.guards {
		fromPlans, toAPI := guard.Requests()
		received += fromPlans
		sent += toAPI
	}
	return received, sent
}
