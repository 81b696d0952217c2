package starter_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const (
	customRules   = "http_request_firewall_custom"
	redirectRules = "http_request_dynamic_redirect"
	rateLimits    = "http_ratelimit"
)

// serveNineSites serves six sites that differ only in their address and in one threshold, and three odd ones.
func serveNineSites(t *testing.T) (*clitest.Cloud, []site) {
	t.Helper()
	c, sites := serveSites(t, 9)
	for i, s := range sites {
		s.setRules(rateLimits, "rules.0.ratelimit.requests_per_period", fmt.Sprint(100*(i+1)))
		s.Remove(s.path+"/dns_records", "name", "mail._domainkey."+s.domain)
	}
	// The first by name, so that following it would show.
	neglected := sites[0]
	neglected.setSetting("min_tls_version", "value", `"1.0"`)
	neglected.Remove(neglected.path+"/rulesets", "phase", redirectRules)
	neglected.Remove(neglected.path+"/dns_records", "name", "vpn."+neglected.domain)
	neglected.setRecord("status", "comment", "null")
	neglected.Route(neglected.path+"/cache/tiered_cache_smart_topology_enable", &fake.Route{Error: notConfigured})

	sites[1].setRules(redirectRules, "rules.0.action_parameters.from_value.status_code", "302")
	sites[1].setRules(customRules, "rules.1.expression",
		`"http.host eq \"www.site2.example\" and http.request.uri.path eq \"/signin\""`)
	sites[1].setSetting("security_header", "value.strict_transport_security.max_age", "300")

	sites[2].setRules(customRules, "rules", `[{"id": "1", "ref": "no_http", "expression": "not ssl", "action": "block",
		"enabled": true}, `+sites[2].rulesOf(customRules)[1]+`, `+sites[2].rulesOf(customRules)[0]+`]`)
	return c, sites
}

// rulesOf returns the rules of a phase, as JSON.
func (s site) rulesOf(phase string) (rules []string) {
	for _, ruleset := range s.Estate[s.path+"/rulesets"].List {
		if gjson.GetBytes(ruleset, "phase").Str == phase {
			for _, rule := range gjson.GetBytes(ruleset, "rules").Array() {
				rules = append(rules, rule.Raw)
			}
		}
	}
	return rules
}

const newZone = `
module "shop" {
  source     = "../modules/zone"
  domain     = "shop.example"
  account_id = "0123456789abcdef0123456789abcdef"
}
`

// writeNewZone writes the smallest call of a module beside it, and returns the directory.
func (d starterDirs) writeNewZone(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(filepath.Dir(d.adopt), "new")
	clitest.WriteFile(t, dir, "main.tf", newZone)
	return dir
}

// wantSameAsGenerated checks that the adoption says of every object what generate does.
func (d starterDirs) wantSameAsGenerated(t *testing.T, c *clitest.Cloud, scope []string) {
	t.Helper()
	out := clitest.NewOut(t)
	clitest.Run(t, c.Env, append([]string{"generate", "--out", out}, scope...)...).Want(t, 0)
	if diff := cmp.Diff(objectsOf(t, out), objectsOf(t, d.adopt)); diff != "" {
		t.Errorf("the adoption differs (-generate +module):\n%s", diff)
	}
}

func TestNineZonesFollowTheirMajority(t *testing.T) {
	c, sites := serveNineSites(t)
	dirs := writeModule(t, c.Env, siteScope(sites)...)
	dirs.wantSameAsGenerated(t, c, siteScope(sites))

	calls := regexp.MustCompile(`(?ms)^module .*?^}`).FindAllString(clitest.ReadFile(t, dirs.adopt, "main.tf"), -1)
	for _, call := range calls[3:] {
		if lines := strings.Count(call, "\n") + 1; lines >= 10 {
			t.Errorf("a call that follows the majority has %d lines:\n%s", lines, call)
		}
	}
	clitest.WantText(t, "the first call", calls[0], `min_tls_version = { value = "1.0" }`,
		`rulesets = { http_request_dynamic_redirect = null }`, `"vpn/A" = null`, `"status/CNAME" = { comment = null }`,
		`tiered_cache = null`)
	clitest.WantText(t, "the second call", calls[1], `apex_to_www_status_code = 302`,
		`challenge_login_uri_path = "/signin"`, `security_header_max_age = 300`, `api_limit_requests_per_period = 200`)
	clitest.WantNoText(t, "the second call", calls[1], "ruleset_rules", "zone_settings")

	arguments, _ := evaluate(t, dirs.writeNewZone(t))
	clitest.WantText(t, "a new zone", model.JSON(model.Object(arguments)),
		`"setting_id":"min_tls_version","value":"1.2"`, `"status_code":301`, `https://www.shop.example`,
		`"max_age":31536000`, `eq \"/login\"`, `"name":"vpn.shop.example"`, `"comment":"Status page"`)
	clitest.WantNoText(t, "a new zone", model.JSON(model.Object(arguments)), "not ssl", "site1")
	clitest.WantText(t, "the README", clitest.ReadFile(t, dirs.module, "README.md"),
		"`http_ratelimit/api_limit` | `ratelimit` is not a majority's")
}

func TestNineZonesPlanAsImportsOnly(t *testing.T) {
	t.Parallel()
	c, sites := serveNineSites(t)
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool = tool.With(c.Variables)
		dirs := writeModule(t, c.Env, siteScope(sites)...)
		t.Logf("%d imports", dirs.wantImportsOnly(t, tool).Imports())
		clitest.WantText(t, "a new zone", plannedValues(tool.Plan(t, dirs.writeNewZone(t))),
			`"setting_id":"min_tls_version"`, `"value":"1.2"`, `"status_code":301`)
		tool.Lint(t, dirs.module)
	})
}

func TestATieGoesToTheSaferValue(t *testing.T) {
	for weaker := range 2 {
		c, sites := serveSites(t, 2)
		sites[weaker].setSetting("min_tls_version", "value", `"1.0"`)
		sites[weaker].setSetting("always_use_https", "value", `"off"`)
		sites[1-weaker].setSetting("browser_cache_ttl", "value", "60")
		sites[1-weaker].setSetting("browser_cache_ttl", "modified_on", `"2026-05-01T00:00:00Z"`)
		clitest.WantText(t, "the baseline", clitest.ConfigText(t, writeModule(t, c.Env, siteScope(sites)...).module),
			`{ setting_id = "min_tls_version", value = "1.2" }`, `{ setting_id = "always_use_https", value = "on" }`,
			`{ setting_id = "browser_cache_ttl", value = 60 }`)
	}
}

// mutate makes some random changes to a site.
func (s site) mutate(random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	address := func() string { return pick(`"192.0.2.20"`, `"192.0.2.21"`, `"198.51.100.7"`, `"198.51.100.8"`) }
	for _, change := range []func(){
		func() { s.setRecord("vpn", "content", address()) },
		func() { s.setRecord("api", "ttl", pick("60", "300")) },
		func() { s.setRecord("wiki", "content", `"wiki.example.net"`) },
		func() { s.setRecord("status", "comment", pick("null", `"Ours"`)) },
		func() { s.setRecord("status", "content", pick(`"a.example.net"`, `"b.example.net"`)) },
		func() { s.Remove(s.path+"/dns_records", "content", strings.Trim(address(), `"`)) },
		func() { s.Remove(s.path+"/settings", "id", pick("ssl", "http3", "security_header")) },
		func() { s.setSetting("security_header", "value.strict_transport_security.preload", "true") },
		func() { s.setRules(rateLimits, "rules.0.ratelimit.period", pick("10", "120")) },
		func() { s.setRules(rateLimits, "rules.0.ratelimit.characteristics", `["cf.colo.id"]`) },
		func() { s.setRules(rateLimits, "rules.0.ratelimit.requests_to_origin", "true") },
		func() { s.setRules(redirectRules, "rules.0.action_parameters.from_value.target_url", `{"value": "/"}`) },
		func() {
			s.setRules(customRules, "rules.0.expression", pick(`"ip.src in $other"`, `"ip.src in {192.0.2.1}"`))
		},
		func() {
			s.setRules(rateLimits, "rules.0.expression", `"http.host eq \"`+pick("", "v2.", "API.")+s.domain+`\""`)
		},
		func() { s.shuffleRules(random) },
		func() { s.Remove(s.path+"/rulesets", "phase", pick(customRules, redirectRules)) },
	} {
		if random.IntN(3) == 0 {
			change()
		}
	}
}

// shuffleRules adds custom rules, reorders them all, and drops some.
func (s site) shuffleRules(random *rand.Rand) {
	rules := s.rulesOf(customRules)
	for i := range random.IntN(14) {
		rules = append(rules, fmt.Sprintf(`{"id": "%d", "expression": "cf.waf.score lt %d", "action": "block",
			"enabled": true}`, i, random.IntN(3)))
	}
	random.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	s.setRules(customRules, "rules", "["+strings.Join(rules[random.IntN(2):], ",")+"]")
}

func TestAnyZonesAreReproducedByTheirCalls(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			c, sites := serveSites(t, 2+random.IntN(4))
			for _, s := range sites {
				s.mutate(random)
			}
			writeModule(t, c.Env, siteScope(sites)...).wantSameAsGenerated(t, c, siteScope(sites))
		})
	}
}
