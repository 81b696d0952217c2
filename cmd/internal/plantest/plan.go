package plantest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Plan is a real plan. It is read apart from the product's own reader of plans,
// so that the two cannot share a mistake.
type Plan struct {
	Changes []Change
	// Errors holds each error as one line. With any, there may be no Changes.
	Errors []string
	// File is the saved plan.
	File string
}

// Change is what a plan would do to one resource.
type Change struct {
	Address string `json:"address"`
	Moved   string `json:"previous_address"`
	Type    string `json:"type"`
	Mode    string `json:"mode"`
	Change  struct {
		Actions   []string     `json:"actions"`
		Before    model.Object `json:"before"`
		After     model.Object `json:"after"`
		Unknown   model.Object `json:"after_unknown"`
		Importing *struct {
			ID string `json:"id"`
		} `json:"importing"`
	} `json:"change"`
}

// Action is "no-op", "update", "delete+create" and so on.
func (c Change) Action() string { return strings.Join(c.Change.Actions, "+") }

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
	if plan.Errors = errorsIn(events); err != nil {
		plan.Errors = append(plan.Errors, err.Error())
		return plan
	}
	var shown struct {
		Changes []Change `json:"resource_changes"`
	}
	if err := json.Unmarshal(tool.Run(t, dir, "show", "-json", plan.File), &shown); err != nil {
		t.Fatal(err)
	}
	plan.Changes = slices.DeleteFunc(shown.Changes, func(c Change) bool { return c.Mode != "managed" })
	return plan
}

func errorsIn(events []byte) []string {
	var found []string
	for line := range bytes.Lines(events) {
		var event struct {
			Diagnostic struct {
				Severity, Summary, Detail, Address string
				Snippet                            struct{ Context string }
			}
		}
		if d := &event.Diagnostic; json.Unmarshal(line, &event) == nil && d.Severity == "error" {
			found = append(found, fmt.Sprintf("%.600s", strings.Join(strings.Fields(d.Address+" "+d.Snippet.Context+" "+d.Summary+": "+d.Detail), " ")))
		}
	}
	return found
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
	if p.WantNoChanges(t); p.Imports() != count {
		t.Errorf("%d clean imports, want %d", p.Imports(), count)
	}
}

// Imports counts the clean imports.
func (p Plan) Imports() int {
	return len(slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return !c.IsCleanImport() }))
}
