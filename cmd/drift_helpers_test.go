package cmd_test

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
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// driftSchema is the published schema, closed so that a field which it does not describe fails a test.
var driftSchema = sync.OnceValue(func() *jsonschema.Schema {
	text := bytes.ReplaceAll(must(os.ReadFile("../docs/drift.schema.json")), []byte(`"properties"`), []byte(`"additionalProperties": false, "properties"`))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("drift.schema.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(text)))); err != nil {
		panic(err)
	}
	return must(compiler.Compile("drift.schema.json"))
})

// driftReport runs drift, and checks its exit code and that its report fits the schema.
func driftReport(t testing.TB, env console.Env, code int, args ...string) *drift.Report {
	t.Helper()
	output := run(t, env, append([]string{"drift", "--format", "json"}, args...)...).want(t, code).stdout
	if err := driftSchema().Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(output)))); err != nil {
		t.Fatal(err)
	}
	var report drift.Report
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		t.Fatal(err)
	}
	return &report
}

// wantDrift compares a report with one line for each change, and for each finding without any.
func wantDrift(t testing.TB, report *drift.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		line := squeeze(fmt.Sprintf("%s %s %s", f.Since, f.Status, f.Address))
		if f.Address == "" {
			line = squeeze(line + " " + f.Type + " " + f.Key)
		}
		if len(f.Changes) == 0 {
			got = append(got, line)
		}
		for _, change := range f.Changes {
			got = append(got, fmt.Sprintf("%s: %s %s %s -> %s", line, change.Path, change.Kind, squeeze(string(change.Expected)), squeeze(string(change.Live))))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

// savedResource spells one resource of a state file. address may begin with a module's, and end in a key.
func savedResource(address, attributes string) string {
	at := strings.LastIndex(address, "cloudflare_")
	block, key, _ := strings.Cut(strings.TrimSuffix(address[max(at, 0):], "]"), "[")
	typeName, name, _ := strings.Cut(block, ".")
	if key != "" {
		key = `"index_key": ` + key + ","
	}
	return fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": %q, "instances": [{%s "attributes": {"zone_id": %q, %s}}]}`,
		strings.TrimSuffix(address[:max(at, 0)], "."), typeName, name, key, zoneID, attributes)
}

func savedState(resources ...string) string {
	return `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
}

func saveState(t testing.TB, resources ...string) string {
	t.Helper()
	return writeFile(t, t.TempDir(), "terraform.tfstate", savedState(resources...))
}

const driftRecords = zonePath + "/dns_records"

// serveZoneWith serves the fixtures' zone with nothing in it but records.
func serveZoneWith(t testing.TB, records ...string) *cloud {
	t.Helper()
	estate := fixtureEstate(t, "zone")
	estate[driftRecords] = &fake.Route{List: rawEntries(records...), Paging: "page", MaxPage: 5_000_000}
	return serve(t, estate)
}

func rawEntries(entries ...string) []json.RawMessage {
	list := make([]json.RawMessage, len(entries))
	for i, entry := range entries {
		list[i] = json.RawMessage(entry)
	}
	return list
}

// liveHost and savedHost are the same A record, as the API and a hand-written state have it.
func liveHost(name string) string {
	return fmt.Sprintf(`{"id": %q, "name": "%[1]s.example.com", "type": "A", "content": "192.0.2.1", "ttl": 1, "proxied": false,
		"comment": null, "tags": [], "settings": {}, "meta": {}, "modified_on": "2026-12-01T00:00:00Z"}`, name)
}

func savedHost(address, name string) string {
	return savedResource(address, fmt.Sprintf(`"id": %q, "name": %[1]q, "type": "A", "content": "192.0.2.1", "ttl": 1,
		"proxied": null, "comment": null, "tags": null, "settings": null, "modified_on": "2026-01-01T00:00:00Z"`, name))
}
