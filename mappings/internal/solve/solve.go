// Package solve finds the configuration of an imported object by asking its provider.
//
// Each configurable field of the state, at any depth, is a switch. The solver starts with those
// that hold something, repairs what the provider refuses or would change, and then drops only what
// a plan to create the object is the same without. The smallest quiet configuration is not the
// goal: an optional and computed attribute is always quiet when absent, and would be lost.
package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// Object is an imported object, with the provider that read it. Arguments are those of a resource
// block as they are written. An error is a call that failed, and never a verdict on the arguments.
type Object interface {
	Type() string
	Schema() *tfjson.Schema
	State() cty.Value
	Validate(ctx context.Context, arguments cty.Value) ([]Diagnostic, error)
	Plan(ctx context.Context, arguments cty.Value, ignored []model.Path) (Plan, error)
	PlanCreate(ctx context.Context, arguments cty.Value) (Plan, error)
}

// Diagnostic is an error that a provider reports, on one line.
type Diagnostic struct {
	// Path may be empty, and ends at the first set on its way.
	Path    model.Path
	Message string
}

func (d Diagnostic) String() string {
	if len(d.Path) == 0 {
		return d.Message
	}
	return d.Path.String() + ": " + d.Message
}

// Plan is what a provider would make of a configuration.
type Plan struct {
	// Errors, if there are any, stand in place of the rest.
	Errors []Diagnostic
	State  cty.Value
	// Replace lists the changed attributes that force a replacement.
	Replace []model.Path
	// Legacy marks a plan of SDKv2, which does not tell null from a zero value.
	Legacy bool
}

// ErrNoConfiguration marks the error of an object that was read, and that the provider refuses however it is written.
var ErrNoConfiguration = errors.New("no configuration of it is valid")

// Solution is the configuration of one object.
type Solution struct {
	Object Object
	// Err says why there is no configuration: none is valid, or a call failed.
	Err error
	// Attributes hold literals, secrets too, and besides only stand-ins and calls of jsonencode.
	Attributes model.Object
	Ignored    []model.Ignored
	// Changes are what the first plan would still change.
	Changes []Change
	// Warnings name what a rebuild would lack, and what the provider is known to misread.
	Warnings []string
}

// Change is a difference between the state and the plan.
type Change struct {
	Path     model.Path
	From, To model.Value
	// Sensitive says that the schema marks the attribute, or one around it or within it.
	Sensitive bool
	Replaces  bool
}

const (
	reasonDefault = "An import leaves this empty, and the provider would plan its default. " +
		"Take it off this list after the import, or an edit of it will be ignored too."
	reasonStandIn = "The provider needs this, and cannot read it back. " +
		"Supply it, and take it off this list, before you edit the resource."
)

// solver is at work on one object.
type solver struct {
	object Object
	tree   *tree
	// best is the configuration so far.
	best *trial
	// created is the plan to create the object from best, or nil if that has createErrors.
	created      model.Object
	createErrors []Diagnostic
	// defaults holds what a plan to create gives each field that is left out, where that is known.
	defaults map[*field]model.Value
	// placeholders are the attributes of which one is needed, where an empty string passes for it.
	placeholders []*field
	// limit, once there is a valid configuration, is how long a plan that would only improve it may take.
	limit time.Duration
}

func newSolver(object Object) *solver {
	return &solver{object: object, tree: newTree(object), defaults: map[*field]model.Value{}}
}

// leastLimit is the limit of a provider that answers at once. A plan may call an
// API that the credentials or an emulator lack, and retry that for minutes.
const leastLimit = 20 * time.Second

func (s *solver) solve(ctx context.Context) error {
	start := time.Now()
	if err := s.repair(ctx); err != nil {
		return err
	}
	if len(s.best.errors) > 0 {
		var messages []string
		for _, diagnostic := range s.best.errors {
			messages = append(messages, diagnostic.String())
		}
		return fmt.Errorf("%w: %s", ErrNoConfiguration, strings.Join(slices.Compact(messages), "; "))
	}
	s.limit = leastLimit + 5*time.Since(start)
	steps := []func(context.Context) error{
		s.unignore, s.findPlaceholders, s.makeCreatable, s.restore, s.minimise, s.encodeJSON,
	}
	for _, step := range steps {
		// A call that fails ends only its step. What is best so far has passed a plan, and has lost nothing.
		if err := step(ctx); err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return s.checkStandIns()
}

// checkStandIns refuses a stand-in that the first plan would send, as one within a set cannot be ignored.
func (s *solver) checkStandIns() error {
	all := s.best.settings
	sent := s.tree.where(func(f *field) bool {
		return all[f.index].form == standIn && all.reaches(f) && f.inSet && !f.WriteOnly
	})
	if len(sent) == 0 || s.best.quiet {
		return nil
	}
	return fmt.Errorf("%w: the provider needs %s, and does not read it back", ErrNoConfiguration, sent[0].path.Dotted())
}

// limited returns the context for one trial.
func (s *solver) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.limit == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.limit)
}

func (s *solver) solution() Solution {
	solution := Solution{
		Object:     s.object,
		Attributes: s.tree.attributes(s.best.settings),
		Warnings:   append(s.lacks(), s.knownFaults()...),
	}
	for _, f := range s.tree.ignored(s.best.settings) {
		reason := reasonDefault
		if s.best.settings[f.index].form == standIn {
			reason = reasonStandIn
		}
		solution.Ignored = append(solution.Ignored, model.Ignored{Path: f.path, Reason: reason})
	}
	for _, d := range s.best.shown() {
		solution.Changes = append(solution.Changes, Change{
			Path: d.field.path, From: d.field.value, To: d.planned,
			Sensitive: d.field.sensitive || holdsSensitive(d.field.inner),
			Replaces:  s.best.replaces(d.field),
		})
	}
	return solution
}
