package starter_test

import (
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

func TestAnAdoptionIsPatchedInItsCalls(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	c, sites := serveSites(t, 3)
	tool = tool.With(c.Variables)
	dirs := writeModule(t, c.Env, siteScope(sites)...)
	tool.Adopt(t, dirs.adopt)
	module := clitest.ReadTree(t, dirs.module)

	sites[0].setRecord("api", "ttl", "120")
	sites[0].setRecord("status", "comment", "null")
	sites[0].setSetting("min_tls_version", "value", `"1.3"`)
	sites[1].Set(sites[1].path+"/dns_records", "content", "203.0.113.2", "content", `"203.0.113.77"`)
	sites[1].setRules(rateLimits, "rules.0.ratelimit.requests_per_period", "777")
	sites[1].Remove(sites[1].path+"/dns_records", "name", "vpn."+sites[1].domain)
	sites[2].Add(sites[2].path+"/dns_records", `{"id": "new", "name": "new.site3.example", "type": "A",
		"content": "198.51.100.7", "ttl": 300, "proxied": false, "tags": [], "settings": {}, "meta": {}}`)

	patched := clitest.Run(t, c.Env, "patch", dirs.adopt, "--type", siteTypes, "--write", "--remove-missing").
		Want(t, 2, "1 added, 1 removed")
	clitest.WantNoText(t, "the output", patched.Output(), "Left for you")
	clitest.WantSameTree(t, module, dirs.module)
	clitest.WantNoText(t, "the root module", clitest.ConfigText(t, dirs.adopt), `resource "`)
	tool.Plan(t, dirs.adopt).WantImports(t, 1)
}
