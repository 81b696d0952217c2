//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// prepareRecordsInYAML is prepareChangedRecords for code of a team's own, which keeps its records in YAML.
func prepareRecordsInYAML(ctx context.Context, s *stage, size int) error {
	const code = `resource "cloudflare_dns_record" "example_com" {
  for_each = yamldecode(file("records.yaml"))
  zone_id  = %q
  name     = each.value.name
  type     = "A"
  content  = each.value.content
  proxied  = each.value.proxied
  ttl      = try(each.value.ttl, 1)
}
`
	const entry = "host-%d/A/%s:\n  name: host-%[1]d.example.com\n  content: %[2]s\n  proxied: %t\n"
	var data []byte
	for i := range patchedRecords {
		data = fmt.Appendf(data, entry, i, address(i), i%2 == 0)
	}
	if err := s.write("out/records.yaml", data); err != nil {
		return err
	}
	if err := s.write("out/main.tf", fmt.Appendf(nil, code, fake.DemoZoneID)); err != nil {
		return err
	}
	if err := s.writeRecordsState(patchedRecords); err != nil {
		return err
	}
	return s.serveChangedRecords(ctx, size)
}

// prepareRecordsInBlocks is prepareChangedRecords for one file with a block for each record.
func prepareRecordsInBlocks(ctx context.Context, s *stage, size int) error {
	const block = `resource "cloudflare_dns_record" "host_%d" {
  zone_id = local.zone_id
  name    = "host-%[1]d.example.com"
  type    = "A"
  content = %q
  proxied = %t
  ttl     = 1
}

`
	code := fmt.Appendf(nil, "locals {\n  zone_id = %q\n}\n\n", fake.DemoZoneID)
	resources := make([]string, patchedRecords)
	for i, record := range records(patchedRecords, 0) {
		code = fmt.Appendf(code, block, i, address(i), i%2 == 0)
		instance := fmt.Sprintf(`{"attributes":{"zone_id":%q,%s}`, fake.DemoZoneID, record[1:])
		resources[i] = savedResource("cloudflare_dns_record", fmt.Sprint("host_", i), instance)
	}
	if err := s.write("out/main.tf", code); err != nil {
		return err
	}
	if err := s.writeState(resources...); err != nil {
		return err
	}
	return s.serveChangedRecords(ctx, size)
}
