package patch_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// serveBeforeTheNight serves a zone with five records and four rules.
func serveBeforeTheNight(t *testing.T) *clitest.Cloud {
	t.Helper()
	var hosts []string
	for _, name := range []string{"api", "app", "blog", "old", "www"} {
		hosts = append(hosts, clitest.LiveHost(name))
	}
	c := clitest.ServeZoneWith(t, hosts...)
	c.Set(clitest.RecordsPath, "id", "blog", "comment", `"for now"`)
	setRules(c, liveRule("one"), liveRule("two"), liveRule("three"), liveRule("four"))
	return c
}

// workAllNight makes a change of every kind.
func workAllNight(c *clitest.Cloud) {
	c.Set(clitest.RecordsPath, "id", "api", "content", `"192.0.2.9"`)
	c.Set(clitest.RecordsPath, "id", "app", "proxied", "true")
	c.Set(clitest.RecordsPath, "id", "app", "tags", `["night"]`)
	c.Set(clitest.RecordsPath, "id", "blog", "comment", "null")
	c.Remove(clitest.RecordsPath, "id", "old")
	c.Add(clitest.RecordsPath, clitest.LiveHost("new"))
	logging := strings.Replace(liveRule("four"), `"block"`, `"log"`, 1)
	setRules(c, logging, liveRule("one"), liveRule("five"), liveRule("three"))
}

var touchedRules = []string{
	`-ref = "two"`, `-description = "two"`, `-expression = "http.host eq \"two\""`, `-action = "block"`,
	`+ref = "five"`, `+description = "five"`, `+expression = "http.host eq \"five\""`, `+action = "log"`,
}

func TestBringsANightsWorkIntoEditedOutput(t *testing.T) {
	t.Parallel()
	touched := map[string][]string{
		"for_each": {
			`-"api/A/192.0.2.1" = { name = "api.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"api/A/192.0.2.1" = { name = "api.example.com", type = "A", content = "192.0.2.9", ttl = 1 }`,
			`-"app/A/192.0.2.1" = { name = "app.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"app/A/192.0.2.1" = { name = "app.example.com", type = "A", content = "192.0.2.1", ` +
				`proxied = true, ttl = 1, tags = ["night"] }`,
			`-"blog/A/192.0.2.1" = { name = "blog.example.com", type = "A", content = "192.0.2.1", ` +
				`ttl = 1, comment = "for now" }`,
			`+"blog/A/192.0.2.1" = { name = "blog.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`-"old/A/192.0.2.1" = { name = "old.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"new/A/192.0.2.1" = { name = "new.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
		},
		"flat": {
			`-content = "192.0.2.1"`, `+content = "192.0.2.9"`,
			`+proxied = true`, `+tags = ["night"]`, `-comment = "for now"`,
			`-resource "cloudflare_dns_record" "example_com_old_a_192_0_2_1" {`, `-name = "old.example.com"`,
			`+resource "cloudflare_dns_record" "example_com_new_a_192_0_2_1" {`, `+name = "new.example.com"`,
		},
	}
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		for layout, lines := range touched {
			c, out := serveBeforeTheNight(t), clitest.NewOut(t)
			tool := tool.With(c.Variables)
			maps.Copy(c.Estate, clitest.FixtureEstate(t, "zone_setting"))
			c.Load(c.Estate)
			clitest.Run(t, c.Env, "generate", "--zone", "example.com", "--type", "zone,dns_record,ruleset,zone_setting",
				"--layout", layout, "--out", out).Want(t, 0)
			tool.Adopt(t, out)
			editByHand(t, out, layout)
			workAllNight(c)
			c.Set(clitest.ZonePath+"/settings", "id", "ssl", "value", `"full"`)
			c.Set(clitest.ZonePath+"/settings", "id", "ciphers", "value", `["AES128-SHA"]`)
			const nosniff = "value.strict_transport_security.nosniff"
			c.Set(clitest.ZonePath+"/settings", "id", "security_header", nosniff, "false")

			diff := patchBothWays(t, c.Env, out, "--remove-missing").Stdout
			wantTouched(t, diff, "records.tf", lines...)
			wantTouched(t, diff, "rulesets.tf", touchedRules...)
			rules := clitest.ReadFile(t, out, "rulesets.tf")
			clitest.WantText(t, "the rules", rules, `rules = [ # Keep this one. { ref = "four"`)
			tool.Run(t, out, "fmt", "-check", "-diff")
			tool.Plan(t, out).WantImports(t, 1)
		}
	})
}

// editByHand adds comments, reorders the records and renames their file.
func editByHand(t *testing.T, out, layout string) {
	t.Helper()
	commentEverywhere(t, out)
	const fourth = "    {\n      ref         = \"four\""
	clitest.EditFile(t, out, "rulesets.tf", fourth, "    # Keep this one.\n"+fourth)
	separator, first := "\n", `    "api/`
	if layout == "flat" {
		separator, first = "\n\n", "resource"
	}
	parts := strings.Split(clitest.ReadFile(t, out, "dns.tf"), separator)
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, first) })
	slices.Reverse(parts[i : i+4])
	clitest.WriteFile(t, out, "dns.tf", "# Ask the network team first.\n"+strings.Join(parts, separator))
	clitest.RenameFile(t, out, "dns.tf", "records.tf")
}

const handWrittenMain = `terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}

variable "zone" {
  default = "` + clitest.ZoneID + `"
}

locals {
  api_address = "192.0.2.1" # the old data centre
  hosts = {
    app = { name = "app.example.com" }
    old = { name = "old.example.com" }
    www = { name = "www.example.com", ttl = 1 }
  }
}

resource "cloudflare_dns_record" "api" {
  zone_id = var.zone
  name    = "api.example.com"
  type    = "A"
  content = local.api_address
  ttl     = 1
}

resource "cloudflare_dns_record" "blog" {
  zone_id = var.zone
  name    = "blog.example.com"
  type    = "A"
  content = "192.0.2.1"
  ttl     = 1
  comment = "for now"
}

resource "cloudflare_dns_record" "hosts" {
  for_each = local.hosts

  zone_id = var.zone
  name    = each.value.name
  type    = "A"
  content = "192.0.2.1"
  ttl     = lookup(each.value, "ttl", 1)
  proxied = try(each.value.proxied, false)
}

module "firewall" {
  source = "./firewall"
  zone   = var.zone
}
`

const handWrittenModule = `terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}

variable "zone" {}

resource "cloudflare_ruleset" "custom" {
  zone_id = var.zone
  name    = "default"
  kind    = "zone"
  phase   = "http_request_firewall_custom"
  rules = [
    { ref = "one", description = "one", action = "block", expression = "http.host eq \"one\"" },
    { ref = "two", description = "two", action = "block", expression = "http.host eq \"two\"" },
    { ref = "three", description = "three", action = "block", expression = "http.host eq \"three\"" },
    { ref = "four", description = "four", action = "block", expression = "http.host eq \"four\"" }
  ]
}
`

func TestBringsANightsWorkIntoHandWrittenCode(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, dir := serveBeforeTheNight(t), t.TempDir()
		tool = tool.With(c.Variables)
		clitest.WriteFile(t, dir, "main.tf", handWrittenMain)
		clitest.WriteFile(t, dir, "firewall/main.tf", handWrittenModule)
		const block = "import {\nto = %s\nid = \"%s/%s\"\n}\n"
		imports := fmt.Sprintf(block, "module.firewall.cloudflare_ruleset.custom", "zones/"+clitest.ZoneID, rulesetID)
		for id, name := range map[string]string{
			"api": "api", "blog": "blog", "app": `hosts["app"]`, "old": `hosts["old"]`, "www": `hosts["www"]`,
		} {
			imports += fmt.Sprintf(block, "cloudflare_dns_record."+name, clitest.ZoneID, id)
		}
		clitest.WriteFile(t, dir, "imports.tf", imports)
		tool.Adopt(t, dir)
		clitest.DeleteFile(t, dir, "imports.tf")
		workAllNight(c)
		c.Set(clitest.RecordsPath, "id", "www", "ttl", "300")

		flags := []string{"--type", "dns_record,ruleset", "--remove-missing"}
		verifying := append([]string{"patch", dir, "--verify", "--terraform-binary", tool.Name}, flags...)
		clitest.Run(t, tool.Env, verifying...).Want(t, 2, "Verified", "7 objects")
		diff := patchBothWays(t, c.Env, dir, flags...).Stdout
		wantTouched(t, diff, "main.tf",
			`-api_address = "192.0.2.1" # the old data centre`, `+api_address = "192.0.2.9" # the old data centre`,
			`-app = { name = "app.example.com" }`,
			`+app = { name = "app.example.com", proxied = true, tags = ["night"] }`,
			`-www = { name = "www.example.com", ttl = 1 }`, `+www = { name = "www.example.com", ttl = 300 }`,
			`-old = { name = "old.example.com" }`, `+new = { name = "new.example.com", ttl = 1 }`,
			`-comment = "for now"`, `+tags = try(each.value.tags, null)`)
		wantTouched(t, diff, "firewall/main.tf",
			`-{ ref = "two", description = "two", action = "block", expression = "http.host eq \"two\"" },`,
			`+{ ref = "five", description = "five", action = "block", expression = "http.host eq \"five\"" },`,
			`-{ ref = "four", description = "four", action = "block", expression = "http.host eq \"four\"" }`,
			`+{ ref = "four", description = "four", action = "log", expression = "http.host eq \"four\"" },`)
		tool.Run(t, dir, "fmt", "-check", "-diff", "-recursive")
		tool.Plan(t, dir).WantImports(t, 1)
	})
}

const guardedHosts = requirements + `
variable "usual" {}

resource "cloudflare_dns_record" "all" {
  for_each = { a = 1, b = 1 }

  zone_id = "` + clitest.ZoneID + `"
  name    = "${each.key}.example.com"
  type    = "A"
  content = "192.0.2.1"
  ttl     = each.value

  lifecycle {
    postcondition {
      condition     = self.ttl == tonumber(var.usual) || each.key != "a"
      error_message = "Keep it automatic."
    }
  }
}
`

func TestAnEditThatAPlanRefutesIsWithdrawnAndTheRestAreWritten(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	c, dir := clitest.ServeZoneWith(t), t.TempDir()
	clitest.WriteFile(t, dir, "main.tf", guardedHosts)
	clitest.WriteFile(t, dir, "terraform.tfstate", apply(c, clitest.Must(config.Load(dir, config.Options{}))))
	c.Set(clitest.RecordsPath, "type", "A", "ttl", "60")
	clitest.Run(t, tool.With(c.Variables).Env, "patch", dir, "--type", "dns_record", "--write", "--verify", "--",
		"-var", "usual=1").Want(t, 2, `all["a"]: ttl not verified`, "Keep it automatic", "Verified", "Patched 1 object")
	clitest.WantText(t, "the code", clitest.ReadFile(t, dir, "main.tf"), "for_each = { a = 1, b = 60 }")
}

func TestAnAttributeThatTheProviderNeverRefreshesIsCheckedByEvaluation(t *testing.T) {
	t.Parallel()
	const rules = clitest.ZonePath + "/pagerules"
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	c := clitest.Serve(t, clitest.FixtureEstate(t, "page_rule"))
	tool = tool.With(c.Variables)
	dir := c.GenerateZone(t, "--type", "page_rule")
	tool.Adopt(t, dir)
	c.Set(rules, "priority", "1", "status", `"disabled"`)
	clitest.Run(t, tool.Env, "patch", dir, "--verify").Want(t, 2, "Verified", "checked by evaluation")
}
