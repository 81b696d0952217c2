package cmd_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// serveBeforeTheNight serves a zone with five records and four rules.
func serveBeforeTheNight(t *testing.T) *cloud {
	t.Helper()
	c := serveZoneWith(t, liveHost("api"), liveHost("app"), liveHost("blog"), liveHost("old"), liveHost("www"))
	c.set(driftRecords, "id", "blog", "comment", `"for now"`)
	c.setRules(liveRule("one"), liveRule("two"), liveRule("three"), liveRule("four"))
	return c
}

// workAllNight makes a change of every kind.
func workAllNight(c *cloud) {
	c.set(driftRecords, "id", "api", "content", `"192.0.2.9"`)
	c.set(driftRecords, "id", "app", "proxied", "true")
	c.set(driftRecords, "id", "app", "tags", `["night"]`)
	c.set(driftRecords, "id", "blog", "comment", "null")
	c.remove(driftRecords, "id", "old")
	c.add(driftRecords, liveHost("new"))
	c.setRules(strings.Replace(liveRule("four"), `"block"`, `"log"`, 1), liveRule("one"), liveRule("five"), liveRule("three"))
}

var touchedRules = []string{
	`-ref = "two"`, `-description = "two"`, `-expression = "http.host eq \"two\""`, `-action = "block"`,
	`+ref = "five"`, `+description = "five"`, `+expression = "http.host eq \"five\""`, `+action = "log"`,
}

func TestPatchBringsANightsWorkIntoEditedOutput(t *testing.T) {
	t.Parallel()
	touched := map[string][]string{
		"for_each": {
			`-"api/A/192.0.2.1" = { name = "api.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"api/A/192.0.2.1" = { name = "api.example.com", type = "A", content = "192.0.2.9", ttl = 1 }`,
			`-"app/A/192.0.2.1" = { name = "app.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"app/A/192.0.2.1" = { name = "app.example.com", type = "A", content = "192.0.2.1", proxied = true, ttl = 1, tags = ["night"] }`,
			`-"blog/A/192.0.2.1" = { name = "blog.example.com", type = "A", content = "192.0.2.1", ttl = 1, comment = "for now" }`,
			`+"blog/A/192.0.2.1" = { name = "blog.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`-"old/A/192.0.2.1" = { name = "old.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
			`+"new/A/192.0.2.1" = { name = "new.example.com", type = "A", content = "192.0.2.1", ttl = 1 }`,
		},
		"flat": {
			`-content = "192.0.2.1"`, `+content = "192.0.2.9"`, `+proxied = true`, `+tags = ["night"]`, `-comment = "for now"`,
			`-resource "cloudflare_dns_record" "example_com_old_a_192_0_2_1" {`, `-name = "old.example.com"`,
			`+resource "cloudflare_dns_record" "example_com_new_a_192_0_2_1" {`, `+name = "new.example.com"`,
		},
	}
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		for layout, lines := range touched {
			c, out := serveBeforeTheNight(t), newOut(t)
			tool := tool.With(c.variables)
			maps.Copy(c.estate, fixtureEstate(t, "zone_setting"))
			c.Load(c.estate)
			run(t, c.env, "generate", "--zone", "example.com", "--type", "zone,dns_record,ruleset,zone_setting", "--layout", layout, "--out", out).want(t, 0)
			tool.Adopt(t, out)
			editByHand(t, out, layout)
			workAllNight(c)
			c.set(zonePath+"/settings", "id", "ssl", "value", `"full"`)
			c.set(zonePath+"/settings", "id", "ciphers", "value", `["AES128-SHA"]`)
			c.set(zonePath+"/settings", "id", "security_header", "value.strict_transport_security.nosniff", "false")

			diff := patchBothWays(t, c.env, out, "--remove-missing").stdout
			wantTouched(t, diff, "records.tf", lines...)
			wantTouched(t, diff, "rulesets.tf", touchedRules...)
			wantText(t, "the rules", readFile(t, out, "rulesets.tf"), `rules = [ # Keep this one. { ref = "four"`)
			tool.Run(t, out, "fmt", "-check", "-diff")
			tool.Plan(t, out).WantImports(t, 1)
		}
	})
}

// editByHand adds comments, reorders the records and renames their file.
func editByHand(t *testing.T, out, layout string) {
	t.Helper()
	commentEverywhere(t, out)
	editFile(t, out, "rulesets.tf", "    {\n      ref         = \"four\"", "    # Keep this one.\n    {\n      ref         = \"four\"")
	separator, first := "\n", `    "api/`
	if layout == "flat" {
		separator, first = "\n\n", "resource"
	}
	parts := strings.Split(readFile(t, out, "dns.tf"), separator)
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, first) })
	slices.Reverse(parts[i : i+4])
	writeFile(t, out, "dns.tf", "# Ask the network team first.\n"+strings.Join(parts, separator))
	renameFile(t, out, "dns.tf", "records.tf")
}

const handWrittenMain = `terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}

variable "zone" {
  default = "` + zoneID + `"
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

func TestPatchBringsANightsWorkIntoHandWrittenCode(t *testing.T) {
	t.Parallel()
	plantest.EachTool(t, cloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		c, dir := serveBeforeTheNight(t), t.TempDir()
		tool = tool.With(c.variables)
		writeFile(t, dir, "main.tf", handWrittenMain)
		writeFile(t, dir, "firewall/main.tf", handWrittenModule)
		imports := "import {\nto = module.firewall.cloudflare_ruleset.custom\nid = \"zones/" + zoneID + "/7142742830c85a8723de71ec6cf47ce1\"\n}\n"
		for id, name := range map[string]string{"api": "api", "blog": "blog", "app": `hosts["app"]`, "old": `hosts["old"]`, "www": `hosts["www"]`} {
			imports += "import {\nto = cloudflare_dns_record." + name + "\nid = \"" + zoneID + "/" + id + "\"\n}\n"
		}
		writeFile(t, dir, "imports.tf", imports)
		tool.Adopt(t, dir)
		deleteFile(t, dir, "imports.tf")
		workAllNight(c)
		c.set(driftRecords, "id", "www", "ttl", "300")

		flags := []string{"--type", "dns_record,ruleset", "--remove-missing"}
		run(t, tool.Env, append([]string{"patch", dir, "--verify", "--terraform-binary", tool.Name}, flags...)...).want(t, 2, "Verified", "7 objects")
		diff := patchBothWays(t, c.env, dir, flags...).stdout
		wantTouched(t, diff, "main.tf",
			`-api_address = "192.0.2.1" # the old data centre`, `+api_address = "192.0.2.9" # the old data centre`,
			`-app = { name = "app.example.com" }`, `+app = { name = "app.example.com", proxied = true, tags = ["night"] }`,
			`-www = { name = "www.example.com", ttl = 1 }`, `+www = { name = "www.example.com", ttl = 300 }`,
			`-old = { name = "old.example.com" }`, `+"new/A/192.0.2.1" = { name = "new.example.com" }`,
			`-comment = "for now"`, `+tags = try(each.value.tags, null)`)
		wantTouched(t, diff, "firewall/main.tf",
			`-{ ref = "two", description = "two", action = "block", expression = "http.host eq \"two\"" },`,
			`+{ ref = "five", description = "five", expression = "http.host eq \"five\"", action = "block" },`,
			`-{ ref = "four", description = "four", action = "block", expression = "http.host eq \"four\"" }`,
			`+{ ref = "four", description = "four", action = "log", expression = "http.host eq \"four\"" },`)
		tool.Run(t, dir, "fmt", "-check", "-diff", "-recursive")
		tool.Plan(t, dir).WantImports(t, 1)
	})
}

func TestPatchWritesNothingThatAPlanRefutes(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", cloudflareProvider())
	c, dir := serveZoneWith(t, liveHost("a")), newOut(t)
	tool = tool.With(c.variables)
	run(t, c.env, "generate", "--zone", "example.com", "--type", "dns_record", "--layout", "flat", "--out", dir).want(t, 0)
	tool.Adopt(t, dir)
	editFile(t, dir, "dns.tf", "\n}", "\n  lifecycle {\n    postcondition {\n      condition = self.ttl == 1\n      error_message = \"Keep it automatic.\"\n    }\n  }\n}")
	c.set(driftRecords, "id", "a", "ttl", "60")
	before := readTree(t, dir)
	run(t, tool.Env, "patch", dir, "--write", "--verify").want(t, 2, "not verified", "Keep it automatic", "nothing was written")
	wantSameTree(t, before, dir)
}
