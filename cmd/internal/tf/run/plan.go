package run

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// Plan is what a real plan gave. It holds secrets as they are.
type Plan struct {
	// Changes has an entry for each managed resource that was planned, changed or not.
	Changes []ResourceChange
	// Variables holds, by name, an object with the "value" of each root variable.
	Variables model.Object
	// Errors is not empty if the plan failed. Changes may then lack any resource.
	Errors []Diagnostic
}

// ResourceChange is what a plan would do to one resource.
type ResourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	// Change is the plan's own object: actions, importing, before, after,
	// after_unknown, before_sensitive, after_sensitive and replace_paths.
	Change model.Object `json:"change"`
}

// Action is "no-op", "create", "update", "delete", "forget" or "replace".
func (c ResourceChange) Action() string {
	if actions := c.Change.List("actions"); len(actions) == 1 {
		return model.Text(actions[0])
	}
	return "replace"
}

// Imports reports whether the resource is not yet in the state, and would be imported.
func (c ResourceChange) Imports() bool { return c.Change["importing"] != nil }

// Diagnostic is an error of a plan. It may have an address, a place, both or neither.
type Diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
	Range    struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
			Byte int `json:"byte"`
		} `json:"start"`
	} `json:"range"`
	Snippet struct {
		// Values describe what the failed expression read, as in each.value.ttl, "is 900".
		Values []struct {
			Traversal string `json:"traversal"`
			Statement string `json:"statement"`
		} `json:"values"`
	} `json:"snippet"`
}

// Text is the summary and the detail.
func (d Diagnostic) Text() string { return strings.TrimSuffix(d.Summary+": "+d.Detail, ": ") }

// Place is the file and line, or "".
func (d Diagnostic) Place() string {
	if d.Range.Filename == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
}

// EachValue returns what an error reveals of the attributes of each.value, which
// may be all that tells the instances of a for_each block apart.
func (d Diagnostic) EachValue() model.Object {
	revealed := model.Object{}
	for _, read := range d.Snippet.Values {
		name, inEach := strings.CutPrefix(read.Traversal, "each.value.")
		if value, err := model.ParseJSON(strings.TrimPrefix(read.Statement, "is ")); inEach && err == nil {
			revealed[name] = value
		}
	}
	return revealed
}

// Both tools end every complaint about a stale .terraform by naming this command.
var asksForInit = regexp.MustCompile(`\b(tofu|terraform)\s+init\b`)

// Plan plans a directory into a file, whose path must be absolute, and runs init
// first if that is needed. The error is for a plan that gave no diagnostics to go by.
func (b *Binary) Plan(ctx context.Context, dir, file string, args []string) (*Plan, error) {
	if exists(filepath.Join(dir, ".terraform")) || b.Env.Get("TF_DATA_DIR") != "" {
		plan, err := b.plan(ctx, dir, file, args)
		if err != nil && !asksForInit.MatchString(err.Error()) {
			return nil, err
		}
		if err == nil && !slices.ContainsFunc(plan.Errors, func(d Diagnostic) bool { return asksForInit.MatchString(d.Text()) }) {
			return plan, nil
		}
	}
	if _, err := b.Run(ctx, dir, "init", "-input=false", "-no-color"); err != nil {
		return nil, err
	}
	return b.plan(ctx, dir, file, args)
}

func (b *Binary) plan(ctx context.Context, dir, file string, args []string) (*Plan, error) {
	if err := os.RemoveAll(file); err != nil {
		return nil, err
	}
	events, err := b.Run(ctx, dir, slices.Concat([]string{"plan", "-input=false", "-no-color", "-json", "-out=" + file}, args)...)
	plan := &Plan{Errors: errorsIn(events)}
	if err != nil && len(plan.Errors) == 0 {
		return nil, err
	}
	if len(plan.Errors) > 0 && !exists(file) {
		return plan, nil
	}
	// What a failed plan got done is worth having, and no more than that.
	if err := b.show(ctx, dir, file, plan); err != nil && len(plan.Errors) == 0 {
		return nil, err
	}
	return plan, ctx.Err()
}

func (b *Binary) show(ctx context.Context, dir, file string, plan *Plan) error {
	output, err := b.Run(ctx, dir, "show", "-json", "-no-color", file)
	if err != nil {
		return err
	}
	var shown struct {
		FormatVersion string           `json:"format_version"`
		Errored       bool             `json:"errored"`
		Variables     model.Object     `json:"variables"`
		Changes       []ResourceChange `json:"resource_changes"`
	}
	if err := json.NewDecoder(bytes.NewReader(output[max(bytes.IndexByte(output, '{'), 0):])).Decode(&shown); err != nil {
		return fmt.Errorf("%s show -json did not print a plan: %w; check --terraform-binary", b.Name(), err)
	}
	if !strings.HasPrefix(shown.FormatVersion, "1.") {
		return fmt.Errorf("%s wrote plan format %q, which this version cannot read; use 1.7 or later, or upgrade import-infra", b.Name(), shown.FormatVersion)
	}
	plan.Variables = shown.Variables
	plan.Changes = slices.DeleteFunc(shown.Changes, func(c ResourceChange) bool { return c.Mode != "managed" })
	if shown.Errored && len(plan.Errors) == 0 {
		return fmt.Errorf("the plan failed without saying why; run `%s plan` in %s", b.Name(), dir)
	}
	return nil
}

func errorsIn(events []byte) []Diagnostic {
	var found []Diagnostic
	for line := range bytes.Lines(events) {
		var event struct {
			Diagnostic Diagnostic `json:"diagnostic"`
		}
		if json.Unmarshal(line, &event) == nil && event.Diagnostic.Severity == "error" {
			found = append(found, event.Diagnostic)
		}
	}
	return found
}
