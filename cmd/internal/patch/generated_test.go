package patch_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
	request := clitest.Must(clitest.ReadLock(t, dir).Request(survey.Request{}))
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, request))
	defer s.Close()
	return clitest.Must(s.Items(nil))
}

// generateApplied generates a directory, and gives it a made-up state.
func generateApplied(t testing.TB, env console.Env, flags ...string) string {
	t.Helper()
	out := clitest.NewOut(t)
	clitest.Run(t, env, append([]string{"generate", "--out", out}, flags...)...).Want(t, 0)
	importedState(t, out, surveyed(t, env, out))
	return out
}

// commentEverywhere makes each configuration file an edited one.
func commentEverywhere(t testing.TB, dir string) {
	t.Helper()
	for name, content := range clitest.ReadTree(t, dir) {
		if strings.HasSuffix(name, ".tf") && !strings.Contains(name, "/") {
			clitest.WriteFile(t, dir, name, "# Ours.\n"+content)
		}
	}
}

func TestLeavesNothingForGenerateToDo(t *testing.T) {
	for _, layout := range []string{"for_each", "flat"} {
		for _, edited := range []bool{false, true} {
			c := serveBeforeTheNight(t)
			out := generateApplied(t, c.Env, "--zone", "example.com", "--layout", layout,
				"--type", "zone,dns_record,ruleset,workers_route")
			if edited {
				commentEverywhere(t, out)
			}
			workAllNight(c)
			maps.Copy(c.Estate, clitest.FixtureEstate(t, "workers_route"))
			c.Load(c.Estate)
			patchBothWays(t, c.Env, out, "--remove-missing").
				Want(t, 2, `+resource "cloudflare_workers_route"`, "zone_id = cloudflare_zone.example_com.id")
			patched := clitest.ReadTree(t, out)
			for _, name := range []string{"dns.tf", "rulesets.tf", "imports.tf"} {
				if workspace.Matches([]byte(patched[name]), clitest.ReadLock(t, out).Files[name]) == edited {
					t.Errorf("%s, %s: it was edited (%t), and the lock file now says otherwise", layout, name, edited)
				}
			}
			clitest.Run(t, c.Env, "generate", "--out", out).Want(t, 0)
			clitest.WantSameTree(t, patched, out)
		}
	}
}

func TestEditsOnlyTheChangedLinesOfALargeFile(t *testing.T) {
	var records []string
	for i := range 1500 {
		records = append(records, clitest.LiveHost(fmt.Sprint("host-", i)))
	}
	for _, edited := range []bool{false, true} {
		c := clitest.ServeZoneWith(t, records...)
		out := generateApplied(t, c.Env, "--zone", "example.com", "--type", "dns_record")
		if size := len(clitest.ReadFile(t, out, "dns.tf")); size < 128<<10 {
			t.Fatalf("%d bytes are parsed as any file is", size)
		}
		if edited {
			commentEverywhere(t, out)
		}
		c.Set(clitest.RecordsPath, "id", "host-7", "ttl", "60")
		c.Set(clitest.RecordsPath, "id", "host-999", "content", `"192.0.2.99"`)
		entry := `"host-%d/A/192.0.2.1" = { name = "host-%[1]d.example.com", type = "A", content = %q, ttl = %d }`
		wantTouched(t, patchBothWays(t, c.Env, out).Stdout, "dns.tf",
			fmt.Sprintf("-"+entry, 7, "192.0.2.1", 1), fmt.Sprintf("+"+entry, 7, "192.0.2.1", 60),
			fmt.Sprintf("-"+entry, 999, "192.0.2.1", 1), fmt.Sprintf("+"+entry, 999, "192.0.2.99", 1))
		patched := clitest.ReadTree(t, out)
		clitest.Run(t, c.Env, "generate", "--out", out).Want(t, 0)
		clitest.WantSameTree(t, patched, out)
	}
}

func TestAnObjectMadeAnewTakesTheKeyThatGenerateWouldGive(t *testing.T) {
	c := serveBeforeTheNight(t)
	out := generateApplied(t, c.Env, "--zone", "example.com", "--type", "dns_record")
	for name, content := range clitest.ReadTree(t, out) { // as git checks it out on Windows
		clitest.WriteFile(t, out, name, strings.ReplaceAll(content, "\n", "\r\n"))
	}
	clitest.RenameFile(t, out, "imports.tf", "imports.txt")
	c.Remove(clitest.RecordsPath, "id", "old")
	c.Add(clitest.RecordsPath, strings.Replace(clitest.LiveHost("old"), `"id": "old"`, `"id": "successor"`, 1))
	patchBothWays(t, c.Env, out).Want(t, 2, "--- /dev/null +++ b/imports.tf", "+removed {")
	code := clitest.ReadFile(t, out, "dns.tf")
	clitest.WantText(t, "the records", code, `"old/A/192.0.2.1-`+mappings.Digest(clitest.ZoneID+"/successor")+`" =`)
	clitest.WantNoText(t, "the records", code, `"old/A/192.0.2.1" `)
	lock := clitest.ReadLock(t, out)
	isUnedited := workspace.Matches([]byte(code), lock.Files["dns.tf"])
	if len(lock.Objects) != 6 || !isUnedited || strings.Count(code, "\n") != strings.Count(code, "\r\n") {
		t.Errorf("%d objects, and the records are:\n%q", len(lock.Objects), code)
	}
}

func TestWorksOnEachPartOfASplitDirectory(t *testing.T) {
	c, out := serveBeforeTheNight(t), clitest.NewOut(t)
	clitest.Run(t, c.Env, "generate", "--zone", "example.com", "--type", "dns_record", "--split", "zone", "--out", out).
		Want(t, 0)
	importedState(t, out+"/zones/example.com", surveyed(t, c.Env, out))
	workAllNight(c)
	patchBothWays(t, c.Env, out, "--remove-missing").
		Want(t, 2, "+++ b/zones/example.com/dns.tf", "3 changed, 1 added, 1 removed")
}

func TestRefersToNewObjectsAndEditsBodies(t *testing.T) {
	const account, pools = "/accounts/" + clitest.AccountID, "/accounts/" + clitest.AccountID + "/load_balancers/pools"
	c := clitest.Serve(t, clitest.FixtureEstate(t, "load_balancer", "load_balancer_pool", "workers_script"))
	out := generateApplied(t, c.Env, "--zone", "example.com", "--account", clitest.AccountID,
		"--type", "load_balancer,load_balancer_pool,workers_script")
	commentEverywhere(t, out)
	north := strings.NewReplacer(`"west"`, `"north"`, "02690b57eb39550ea241cb1fbdf34d78", "4e0")
	c.Add(pools, north.Replace(string(c.Estate[pools].List[1])))
	c.Set(clitest.ZonePath+"/load_balancers", "name", "shop.example.com", "fallback_pool", `"4e0"`)
	script := *c.Estate[account+"/workers/scripts/legacy/content/v2"]
	script.Raw += "// mended\r\n"
	c.Route(account+"/workers/scripts/legacy/content/v2", &script)
	patchBothWays(t, c.Env, out).
		Want(t, 2, "+ fallback_pool = cloudflare_load_balancer_pool.account_north.id", "holds it for review")
	const body = "files/workers_script/account_legacy.js"
	got := clitest.ReadFile(t, out, body)
	if got != script.Raw || clitest.ReadLock(t, out).Files[body] != workspace.Hash([]byte(got)) {
		t.Errorf("the script, or its hash, is not the live one: %q", got)
	}
}

func TestShowsNoSecret(t *testing.T) {
	header := func(token, other string) string {
		const action = `"rewrite", "action_parameters": {"headers": {
			"Authorization": {"operation": "set", "value": %q}, "X-Site": {"operation": "set", "value": %q}}}`
		return strings.Replace(liveRule("one"), `"block"`, fmt.Sprintf(action, token, other), 1)
	}
	c := clitest.ServeZoneWith(t)
	setRules(c, header("first-token", "a"))
	out := generateApplied(t, c.Env, "--zone", "example.com", "--type", "ruleset")
	check := func(texts ...string) {
		t.Helper()
		output := clitest.Run(t, c.Env, "patch", out).Want(t, 2, texts...).Output()
		clitest.WantNoText(t, "the output", output, "first-token", "second-token")
	}
	setRules(c, header("second-token", "b"))
	check("it holds a secret live: (sensitive)", `value = "b"`)

	code := clitest.ReadFile(t, out, "rulesets.tf")
	start := strings.Index(code, "nonsensitive(")
	end := start + strings.Index(code[start:], ")") + 1
	clitest.WriteFile(t, out, "rulesets.tf", code[:start]+`"first-token"`+code[end:])
	check("it holds a secret")

	clitest.WriteFile(t, out, "rulesets.tf", "")
	clitest.WriteFile(t, out, "imports.tf", "")
	clitest.WriteFile(t, out, "terraform.tfstate", clitest.SavedState())
	check("unmanaged cloudflare_ruleset", "it holds a secret")
	if r := clitest.Run(t, c.Env, "patch", out); r.Stdout != "" {
		t.Errorf("an object with a secret was added:\n%s", r.Stdout)
	}
}

func TestEditsOvirtThroughTheSameCode(t *testing.T) {
	e := clitest.StartOvirt(t)
	out := generateApplied(t, e.Env, "--platform", "ovirt")
	commentEverywhere(t, out)
	e.Edit("vms", "<comment></comment>", "<comment>by hand</comment>")
	e.Edit("vms", "<affinity>pinned</affinity>", "<affinity>user_migratable</affinity>")
	e.Edit("vms", "<address>192.0.2.5</address>", "<address>192.0.2.6</address>") // ignore_changes names this
	wantTouched(t, patchBothWays(t, e.Env, out).Stdout, "vms.tf",
		`+comment = "by hand"`,
		`-placement_policy_affinity = "pinned"`, `+placement_policy_affinity = "user_migratable"`)
}

func TestAddsEveryFixtureAsGenerateWould(t *testing.T) {
	t.Parallel()
	fixtures := clitest.LoadFixtures(t)
	c, out := clitest.Serve(t, clitest.FixtureEstate(t)), clitest.NewOut(t)
	clitest.Run(t, c.Env, "generate", "--account", clitest.AccountID, "--all-zones", "--type", "zone", "--out", out).
		Want(t, 0)
	importedState(t, out, clitest.FixtureItems(t, c))
	r := patchBothWays(t, c.Env, out, clitest.FixtureScope(fixtures)...)
	clitest.WantNoText(t, r.Stderr, r.Stderr,
		"does not give the live object", "cannot be edited safely", "seems to declare")
	for _, f := range fixtures {
		clitest.WantNoText(t, "the output", r.Output(), f.Secrets...)
	}
	fresh := clitest.GenerateFixtures(t, c, fixtures)
	importedState(t, fresh, clitest.FixtureItems(t, c))
	// The references take their values from the whole state.
	clitest.WriteFile(t, out, "terraform.tfstate", clitest.ReadFile(t, fresh, "terraform.tfstate"))
	whole, added := evaluated(fresh), evaluated(out)
	for address, attributes := range added {
		if !model.Equal(attributes, whole[address]) {
			t.Errorf("%s is\n%s\nand generate writes\n%s", address, model.JSON(attributes), model.JSON(whole[address]))
		}
	}
	if len(added) < len(whole)*3/4 {
		t.Errorf("only %d of %d objects were added", len(added), len(whole))
	}
}

// A large file of import blocks is not parsed until an edit needs it.
func TestALargeFileOfImportsChangesNothingInAPatch(t *testing.T) {
	for _, kinds := range []string{"changed", "changed,unmanaged,missing"} {
		var patched []map[string]string
		for _, padding := range []string{"", "# " + strings.Repeat("x", 2<<20) + "\n"} {
			c := serveBeforeTheNight(t)
			out := generateApplied(t, c.Env, "--zone", "example.com", "--type", "dns_record")
			imports := padding + clitest.ReadTree(t, out)["imports.tf"]
			lock := clitest.ReadLock(t, out)
			lock.Files["imports.tf"] = workspace.Hash([]byte(imports))
			clitest.WriteFile(t, out, "imports.tf", imports)
			clitest.WriteFile(t, out, workspace.LockFile, string(clitest.Must(lock.Encode())))
			workAllNight(c)
			clitest.Run(t, c.Env, "patch", out, "--write", "--remove-missing", "--only", kinds).Want(t, 2, "Patched")
			files := clitest.ReadTree(t, out)
			patched = append(patched, map[string]string{
				"dns.tf": files["dns.tf"], "imports.tf": strings.TrimPrefix(files["imports.tf"], padding),
			})
		}
		if difference := cmp.Diff(patched[0], patched[1]); difference != "" {
			t.Errorf("--only %s (-small +large):\n%.2000s", kinds, difference)
		}
	}
}
