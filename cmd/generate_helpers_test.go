package cmd_test

import (
	"flag"
	"net/http"
	"os"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

const (
	recordsPath = clitest.RecordsPath
	newRecord   = clitest.NewRecord
)

var (
	wantAbsent   = clitest.WantAbsent
	wantSameTree = clitest.WantSameTree
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func serveZone(t testing.TB, wrappers ...func(http.Handler) http.Handler) *cloud {
	t.Helper()
	return serve(
		t,
		fixtureEstate(t, "dns_record", "zone_setting", "page_rule", "workers_route", "ruleset"),
		wrappers...)
}

func (c *cloud) generate(t testing.TB, out string, flags ...string) result {
	t.Helper()
	return run(t, c.env, append([]string{"generate", "--out", out}, flags...)...)
}

func (c *cloud) generateZone(t testing.TB, flags ...string) (out string) {
	t.Helper()
	out = newOut(t)
	c.generate(t, out, append([]string{"--zone", "example.com"}, flags...)...).want(t, 0)
	return out
}
