package drift_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
)

func TestDriftIgnoreRulesHideWhatTheyNameUntilTheyExpire(t *testing.T) {
	c := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("home"),
		clitest.LiveHost("www"),
		clitest.LiveHost("_acme-1"),
		clitest.LiveHost("trial"),
	)
	dir := filepath.Dir(
		clitest.SaveState(
			t,
			clitest.SavedHost("cloudflare_dns_record.home", "home"),
			clitest.SavedHost("cloudflare_dns_record.www", "www"),
		),
	)
	c.Set(clitest.RecordsPath, "type", "A", "content", `"192.0.2.9"`)
	c.Set(clitest.RecordsPath, "id", "home", "ttl", "60")
	clitest.WriteFile(t, dir, "import-infra.hcl", `
ignore {
  type      = "dns_record"
  key       = "home/*"
  attribute = "content"
  reason    = "dynamic DNS"
}
ignore {
  key     = "_acme-*"
  reason  = "certificates"
  expires = "2999-01-01"
}
ignore {
  key     = "trial/*"
  reason  = "a trial"
  expires = "2020-01-01"
}`)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, dir),
		"changed cloudflare_dns_record.home: ttl updated 1 -> 60",
		`changed cloudflare_dns_record.www: content updated "192.0.2.1" -> "192.0.2.9"`,
		"unmanaged cloudflare_dns_record trial/A/192.0.2.9",
	)
	clitest.Run(t, c.Env, "drift", dir).
		Want(t, 2, "dynamic DNS", "certificates", `import-infra.hcl:13: the ignore rule "a trial" expired on 2020-01-01`)

	for text, body := range map[string]string{
		"needs a reason":         `key = "a"`,
		"would hide everything":  `reason = "r"`,
		"quoted date":            "key = \"a\"\nreason = \"r\"\nexpires = \"31/12/2027\"",
		`has no "name"`:          `name = "a"`,
		"did you mean":           "type = \"dns_records\"\nreason = \"r\"",
		"must be one quoted tex": "key = [\"a\", \"b\"]\nreason = \"r\"",
	} {
		clitest.WriteFile(t, dir, "import-infra.hcl", "ignore {\n"+body+"\n}")
		clitest.Run(t, c.Env, "drift", dir).Want(t, 1, "import-infra.hcl:", text)
	}
}

func TestDriftSinceFailsOnlyForWhatIsNew(t *testing.T) {
	c := clitest.ServeZoneWith(t, clitest.LiveHost("a"), clitest.LiveHost("extra"))
	state, previous := clitest.SaveState(
		t,
		clitest.SavedHost("cloudflare_dns_record.a", "a"),
	), filepath.Join(
		t.TempDir(),
		"previous.json",
	)
	since := []string{"--state", state, "--since", previous}
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	clitest.Run(t, c.Env, "drift", "--state", state, "--format", "json", "--output", previous).Want(t, 2)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 0, since...),
		"known changed cloudflare_dns_record.a: ttl updated 1 -> 60",
		"known unmanaged cloudflare_dns_record extra/A/192.0.2.1",
	)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, append(since, "--exclude-type", "dns_record")...))

	c.Set(clitest.RecordsPath, "id", "a", "ttl", "120")
	c.Remove(clitest.RecordsPath, "id", "extra")
	report := clitest.DriftReport(t, c.Env, 2, since...)
	clitest.WantDrift(
		t,
		report,
		"new changed cloudflare_dns_record.a: ttl updated 1 -> 120",
		"resolved unmanaged cloudflare_dns_record extra/A/192.0.2.1",
	)
	if report.Summary != (drift.Summary{Changed: 1}) {
		t.Errorf("a resolved finding is counted: %+v", report.Summary)
	}

	clitest.Run(t, c.Env, append([]string{"drift", "--format", "json", "--output", previous}, since...)...).Want(t, 2)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 0, since...),
		"known changed cloudflare_dns_record.a: ttl updated 1 -> 120",
	)
	c.Refuse(clitest.RecordsPath)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 3, since...), "new unknown cloudflare_dns_record.a")
}

// The memory is all that the process ever took from the system, the fake API's share included.
func BenchmarkDriftOf10000Records(b *testing.B) {
	const records, mostRequests, mostMiB = 10_000, 10, 300
	live, saved := make([]string, records), make([]string, records)
	for i := range records {
		name := fmt.Sprint("host-", i)
		live[i], saved[i] = clitest.LiveHost(name), clitest.SavedHost(`cloudflare_dns_record.all["`+name+`"]`, name)
	}
	c, state := clitest.ServeZoneWith(b, live...), clitest.SaveState(b, saved...)
	for b.Loop() {
		clitest.Run(b, c.Env, "drift", "--state", state, "--type", "dns_record").Want(b, 0, "10000 in sync")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	requests, mib := float64(len(c.Requests()))/float64(b.N), float64(memory.Sys>>20)
	b.ReportMetric(requests, "requests/op")
	b.ReportMetric(mib, "MiB")
	if requests > mostRequests || mib > mostMiB {
		b.Errorf("%v requests and %v MiB, want at most %d and %d", requests, mib, mostRequests, mostMiB)
	}
}
