package patch_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
)

const (
	unitFile = `include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules//dns"
}

inputs = {
  hosts = {
    api = { ip = "192.0.2.1" }
    www = { ip = "192.0.2.1" }
  }
}
`
	unitModule = requirements + `
variable "zone_id" {}

variable "hosts" {
  type = map(object({ ip = string, ttl = optional(number, 1) }))
}

resource "cloudflare_dns_record" "all" {
  for_each = var.hosts

  zone_id = var.zone_id
  name    = "${each.key}.example.com"
  type    = "A"
  content = each.value.ip
  ttl     = each.value.ttl
}
`
)

// driftedUnit returns a Terragrunt unit that was applied, and whose records have changed since.
func driftedUnit(t *testing.T) (c *clitest.Cloud, dir string) {
	t.Helper()
	top := t.TempDir()
	clitest.WriteFile(t, top, "modules/dns/main.tf", unitModule)
	clitest.WriteFile(t, top, "live/root.hcl", `inputs = { zone_id = "`+clitest.ZoneID+`" }`)
	dir = filepath.Dir(clitest.WriteFile(t, top, "live/dns/terragrunt.hcl", unitFile))
	c = clitest.ServeZoneWith(t)
	clitest.WriteFile(t, dir, tfrun.LocalState, apply(c, clitest.Must(config.Load(dir, config.Options{}))))
	c.Set(clitest.RecordsPath, "name", "api.example.com", "content", `"203.0.113.1"`)
	c.Set(clitest.RecordsPath, "name", "www.example.com", "ttl", "60")
	c.Add(clitest.RecordsPath, clitest.LiveHost("new"))
	return c, dir
}

func TestATerragruntUnitIsPatchedInItsInputs(t *testing.T) {
	c, dir := driftedUnit(t)
	wantTouched(t, patchBothWays(t, c.Env, dir, "--type", "dns_record").Stdout, "terragrunt.hcl",
		`-api = { ip = "192.0.2.1" }`, `+api = { ip = "203.0.113.1" }`,
		`-www = { ip = "192.0.2.1" }`, `+www = { ip = "192.0.2.1", ttl = 60 }`,
		`+new = { ip = "192.0.2.1" }`)
	clitest.Run(t, c.Env, "patch", dir, "--verify").Want(t, 1, "terragrunt plan")
}

func TestTerragruntPlansOnlyTheImportAfterAPatch(t *testing.T) {
	t.Parallel()
	tofu := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	c, dir := driftedUnit(t)
	terragrunt := plantest.Tool{Name: "terragrunt", Env: tofu.Env}.With(c.Variables)
	plan := func() string { return string(terragrunt.Run(t, dir, "plan", "-no-color")) }
	clitest.WantText(t, "the plan before", plan(), "0 to add, 2 to change, 0 to destroy")
	clitest.Run(t, c.Env, "patch", dir, "--type", "dns_record", "--write").Want(t, 2, "2 changed, 1 added")
	if err := os.RemoveAll(filepath.Join(dir, config.TerragruntCache)); err != nil {
		t.Fatal(err)
	}
	clitest.WantText(t, "the plan after", plan(), "1 to import, 0 to add, 0 to change, 0 to destroy")
}
