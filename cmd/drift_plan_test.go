package cmd_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
)

func TestDriftFindsOnlyWhatWasLeftOutAfterImportingEveryFixture(t *testing.T) {
	t.Parallel()
	c, fixtures := serve(t, fixtureEstate(t)), chosenFixtures(t)
	leftOut := map[mappings.ID]bool{}
	for _, item := range fixtureItems(t, c) {
		chosen := slices.ContainsFunc(fixtures, func(f fixture) bool { return f.Type == item.Type.Name })
		if chosen && (item.Held() || item.Skip.Class == mappings.Unimportable) && !item.Untouched() {
			leftOut[item.ID()] = true
		}
	}
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool, out := tool.With(c.variables), generateFixtures(t, c, fixtures)
		plan := tool.Adopt(t, out)
		shown := writeFile(t, t.TempDir(), "plan.json", string(tool.Run(t, out, "show", "-json", plan.File)))
		for _, args := range [][]string{
			{out}, append(fixtureScope(fixtures), "--state", filepath.Join(out, "terraform.tfstate")), append(fixtureScope(fixtures), "--plan", shown),
		} {
			report := driftReport(t, c.env, 2*min(len(leftOut), 1), args...)
			for _, f := range report.Findings {
				if f.Status != drift.Unmanaged || !leftOut[mappings.ID{Type: f.Type, ImportID: f.ID}] {
					t.Errorf("a false finding: %s %s %s %s", f.Status, f.Address, f.ID, must(json.Marshal(f.Changes)))
				}
			}
			if want := (drift.Summary{InSync: plan.Imports(), Unmanaged: len(leftOut)}); report.Summary != want {
				t.Errorf("%+v, want %+v; not checked: %+v", report.Summary, want, report.NotChecked)
			}
		}
	})
}

func TestDriftAgainstAPlanSeesWhatARefreshAbsorbed(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", cloudflareProvider())
	c, out := serveZoneWith(t, liveHost("a"), liveHost("b"), liveHost("c")), newOut(t)
	tool = tool.With(c.variables)
	run(t, c.env, "generate", "--zone", "example.com", "--type", "dns_record", "--out", out).want(t, 0)
	// With a backend, the state has to be pulled.
	writeFile(t, out, "backend.tf", "terraform {\n  backend \"local\" { path = \"kept/elsewhere.tfstate\" }\n}\n")
	tool.Adopt(t, out)
	writeFile(t, out, "imports.tf", "")
	c.set(driftRecords, "id", "a", "ttl", "60")
	changed := `changed cloudflare_dns_record.example_com["a/A/192.0.2.1"]: ttl updated 1 -> 60`
	wantDrift(t, driftReport(t, tool.Env, 2, out), changed)

	tool.Run(t, out, "apply", "-refresh-only", "-auto-approve")
	wantDrift(t, driftReport(t, tool.Env, 0, out))
	c.remove(driftRecords, "id", "b")
	shown := writeFile(t, t.TempDir(), "plan.json", string(tool.Run(t, out, "show", "-json", tool.Plan(t, out).File)))
	wantDrift(t, driftReport(t, c.env, 2, "--plan", shown), changed, `missing cloudflare_dns_record.example_com["b/A/192.0.2.1"]`)
}
