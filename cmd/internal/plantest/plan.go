package plantest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Plan is a real plan.
type Plan struct {
	Changes []Change
	// Errors holds each error as one line. With any, there may be no Changes.
	Errors []string
	// File is the saved plan.
	File string
}

// Change is what a plan would do to one resource.
type Change struct {
	run.ResourceChange
	// Moved is PreviousAddress.
	Moved string
}

// Action is "no-op", "update", "delete+create" and so on.
func (c Change) Action() string {
	var actions []string
	for _, action := range c.Change.Actions {
		actions = append(actions, string(action))
	}
	return strings.Join(actions, "+")
}

// IsCleanImport reports whether the change is an import and nothing else.
func (c Change) IsCleanImport() bool { return c.Action() == "no-op" && c.Change.Importing != nil }

// String names the action, and the attributes that really differ.
func (c Change) String() string {
	var found []string
	unknown := model.MarkedPaths(c.Change.Unknown)
	for _, d := range mappings.Differences(c.Change.Before, c.Change.After) {
		if !slices.ContainsFunc(unknown, d.Path.Within) {
			found = append(found, fmt.Sprintf("%s: %.80s -> %.80s", d.Path, model.JSON(d.Expected), model.JSON(d.Live)))
		}
	}
	return fmt.Sprintf("%s: %s %s", c.Address, c.Action(), strings.Join(found, "; "))
}

// TryPlan initialises a directory and plans it. The plan may hold errors.
func (tool Tool) TryPlan(t *testing.T, dir string, args ...string) Plan {
	t.Helper()
	tool.Init(t, dir)
	plan := Plan{File: filepath.Join(t.TempDir(), "plan")}
	events, err := tool.Try(t, dir, append([]string{"plan", "-json", "-out=" + plan.File}, args...)...)
	for _, diagnostic := range run.ErrorsIn(events) {
		plan.Errors = append(plan.Errors, oneLine(diagnostic))
	}
	if err != nil {
		plan.Errors = append(plan.Errors, err.Error())
		return plan
	}
	shown, err := tool.binary(t).Show(t.Context(), dir, plan.File, args)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range shown.Changes {
		plan.Changes = append(plan.Changes, Change{ResourceChange: change, Moved: change.PreviousAddress})
	}
	return plan
}

func oneLine(d run.Diagnostic) string {
	subject := d.Address
	if d.Snippet != nil && d.Snippet.Context != nil {
		subject += " " + *d.Snippet.Context
	}
	return fmt.Sprintf("%.600s", strings.Join(strings.Fields(subject+" "+d.Text()), " "))
}

// Plan is TryPlan for a plan that must succeed.
func (tool Tool) Plan(t *testing.T, dir string, args ...string) Plan {
	t.Helper()
	plan := tool.TryPlan(t, dir, args...)
	if len(plan.Errors) > 0 {
		t.Fatalf("the plan failed:\n%s", strings.Join(plan.Errors, "\n"))
	}
	return plan
}

// Adopt checks that a directory's plan changes nothing, and applies it.
func (tool Tool) Adopt(t *testing.T, dir string) Plan {
	t.Helper()
	plan := tool.Plan(t, dir)
	plan.WantNoChanges(t)
	tool.Run(t, dir, "apply", "-no-color", plan.File)
	return plan
}

// WantNoChanges fails the test for anything but imports and moves.
func (p Plan) WantNoChanges(t *testing.T) {
	t.Helper()
	for _, change := range p.Changes {
		if change.Action() != "no-op" {
			t.Errorf("%s", change)
		}
	}
}

// WantImports is WantNoChanges for a plan that must have a number of clean imports.
func (p Plan) WantImports(t *testing.T, count int) {
	t.Helper()
	p.WantNoChanges(t)
	if p.Imports() != count {
		t.Errorf("%d clean imports, want %d", p.Imports(), count)
	}
}

// Imports counts the clean imports.
func (p Plan) Imports() int {
	return len(slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return !c.IsCleanImport() }))
}
