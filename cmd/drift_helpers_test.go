package cmd_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// savedResource spells one resource of a state file. address may begin with a module's, and end in a key.
func savedResource(address, attributes string) string {
	at := strings.LastIndex(address, "cloudflare_")
	block, key, _ := strings.Cut(strings.TrimSuffix(address[max(at, 0):], "]"), "[")
	typeName, name, _ := strings.Cut(block, ".")
	if key != "" {
		key = `"index_key": ` + key + ","
	}
	return fmt.Sprintf(
		`{"module": %q, "mode": "managed", "type": %q, "name": %q, "instances": [{%s "attributes": {"zone_id": %q, %s}}]}`,
		strings.TrimSuffix(address[:max(at, 0)], "."),
		typeName,
		name,
		key,
		zoneID,
		attributes,
	)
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
	return fmt.Sprintf(
		`{"id": %q, "name": "%[1]s.example.com", "type": "A", "content": "192.0.2.1", "ttl": 1, "proxied": false,
		"comment": null, "tags": [], "settings": {}, "meta": {}, "modified_on": "2026-12-01T00:00:00Z"}`,
		name,
	)
}

func savedHost(address, name string) string {
	return savedResource(address, fmt.Sprintf(`"id": %q, "name": %[1]q, "type": "A", "content": "192.0.2.1", "ttl": 1,
		"proxied": null, "comment": null, "tags": null, "settings": null, "modified_on": "2026-01-01T00:00:00Z"`, name))
}
