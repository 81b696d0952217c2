package cmd_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const demoZonePath = "/zones/b84e51d23ad949f5e198c90b1d4b0087"

// moduleText joins the files of a module, with their paths, but for those under the skipped ones.
func moduleText(t *testing.T, dir string, skipped ...string) string {
	t.Helper()
	var text strings.Builder
	for path, content := range readTree(t, dir) {
		if !slices.ContainsFunc(skipped, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			text.WriteString(path + "\n" + content)
		}
	}
	return text.String()
}

func TestModuleHoldsNothingOfItsSource(t *testing.T) {
	dirs := writeModule(t, nil, "--demo", "--zone", "example.com")
	wantNoText(t, "the module", moduleText(t, dirs.module),
		append(demoIDs(t), "example.com", "example_com", "4tq0Zx9Lk2Wc", "ZGVtb2Rl", "import {", "\nprovider \"")...)
	wantText(t, "the README", readFile(t, dirs.module, "README.md"),
		"`apex_a` | `192.0.2.10`", "`list_office`", "`mail._domainkey/TXT` | a DKIM key", "`domain` | The domain", "`name_servers`", "`wiki/CNAME` †")
	if variables := readFile(t, dirs.module, "variables.tf"); strings.Count(variables, "\nvariable ")-strings.Count(variables, "\n  default ") != 2 {
		t.Errorf("domain and account_id are not the only required inputs:\n%s", variables)
	}
	wantText(t, "the adoption", readFile(t, dirs.adopt, "main.tf"), `source = "../modules/zone"`, "4tq0Zx9Lk2Wc", "ZGVtb2Rl")
	if diff := cmp.Diff(readTree(t, dirs.module), readTree(t, writeModule(t, nil, "--demo", "--zone", "example.com").module)); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
}

func TestSeveralZonesShareABaselineAndEachHasAnExample(t *testing.T) {
	dirs := writeModule(t, nil, "--demo")
	wantNoText(t, "the module", moduleText(t, dirs.module), append(demoIDs(t), "4tq0Zx9Lk2Wc", "demo-probe")...)
	wantNoText(t, "the baseline", moduleText(t, dirs.module, "examples/"), "example.com", "example.org", "mx1.example.net", "cloudflare_load_balancer_pool\" ")
	wantText(t, "the baseline", readFile(t, dirs.module, "dns.tf"), `"@/A" =`, `"www/CNAME" =`)
	wantText(t, "an example", readFile(t, dirs.module, "examples/example_org/main.tf"), `domain = "example.org"`, `apex_a = "192.0.2.30"`, `v=spf1 -all`)
	wantText(t, "the other", readFile(t, dirs.module, "examples/example_com/main.tf"), `"security_header" =`, "mx1.example.net", "account_id = var.account_id")
	wantText(t, "the adoption", configText(t, dirs.adopt), `module "example_org"`, `default_pools = [ cloudflare_load_balancer_pool.account`)
}

func TestWhatBelongsToTheOwnerStaysWithTheOwner(t *testing.T) {
	c := serve(t, must(fake.Demo()))
	owned := [][3]string{
		{"_acme-challenge.www", "TXT", "t0ken-a"}, {"_acme-challenge", "CNAME", "t0ken-b.auth.example.net"},
		{"s1._domainkey", "CNAME", "t0ken-c.mail.example.net"}, {"a", "TXT", "MS=t0ken-d"}, {"a", "TXT", "facebook-domain-verification=t0ken-e"},
		{"_github-challenge-org", "TXT", "t0ken-f"}, {"t0kenname", "CNAME", "gv-x.dv.googlehosted.com"}, {"b", "TXT", "t0kent0kent0kent0kent0ken"},
	}
	shared := [][3]string{{"*._domainkey", "TXT", "v=DKIM1; p="}, {"note", "TXT", "run by the platform team"}, {"alias", "CNAME", "notexample.com"}}
	for i, record := range append(owned, shared...) {
		c.add(demoZonePath+"/dns_records", fmt.Sprintf(`{"id": "%032d", "name": "%s.example.com", "type": %q, "content": %q, "ttl": 1, "proxied": false}`, i+1, record[0], record[1], record[2]))
	}
	dirs := writeModule(t, c.env, "--zone", "example.com")
	wantNoText(t, "the module", moduleText(t, dirs.module), "t0ken")
	for _, record := range shared {
		wantText(t, "the baseline", readFile(t, dirs.module, "dns.tf"), record[2])
	}
	for _, record := range owned {
		wantText(t, "the adoption", readFile(t, dirs.adopt, "main.tf"), record[0], record[2])
	}
}

func TestRuleIDsSecretsAndOddSpellingsStayOutOfTheModule(t *testing.T) {
	const ruleID = "c164b9177988919407a6d225990b3b27"
	c := serve(t, must(fake.Demo()))
	c.set(demoZonePath+"/rulesets", "phase", "http_ratelimit", "rules", `[
		{"id": "`+ruleID+`", "ref": "`+ruleID+`", "action": "log", "enabled": true, "expression": "http.host eq \"API.Example.com\""},
		{"id": "2", "ref": "sign", "action": "rewrite", "enabled": true, "expression": "true",
			"action_parameters": {"headers": {"Authorization": {"operation": "set", "value": "hunter2"}}}}]`)
	dirs := writeModule(t, c.env, "--zone", "example.com")
	wantNoText(t, "the module", moduleText(t, dirs.module), ruleID, "hunter2", "Example.com")
	wantText(t, "the module", configText(t, dirs.module), `\"API.${var.domain}\"`, `"http_ratelimit/sign" = contains(local.given_secrets,`, "sensitive = true")
	wantText(t, "the adoption", configText(t, dirs.adopt), `"http_ratelimit/log" = { expression = "http.host eq \"API.Example.com\"" }`)
	wantNoText(t, "the adoption", configText(t, dirs.adopt), "hunter2")
	wantText(t, "the secrets", readFile(t, dirs.adopt, "secrets.auto.tfvars"), "hunter2")
	wantText(t, "the ignore rules", readFile(t, dirs.adopt, ".gitignore"), "secrets.auto.tfvars")
	wantNoText(t, "--no-secrets", moduleText(t, writeModule(t, c.env, "--zone", "example.com", "--no-secrets").adopt), "hunter2")
}

func TestModuleRefusesBeforeItWritesAnything(t *testing.T) {
	used, applied, generated, fresh := t.TempDir(), t.TempDir(), newOut(t), newOut(t)
	writeFile(t, applied, "terraform.tfstate", `{"version": 4}`)
	writeFile(t, used, "mine.tf", "# mine\n")
	run(t, nil, "generate", "--demo", "--zone", "example.org", "--out", generated).want(t, 0)
	for want, args := range map[string][]string{
		"say where to write":                 {},
		"choose another --out, or pass":      {"--out", used},
		"choose another --adopt, or":         {"--out", fresh, "--adopt", used},
		"holds what generate wrote":          {"--out", fresh, "--adopt", generated, "--force"},
		"could plan to destroy; add --state": {"--out", fresh, "--adopt", applied, "--force"},
		"the same directory":                 {"--out", fresh, "--adopt", fresh + "/."},
		"add --adopt DIR":                    {"--out", fresh, "--state", generated},
		"give --state once":                  {"--out", fresh, "--adopt", fresh + "2", "--state", "a", "--state", "b"},
		"cannot read the state":              {"--out", fresh, "--adopt", fresh + "2", "--state", filepath.Join(used, "mine.tf")},
		"nothing in the scope can go in":     {"--out", fresh, "--match", "no such key"},
	} {
		run(t, nil, append([]string{"module", "--demo"}, args...)...).want(t, 1, want)
		if _, err := os.Stat(fresh); err == nil || len(readTree(t, used)) != 1 {
			t.Fatalf("%v wrote something", args)
		}
	}
}

func TestForceReplacesAnEarlierModuleAndKeepsTheUsersFiles(t *testing.T) {
	out := newOut(t)
	run(t, nil, "module", "--demo", "--out", out).want(t, 0, "objects in the baseline")
	writeFile(t, out, "mine.tf", "# mine\n")
	run(t, nil, "module", "--demo", "--zone", "example.org", "--type", "dns_record", "--out", out, "--force").want(t, 0)
	files := readTree(t, out)
	if files["mine.tf"] == "" || files["rulesets.tf"] != "" || files["examples/example_com/main.tf"] != "" {
		t.Errorf("the user's file is gone, or the earlier run's are not:\n%s", moduleText(t, out))
	}
	wantText(t, "a module that has no zone to create", files["examples/basic/main.tf"], "zone_id = var.zone_id")
}

func TestAGapDoesNotThinAModuleSilently(t *testing.T) {
	c := serve(t, must(fake.Demo()))
	module := func(args ...string) (result, string) {
		out := newOut(t)
		return run(t, c.env, append([]string{"module", "--zone", "example.com", "--out", out}, args...)...), out
	}
	c.refuse(demoZonePath + "/pagerules")
	r, out := module()
	r.want(t, 0, "refused", "page_rule")
	wantText(t, "the README", readFile(t, out, "README.md"), "## Not read", "`cloudflare_page_rule`")
	for _, args := range [][]string{{"--strict"}, {"--type", "zone,page_rule"}} {
		r, _ = module(args...)
		r.want(t, 3, "incomplete")
	}
	c.route(demoZonePath+"/pagerules", &fake.Route{Error: &fake.Error{Status: http.StatusNotImplemented, Code: 1, Message: "Broken"}})
	r, _ = module()
	r.want(t, 3, "not read: cloudflare_page_rule", "Broken")
}
