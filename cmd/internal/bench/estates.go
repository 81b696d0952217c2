//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func objectID(i int) string { return fmt.Sprintf("%032x", i+1) }

// address returns a different IPv4 address for each number.
func address(i int) string { return fmt.Sprintf("10.%d.%d.%d", i>>16, i>>8&255, i&255) }

// records returns so many A records. Their ids count from firstID; all else depends on the position alone.
func records(count, firstID int) []json.RawMessage {
	const record = `{"id":%q,"name":"host-%d.example.com","type":"A","content":%q,"proxiable":true,"proxied":%t,` +
		`"ttl":1,"settings":{},"meta":{},"comment":null,"tags":[],"created_on":"2026-01-01T00:00:00.000000Z",` +
		`"modified_on":"2026-01-01T00:00:00.000000Z"}`
	list := make([]json.RawMessage, count)
	for i := range list {
		list[i] = fmt.Appendf(nil, record, objectID(firstID+i), i, address(i), i%2 == 0)
	}
	return list
}

// serveRecords serves the demo with other records in its first zone, example.com.
func (s *stage) serveRecords(ctx context.Context, list []json.RawMessage) error {
	demo, err := fake.Demo()
	if err != nil {
		return err
	}
	demo[demoZone+"/dns_records"].List = list
	return s.serve(ctx, demo)
}
