package cmd_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestAnOlderSnapshotAndARenamedFilePlanOnlyImports(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, snapshot := serve(t, fixtureEstate(t, "dns_record")), filepath.Join(t.TempDir(), "old.json")
		tool = tool.With(c.variables)
		run(t, c.env, "snapshot", "--zone", "example.com", "--type", "zone,dns_record", "--output", snapshot).want(t, 0)
		c.add(recordsPath, newRecord)
		out := c.generateZone(t, "--type", "zone,dns_record")
		objects := tool.Adopt(t, out).Imports()

		c.generate(t, out, "--snapshot", snapshot, "--type", "zone,dns_record").want(t, 0)
		tool.Run(t, out, "apply", "-auto-approve") // the fake API fails the test at any write
		c.generate(t, out).want(t, 0)
		renameFile(t, out, "dns.tf", "records.tf")
		c.generate(t, out, "--force", "--layout", "flat").want(t, 0)
		plan := tool.Plan(t, out)
		if plan.WantNoChanges(t); plan.Imports() != 1 || len(plan.Changes) != objects {
			t.Errorf("%d imports of %d objects, want 1 of %d", plan.Imports(), len(plan.Changes), objects)
		}
	})
}

func TestAForgottenZoneLeavesTheStateAndIsNotDestroyed(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := serve(t, must(fake.Demo())), newOut(t)
		tool = tool.With(c.variables)
		c.generate(t, out, "--all-zones", "--type", "zone,dns_record").want(t, 0)
		tool.Adopt(t, out)

		c.generate(t, out, "--zone", "example.com", "--type", "zone,dns_record", "--forget", "example.org").want(t, 0, "6 dropped")
		plan := tool.Plan(t, out)
		for _, change := range plan.Changes {
			if want := map[bool]string{true: "forget", false: "no-op"}[strings.Contains(change.Address, "example_org")]; change.Action() != want {
				t.Errorf("%s, want %s", change, want)
			}
		}
		tool.Run(t, out, "apply", plan.File)
		wantNoText(t, "the state", string(tool.Run(t, out, "state", "list")), "example_org")
	})
}
