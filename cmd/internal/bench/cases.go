//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// benchCase is one row of the table.
type benchCase struct {
	name string
	// records is how many DNS records the zone has; with 0 it has the demo's.
	records int
	latency time.Duration
	// prepare, if set, readies the empty directory that the command runs in.
	prepare func(ctx context.Context, dir string, env []string, records int) error
	command []string
}

func cases(program string) []benchCase {
	const far = 100 * time.Millisecond
	zone := []string{program, "generate", "--zone", "example.com", "--out", "out"}
	records := slices.Concat(zone, []string{"--type", "dns_record"})
	return []benchCase{
		{name: "`version`", command: []string{program, "version"}},
		{name: "`--help`", command: []string{program, "--help"}},
		{name: "a whole zone, all types", latency: far, command: zone},
		{name: "10,000 records", records: 10_000, command: records},
		{name: "10,000 records", records: 10_000, latency: far, command: records},
		{name: "100,000 records", records: 100_000, latency: far, command: records},
		{name: "500 records", records: 500, latency: far, command: records},
		{
			name: "500 records, `tofu plan -generate-config-out`", records: 500, latency: far,
			prepare: prepareImports, command: []string{"tofu", "plan", "-generate-config-out=generated.tf"},
		},
	}
}

func recordID(i int) string { return fmt.Sprintf("%032x", i+1) }

// estate is the demo with so many records in its first zone.
func estate(records int) (fake.Estate, error) {
	demo, err := fake.Demo()
	if err != nil || records == 0 {
		return demo, err
	}
	list := make([]json.RawMessage, records)
	for i := range list {
		list[i] = fmt.Appendf(nil, `{"id":%q,"name":"host-%d.example.com","type":"A","content":"10.%d.%d.%d","proxiable":true,"proxied":%t,"ttl":1,`+
			`"settings":{},"meta":{},"comment":null,"tags":[],"created_on":"2026-01-01T00:00:00.000000Z","modified_on":"2026-01-01T00:00:00.000000Z"}`,
			recordID(i), i, i>>16, i>>8&255, i&255, i%2 == 0)
	}
	demo["/zones/"+fake.DemoZoneID+"/dns_records"].List = list
	return demo, nil
}

// prepareImports gives tofu what it cannot find by itself: the id of every record.
func prepareImports(ctx context.Context, dir string, env []string, records int) error {
	config := []byte("terraform {\n  required_providers {\n    cloudflare = { source = \"cloudflare/cloudflare\" }\n  }\n}\nprovider \"cloudflare\" {}\n")
	for i := range records {
		config = fmt.Appendf(config, "import {\n  to = cloudflare_dns_record.r%d\n  id = \"%s/%s\"\n}\n", i, fake.DemoZoneID, recordID(i))
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), config, 0o600); err != nil {
		return err
	}
	initialise := exec.CommandContext(ctx, "tofu", "init")
	initialise.Dir, initialise.Env = dir, env
	if output, err := initialise.CombinedOutput(); err != nil {
		return fmt.Errorf("tofu init: %w: %s", err, output)
	}
	return nil
}
