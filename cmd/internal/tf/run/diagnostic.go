package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/mappings/model"
)

// Diagnostic is an error of a plan. It may have an address, a place, both or neither.
type Diagnostic struct{ tfjson.Diagnostic }

// Text is the summary and the detail.
func (d Diagnostic) Text() string { return strings.TrimSuffix(d.Summary+": "+d.Detail, ": ") }

// Place is the file and line, or "".
func (d Diagnostic) Place() string {
	if d.Range == nil || d.Range.Filename == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
}

// EachValue returns what an error reveals of the attributes of each.value, which
// may be all that tells the instances of a for_each block apart.
func (d Diagnostic) EachValue() model.Object {
	revealed := model.Object{}
	if d.Snippet == nil {
		return revealed
	}
	for _, read := range d.Snippet.Values { // such as each.value.ttl, "is 900"
		name, inEach := strings.CutPrefix(read.Traversal, "each.value.")
		value, err := model.ParseJSON(strings.TrimPrefix(read.Statement, "is "))
		if inEach && err == nil {
			revealed[name] = value
		}
	}
	return revealed
}

// ErrorsIn returns the errors in the output of `plan -json`.
func ErrorsIn(events []byte) []Diagnostic {
	var found []Diagnostic
	for line := range bytes.Lines(events) {
		var event struct {
			Diagnostic tfjson.Diagnostic `json:"diagnostic"`
		}
		err := json.Unmarshal(line, &event)
		if err == nil && event.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
			found = append(found, Diagnostic{event.Diagnostic})
		}
	}
	return found
}
