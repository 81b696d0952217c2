package cmd_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// serveRecords serves a zone with so many A records, and no cap on the page size.
func serveRecords(t testing.TB, count int) *cloud {
	t.Helper()
	estate, records := fixtureEstate(t, "zone"), make([]json.RawMessage, count)
	for i := range records {
		records[i] = fmt.Appendf(nil, `{"id":"%032x","name":"host-%d.example.com","type":"A","content":"192.0.2.1","proxied":false,"ttl":1,`+
			`"proxiable":true,"settings":{},"meta":{},"tags":[],"created_on":"2026-01-01T00:00:00Z","modified_on":"2026-01-01T00:00:00Z"}`, i, i)
	}
	estate[recordsPath] = &fake.Route{List: records, Paging: "page", MaxPage: 5_000_000}
	return serve(t, estate)
}

func TestRequestsStayWithinTheirTargets(t *testing.T) {
	many := serveRecords(t, 10_000)
	many.generate(t, newOut(t), "--zone", "example.com", "--type", "dns_record", "--dry-run").want(t, 0, "10000 dns_record")
	if got := len(many.Requests()); got > 10 {
		t.Errorf("10,000 records took %d requests", got)
	}
	whole := serve(t, must(fake.Demo()))
	whole.generateZone(t)
	if got := len(whole.Requests()); got > 160 {
		t.Errorf("a whole zone took %d requests", got)
	}
}

// BenchmarkGenerate is for profiling. The figures in the docs come from cmd/internal/bench.
func BenchmarkGenerate(b *testing.B) {
	c := serveRecords(b, 10_000)
	for b.Loop() {
		c.generateZone(b, "--type", "dns_record")
	}
}
