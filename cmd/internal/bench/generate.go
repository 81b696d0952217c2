//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

var (
	generateZone    = []string{programName, "generate", "--zone", "example.com", "--out", "out"}
	generateRecords = slices.Concat(generateZone, []string{"--type", "dns_record"})
)

func generateCases() []benchCase {
	return []benchCase{
		{name: "`generate`, a whole zone", latency: far, prepare: prepareDemo, command: generateZone},
		{name: "`generate`, records", size: 10_000, prepare: prepareRecords, command: generateRecords},
		{name: "`generate`, records", size: 500, latency: far, prepare: prepareRecords, command: generateRecords},
		{
			name: "`tofu plan -generate-config-out`, records", size: 500, latency: far,
			prepare: prepareImports, command: []string{"tofu", "plan", "-generate-config-out=generated.tf"},
		},
		{
			name: "`generate` again, all records made anew", size: 1_000,
			prepare: prepareMadeAnew, command: generateRecords, inspect: countWarnings,
		},
		{
			name: "`generate` again, half the records deleted", size: 1_000,
			prepare: prepareHalfDeleted, command: generateRecords,
		},
	}
}

func prepareDemo(ctx context.Context, s *stage, _ int) error {
	demo, err := fake.Demo()
	if err != nil {
		return err
	}
	return s.serve(ctx, demo)
}

func prepareRecords(ctx context.Context, s *stage, size int) error {
	return s.serveRecords(ctx, records(size, 0))
}

// prepareGenerated leaves the records generated in "out".
func prepareGenerated(ctx context.Context, s *stage, size int) error {
	if err := prepareRecords(ctx, s, size); err != nil {
		return err
	}
	return s.run(ctx, generateRecords...)
}

func prepareMadeAnew(ctx context.Context, s *stage, size int) error {
	if err := prepareGenerated(ctx, s, size); err != nil {
		return err
	}
	return s.serveRecords(ctx, records(size, size))
}

func prepareHalfDeleted(ctx context.Context, s *stage, size int) error {
	if err := prepareGenerated(ctx, s, size); err != nil {
		return err
	}
	return s.serveRecords(ctx, records(size/2, 0))
}

func countWarnings(r result) (string, error) {
	return fmt.Sprintf("%d warnings", strings.Count(r.output, "Warning: ")), nil
}

const requireCloudflare = `terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}

provider "cloudflare" {}
`

// prepareImports gives tofu what it cannot find by itself: the id of every record.
func prepareImports(ctx context.Context, s *stage, size int) error {
	if err := prepareRecords(ctx, s, size); err != nil {
		return err
	}
	const block = "import {\n  to = cloudflare_dns_record.r%d\n  id = \"%s/%s\"\n}\n"
	config := []byte(requireCloudflare)
	for i := range size {
		config = fmt.Appendf(config, block, i, fake.DemoZoneID, objectID(i))
	}
	if err := s.write("main.tf", config); err != nil {
		return err
	}
	return s.run(ctx, "tofu", "init")
}
