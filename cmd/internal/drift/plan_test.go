package drift_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
)

func TestDriftFindsOnlyWhatWasLeftOutAfterImportingEveryFixture(t *testing.T) {
	t.Parallel()
	c, fixtures := clitest.Serve(t, clitest.FixtureEstate(t)), clitest.LoadFixtures(t)
	leftOut := map[mappings.ID]bool{}
	for _, item := range clitest.FixtureItems(t, c) {
		chosen := slices.ContainsFunc(fixtures, func(f clitest.Fixture) bool { return f.Type == item.Type.Name })
		if chosen && (item.Held() || item.Skip.Class == mappings.Unimportable) && !item.Untouched() {
			leftOut[item.ID()] = true
		}
	}
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool, out := tool.With(c.Variables), clitest.GenerateFixtures(t, c, fixtures)
		plan := tool.Adopt(t, out)
		shown := clitest.WriteFile(t, t.TempDir(), "plan.json", string(tool.Run(t, out, "show", "-json", plan.File)))
		for _, args := range [][]string{
			{out}, append(clitest.FixtureScope(fixtures), "--state", filepath.Join(out, "terraform.tfstate")), append(clitest.FixtureScope(fixtures), "--plan", shown),
		} {
			report := clitest.DriftReport(t, c.Env, 2*min(len(leftOut), 1), args...)
			for _, f := range report.Findings {
				if f.Status != drift.Unmanaged || !leftOut[mappings.ID{Type: f.Type, ImportID: f.ID}] {
					t.Errorf(
						"a false finding: %s %s %s %s",
						f.Status,
						f.Address,
						f.ID,
						clitest.Must(json.Marshal(f.Changes)),
					)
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
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	c, out := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("a"),
		clitest.LiveHost("b"),
		clitest.LiveHost("c"),
	), clitest.NewOut(
		t,
	)
	tool = tool.With(c.Variables)
	clitest.Run(t, c.Env, "generate", "--zone", "example.com", "--type", "dns_record", "--out", out).Want(t, 0)
	// With a backend, the state has to be pulled.
	clitest.WriteFile(
		t,
		out,
		"backend.tf",
		"terraform {\n  backend \"local\" { path = \"kept/elsewhere.tfstate\" }\n}\n",
	)
	tool.Adopt(t, out)
	clitest.WriteFile(t, out, "imports.tf", "")
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	changed := `changed cloudflare_dns_record.example_com["a/A/192.0.2.1"]: ttl updated 1 -> 60`
	clitest.WantDrift(t, clitest.DriftReport(t, tool.Env, 2, out), changed)

	tool.Run(t, out, "apply", "-refresh-only", "-auto-approve")
	clitest.WantDrift(t, clitest.DriftReport(t, tool.Env, 0, out))
	c.Remove(clitest.RecordsPath, "id", "b")
	shown := clitest.WriteFile(
		t,
		t.TempDir(),
		"plan.json",
		string(tool.Run(t, out, "show", "-json", tool.Plan(t, out).File)),
	)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, "--plan", shown),
		changed,
		`missing cloudflare_dns_record.example_com["b/A/192.0.2.1"]`,
	)
}
