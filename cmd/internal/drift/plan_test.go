package drift_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
)

func TestDriftFindsOnlyWhatWasLeftOutAfterImportingEveryFixture(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	fixtures := clitest.LoadFixtures(t)
	leftOut := map[mappings.ID]bool{}
	for _, item := range clitest.FixtureItems(t, c) {
		if (item.Held() || item.Skip.Class == mappings.Unimportable) && !item.Untouched() {
			leftOut[item.ID()] = true
		}
	}
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool = tool.With(c.Variables)
		out := clitest.GenerateFixtures(t, c, fixtures)
		plan := tool.Adopt(t, out)
		want := drift.Summary{InSync: plan.Imports(), Unmanaged: len(leftOut), Leftover: len(leftOut)}
		wantOnlyUnmanaged(t, clitest.DriftReport(t, c.Env, 0, out), leftOut, want)

		// Only the lock file knows that generate left them out.
		want.Leftover = 0
		for _, baseline := range []string{
			"--state=" + filepath.Join(out, "terraform.tfstate"),
			"--plan=" + saveShown(t, tool, out, plan),
		} {
			report := clitest.DriftReport(t, c.Env, 2, append(clitest.FixtureScope(fixtures), baseline)...)
			want.High = report.Summary.High
			wantOnlyUnmanaged(t, report, leftOut, want)
		}
	})
}

func wantOnlyUnmanaged(t *testing.T, report *drift.Report, ids map[mappings.ID]bool, want drift.Summary) {
	t.Helper()
	for _, f := range report.Findings {
		if f.Status != drift.Unmanaged || !ids[mappings.ID{Type: f.Type, ImportID: f.ID}] {
			t.Errorf("a false finding: %s %s %s %s", f.Status, f.Address, f.ID, clitest.Must(json.Marshal(f.Changes)))
		}
	}
	if report.Summary != want {
		t.Errorf("%+v, want %+v; not checked: %+v", report.Summary, want, report.NotChecked)
	}
}

// saveShown writes a plan as `show -json` gives it, and returns the file's path.
func saveShown(t *testing.T, tool plantest.Tool, dir string, plan plantest.Plan) string {
	t.Helper()
	return clitest.WriteFile(t, t.TempDir(), "plan.json", string(tool.Run(t, dir, "show", "-json", plan.File)))
}

func TestDriftAgainstAPlanSeesWhatARefreshAbsorbed(t *testing.T) {
	t.Parallel()
	c := serveHosts(t, "a", "b", "c")
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider()).With(c.Variables)
	out := c.GenerateZone(t, "--type", "dns_record")
	// With a backend, the state has to be pulled.
	clitest.WriteFile(t, out, "backend.tf", `terraform {
		backend "local" { path = "kept/elsewhere.tfstate" }
	}`)
	tool.Adopt(t, out)
	clitest.WriteFile(t, out, "imports.tf", "")
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	changed := `changed cloudflare_dns_record.example_com["a/A/192.0.2.1"]: ttl updated 1 -> 60`
	clitest.WantDrift(t, clitest.DriftReport(t, tool.Env, 2, out), changed)

	tool.Run(t, out, "apply", "-refresh-only", "-auto-approve")
	clitest.WantDrift(t, clitest.DriftReport(t, tool.Env, 0, out))
	c.Remove(clitest.RecordsPath, "id", "b")
	shown := saveShown(t, tool, out, tool.Plan(t, out))
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--plan", shown),
		changed,
		`missing cloudflare_dns_record.example_com["b/A/192.0.2.1"]`)
}
