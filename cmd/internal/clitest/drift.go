package clitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// driftSchema is the published schema, closed so that a field which it does not describe fails a test.
var driftSchema = sync.OnceValue(func() *jsonschema.Schema {
	text := Must(os.ReadFile(RepositoryPath("docs/drift.schema.json")))
	text = bytes.ReplaceAll(text, []byte(`"properties"`), []byte(`"additionalProperties": false, "properties"`))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	document := Must(jsonschema.UnmarshalJSON(bytes.NewReader(text)))
	if err := compiler.AddResource("drift.schema.json", document); err != nil {
		panic(err)
	}
	return Must(compiler.Compile("drift.schema.json"))
})

// DriftReport runs drift, and checks its exit code and that its report fits the schema.
func DriftReport(t testing.TB, env console.Env, code int, args ...string) *drift.Report {
	t.Helper()
	output := Run(t, env, append([]string{"drift", "--format", "json"}, args...)...).Want(t, code).Stdout
	if err := driftSchema().Validate(Must(jsonschema.UnmarshalJSON(strings.NewReader(output)))); err != nil {
		t.Fatal(err)
	}
	var report drift.Report
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		t.Fatal(err)
	}
	return &report
}

// WantDrift compares a report with one line for each change, and for each finding without any.
func WantDrift(t testing.TB, report *drift.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		line := Squeeze(fmt.Sprintf("%s %s %s", f.Since, f.Status, f.Address))
		if f.Address == "" {
			line = Squeeze(line + " " + f.Type + " " + f.Key)
		}
		if len(f.Changes) == 0 {
			got = append(got, line)
		}
		for _, change := range f.Changes {
			expected, live := Squeeze(string(change.Expected)), Squeeze(string(change.Live))
			got = append(got, fmt.Sprintf("%s: %s %s %s -> %s", line, change.Path, change.Kind, expected, live))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}
