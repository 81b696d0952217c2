package drift_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// serveHosts serves a zone with a clitest.LiveHost of each name.
func serveHosts(t testing.TB, names ...string) *clitest.Cloud {
	t.Helper()
	records := make([]string, len(names))
	for i, name := range names {
		records[i] = clitest.LiveHost(name)
	}
	return clitest.ServeZoneWith(t, records...)
}

// savedHost is a clitest.SavedHost whose resource has the record's name.
func savedHost(name string) string { return clitest.SavedHost("cloudflare_dns_record."+name, name) }

// list has a path of the zone answer with a listing.
func list(c *clitest.Cloud, path string, entries ...string) {
	c.Route(clitest.ZonePath+path, &fake.Route{List: clitest.RawEntries(entries...)})
}

// answer has a path of the zone answer with one object.
func answer(c *clitest.Cloud, path, body string) {
	c.Route(clitest.ZonePath+path, &fake.Route{Result: json.RawMessage(body)})
}

const workerRoute = `{"id": "w", "pattern": "example.com/*"}`

func TestDriftDemoShowsEachKindOfFindingInEveryFormat(t *testing.T) {
	t.Parallel()
	s := clitest.DriftReport(t, nil, 2, "--demo").Summary
	if min(s.InSync, s.Changed, s.Missing, s.Unmanaged, s.Unknown, s.High) == 0 {
		t.Errorf("a kind is lacking: %+v", s)
	}
	dir := t.TempDir()
	args := []string{"drift", "--demo", "--output", filepath.Join(dir, "text")}
	texts := map[string]string{
		"json":       `"kind": "demo"`,
		"markdown":   "### High severity",
		"html":       "<!doctype html>",
		"prometheus": `import_infra_drift_objects{platform="cloudflare",status="missing"} 1`,
		"slack":      `"type": "header"`,
	}
	for format := range texts {
		args = append(args, "--also", format+"="+filepath.Join(dir, format))
	}
	if r := clitest.Run(t, nil, args...).Want(t, 2); r.Stdout != "" {
		t.Errorf("stdout has %s", r.Stdout)
	}
	texts["text"] = "with a sample state"
	for format, text := range texts {
		clitest.WantText(t, format, clitest.ReadFile(t, dir, format), text)
	}
}

// recordSpellings are records as a hand-written state has them, and as the API does.
var recordSpellings = [][2]string{
	{
		`"name": "@", "type": "AAAA", "content": "2001:DB8:0::1", "ttl": 1.0`,
		`"name": "example.com", "type": "AAAA", "content": "2001:db8::1", "ttl": 1`,
	},
	{
		`"name": "WWW", "type": "CNAME", "content": "@"`,
		`"name": "www.example.com", "type": "CNAME", "content": "example.com", "settings": {"flatten_cname": false}`,
	},
	{
		`"name": "bücher.example.com.", "type": "MX", "content": "MX.example.net."`,
		`"name": "xn--bcher-kva.example.com", "type": "MX", "content": "mx.example.net"`,
	},
	{
		`"name": "t", "type": "TXT", "content": "say \"a\" b", "tags": ["b", "a"]`,
		`"name": "t.example.com", "type": "TXT", "content": "\"say \\\"a\" \"\\\" b\"", "tags": ["a", "b"]`,
	},
	{
		`"name": "c", "type": "CAA", "content": "0 issue ca.example", "data": null`,
		`"name": "c.example.com", "type": "CAA", "content": "0 issue \"ca.example\"",
			"data": {"flags": 0, "tag": "issue", "value": "ca.example"}`,
	},
	{
		`"name": "d", "type": "CAA", "content": null,
			"data": {"flags": {"type": "string", "value": "128"}, "tag": "issue", "value": "ca.example", "port": null}`,
		`"name": "d.example.com", "type": "CAA", "content": "128 issue \"ca.example\"",
			"data": {"flags": 128, "tag": "issue", "value": "ca.example"}`,
	},
	{
		`"name": "_s._tcp", "type": "SRV", "priority": null,
			"data": {"priority": 5, "weight": 0, "port": 1, "target": "S.example.net."}`,
		`"name": "_s._tcp.example.com", "type": "SRV", "priority": 5, "content": "0 1 s.example.net",
			"data": {"priority": 5, "weight": 0, "port": 1, "target": "s.example.net"}`,
	},
}

func TestDriftTakesAHandWrittenSpellingForWhatItMeans(t *testing.T) {
	saved := []string{clitest.SavedResource("cloudflare_page_rule.p", `"id": "p", "target": "example.com/",
		"priority": 1, "status": "active", "actions": {"ssl": "full", "disable_apps": false}`)}
	var live []string
	for i, pair := range recordSpellings {
		name := string(rune('a' + i))
		id := fmt.Sprintf(`"id": %q, `, name)
		saved = append(saved, clitest.SavedResource("cloudflare_dns_record."+name, id+pair[0]))
		live = append(live, "{"+id+pair[1]+"}")
	}
	c := clitest.ServeZoneWith(t, live...)
	list(c, "/pagerules", `{"id": "p", "priority": 1, "status": "active",
		"targets": [{"constraint": {"value": "example.com/"}}], "actions": [{"id": "ssl", "value": "full"}]}`)
	state := clitest.SaveState(t, saved...)
	if report := clitest.DriftReport(t, c.Env, 0, "--state", state); report.Summary.InSync != len(saved) {
		t.Errorf("%+v", report.Summary)
	}

	c.Set(clitest.RecordsPath, "id", "d", "content", `"\"Say \\\"a\\\" b\""`)
	c.Set(clitest.RecordsPath, "id", "g", "data.port", "2")
	c.Set(clitest.RecordsPath, "id", "g", "content", `"0 2 s.example.net"`)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state),
		`changed cloudflare_dns_record.d: content updated "say \"a\" b" -> "\"Say \\\"a\\\" b\""`,
		"changed cloudflare_dns_record.g: data.port updated 1 -> 2")
}

func TestDriftJoinsStatesAndCountsWhatItCannotCheck(t *testing.T) {
	c := serveHosts(t, "a", "b", "new")
	c.Set(clitest.RecordsPath, "id", "b", "proxied", "true")
	first := clitest.SaveState(t,
		clitest.SavedHost(`module.dns["x"].cloudflare_dns_record.this[0]`, "a"),
		savedHost("gone"),
		clitest.SavedResource("cloudflare_no_such_type.x", `"id": "x"`),
		clitest.SavedResource("random_id.x", `"id": "x"`),
	)
	second := clitest.SavedState(savedHost("b"), clitest.SavedHost("cloudflare_dns_record.twice", "a"))
	clitest.RunWithInput(t, c.Env, second, "drift", "--state", first, "--state", "-").Want(t, 2,
		"on standard input",
		"proxied: null -> true",
		"1 in sync, 1 changed, 1 missing, 1 unmanaged, 0 unknown; 3 managed objects not compared",
		"cloudflare_dns_record (1 object): another resource manages the same object",
		"cloudflare_no_such_type (1 object): the type is not supported",
		"random_id (1 object): it belongs to another provider",
	)
}

func TestDriftDoesNotCallUnmanagedWhatNobodyMade(t *testing.T) {
	c := clitest.ServeZoneWith(t, clitest.LiveHost("a"), `{"id": "r2", "name": "r2.example.com", "type": "CNAME",
		"content": "public.r2.dev", "ttl": 1, "meta": {"read_only": true}}`)
	list(c, "/settings", `{"id": "ssl", "value": "full", "editable": true, "modified_on": null}`)
	list(c, "/rulesets", `{"id": "m", "kind": "managed", "phase": "ddos_l7", "name": "DDoS"}`)
	answer(c, "/dnssec", `{"status": "disabled"}`)
	answer(c, "/url_normalization", `{"type": "cloudflare", "scope": "incoming"}`)
	answer(c, "/argo/tiered_caching", `{"value": "off", "editable": true, "modified_on": "2026-01-01T00:00:00Z"}`)
	answer(c, "/bot_management",
		`{"enable_js": false, "fight_mode": false, "ai_bots_protection": "disabled", "sbfm_verified_bots": "allow"}`)
	state := clitest.SaveState(t, savedHost("a"))
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--state", state))

	c.Set(clitest.ZonePath+"/settings", "id", "ssl", "modified_on", `"2026-12-01T00:00:00Z"`)
	answer(c, "/dnssec", `{"status": "active"}`)
	answer(c, "/bot_management", `{"fight_mode": true}`)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state),
		"unmanaged cloudflare_zone_setting ssl",
		"unmanaged cloudflare_zone_dnssec",
		"unmanaged cloudflare_bot_management")
}

func TestDriftComparesAManagedFeatureThatIsOff(t *testing.T) {
	c := serveHosts(t)
	state := clitest.SaveState(t,
		clitest.SavedResource("cloudflare_zone_dnssec.this", `"status": "pending", "dnssec_multi_signer": null`))
	answer(c, "/dnssec", `{"status": "active", "dnssec_multi_signer": false}`)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--state", state))
	answer(c, "/dnssec", `{"status": "disabled"}`)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state),
		`changed cloudflare_zone_dnssec.this: status updated "pending" -> "disabled"`)
}

func TestDriftNeverCallsMissingWhatItDidNotRead(t *testing.T) {
	c := serveHosts(t, "a", "b")
	elsewhere := strings.ReplaceAll(savedHost("other"), clitest.ZoneID, strings.Repeat("0", 32))
	state := clitest.SaveState(t, savedHost("a"), savedHost("gone"), elsewhere)
	scope := []string{"--zone", "example.com", "--state", state}
	for code, filter := range map[int]string{3: "--exclude-type=dns_record", 0: "--match=a/*"} {
		report := clitest.DriftReport(t, c.Env, code, append(scope, filter)...)
		if s := report.Summary; len(report.Findings) > 0 || s.NotCompared+s.InSync != 3 {
			t.Errorf("with %v: %+v, %+v", filter, s, report.NotChecked)
		}
	}
	c.Refuse(clitest.RecordsPath)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 3, scope...),
		"unknown cloudflare_dns_record.a",
		"unknown cloudflare_dns_record.gone")

	list(c, "/workers/routes", workerRoute)
	if report := clitest.DriftReport(t, c.Env, 2, scope...); !report.Incomplete {
		t.Error("findings hide that the check is incomplete")
	}
}

func TestDriftHonoursIgnoreChangesThroughModules(t *testing.T) {
	c := serveHosts(t, "a", "b", "c", "d")
	c.Set(clitest.RecordsPath, "type", "A", "content", `"192.0.2.9"`)
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	dir := filepath.Dir(clitest.SaveState(t,
		savedHost("a"),
		clitest.SavedHost(`module.dns["x.y"].cloudflare_dns_record.d[0]`, "b"),
		clitest.SavedHost("module.dns[0].module.inner.cloudflare_dns_record.c", "c"),
		savedHost("d"),
	))
	clitest.WriteFile(t, dir, "main.tf", `
		resource "cloudflare_dns_record" "a" {
			lifecycle { ignore_changes = [content] }
		}
		resource "cloudflare_dns_record" "d" {}
		module "dns" { source = "./dns" }`)
	clitest.WriteFile(t, dir, "dns/main.tf", `
		resource "cloudflare_dns_record" "d" {
			lifecycle { ignore_changes = all }
		}
		module "inner" { source = "../inner" }`)
	clitest.WriteFile(t, dir, "inner/main.tf.json",
		`{"resource": {"cloudflare_dns_record": {"c": {"lifecycle": {"ignore_changes": ["content"]}}}}}`)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, dir),
		"changed cloudflare_dns_record.a: ttl updated 1 -> 60",
		`changed cloudflare_dns_record.d: content updated "192.0.2.1" -> "192.0.2.9"`)
}

func TestDriftReadsALargeGeneratedFileOnceItIsEditedOrOverridden(t *testing.T) {
	c := serveHosts(t, "a")
	long := fmt.Sprintf("%q", strings.Repeat("x", 2<<20))
	c.Set(clitest.RecordsPath, "id", "a", "comment", long)
	out := c.GenerateZone(t, "--type", "dns_record", "--layout", "flat")
	address := clitest.ReadLock(t, out).Objects[0].Address
	saved := strings.Replace(clitest.SavedHost(address, "a"), `"comment": null`, `"comment": `+long, 1)
	clitest.WriteFile(t, out, "terraform.tfstate", clitest.SavedState(saved))
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, out), "changed "+address+": ttl updated 1 -> 60")

	const ignored = "{\n lifecycle { ignore_changes = [ttl] }\n"
	header := `resource "cloudflare_dns_record" "` + strings.TrimPrefix(address, "cloudflare_dns_record.") + `" `
	clitest.WriteFile(t, out, "override.tf", header+ignored+"}")
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, out))
	clitest.DeleteFile(t, out, "override.tf")
	clitest.EditFile(t, out, "dns.tf", header+"{", header+ignored)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, out))
}

func TestDriftFollowsTheLockFileAndItsParts(t *testing.T) {
	c := serveHosts(t, "a", "theirs")
	theirs := clitest.SaveState(t, savedHost("theirs"))
	out := c.GenerateZone(t, "--type", "dns_record", "--split", "zone", "--state", theirs)
	part := filepath.Join(out, "zones", "example.com")
	clitest.WriteFile(t, part, "terraform.tfstate", clitest.SavedState(savedHost("a")))
	list(c, "/workers/routes", workerRoute)
	c.Add(clitest.RecordsPath, clitest.LiveHost("new"))
	for _, dir := range []string{out, part} {
		clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, dir), "unmanaged cloudflare_dns_record new/A/192.0.2.1")
	}
}

func TestDriftAgainstASnapshot(t *testing.T) {
	c := serveHosts(t, "a", "b")
	saved := filepath.Join(t.TempDir(), "last-week.json")
	clitest.Run(t, c.Env, "snapshot", "--zone", "example.com", "--type", "dns_record", "--output", saved).Want(t, 0)
	list(c, "/workers/routes", workerRoute)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--baseline", saved, "--type", "*"))
	c.Set(clitest.RecordsPath, "id", "a", "comment", `"night shift"`)
	c.Remove(clitest.RecordsPath, "id", "b")
	c.Add(clitest.RecordsPath, clitest.LiveHost("c"))
	report := clitest.DriftReport(t, c.Env, 2, "--baseline", saved)
	clitest.WantDrift(t, report,
		`changed cloudflare_dns_record a/A/192.0.2.1: comment updated null -> "night shift"`,
		"missing cloudflare_dns_record b/A/192.0.2.1",
		"unmanaged cloudflare_dns_record c/A/192.0.2.1")
	if report.Baseline.Kind != drift.FromSnapshot || report.Baseline.Sources[0] != saved {
		t.Errorf("the baseline is %+v", report.Baseline)
	}
}

func TestDriftHidesSecretsInEveryFormat(t *testing.T) {
	ruleset := func(id, secret string) string {
		return fmt.Sprintf(`"id": %q, "kind": "zone", "name": "n", "phase": "http_request_late_transform",
			"rules": [{"ref": "auth", "action": "rewrite", "expression": "true",
			"action_parameters": {"headers": {"Authorization": {"operation": "set", "value": %q}}}}]`, id, secret)
	}
	c := serveHosts(t, "a")
	list(c, "/rulesets", "{"+ruleset("r", "new-s3cret")+"}")
	c.Set(clitest.RecordsPath, "id", "a", "comment", `"s3cret too"`)
	mark := strings.NewReplacer(
		`"attributes"`, `"sensitive_attributes": [[{"type": "get_attr", "value": "comment"}]], "attributes"`,
		`"comment": null`, `"comment": "a s3cret"`)
	marked := mark.Replace(savedHost("a"))
	changed := clitest.SaveState(t, marked, clitest.SavedResource("cloudflare_ruleset.r", ruleset("r", "old-s3cret")))
	const hidden = ` updated "(sensitive)" -> "(sensitive)"`
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", changed),
		"changed cloudflare_dns_record.a: comment"+hidden,
		`changed cloudflare_ruleset.r: rules[0].action_parameters.headers["Authorization"].value`+hidden)

	added := clitest.SaveState(t, marked, clitest.SavedResource("cloudflare_ruleset.r", `"id": "r", "rules": []`))
	madeAnew := clitest.SaveState(t, marked, mark.Replace(savedHost("gone")),
		clitest.SavedResource("cloudflare_ruleset.r", ruleset("earlier", "old-s3cret")))
	for _, state := range []string{changed, added, madeAnew} {
		for _, format := range []string{"text", "json", "markdown", "html", "slack"} {
			r := clitest.Run(t, c.Env, "drift", "-v", "--state", state, "--type=dns_record,ruleset", "--format="+format)
			clitest.WantNoText(t, "the report as "+format, r.Want(t, 2, "sensitive").Output(), "s3cret")
		}
	}
}

func TestDriftRefusesBadInputWithARemedy(t *testing.T) {
	c := serveHosts(t)
	dir := t.TempDir()
	state := clitest.SaveState(t, savedHost("a"))
	cut := clitest.WriteFile(t, dir, "cut.json", `{"format_version": 1, "find`)
	broken := filepath.Dir(clitest.SaveState(t))
	clitest.WriteFile(t, broken, "main.tf", "resource {")
	for text, args := range map[string][]string{
		"run `tofu init`":         {dir},
		"pass a state file to":    {state},
		"main.tf:1":               {broken},
		"truncated":               {"--state", cut},
		"say what to read":        {"--state", clitest.SaveState(t)},
		"pass a state to --state": {"--plan", state},
		"binary plan":             {"--plan", clitest.WriteFile(t, dir, "plan", "PK\x03\x04")},
		"not a snapshot":          {"--baseline", state},
		"drop one":                {"--baseline", cut, "--state", state},
		"--managed-only needs":    {"--baseline", cut, "--managed-only"},
		"not a drift report":      {"--state", state, "--since", cut},
		"leave --since out":       {"--state", state, "--since", filepath.Join(dir, "none.json")},
		"choose one of":           {"--state", state, "--format", "pdf"},
		"normal|high":             {"--state", state, "--fail-on", "low"},
		"is not FORMAT=FILE":      {"--state", state, "--also", "html"},
		"cannot write":            {"--state", state, "--output", filepath.Join(dir, "no", "such")},
	} {
		clitest.Run(t, c.Env, append([]string{"drift"}, args...)...).Want(t, 1, text)
	}
}
