// Package survey gets the inventory that a command works on: from the live
// platform, from the demo, or from a snapshot.
package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/ask"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

// Request says what to read.
type Request struct {
	// Platform may be empty, for the snapshot's or the default.
	Platform string
	Scope    discover.Scope
	Filter
	// NewExclude is the part of Exclude that this run's own flags give.
	NewExclude []string `json:"-"`
	// Snapshot is a file to read in place of the platform.
	Snapshot string
	Demo     bool
}

// Filter narrows a scope.
type Filter struct {
	Types        []string `json:"types,omitempty"`
	ExcludeTypes []string `json:"exclude_types,omitempty"`
	// Match holds globs, of which an object's key must match one.
	Match []string `json:"match,omitempty"`
	// Exclude holds the values of --exclude: globs of keys, each with or without "TYPE:" or "TYPE@ZONE:" in front.
	Exclude []string `json:"exclude,omitempty"`
	// Excludes are those of the settings file. They are nil if there is no such file.
	Excludes []Exclusion `json:"excludes,omitempty"`
	// IncludeOwned takes the objects of other controllers too.
	IncludeOwned bool `json:"include_owned,omitempty"`
}

// Survey is an inventory with what is needed to make sense of it.
type Survey struct {
	Request   Request
	Platform  *providers.Platform
	Catalog   *mappings.Catalog
	Selection mappings.Selection
	Inventory *discover.Inventory
	// Env reaches the same platform from a child process, until Close.
	Env console.Env
	// Journal, if set before Read, lets the reading be resumed.
	Journal *Journal
	// Managed, if set before Read, holds ids to read one by one where a listing is known to omit objects.
	Managed map[discover.Listing][]string
	// Only, if set before Read, holds the listings to read. One without a root stands for every root.
	Only map[discover.Listing]bool
	// Terraform, if set before Read, names a directory that may have the provider installed, and the binary to run.
	Terraform ask.Options
	// Resumed says that part of the Inventory comes from an earlier run.
	Resumed bool
	// LockedKey, if set before Items, returns the key that a lock file has for an object, or "".
	LockedKey func(mappings.ID) string

	matchers []Matcher
	// excluded holds the objects that Items found to be excluded, and omitted those that a snapshot leaves out.
	excluded, omitted map[mappings.ID]bool
	warn              func(message string)
	hasWarned         bool
	// ahead is what ConvertAhead has started, until it is taken.
	ahead *conversion

	demo *providers.Demo
	// source stays open until Close, for the reads that prove an object gone.
	source discover.Source
	// reader starts the provider, the first time that a solved type needs it. plugin is its process.
	reader func() (*reader, error)
	plugin *providers.Plugin
	// find is nil where there is no platform to ask.
	find func(discover.Lookup) (*discover.Object, error)
	// interrupted returns the error of the context that Read was given.
	interrupted func() error
	// lookups holds the outcome of each read by id so far.
	lookups map[Held]outcome
}

// Take reads an inventory. The caller must Close the result.
func Take(ctx context.Context, user *console.Console, request Request) (*Survey, error) {
	s, err := Prepare(ctx, user, request)
	if err != nil {
		return nil, err
	}
	if err := s.Read(ctx, user); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Prepare does all that Take does short of asking the platform: it checks the
// request, and loads the snapshot or starts the demo.
func Prepare(ctx context.Context, user *console.Console, request Request) (s *Survey, err error) {
	s = &Survey{
		Request: request, Env: user.Env, warn: user.Warn,
		excluded: map[mappings.ID]bool{}, omitted: map[mappings.ID]bool{},
	}
	if request.Snapshot != "" {
		if err := s.loadSnapshot(); err != nil {
			return nil, err
		}
	}
	s.Platform, err = providers.Named(s.Request.Platform)
	if err != nil {
		return nil, err
	}
	if err := CheckScope(s.Platform, request.Scope); err != nil {
		return nil, err
	}
	s.Catalog, err = s.Platform.Catalog()
	if err != nil {
		return nil, err
	}
	s.Selection, err = s.Catalog.Select(request.Types, request.ExcludeTypes)
	if err != nil {
		return nil, err
	}
	if err := s.SetExcludes(request.Excludes); err != nil {
		return nil, err
	}
	if request.Demo {
		err = s.startDemo(ctx)
	}
	return s, err
}

// Close lets go of the platform, and stops the demo if there is one.
func (s *Survey) Close() {
	if s.plugin != nil {
		s.plugin.Close()
		s.plugin = nil
	}
	if s.source != nil {
		_ = s.source.Close() // everything has been read
		s.source = nil
	}
	if s.demo != nil {
		_ = s.demo.Close() // nothing depends on it any more
	}
}

func (s *Survey) startDemo(ctx context.Context) (err error) {
	switch {
	case s.Request.Snapshot != "":
		return errors.New("--demo and --snapshot exclude each other; drop one")
	case s.Platform.Demo == nil:
		return fmt.Errorf("there is no demo for %s; drop --platform or --demo", s.Platform.Name)
	}
	s.demo, err = s.Platform.Demo(ctx, s.Catalog)
	if err != nil {
		return fmt.Errorf("starting the demo: %w", err)
	}
	s.Env = s.Env.With(s.demo.Env)
	s.Request.Scope = Inherit(s.Platform, s.Request.Scope, s.demo.Scope)
	return nil
}

// Read fills in the Inventory.
func (s *Survey) Read(ctx context.Context, user *console.Console) (err error) {
	if s.Request.Snapshot != "" {
		return s.narrowSnapshot()
	}
	s.Selection, err = s.Selection.Within(s.Request.Scope)
	if err != nil {
		return err
	}
	kinds := s.Catalog.Kinds(s.Selection.Types)
	source, err := s.Platform.Open(ctx, discover.Access{
		Scope: s.Request.Scope, Kinds: kinds, Managed: s.Managed,
		Getenv: s.Env.Get, Trace: user.Trace, Notify: user.Note, Ask: user.Asker(),
	})
	if err != nil {
		return s.WithTokenLink(err)
	}
	s.attach(ctx, source)
	s.reader = sync.OnceValues(func() (*reader, error) { return s.startReader(ctx, user) })
	if err := s.checkReach(source.Roots()); err != nil {
		return err
	}
	user.Note(s.announcement(source.Roots(), kinds))
	s.Inventory, err = s.discover(ctx, user, s.narrow(source), kinds)
	if err != nil {
		return err
	}
	s.dropUnasked()
	s.Inventory.Platform = s.Platform.Name
	s.Inventory.Scope = maps.Clone(s.Request.Scope)
	if err := s.solve(ctx, user); err != nil {
		return err
	}
	return s.completeInventory(ctx, user)
}

// checkReach refuses a type that was asked for by name and that no root can hold.
func (s *Survey) checkReach(roots []discover.Root) error {
	for _, t := range s.Selection.Types {
		holds := func(root discover.Root) bool { return slices.Contains(t.Roots, root.Kind) }
		if s.Selection.Named[t.Name] && !slices.ContainsFunc(roots, holds) {
			return fmt.Errorf("the scope holds no %s, which is where %s lives; add --%s", strings.Join(t.Roots, " or "),
				t.Name, t.Roots[0])
		}
	}
	return nil
}

// announcement says what is about to be read and, if the allowance makes it
// slow, how long that will take. Ids that are asked for one by one make the range.
func (s *Survey) announcement(roots []discover.Root, kinds []discover.Kind) string {
	var least, probes int
	for _, kind := range kinds {
		if kind.Parent == "" {
			listings := discover.Steps(roots, []discover.Kind{kind})
			least += listings
			probes += listings * len(kind.Endpoint.Known)
		}
	}
	if s.Only != nil {
		return "Reading what is managed in " + Describe(roots) + "."
	}
	if s.Journal != nil && len(s.Journal.earlier) > 0 {
		return fmt.Sprintf("Reading %s, of which %s are done.", Describe(roots),
			console.Count(len(s.Journal.earlier), "listing"))
	}
	text := "Reading " + Describe(roots) + "."
	limit := s.Platform.Limit
	if longest := limit.Duration(least + probes); longest > 0 {
		text += fmt.Sprintf(" That takes about %d to %d requests, and so %.0f to %.0f minutes within the API's budget.",
			least, least+probes, limit.Duration(least).Minutes(), longest.Minutes())
	}
	return text
}

// Describe names a few roots, and counts many.
func Describe(roots []discover.Root) string {
	const few = 3
	var kinds, parts []string
	names := map[string][]string{}
	for _, root := range roots {
		names[root.Kind] = append(names[root.Kind], root.Name)
		if len(names[root.Kind]) == 1 {
			kinds = append(kinds, root.Kind)
		}
	}
	for _, kind := range kinds {
		switch count := len(names[kind]); {
		case count == 1:
			parts = append(parts, kind+" "+names[kind][0])
		case count <= few:
			parts = append(parts, kind+"s "+strings.Join(slices.Sorted(slices.Values(names[kind])), ", "))
		default:
			parts = append(parts, console.Count(count, kind))
		}
	}
	return strings.Join(parts, " and ")
}
