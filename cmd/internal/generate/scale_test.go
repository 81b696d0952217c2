package generate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// records lists so many A records, with ids from firstID on, and no cap on the page size.
func records(count, firstID int) *fake.Route {
	list := make([]json.RawMessage, count)
	for i := range list {
		list[i] = fmt.Appendf(nil, `{"id":"%032x","name":"host-%d.example.com","type":"A","content":"192.0.2.1",`+
			`"proxied":false,"ttl":1,"proxiable":true,"settings":{},"meta":{},"tags":[],`+
			`"created_on":"2026-01-01T00:00:00Z","modified_on":"2026-01-01T00:00:00Z"}`, firstID+i, i)
	}
	return &fake.Route{List: list, Paging: "page", MaxPage: 5_000_000}
}

func serveRecords(t testing.TB, count int) *clitest.Cloud {
	t.Helper()
	estate := clitest.FixtureEstate(t, "zone")
	estate[clitest.RecordsPath] = records(count, 0)
	return clitest.Serve(t, estate)
}

func TestRequestsStayWithinTheirTargets(t *testing.T) {
	t.Parallel()
	many := serveRecords(t, 10_000)
	many.Generate(t, clitest.NewOut(t), "--zone", "example.com", "--type", "dns_record", "--dry-run").
		Want(t, 0, "10000 dns_record")
	if got := len(many.Requests()); got > 10 {
		t.Errorf("10,000 records took %d requests", got)
	}
	whole := clitest.Serve(t, clitest.Must(fake.Demo()))
	whole.GenerateZone(t)
	if got := len(whole.Requests()); got > 160 {
		t.Errorf("a whole zone took %d requests", got)
	}
}

// BenchmarkGenerate is for profiling. The figures in the docs come from cmd/internal/bench.
func BenchmarkGenerate(b *testing.B) {
	c := serveRecords(b, 10_000)
	for b.Loop() {
		c.GenerateZone(b, "--type", "dns_record")
	}
}

func TestWarningsOfOneKindAreGrouped(t *testing.T) {
	t.Parallel()
	c := serveRecords(t, 100)
	out := c.GenerateZone(t, "--type", "dns_record")
	c.Route(clitest.RecordsPath, records(100, 1000))
	r := c.Generate(t, out, "--dry-run").Want(t, 0, "and 95 more like this")
	if got := strings.Count(r.Stderr, "was made anew"); got != 5 {
		t.Errorf("%d warnings, want 5", got)
	}
	r = c.Generate(t, out, "--verbose").Want(t, 0)
	if got := strings.Count(r.Stderr, "was made anew"); got != 100 {
		t.Errorf("%d warnings with --verbose, want 100", got)
	}
}

// BenchmarkRerun shows how a re-run grows with the number of records that have changed.
func BenchmarkRerun(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		changes := map[string]*fake.Route{"made-anew": records(count, count), "half-deleted": records(count/2, 0)}
		for name, after := range changes {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				c := serveRecords(b, count)
				before := c.GenerateZone(b, "--type", "dns_record")
				c.Route(clitest.RecordsPath, after)
				for b.Loop() {
					out := b.TempDir()
					if err := os.CopyFS(out, os.DirFS(before)); err != nil {
						b.Fatal(err)
					}
					c.Generate(b, out).Want(b, 0)
				}
			})
		}
	}
}
