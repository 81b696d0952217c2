package clitest

import (
	"fmt"
	"strings"
	"testing"
)

// SavedResource spells one resource of a state file. address may begin with a module's, and end in a key.
func SavedResource(address, attributes string) string {
	at := strings.LastIndex(address, "cloudflare_")
	block, key, _ := strings.Cut(strings.TrimSuffix(address[max(at, 0):], "]"), "[")
	typeName, name, _ := strings.Cut(block, ".")
	if key != "" {
		key = `"index_key": ` + key + ","
	}
	return fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": %q,
		"instances": [{%s "attributes": {"zone_id": %q, %s}}]}`,
		strings.TrimSuffix(address[:max(at, 0)], "."), typeName, name, key, ZoneID, attributes)
}

// SavedState spells a state file that holds the resources.
func SavedState(resources ...string) string {
	return `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
}

// SaveState writes SavedState to a new directory, and returns the file's path.
func SaveState(t testing.TB, resources ...string) string {
	t.Helper()
	return WriteFile(t, t.TempDir(), "terraform.tfstate", SavedState(resources...))
}

// LiveHost is an A record as the API has it. Its id is its name.
func LiveHost(name string) string {
	return fmt.Sprintf(`{"id": %q, "name": "%[1]s.example.com", "type": "A", "content": "192.0.2.1", "ttl": 1,
		"proxied": false, "comment": null, "tags": [], "settings": {}, "meta": {},
		"modified_on": "2026-12-01T00:00:00Z"}`, name)
}

// SavedHost is LiveHost's record as a hand-written state has it.
func SavedHost(address, name string) string {
	return SavedResource(address, fmt.Sprintf(`"id": %q, "name": %[1]q, "type": "A", "content": "192.0.2.1",
		"ttl": 1, "proxied": null, "comment": null, "tags": null, "settings": null,
		"modified_on": "2026-01-01T00:00:00Z"`, name))
}
