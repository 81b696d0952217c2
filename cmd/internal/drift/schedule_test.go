package drift_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

const ignoreRules = `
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
}`

func TestDriftIgnoreRulesHideWhatTheyNameUntilTheyExpire(t *testing.T) {
	c := serveHosts(t, "home", "www", "_acme-1", "trial")
	dir := filepath.Dir(clitest.SaveState(t, savedHost("home"), savedHost("www")))
	c.Set(clitest.RecordsPath, "type", "A", "content", `"192.0.2.9"`)
	c.Set(clitest.RecordsPath, "id", "home", "ttl", "60")
	clitest.WriteFile(t, dir, "import-infra.hcl", ignoreRules)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, dir),
		"changed cloudflare_dns_record.home: ttl updated 1 -> 60",
		`changed cloudflare_dns_record.www: content updated "192.0.2.1" -> "192.0.2.9"`,
		"unmanaged cloudflare_dns_record trial/A/192.0.2.9")
	clitest.Run(t, c.Env, "drift", dir).Want(t, 2,
		"dynamic DNS", "certificates", `import-infra.hcl:13: the ignore rule "a trial" expired on 2020-01-01`)

	for text, body := range map[string]string{
		"needs a reason":          `key = "a"`,
		"would hide everything":   `reason = "r"`,
		"quoted date":             "key = \"a\"\nreason = \"r\"\nexpires = \"31/12/2027\"",
		`has no "name"`:           `name = "a"`,
		"did you mean":            "type = \"dns_records\"\nreason = \"r\"",
		"must be one quoted text": "key = [\"a\", \"b\"]\nreason = \"r\"",
	} {
		clitest.WriteFile(t, dir, "import-infra.hcl", "ignore {\n"+body+"\n}")
		clitest.Run(t, c.Env, "drift", dir).Want(t, 1, "import-infra.hcl:", text)
	}
}

func TestDriftSinceFailsOnlyForWhatIsNew(t *testing.T) {
	c := serveHosts(t, "a", "extra")
	state := clitest.SaveState(t, savedHost("a"))
	previous := filepath.Join(t.TempDir(), "previous.json")
	since := []string{"--state", state, "--since", previous}
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	clitest.Run(t, c.Env, "drift", "--state", state, "--format", "json", "--output", previous).Want(t, 2)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, since...),
		"known changed cloudflare_dns_record.a: ttl updated 1 -> 60",
		"known unmanaged cloudflare_dns_record extra/A/192.0.2.1")
	// What a run did not look at is not resolved.
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 3, append(since, "--exclude-type", "dns_record")...))

	c.Set(clitest.RecordsPath, "id", "a", "ttl", "120")
	c.Remove(clitest.RecordsPath, "id", "extra")
	report := clitest.DriftReport(t, c.Env, 2, since...)
	clitest.WantDrift(t, report,
		"new changed cloudflare_dns_record.a: ttl updated 1 -> 120",
		"resolved unmanaged cloudflare_dns_record extra/A/192.0.2.1")
	if report.Summary != (drift.Summary{Changed: 1}) {
		t.Errorf("a resolved finding is counted: %+v", report.Summary)
	}

	clitest.Run(t, c.Env, append([]string{"drift", "--format", "json", "--output", previous}, since...)...).Want(t, 2)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, since...),
		"known changed cloudflare_dns_record.a: ttl updated 1 -> 120")
	c.Refuse(clitest.RecordsPath)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 3, since...), "new unknown cloudflare_dns_record.a")
}

// The first release wrote the sample for this state, when a and b had another TTL and the zone had extra.
func TestSinceOpensAReportOfFormatOne(t *testing.T) {
	c := serveHosts(t, "a", "b", "extra", "new")
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	state := clitest.SaveState(t, savedHost("a"), savedHost("b"), savedHost("gone"))
	sample := clitest.ReadFile(t, clitest.RepositoryPath("testdata/formats"), "drift-report-1.json")
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		earlier := clitest.WriteFile(t, t.TempDir(), "previous.json", text)
		clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state, "--since", earlier),
			"known changed cloudflare_dns_record.a: ttl updated 1 -> 60",
			"resolved changed cloudflare_dns_record.b: ttl updated 1 -> 60",
			"known missing cloudflare_dns_record.gone",
			"known unmanaged cloudflare_dns_record extra/A/192.0.2.1",
			"new unmanaged cloudflare_dns_record new/A/192.0.2.1")
	}
}

func TestTheExampleWorkflowsPassActionlint(t *testing.T) {
	workflows := clitest.Must(filepath.Glob(clitest.RepositoryPath("docs/examples/*-github-actions.yml")))
	if len(workflows) == 0 {
		t.Fatal("there is no example")
	}
	plantest.Tool{Name: "actionlint"}.Run(t, t.TempDir(), workflows...)
}
