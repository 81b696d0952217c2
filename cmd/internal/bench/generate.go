//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

var (
	generateZone    = []string{programName, "generate", "--zone", "example.com", "--out", "out"}
	generateRecords = slices.Concat(generateZone, []string{"--type", "dns_record"})
)

func generateCases() []benchCase {
	return []benchCase{
		{name: "`generate`, records", size: 10_000, prepare: prepareRecords, command: generateRecords},
		{name: "`generate`, records", size: 500, latency: far, prepare: prepareRecords, command: generateRecords},
		{
			name: "`tofu plan -generate-config-out`, records", size: 500, latency: far,
			prepare: prepareImports, command: []string{"tofu", "plan", "-generate-config-out=generated.tf"},
		},
		{name: "`generate` again, nothing changed", size: 10_000, prepare: prepareGenerated, command: generateRecords},
		{
			name: "`generate` again, one item of a list changed", size: 10_000, prepare: prepareChangedItem,
			command: []string{programName, "generate", "--out", "out"}, inspect: measureLockDiff,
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

func prepareChangedItem(ctx context.Context, s *stage, size int) error {
	if err := s.runOnList(ctx, size, []string{"generate", "--out", "out"}); err != nil {
		return err
	}
	return s.serveBlocked(ctx, size, "changed")
}

// measureLockDiff gives the size of a unified diff of the lock file, its context included.
func measureLockDiff(r result) (string, error) {
	const name = "out/" + workspace.LockFile
	before, errBefore := workspace.ReadFile(r.before, name)
	after, errAfter := workspace.ReadFile(r.dir, name)
	diff := report.Secrets{}.Diff(name, before, after)
	size := fmt.Sprintf("lock file's diff: %d lines, %s bytes", strings.Count(diff, "\n"), count(len(diff)))
	return size, errors.Join(errBefore, errAfter)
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
