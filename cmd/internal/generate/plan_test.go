package generate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// One directory goes through a migration's whole life. After each re-run the
// plan may import and move, and nothing else.
func TestRerunsAfterAnApplyNeverPlanAChange(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c := clitest.Serve(t, clitest.FixtureEstate(t, "dns_record", "page_rule", "workers_route"))
		tool = tool.With(c.Variables)
		out := c.GenerateZone(t)
		objects := tool.Adopt(t, out).Imports()
		rerun := func(step string, code int, flags ...string) plantest.Plan {
			t.Helper()
			t.Log(step)
			c.Generate(t, out, flags...).Want(t, code)
			return tool.Adopt(t, out)
		}
		wantPlan := func(plan plantest.Plan, imports int) {
			t.Helper()
			if plan.Imports() != imports || len(plan.Changes) != objects {
				t.Errorf("%d imports of %d objects, want %d of %d", plan.Imports(), len(plan.Changes), imports, objects)
			}
		}

		c.Set(clitest.RecordsPath, "name", "docs.example.com", "name", `"manual.example.com"`)
		c.Remove(clitest.RecordsPath, "type", "PTR")
		c.Add(clitest.RecordsPath, clitest.NewRecord)
		wantPlan(rerun("rename, add and delete", 0), 1)
		wantPlan(rerun("flat, as JSON", 0, "--layout", "flat", "--syntax", "json"), 0)
		wantPlan(rerun("and back", 0, "--layout", "for_each", "--syntax", "hcl"), 0)

		pageRules := c.Estate[clitest.ZonePath+"/pagerules"]
		c.Refuse(clitest.ZonePath + "/pagerules")
		c.Generate(t, out).Want(t, 3)
		c.Route(clitest.ZonePath+"/pagerules", pageRules) // the plan runs with a token that has the permission
		wantPlan(tool.Adopt(t, out), 0)

		clitest.EditFile(t, out, "workers.tf", "locals {", "# ours\nlocals {")
		wantPlan(rerun("an edit, and a narrower scope", 0, "--type", "dns_record", "--match", "www/*"), 0)
		wantPlan(rerun("its own state", 0, "--zone", "example.com", "--state", out), 0)
		clitest.WantText(t, "workers.tf", clitest.ReadFile(t, out, "workers.tf"), "# ours")

		const from = `cloudflare_dns_record.example_com["www/CNAME"]`
		const to = `cloudflare_dns_record.example_com["website"]`
		tool.Run(t, out, "state", "mv", from, to)
		wantPlan(rerun("the user's own refactoring", 0), 0)
		clitest.WantText(t, "dns.tf", clitest.ReadFile(t, out, "dns.tf"), `"website"`)
	})
}

const handWritten = `terraform {
  required_providers {
    cf = {
      source  = "cloudflare/cloudflare"
      version = "~> 5.22"
    }
  }
}

provider "cf" {}

locals {
  example_com_page_rules = "taken"
}

resource "cloudflare_zone" "main" {
  provider            = cf
  name                = "example.com"
  account             = { id = "` + clitest.AccountID + `" }
  vanity_name_servers = ["ns1.example.com", "ns2.example.com"]
}

resource "cloudflare_dns_record" "example_com" {
  provider = cf
  count    = 1
  zone_id  = cloudflare_zone.main.id
  name     = "new.example.com"
  type     = "A"
  content  = "192.0.2.77"
  ttl      = 1
}
`

const handWrittenImports = `import {
  provider = cf
  to = cloudflare_zone.main
  id = "` + clitest.ZoneID + `"
}

import {
  provider = cf
  to = cloudflare_dns_record.example_com[0]
  id = "` + clitest.ZoneID + `/7b1d"
}
`

func TestGeneratingBesideHandWrittenConfiguration(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := clitest.Serve(t, clitest.FixtureEstate(t, "dns_record", "page_rule")), t.TempDir()
		tool = tool.With(c.Variables)
		c.Add(clitest.RecordsPath, clitest.NewRecord)
		clitest.WriteFile(t, out, "dns.tf", handWritten)
		clitest.WriteFile(t, out, "imports.tf", handWrittenImports)
		tool.Adopt(t, out)
		clitest.WriteFile(t, out, "imports.tf", "")

		c.Generate(t, out, "--zone", "example.com", "--force").Want(t, 1, "--state", "--no-state")
		beside := c.Generate(t, out, "--zone", "example.com", "--state", out).Want(t, 0, "already managed")
		clitest.WantNoText(t, "a constraint that takes the mapped version", beside.Stderr, "requires cf")
		clitest.WantText(t, "the new file", clitest.ReadFile(t, out, "imported_dns.tf"),
			"zone_id = cloudflare_zone.main.id", "provider = cf")
		clitest.WantNoText(t, "the new file", clitest.ReadFile(t, out, "imported_dns.tf"), "192.0.2.77")
		clitest.WantAbsent(t, filepath.Join(out, "versions.tf"))
		plan := tool.Adopt(t, out)
		if plan.Imports() != len(plan.Changes)-2 || clitest.ReadFile(t, out, "dns.tf") != handWritten {
			t.Errorf("%d imports of %d objects, or the user's file changed", plan.Imports(), len(plan.Changes))
		}
		before := clitest.ReadTree(t, out)
		c.Generate(t, out).Want(t, 0)
		clitest.WantSameTree(t, before, out)
	})
}

func TestOtherOutputFormsPlanAsImportsOnly(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := clitest.ServeZone(t), t.TempDir()
		// The module's one required_providers block is taken, so ours must be merged into it.
		clitest.WriteFile(t, out, "main.tf", "terraform {\n  required_providers {}\n}\n")
		c.Generate(t, out, "--zone", "example.com", "--no-state", "--syntax", "json", "--provider-alias", "edge").
			Want(t, 0)
		tool.With(c.Variables).Plan(t, out).WantImports(t, len(clitest.ReadLock(t, out).Objects))
	})
}

func TestAnOlderSnapshotAndARenamedFilePlanOnlyImports(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, snapshot := clitest.Serve(t, clitest.FixtureEstate(t, "dns_record")), filepath.Join(t.TempDir(), "old.json")
		tool = tool.With(c.Variables)
		clitest.Run(t, c.Env, "snapshot", "--zone", "example.com", "--type", "zone,dns_record", "--output", snapshot).
			Want(t, 0)
		c.Add(clitest.RecordsPath, clitest.NewRecord)
		out := c.GenerateZone(t, "--type", "zone,dns_record")
		objects := tool.Adopt(t, out).Imports()

		c.Generate(t, out, "--snapshot", snapshot, "--type", "zone,dns_record").Want(t, 0)
		tool.Run(t, out, "apply", "-auto-approve") // the fake API fails the test at any write
		c.Generate(t, out).Want(t, 0)
		clitest.RenameFile(t, out, "dns.tf", "records.tf")
		c.Generate(t, out, "--force", "--layout", "flat").Want(t, 0)
		plan := tool.Plan(t, out)
		plan.WantNoChanges(t)
		if plan.Imports() != 1 || len(plan.Changes) != objects {
			t.Errorf("%d imports of %d objects, want 1 of %d", plan.Imports(), len(plan.Changes), objects)
		}
	})
}

func TestAForgottenZoneLeavesTheStateAndIsNotDestroyed(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := clitest.Serve(t, clitest.Must(fake.Demo())), clitest.NewOut(t)
		tool = tool.With(c.Variables)
		c.Generate(t, out, "--all-zones", "--type", "zone,dns_record").Want(t, 0)
		tool.Adopt(t, out)

		c.Generate(t, out, "--zone", "example.com", "--type", "zone,dns_record", "--forget", "example.org").
			Want(t, 0, "6 dropped")
		plan := tool.Plan(t, out)
		for _, change := range plan.Changes {
			want := "no-op"
			if strings.Contains(change.Address, "example_org") {
				want = "forget"
			}
			if change.Action() != want {
				t.Errorf("%s, want %s", change, want)
			}
		}
		tool.Run(t, out, "apply", plan.File)
		clitest.WantNoText(t, "the state", string(tool.Run(t, out, "state", "list")), "example_org")
	})
}

// The directory has its state at a path that only -state names, as under a wrapper.
func TestAStateOutOfSightAndAZoneMadeAnewPlanNoDestroy(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c := clitest.ServeZoneWith(t, clitest.LiveHost("a"), clitest.LiveHost("b"))
		tool = tool.With(c.Variables)
		scope := []string{"--zone", "example.com", "--type", "zone,dns_record"}
		out := c.GenerateZone(t, "--type", "zone,dns_record")
		tool.Adopt(t, out)
		state := filepath.Join(t.TempDir(), "elsewhere.tfstate")
		if err := os.Rename(filepath.Join(out, "terraform.tfstate"), state); err != nil {
			t.Fatal(err)
		}

		c.Set(clitest.RecordsPath, "id", "a", "content", `"192.0.2.99"`)
		clitest.DeleteFile(t, out, workspace.LockFile)
		c.Generate(t, out, append(scope, "--force")...).Want(t, 1, workspace.LockFile+" is missing")
		c.Generate(t, out, append(scope, "--force", "--state", state)...).Want(t, 0)
		tool.Plan(t, out, "-state="+state).WantNoChanges(t)

		const newID = "0123456789abcdef0123456789abcdef"
		c.Set("/zones", "name", "example.com", "id", `"`+newID+`"`)
		c.Route("/zones/"+newID+"/dns_records", &fake.Route{List: clitest.RawEntries(clitest.LiveHost("a"))})
		c.Route(clitest.RecordsPath, nil)
		c.Generate(t, out).Want(t, 3, "--forget "+clitest.ZoneID)
		c.Generate(t, out, "--forget", clitest.ZoneID).Want(t, 0)
		plan := tool.Plan(t, out, "-state="+state)
		for _, change := range plan.Changes {
			if change.Action() != "forget" && !change.IsCleanImport() {
				t.Errorf("%s, want it forgotten or imported", change)
			}
		}
		if plan.Imports() != 2 {
			t.Errorf("%d imports, want the new zone and its record", plan.Imports())
		}
	})
}
