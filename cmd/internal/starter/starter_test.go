package starter_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const demoZonePath = "/zones/b84e51d23ad949f5e198c90b1d4b0087"

// moduleText joins the files of a module, with their paths, but for those under the skipped ones.
func moduleText(t *testing.T, dir string, skipped ...string) string {
	t.Helper()
	var text strings.Builder
	for path, content := range clitest.ReadTree(t, dir) {
		if !slices.ContainsFunc(skipped, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			text.WriteString(path + "\n" + content)
		}
	}
	return text.String()
}

func TestModuleHoldsNothingOfItsSource(t *testing.T) {
	dirs := writeModule(t, nil, "--demo", "--zone", "example.com")
	clitest.WantNoText(t, "the module", moduleText(t, dirs.module),
		append(demoIDs(t), "example.com", "example_com", "4tq0Zx9Lk2Wc", "ZGVtb2Rl", "import {", "\nprovider \"")...)
	clitest.WantText(t, "the README", clitest.ReadFile(t, dirs.module, "README.md"), "`apex_a` | `192.0.2.10`",
		"`list_office`", "`mail._domainkey/TXT` | a DKIM key", "`domain` | The domain", "`name_servers`",
		"`wiki/CNAME` †")
	clitest.WantText(t, "the rules", clitest.ReadFile(t, dirs.module, "rulesets.tf"), managedRuleset+`" } # `)
	variables := clitest.ReadFile(t, dirs.module, "variables.tf")
	if strings.Count(variables, "\nvariable ")-strings.Count(variables, "\n  default ") != 2 {
		t.Errorf("domain and account_id are not the only required inputs:\n%s", variables)
	}
	clitest.WantText(t, "the adoption", clitest.ReadFile(t, dirs.adopt, "main.tf"), `source = "../modules/zone"`,
		"4tq0Zx9Lk2Wc", "ZGVtb2Rl")
	again := writeModule(t, nil, "--demo", "--zone", "example.com")
	if diff := cmp.Diff(clitest.ReadTree(t, dirs.module), clitest.ReadTree(t, again.module)); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
}

func TestSeveralZonesShareABaselineAndEachHasAnExample(t *testing.T) {
	dirs := writeModule(t, nil, "--demo")
	clitest.WantNoText(t, "the module", moduleText(t, dirs.module), append(demoIDs(t), "4tq0Zx9Lk2Wc", "demo-probe")...)
	clitest.WantNoText(t, "the baseline", moduleText(t, dirs.module, "examples/"), "example.com", "example.org",
		"mx1.example.net", "cloudflare_load_balancer_pool\" ")
	clitest.WantText(t, "the baseline", clitest.ReadFile(t, dirs.module, "dns.tf"), `"@/A" =`, `"www/CNAME" =`)
	clitest.WantText(t, "an example", clitest.ReadFile(t, dirs.module, "examples/example_org/main.tf"),
		`domain = "example.org"`, `apex_a = "192.0.2.30"`, `v=spf1 -all`)
	clitest.WantText(t, "the other", clitest.ReadFile(t, dirs.module, "examples/example_com/main.tf"),
		`"security_header" =`, "mx1.example.net", "account_id = var.account_id")
	clitest.WantText(t, "the adoption", clitest.ConfigText(t, dirs.adopt), `module "example_org"`,
		`default_pools = [ cloudflare_load_balancer_pool.account`)
}

func TestRuleIDsSecretsAndOddSpellingsStayOutOfTheModule(t *testing.T) {
	const ruleID = "c164b9177988919407a6d225990b3b27"
	c := clitest.Serve(t, clitest.Must(fake.Demo()))
	c.Set(demoZonePath+"/rulesets", "phase", "http_ratelimit", "rules", `[
		{"id": "`+ruleID+`", "ref": "`+ruleID+`", "action": "log", "enabled": true,
			"expression": "http.host eq \"API.Example.com\""},
		{"id": "2", "ref": "sign", "action": "rewrite", "enabled": true, "expression": "true",
			"action_parameters": {"headers": {"Authorization": {"operation": "set", "value": "hunter2"}}}}]`)
	dirs := writeModule(t, c.Env, "--zone", "example.com")
	clitest.WantNoText(t, "the module", moduleText(t, dirs.module), ruleID, "hunter2", "Example.com")
	clitest.WantText(t, "the module", clitest.ConfigText(t, dirs.module), `\"API.${var.domain}\"`,
		`"http_ratelimit/sign" = contains(local.given_secrets,`, "sensitive = true")
	clitest.WantText(t, "the adoption", clitest.ConfigText(t, dirs.adopt),
		`"http_ratelimit/log" = { expression = "http.host eq \"API.Example.com\"" }`)
	clitest.WantNoText(t, "the adoption", clitest.ConfigText(t, dirs.adopt), "hunter2")
	clitest.WantText(t, "the secrets", clitest.ReadFile(t, dirs.adopt, "secrets.auto.tfvars"), "hunter2")
	clitest.WantText(t, "the ignore rules", clitest.ReadFile(t, dirs.adopt, ".gitignore"), "secrets.auto.tfvars")
	clitest.WantNoText(t, "--no-secrets",
		moduleText(t, writeModule(t, c.Env, "--zone", "example.com", "--no-secrets").adopt), "hunter2")
}

func TestAGapDoesNotThinAModuleSilently(t *testing.T) {
	c := clitest.Serve(t, clitest.Must(fake.Demo()))
	module := func(args ...string) (clitest.Result, string) {
		out := clitest.NewOut(t)
		return clitest.Run(t, c.Env, append([]string{"module", "--zone", "example.com", "--out", out}, args...)...), out
	}
	c.Refuse(demoZonePath + "/pagerules")
	r, out := module()
	r.Want(t, 0, "refused", "page_rule")
	clitest.WantNoText(t, "the warning", r.Stderr, "total_tls") // not in the demo's plan
	clitest.WantText(t, "the README", clitest.ReadFile(t, out, "README.md"), "## Not read", "`cloudflare_page_rule`",
		"`cloudflare_total_tls`")
	for _, args := range [][]string{{"--strict"}, {"--type", "zone,page_rule"}} {
		r, _ = module(args...)
		r.Want(t, 3, "incomplete")
	}
	c.Route(demoZonePath+"/pagerules", &fake.Route{
		Error: &fake.Error{Status: http.StatusNotImplemented, Code: 1, Message: "Broken"},
	})
	r, _ = module()
	r.Want(t, 3, "not read: cloudflare_page_rule", "Broken")
}

// No plan is run here, as no mirror has oVirt's provider.
func TestModuleOfOvirtTakesItsPlacesAsInputs(t *testing.T) {
	dirs := writeModule(t, clitest.StartOvirt(t).Env, "--platform", "ovirt")
	module := clitest.ConfigText(t, dirs.module)
	adoption := clitest.ConfigText(t, dirs.adopt)
	for _, text := range []string{module, adoption} {
		if _, diags := hclsyntax.ParseConfig([]byte(text), "all.tf", hcl.InitialPos); diags.HasErrors() {
			t.Error(diags)
		}
	}
	clitest.WantText(t, "the module", module, `cluster_id = var.external_ids["cluster_`, "ignore_changes",
		"prevent_destroy = true")
	clitest.WantText(t, "the adoption", adoption, `provider "ovirt"`, `variable "ovirt_password"`,
		"to = module.ovirt.ovirt_vm.")
	for _, id := range anyID.FindAllString(moduleText(t, dirs.module), -1) {
		if strings.Trim(id, "01f-") != "" { // the blank template, a stand-in, or a sample
			t.Errorf("the module holds the id %s", id)
		}
	}
}
