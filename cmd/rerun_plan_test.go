package cmd_test

import (
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// One directory goes through a migration's whole life. After each re-run the
// plan may import and move, and nothing else.
func TestRerunsAfterAnApplyNeverPlanAChange(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c := serve(t, fixtureEstate(t, "dns_record", "page_rule", "workers_route"))
		tool = tool.With(c.variables)
		out := c.generateZone(t)
		objects := tool.Adopt(t, out).Imports()
		rerun := func(step string, code int, flags ...string) plantest.Plan {
			t.Helper()
			t.Log(step)
			c.generate(t, out, flags...).want(t, code)
			return tool.Adopt(t, out)
		}
		wantPlan := func(plan plantest.Plan, imports int) {
			t.Helper()
			if plan.Imports() != imports || len(plan.Changes) != objects {
				t.Errorf("%d imports of %d objects, want %d of %d", plan.Imports(), len(plan.Changes), imports, objects)
			}
		}

		c.set(recordsPath, "name", "docs.example.com", "name", `"manual.example.com"`)
		c.remove(recordsPath, "type", "PTR")
		c.add(recordsPath, newRecord)
		wantPlan(rerun("rename, add and delete", 0), 1)
		wantPlan(rerun("flat, as JSON", 0, "--layout", "flat", "--syntax", "json"), 0)
		wantPlan(rerun("and back", 0, "--layout", "for_each", "--syntax", "hcl"), 0)

		pageRules := c.estate[zonePath+"/pagerules"]
		c.refuse(zonePath + "/pagerules")
		c.generate(t, out).want(t, 3)
		c.route(zonePath+"/pagerules", pageRules) // the plan runs with a token that has the permission
		wantPlan(tool.Adopt(t, out), 0)

		editFile(t, out, "workers.tf", "locals {", "# ours\nlocals {")
		wantPlan(rerun("an edit, and a narrower scope", 0, "--type", "dns_record", "--match", "www/*"), 0)
		wantPlan(rerun("its own state", 0, "--zone", "example.com", "--state", out), 0)
		wantText(t, "workers.tf", readFile(t, out, "workers.tf"), "# ours")

		const from, to = `cloudflare_dns_record.example_com["www/CNAME"]`, `cloudflare_dns_record.example_com["website"]`
		tool.Run(t, out, "state", "mv", from, to)
		wantPlan(rerun("the user's own refactoring", 0), 0)
		wantText(t, "dns.tf", readFile(t, out, "dns.tf"), `"website"`)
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
  account             = { id = "` + accountID + `" }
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
  id = "` + zoneID + `"
}

import {
  provider = cf
  to = cloudflare_dns_record.example_com[0]
  id = "` + zoneID + `/7b1d"
}
`

func TestGeneratingBesideHandWrittenConfiguration(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := serve(t, fixtureEstate(t, "dns_record", "page_rule")), t.TempDir()
		tool = tool.With(c.variables)
		c.add(recordsPath, newRecord)
		writeFile(t, out, "dns.tf", handWritten)
		writeFile(t, out, "imports.tf", handWrittenImports)
		tool.Adopt(t, out)
		writeFile(t, out, "imports.tf", "")

		c.generate(t, out, "--zone", "example.com", "--force").want(t, 1, "--state", "--no-state")
		c.generate(t, out, "--zone", "example.com", "--state", out).want(t, 0, `requires cf at "~> 5.22"`, "already managed")
		wantText(t, "the new file", readFile(t, out, "imported_dns.tf"), "zone_id = cloudflare_zone.main.id", "provider = cf")
		wantNoText(t, "the new file", readFile(t, out, "imported_dns.tf"), "192.0.2.77")
		wantAbsent(t, filepath.Join(out, "versions.tf"))
		if plan := tool.Adopt(t, out); plan.Imports() != len(plan.Changes)-2 || readFile(t, out, "dns.tf") != handWritten {
			t.Errorf("%d imports of %d objects, or the user's file changed", plan.Imports(), len(plan.Changes))
		}
		before := readTree(t, out)
		c.generate(t, out).want(t, 0)
		wantSameTree(t, before, out)
	})
}

func TestOtherOutputFormsPlanAsImportsOnly(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, out := serveZone(t), t.TempDir()
		// The module's one required_providers block is taken, so ours must be merged into it.
		writeFile(t, out, "main.tf", "terraform {\n  required_providers {}\n}\n")
		c.generate(t, out, "--zone", "example.com", "--no-state", "--syntax", "json", "--provider-alias", "edge").want(t, 0)
		tool.With(c.variables).Plan(t, out).WantImports(t, len(readLock(t, out).Objects))
	})
}
