package starter_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// starterDirs are the directories of one run of module --adopt.
type starterDirs struct{ module, adopt string }

func writeModule(t *testing.T, env console.Env, args ...string) starterDirs {
	t.Helper()
	top := t.TempDir()
	dirs := starterDirs{filepath.Join(top, "modules", "zone"), filepath.Join(top, "live")}
	clitest.Run(t, env, append([]string{"module", "--out", dirs.module, "--adopt", dirs.adopt}, args...)...).Want(t, 0)
	return dirs
}

// wantSound checks the module with fmt, validate, tflint and its own tests.
func (d starterDirs) wantSound(t *testing.T, tool plantest.Tool) {
	t.Helper()
	tool.Lint(t, d.module)
	clitest.WantText(t, "the module's tests", string(tool.Run(t, d.module, "test", "-no-color")), "passed, 0 failed")
}

// wantImportsOnly checks that the adoption imports every object that it declares, and nothing else.
func (d starterDirs) wantImportsOnly(t *testing.T, tool plantest.Tool) plantest.Plan {
	t.Helper()
	plan := tool.Plan(t, d.adopt)
	plan.WantNoChanges(t)
	want := strings.Count(clitest.ReadFile(t, d.adopt, "imports.tf"), "import {")
	if plan.Imports() != want || len(plan.Changes) != want {
		t.Errorf("%d clean imports among %d changes, want %d", plan.Imports(), len(plan.Changes), want)
	}
	return plan
}

// actionsOf counts a plan's changes by action, without those that change nothing.
func actionsOf(plan plantest.Plan) string {
	counts := map[string]int{}
	for _, change := range plan.Changes {
		if change.Action() != "no-op" {
			counts[change.Action()]++
		}
	}
	return fmt.Sprint(counts)
}

func plannedValues(plan plantest.Plan) string {
	var text strings.Builder
	for _, change := range plan.Changes {
		text.WriteString(change.Address + " " + model.JSON(change.Change.After) + "\n")
	}
	return text.String()
}

// appliedState generates a scope, applies it, and returns the directory.
func appliedState(t *testing.T, c *clitest.Cloud, tool plantest.Tool, scope ...string) (dir string, objects int) {
	t.Helper()
	dir = clitest.NewOut(t)
	clitest.Run(t, c.Env, append([]string{"generate", "--out", dir}, scope...)...).Want(t, 0)
	return dir, tool.Adopt(t, dir).Imports()
}

func planOnState(t *testing.T, tool plantest.Tool, dir, stateDir string) plantest.Plan {
	t.Helper()
	clitest.WriteFile(t, dir, "terraform.tfstate", clitest.ReadFile(t, stateDir, "terraform.tfstate"))
	return tool.Plan(t, dir)
}

func wantMovesOnly(t *testing.T, plan plantest.Plan, objects int) {
	t.Helper()
	plan.WantNoChanges(t)
	if plan.Imports() > 0 || len(plan.Changes) != objects {
		t.Errorf("%d imports among %d objects, want none among %d", plan.Imports(), len(plan.Changes), objects)
	}
	for _, change := range plan.Changes {
		if strings.HasPrefix(change.Address, "module.") && change.Moved == "" {
			t.Errorf("%s was not moved", change.Address)
		}
	}
}

var anyID = regexp.MustCompile(`[0-9a-f]{32}|[0-9a-f]{8}-[0-9a-f-]{27}`)

// demoIDs returns the ids of the demo's objects, but for Cloudflare's own ruleset, which is the same for all.
func demoIDs(t *testing.T) []string {
	t.Helper()
	ids := anyID.FindAllString(clitest.ReadFile(t, clitest.RepositoryPath("providers/cloudflare/fake"), "demo.json"),
		-1)
	return slices.DeleteFunc(ids, func(id string) bool { return id == managedRuleset })
}

const newTeam = `
resource "terraform_data" "later" {}

module "shop" {
  source     = "../modules/zone"
  domain     = "shop.example"
  account_id = "0123456789abcdef0123456789abcdef"

  origins      = { apex_a = "203.0.113.1" }
  external_ids = { list_office = "ours", workers_script_geo = terraform_data.later.id }

  dns_records = {
    "www/CNAME" = { proxied = false }
    "vpn/A"     = null
    "new/A"     = { name = "new.shop.example", type = "A", content = terraform_data.later.id, ttl = 60 }
  }
  zone_settings = { browser_cache_ttl = { value = 200 } }
  page_rules    = { "www/blog/*" = { priority = 7 } }
  tiered_cache  = null

  ruleset_rules = {
    "http_request_firewall_custom/last"            = { action = "log", expression = "ssl" }
    "http_request_firewall_custom/second"          = { action = "block", expression = "not ssl", position = 15 }
    "http_request_firewall_custom/challenge_login" = { enabled = false }
    "http_ratelimit/api_limit"                     = null
  }
}
`

func TestModuleOfAZoneServesANewTeamAndItsSource(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.Must(fake.Demo()))
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool = tool.With(c.Variables)
		dirs := writeModule(t, c.Env, "--zone", "example.com")
		dirs.wantSound(t, tool)

		team := filepath.Join(filepath.Dir(dirs.adopt), "team")
		clitest.WriteFile(t, team, "main.tf", newTeam)
		plan := tool.Plan(t, team)
		if got, want := actionsOf(plan), fmt.Sprintf("map[create:%d]", len(plan.Changes)); got != want {
			t.Errorf("a new team plans %s, want %s", got, want)
		}
		planned := plannedValues(plan)
		clitest.WantNoText(
			t,
			"the plan",
			planned,
			append(demoIDs(t), "example.com", "vpn.", "cloudflare_tiered_cache", "cfargotunnel", "verification",
				"api_limit")...)
		clitest.WantText(t, "the plan", planned, `"content":"203.0.113.1"`, `"content":"192.0.2.20"`,
			`"name":"new.shop.example"`, `ip.src in $ours`,
			`"name":"www.shop.example","priority":null,"private_routing":null,"proxied":false`, `"value":200`,
			`"flags":0`, `"priority":7,"status":"active","target":"www.shop.example/blog/*"`,
			`"pattern":"www.shop.example/geo*"`)
		inOrder := regexp.MustCompile(`\$ours.*"not ssl".*"enabled":false,.*/login.*"expression":"ssl"`)
		if !inOrder.MatchString(planned) {
			t.Errorf("the custom rules are not in order of position, with one disabled:\n%s", planned)
		}

		tool.Run(t, dirs.adopt, "apply", "-no-color", dirs.wantImportsOnly(t, tool).File)
		clitest.WriteFile(t, dirs.adopt, "imports.tf", "")
		clitest.EditFile(t, dirs.adopt, "main.tf", "dns_records = {", "dns_records = {\n\"api/A\" = null")
		got := actionsOf(tool.Plan(t, dirs.adopt))
		if got != "map[delete:1]" {
			t.Errorf("removing one record plans %s", got)
		}
	})
}

func TestModuleAdoptsAStateByMovesAlone(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.Must(fake.Demo()))
	scope := []string{"--account", fake.DemoAccount, "--all-zones"}
	plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
		tool = tool.With(c.Variables)
		state, objects := appliedState(t, c, tool, scope...)
		dirs := writeModule(t, c.Env, append(scope, "--state", state)...)
		dirs.wantSound(t, tool)
		dirs.wantImportsOnly(t, tool)
		wantMovesOnly(t, planOnState(t, tool, dirs.adopt, state), objects)
		for _, example := range []string{"basic", "example_com"} {
			tool.Lint(t, filepath.Join(dirs.module, "examples", example))
		}

		narrower := writeModule(t, c.Env, "--zone", "example.org", "--match", "www/*", "--state", state)
		got := actionsOf(planOnState(t, tool, narrower.adopt, state))
		if !strings.HasPrefix(got, "map[forget:") || strings.Contains(got, " ") {
			t.Errorf("a state that holds more than was read plans %s, want objects forgotten and nothing else", got)
		}
	})
}

var onlyFixtures = flag.String("fixtures", "", "plan only the fixtures whose type matches this regular expression")

func chosenFixtures(t *testing.T) []clitest.Fixture {
	t.Helper()
	pattern := regexp.MustCompile(*onlyFixtures)
	isOther := func(f clitest.Fixture) bool { return !pattern.MatchString(f.Type) }
	return slices.DeleteFunc(clitest.LoadFixtures(t), isOther)
}

var notConfigured = &fake.Error{Status: http.StatusNotFound, Code: 1000, Message: "Not found"}

// addEmptyZone adds a zone that has every product and no object. Left alone, the fake would put it on the Free plan.
func addEmptyZone(c *clitest.Cloud) {
	const id = "0e5b7d1c2f3a4b5c6d7e8f9a0b1c2d3e"
	c.Add("/zones", `{"id": "`+id+`", "name": "empty.example", "status": "active", "type": "full", "paused": false,
		"account": {"id": "`+clitest.AccountID+`"}}`)
	for _, listing := range []string{
		"acm/custom_trust_store", "content-upload-scan/payloads", "custom_hostnames",
		"leaked-credential-checks/detections",
	} {
		c.Route("/zones/"+id+"/"+listing, &fake.Route{List: []json.RawMessage{}})
	}
	for _, singleton := range []string{
		"acm/total_tls", "api_gateway/configuration", "argo/smart_routing", "cache/cache_reserve",
		"cache/regional_tiered_cache",
	} {
		c.Route("/zones/"+id+"/"+singleton, &fake.Route{Error: notConfigured})
	}
}

func TestModulesOfEveryCloudflareFixtureAreSoundAndAdoptTheirSource(t *testing.T) {
	t.Parallel()
	c := clitest.Serve(t, clitest.FixtureEstate(t))
	fixtures := chosenFixtures(t)
	// Beside an empty zone nothing is shared, so that every object goes in through an input.
	addEmptyZone(c)
	for name, scope := range map[string][]string{
		"zone": {"--zone", clitest.ZoneID}, "account": {"--account", clitest.AccountID},
		"pair": {"--zone", clitest.ZoneID, "--zone", "empty.example"},
	} {
		kind := strings.TrimPrefix(scope[0], "--")
		for _, f := range fixtures {
			if slices.Contains(clitest.CloudflareCatalog().Type(f.Type).Roots, kind) {
				scope = append(scope, "--type", f.Type)
			}
		}
		t.Run(name, func(t *testing.T) {
			dirs := writeModule(t, c.Env, scope...)
			for path, content := range clitest.ReadTree(t, dirs.module) {
				clitest.WantNoText(t, path, content, clitest.ZoneID, clitest.AccountID)
				for _, f := range fixtures {
					clitest.WantNoText(t, path, content, f.Secrets...)
				}
			}
			plantest.EachTool(t, clitest.CloudflareProvider(), func(t *testing.T, tool plantest.Tool) {
				dirs := writeModule(t, c.Env, scope...)
				dirs.wantImportsOnly(t, tool.With(c.Variables))
				if name != "pair" {
					dirs.wantSound(t, tool)
				}
			})
		})
	}
}
