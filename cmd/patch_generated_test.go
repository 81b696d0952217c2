package cmd_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// surveyed converts what a generated directory's scope holds.
func surveyed(t testing.TB, env console.Env, dir string) []*mappings.Item {
	t.Helper()
	s := must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, must(readLock(t, dir).Request(survey.Request{}))))
	defer s.Close()
	return must(s.Items(nil))
}

// generateApplied generates a directory, and gives it a made-up state.
func generateApplied(t testing.TB, env console.Env, flags ...string) string {
	t.Helper()
	out := newOut(t)
	run(t, env, append([]string{"generate", "--out", out}, flags...)...).want(t, 0)
	importedState(t, out, surveyed(t, env, out))
	return out
}

// commentEverywhere makes each configuration file an edited one.
func commentEverywhere(t testing.TB, dir string) {
	t.Helper()
	for name, content := range readTree(t, dir) {
		if strings.HasSuffix(name, ".tf") && !strings.Contains(name, "/") {
			writeFile(t, dir, name, "# Ours.\n"+content)
		}
	}
}

func TestPatchLeavesNothingForGenerateToDo(t *testing.T) {
	for _, layout := range []string{"for_each", "flat"} {
		for _, edited := range []bool{false, true} {
			c := serveBeforeTheNight(t)
			out := generateApplied(t, c.env, "--zone", "example.com", "--type", "zone,dns_record,ruleset,workers_route", "--layout", layout)
			if edited {
				commentEverywhere(t, out)
			}
			workAllNight(c)
			maps.Copy(c.estate, fixtureEstate(t, "workers_route"))
			c.Load(c.estate)
			patchBothWays(t, c.env, out, "--remove-missing").want(t, 2, `+resource "cloudflare_workers_route"`, "zone_id = cloudflare_zone.example_com.id")
			patched := readTree(t, out)
			for _, name := range []string{"dns.tf", "rulesets.tf", "imports.tf"} {
				if workspace.Matches([]byte(patched[name]), readLock(t, out).Files[name]) == edited {
					t.Errorf("%s, %s: it was edited (%t), and the lock file now says otherwise", layout, name, edited)
				}
			}
			run(t, c.env, "generate", "--out", out).want(t, 0)
			wantSameTree(t, patched, out)
		}
	}
}

func TestPatchKeepsAMissingObjectInTheLockFile(t *testing.T) {
	c := serveBeforeTheNight(t)
	out := generateApplied(t, c.env, "--zone", "example.com", "--type", "dns_record")
	for name, content := range readTree(t, out) { // as git checks it out on Windows
		writeFile(t, out, name, strings.ReplaceAll(content, "\n", "\r\n"))
	}
	renameFile(t, out, "imports.tf", "imports.txt")
	c.remove(driftRecords, "id", "old")
	c.add(driftRecords, strings.Replace(liveHost("old"), `"id": "old"`, `"id": "successor"`, 1))
	patchBothWays(t, c.env, out).want(t, 2, "--remove-missing", "--- /dev/null +++ b/imports.tf")
	code := readFile(t, out, "dns.tf")
	wantText(t, "the records", code, `"old/A/192.0.2.1" =`, `"old/A/192.0.2.1-`+mappings.Digest(zoneID+"/successor")+`" =`)
	if lock := readLock(t, out); len(lock.Objects) != 6 || !workspace.Matches([]byte(code), lock.Files["dns.tf"]) || strings.Count(code, "\n") != strings.Count(code, "\r\n") {
		t.Errorf("%d objects, and the records are:\n%q", len(lock.Objects), code)
	}
}

func TestPatchWorksOnEachPartOfASplitDirectory(t *testing.T) {
	c, out := serveBeforeTheNight(t), newOut(t)
	run(t, c.env, "generate", "--zone", "example.com", "--type", "dns_record", "--split", "zone", "--out", out).want(t, 0)
	importedState(t, out+"/zones/example.com", surveyed(t, c.env, out))
	workAllNight(c)
	patchBothWays(t, c.env, out, "--remove-missing").want(t, 2, "+++ b/zones/example.com/dns.tf", "3 changed, 1 added, 1 removed")
}

func TestPatchRefersToNewObjectsAndEditsBodies(t *testing.T) {
	const account, pools = "/accounts/" + accountID, "/accounts/" + accountID + "/load_balancers/pools"
	c := serve(t, fixtureEstate(t, "load_balancer", "load_balancer_pool", "workers_script"))
	out := generateApplied(t, c.env, "--zone", "example.com", "--account", accountID, "--type", "load_balancer,load_balancer_pool,workers_script")
	commentEverywhere(t, out)
	c.add(pools, strings.NewReplacer(`"west"`, `"north"`, "02690b57eb39550ea241cb1fbdf34d78", "4e0").Replace(string(c.estate[pools].List[1])))
	c.set(zonePath+"/load_balancers", "name", "shop.example.com", "fallback_pool", `"4e0"`)
	script := *c.estate[account+"/workers/scripts/legacy/content/v2"]
	script.Raw += "// mended\r\n"
	c.route(account+"/workers/scripts/legacy/content/v2", &script)
	patchBothWays(t, c.env, out).want(t, 2, "+ fallback_pool = cloudflare_load_balancer_pool.account_north.id", "holds it for review")
	const body = "files/workers_script/account_legacy.js"
	if got := readFile(t, out, body); got != script.Raw || readLock(t, out).Files[body] != workspace.Hash([]byte(got)) {
		t.Errorf("the script, or its hash, is not the live one: %q", got)
	}
}

func TestPatchShowsNoSecret(t *testing.T) {
	header := func(token, other string) string {
		return strings.Replace(liveRule("one"), `"block"`, `"rewrite", "action_parameters": {"headers": {"Authorization": {"operation": "set", "value": "`+token+
			`"}, "X-Site": {"operation": "set", "value": "`+other+`"}}}`, 1)
	}
	c := serveZoneWith(t)
	c.setRules(header("first-token", "a"))
	out := generateApplied(t, c.env, "--zone", "example.com", "--type", "ruleset")
	check := func(texts ...string) {
		t.Helper()
		wantNoText(t, "the output", run(t, c.env, "patch", out).want(t, 2, texts...).output(), "first-token", "second-token")
	}
	c.setRules(header("second-token", "b"))
	check("it holds a secret live: (sensitive)", `value = "b"`)

	code := readFile(t, out, "rulesets.tf")
	start := strings.Index(code, "nonsensitive(")
	writeFile(t, out, "rulesets.tf", code[:start]+`"first-token"`+code[start+strings.Index(code[start:], ")")+1:])
	check("it holds a secret")

	writeFile(t, out, "rulesets.tf", "")
	writeFile(t, out, "imports.tf", "")
	writeFile(t, out, "terraform.tfstate", savedState())
	check("unmanaged cloudflare_ruleset", "it holds a secret")
	if r := run(t, c.env, "patch", out); r.stdout != "" {
		t.Errorf("an object with a secret was added:\n%s", r.stdout)
	}
}

func TestPatchEditsOvirtThroughTheSameCode(t *testing.T) {
	e := clitest.StartOvirt(t)
	out := generateApplied(t, e.Env, "--platform", "ovirt")
	commentEverywhere(t, out)
	e.Edit("vms", "<comment></comment>", "<comment>by hand</comment>")
	e.Edit("vms", "<affinity>pinned</affinity>", "<affinity>user_migratable</affinity>")
	e.Edit("vms", "<address>192.0.2.5</address>", "<address>192.0.2.6</address>") // ignore_changes names this
	wantTouched(t, patchBothWays(t, e.Env, out).stdout, "vms.tf",
		`+comment = "by hand"`, `-placement_policy_affinity = "pinned"`, `+placement_policy_affinity = "user_migratable"`)
}

func TestPatchAddsEveryFixtureAsGenerateWould(t *testing.T) {
	t.Parallel()
	fixtures := loadFixtures(t)
	c, out := serve(t, fixtureEstate(t)), newOut(t)
	run(t, c.env, "generate", "--account", accountID, "--all-zones", "--type", "zone", "--out", out).want(t, 0)
	importedState(t, out, fixtureItems(t, c))
	r := patchBothWays(t, c.env, out, fixtureScope(fixtures)...)
	wantNoText(t, r.stderr, r.stderr, "does not give the live object", "cannot be edited safely", "seems to declare")
	for _, f := range fixtures {
		wantNoText(t, "the output", r.output(), f.Secrets...)
	}
	fresh := generateFixtures(t, c, fixtures)
	importedState(t, fresh, fixtureItems(t, c))
	writeFile(t, out, "terraform.tfstate", readFile(t, fresh, "terraform.tfstate")) // for the references
	whole, added := evaluated(fresh), evaluated(out)
	for address, attributes := range added {
		maps.DeleteFunc(whole[address], func(name string, v model.Value) bool { _, passed := attributes[name]; return v == nil && !passed })
		if !model.Equal(attributes, whole[address]) {
			t.Errorf("%s is\n%s\nand generate writes\n%s", address, model.JSON(attributes), model.JSON(whole[address]))
		}
	}
	if len(added) < len(whole)*3/4 {
		t.Errorf("only %d of %d objects were added", len(added), len(whole))
	}
}
