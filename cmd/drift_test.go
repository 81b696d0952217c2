package cmd_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestDriftDemoShowsEachKindOfFindingInEveryFormat(t *testing.T) {
	t.Parallel()
	if s := driftReport(t, nil, 2, "--demo").Summary; min(s.InSync, s.Changed, s.Missing, s.Unmanaged, s.Unknown) == 0 {
		t.Errorf("a kind is lacking: %+v", s)
	}
	dir := t.TempDir()
	args, texts := []string{"drift", "--demo", "--output", filepath.Join(dir, "text")}, map[string]string{
		"json": `"kind": "demo"`, "markdown": "### Missing", "html": "<!doctype html>",
		"prometheus": `import_infra_drift_objects{platform="cloudflare",status="missing"} 1`,
	}
	for format := range texts {
		args = append(args, "--also", format+"="+filepath.Join(dir, format))
	}
	if r := run(t, nil, args...).want(t, 2); r.stdout != "" {
		t.Errorf("stdout has %s", r.stdout)
	}
	texts["text"] = "with a sample state"
	for format, text := range texts {
		wantText(t, format, readFile(t, dir, format), text)
	}
}

func TestDriftTakesAHandWrittenSpellingForWhatItMeans(t *testing.T) {
	pairs := [][2]string{ // the state, and the API
		{`"name": "@", "type": "AAAA", "content": "2001:DB8:0::1", "ttl": 1.0`, `"name": "example.com", "type": "AAAA", "content": "2001:db8::1", "ttl": 1`},
		{`"name": "WWW", "type": "CNAME", "content": "@"`, `"name": "www.example.com", "type": "CNAME", "content": "example.com", "settings": {"flatten_cname": false}`},
		{`"name": "bücher.example.com.", "type": "MX", "content": "MX.example.net."`, `"name": "xn--bcher-kva.example.com", "type": "MX", "content": "mx.example.net"`},
		{`"name": "t", "type": "TXT", "content": "say \"a\" b", "tags": ["b", "a"]`, `"name": "t.example.com", "type": "TXT", "content": "\"say \\\"a\" \"\\\" b\"", "tags": ["a", "b"]`},
		{
			`"name": "c", "type": "CAA", "content": "0 issue ca.example", "data": null`,
			`"name": "c.example.com", "type": "CAA", "content": "0 issue \"ca.example\"", "data": {"flags": 0, "tag": "issue", "value": "ca.example"}`,
		},
		{
			`"name": "d", "type": "CAA", "content": null, "data": {"flags": {"type": "string", "value": "128"}, "tag": "issue", "value": "ca.example", "port": null}`,
			`"name": "d.example.com", "type": "CAA", "content": "128 issue \"ca.example\"", "data": {"flags": 128, "tag": "issue", "value": "ca.example"}`,
		},
		{
			`"name": "_s._tcp", "type": "SRV", "priority": null, "data": {"priority": 5, "weight": 0, "port": 1, "target": "S.example.net."}`,
			`"name": "_s._tcp.example.com", "type": "SRV", "priority": 5, "content": "0 1 s.example.net", "data": {"priority": 5, "weight": 0, "port": 1, "target": "s.example.net"}`,
		},
	}
	var saved, live []string
	for i, pair := range pairs {
		id := `"id": "` + string(rune('a'+i)) + `", `
		saved, live = append(saved, savedResource("cloudflare_dns_record."+string(rune('a'+i)), id+pair[0])), append(live, "{"+id+pair[1]+"}")
	}
	c := serveZoneWith(t, live...)
	c.route(zonePath+"/pagerules", &fake.Route{List: rawEntries(`{"id": "p", "priority": 1, "status": "active",
		"targets": [{"constraint": {"value": "example.com/"}}], "actions": [{"id": "ssl", "value": "full"}]}`)})
	state := saveState(t, append(saved, savedResource("cloudflare_page_rule.p",
		`"id": "p", "target": "example.com/", "priority": 1, "status": "active", "actions": {"ssl": "full", "disable_apps": false}`))...)
	if report := driftReport(t, c.env, 0, "--state", state); report.Summary.InSync != len(pairs)+1 {
		t.Errorf("%+v", report.Summary)
	}

	c.set(driftRecords, "id", "d", "content", `"\"Say \\\"a\\\" b\""`)
	c.set(driftRecords, "id", "g", "data.port", "2")
	c.set(driftRecords, "id", "g", "content", `"0 2 s.example.net"`)
	wantDrift(t, driftReport(t, c.env, 2, "--state", state),
		`changed cloudflare_dns_record.d: content updated "say \"a\" b" -> "\"Say \\\"a\\\" b\""`,
		"changed cloudflare_dns_record.g: data.port updated 1 -> 2")
}

func TestDriftJoinsStatesAndCountsWhatItCannotCheck(t *testing.T) {
	c := serveZoneWith(t, liveHost("a"), liveHost("b"), liveHost("old"), liveHost("new"))
	c.set(driftRecords, "id", "b", "proxied", "true")
	first := saveState(t, savedHost(`module.dns["x"].cloudflare_dns_record.this[0]`, "a"), savedHost("cloudflare_dns_record.gone", "gone"),
		savedHost("cloudflare_record.v4", "old"), savedResource("cloudflare_no_such_type.x", `"id": "x"`), savedResource("random_id.x", `"id": "x"`),
		savedResource("cloudflare_page_rule.v4", `"id": "p", "actions": [{"ssl": "full"}]`))
	second := savedState(savedHost("cloudflare_dns_record.b", "b"), savedHost("cloudflare_dns_record.twice", "a"))
	runWithInput(t, c.env, second, "drift", "--state", first, "--state", "-").want(t, 2,
		"on standard input", "proxied: null -> true", "1 in sync, 1 changed, 1 missing, 1 unmanaged, 0 unknown", "Next:",
		"cloudflare_no_such_type (1 object): the type is not supported", "cloudflare_record (1 object)", "cloudflare_page_rule (1 object)", "random_id (1 object)")
}

func TestDriftDoesNotCallUnmanagedWhatNobodyMade(t *testing.T) {
	c := serveZoneWith(t, liveHost("a"), `{"id": "r2", "name": "r2.example.com", "type": "CNAME", "content": "public.r2.dev", "ttl": 1, "meta": {"read_only": true}}`)
	c.route(zonePath+"/settings", &fake.Route{List: rawEntries(`{"id": "ssl", "value": "full", "editable": true, "modified_on": null}`)})
	c.route(zonePath+"/rulesets", &fake.Route{List: rawEntries(`{"id": "m", "kind": "managed", "phase": "ddos_l7", "name": "DDoS"}`)})
	for path, body := range map[string]string{
		"/dnssec": `{"status": "disabled"}`, "/url_normalization": `{"type": "cloudflare", "scope": "incoming"}`,
		"/argo/tiered_caching": `{"value": "off", "editable": true, "modified_on": "2026-01-01T00:00:00Z"}`,
		"/bot_management":      `{"enable_js": false, "fight_mode": false, "ai_bots_protection": "disabled", "sbfm_verified_bots": "allow"}`,
	} {
		c.route(zonePath+path, &fake.Route{Result: json.RawMessage(body)})
	}
	state := saveState(t, savedHost("cloudflare_dns_record.a", "a"))
	wantDrift(t, driftReport(t, c.env, 0, "--state", state))

	c.set(zonePath+"/settings", "id", "ssl", "modified_on", `"2026-12-01T00:00:00Z"`)
	c.route(zonePath+"/dnssec", &fake.Route{Result: json.RawMessage(`{"status": "active"}`)})
	c.route(zonePath+"/bot_management", &fake.Route{Result: json.RawMessage(`{"fight_mode": true}`)})
	wantDrift(t, driftReport(t, c.env, 2, "--state", state),
		"unmanaged cloudflare_zone_setting ssl", "unmanaged cloudflare_zone_dnssec", "unmanaged cloudflare_bot_management")
}

func TestDriftComparesAManagedFeatureThatIsOff(t *testing.T) {
	c := serveZoneWith(t)
	state := saveState(t, savedResource("cloudflare_zone_dnssec.this", `"status": "pending", "dnssec_multi_signer": null`))
	c.route(zonePath+"/dnssec", &fake.Route{Result: json.RawMessage(`{"status": "active", "dnssec_multi_signer": false}`)})
	wantDrift(t, driftReport(t, c.env, 0, "--state", state))
	c.route(zonePath+"/dnssec", &fake.Route{Result: json.RawMessage(`{"status": "disabled"}`)})
	wantDrift(t, driftReport(t, c.env, 2, "--state", state), `changed cloudflare_zone_dnssec.this: status updated "pending" -> "disabled"`)
}

func TestDriftNeverCallsMissingWhatItDidNotRead(t *testing.T) {
	c := serveZoneWith(t, liveHost("a"), liveHost("b"))
	elsewhere := strings.ReplaceAll(savedHost("cloudflare_dns_record.other", "other"), zoneID, strings.Repeat("0", 32))
	state := saveState(t, savedHost("cloudflare_dns_record.a", "a"), savedHost("cloudflare_dns_record.gone", "gone"), elsewhere)
	for _, filter := range [][]string{{"--exclude-type", "dns_record"}, {"--match", "a/*"}} {
		report := driftReport(t, c.env, 0, append([]string{"--state", state, "--zone", "example.com"}, filter...)...)
		if len(report.NotChecked) != 1 || report.NotChecked[0].Count+report.Summary.InSync != 3 {
			t.Errorf("with %v: %+v, %+v", filter, report.Summary, report.NotChecked)
		}
	}
	c.refuse(driftRecords)
	wantDrift(t, driftReport(t, c.env, 3, "--state", state, "--zone", "example.com"), "unknown cloudflare_dns_record.a", "unknown cloudflare_dns_record.gone")

	c.route(zonePath+"/workers/routes", &fake.Route{List: rawEntries(`{"id": "w", "pattern": "example.com/*"}`)})
	if report := driftReport(t, c.env, 2, "--state", state, "--zone", "example.com"); !report.Incomplete {
		t.Error("findings hide that the check is incomplete")
	}
}

func TestDriftHonoursIgnoreChangesThroughModules(t *testing.T) {
	c, dir := serveZoneWith(t, liveHost("a"), liveHost("b"), liveHost("c"), liveHost("d")), t.TempDir()
	c.set(driftRecords, "type", "A", "content", `"192.0.2.9"`)
	c.set(driftRecords, "id", "a", "ttl", "60")
	writeFile(t, dir, "main.tf", "resource \"cloudflare_dns_record\" \"a\" {\n lifecycle { ignore_changes = [content] }\n}\n"+
		"resource \"cloudflare_dns_record\" \"d\" {}\nmodule \"dns\" { source = \"./dns\" }")
	writeFile(t, dir, "dns/main.tf", "resource \"cloudflare_dns_record\" \"d\" {\n lifecycle { ignore_changes = all }\n}\nmodule \"inner\" { source = \"../inner\" }")
	writeFile(t, dir, "inner/main.tf.json", `{"resource": {"cloudflare_dns_record": {"c": {"lifecycle": {"ignore_changes": ["content"]}}}}}`)
	writeFile(t, dir, "terraform.tfstate", savedState(savedHost("cloudflare_dns_record.a", "a"), savedHost(`module.dns["x.y"].cloudflare_dns_record.d[0]`, "b"),
		savedHost("module.dns[0].module.inner.cloudflare_dns_record.c", "c"), savedHost("cloudflare_dns_record.d", "d")))
	wantDrift(t, driftReport(t, c.env, 2, dir),
		"changed cloudflare_dns_record.a: ttl updated 1 -> 60", `changed cloudflare_dns_record.d: content updated "192.0.2.1" -> "192.0.2.9"`)
}

func TestDriftFollowsTheLockFileAndItsParts(t *testing.T) {
	c, out := serveZoneWith(t, liveHost("a"), liveHost("theirs")), newOut(t)
	theirs := saveState(t, savedHost("cloudflare_dns_record.theirs", "theirs"))
	run(t, c.env, "generate", "--zone", "example.com", "--type", "dns_record", "--split", "zone", "--state", theirs, "--out", out).want(t, 0)
	part := filepath.Join(out, "zones", "example.com")
	writeFile(t, part, "terraform.tfstate", savedState(savedHost("cloudflare_dns_record.a", "a")))
	c.route(zonePath+"/workers/routes", &fake.Route{List: rawEntries(`{"id": "w", "pattern": "outside.example.com/*"}`)})
	c.add(driftRecords, liveHost("new"))
	for _, dir := range []string{out, part} {
		wantDrift(t, driftReport(t, c.env, 2, dir), "unmanaged cloudflare_dns_record new/A/192.0.2.1")
	}
}

func TestDriftAgainstASnapshot(t *testing.T) {
	c, saved := serveZoneWith(t, liveHost("a"), liveHost("b")), filepath.Join(t.TempDir(), "last-week.json")
	run(t, c.env, "snapshot", "--zone", "example.com", "--type", "dns_record", "--output", saved).want(t, 0)
	c.route(zonePath+"/workers/routes", &fake.Route{List: rawEntries(`{"id": "w", "pattern": "example.com/*"}`)})
	wantDrift(t, driftReport(t, c.env, 0, "--baseline", saved, "--type", "*"))
	c.set(driftRecords, "id", "a", "comment", `"night shift"`)
	c.remove(driftRecords, "id", "b")
	c.add(driftRecords, liveHost("c"))
	report := driftReport(t, c.env, 2, "--baseline", saved)
	wantDrift(t, report, `changed cloudflare_dns_record a/A/192.0.2.1: comment updated null -> "night shift"`,
		"missing cloudflare_dns_record b/A/192.0.2.1", "unmanaged cloudflare_dns_record c/A/192.0.2.1")
	if report.Baseline.Kind != drift.FromSnapshot || report.Baseline.Sources[0] != saved {
		t.Errorf("the baseline is %+v", report.Baseline)
	}
}

func TestDriftHidesSecretsInEveryFormat(t *testing.T) {
	c := serveZoneWith(t, liveHost("a"))
	rules := func(secret string) string {
		return `"id": "r", "kind": "zone", "name": "n", "phase": "http_request_late_transform", "rules": [{"ref": "` + secret[:3] + `", "action": "rewrite", "expression": "true",
			"action_parameters": {"headers": {"Authorization": {"operation": "set", "value": "` + secret + `"}}}}]`
	}
	c.route(zonePath+"/rulesets", &fake.Route{List: rawEntries("{" + rules("new-s3cret") + "}")})
	c.set(driftRecords, "id", "a", "comment", `"s3cret too"`)
	marked := strings.Replace(savedHost("cloudflare_dns_record.a", "a"), `"attributes"`, `"sensitive_attributes": [[{"type": "get_attr", "value": "comment"}]], "attributes"`, 1)
	state := saveState(t, marked, savedResource("cloudflare_ruleset.r", rules("new-s3cret-of-old")))
	wantDrift(t, driftReport(t, c.env, 2, "--state", state), `changed cloudflare_dns_record.a: comment updated null -> "(sensitive)"`,
		`changed cloudflare_ruleset.r: rules[0].action_parameters.headers["Authorization"].value updated "(sensitive)" -> "(sensitive)"`)
	for _, state := range []string{state, saveState(t, marked, savedResource("cloudflare_ruleset.r", `"id": "r", "rules": []`))} {
		dir := t.TempDir()
		r := run(t, c.env, "drift", "-v", "--state", state, "--also", "json="+dir+"/j", "--also", "markdown="+dir+"/m", "--also", "html="+dir+"/h")
		wantNoText(t, "a report", r.want(t, 2).output()+readFile(t, dir, "j")+readFile(t, dir, "m")+readFile(t, dir, "h"), "s3cret")
	}
}

func TestDriftRefusesBadInputWithARemedy(t *testing.T) {
	c, dir := serveZoneWith(t), t.TempDir()
	state, cut := saveState(t, savedHost("cloudflare_dns_record.a", "a")), writeFile(t, dir, "cut.json", `{"format_version": 1, "find`)
	broken := filepath.Dir(saveState(t))
	writeFile(t, broken, "main.tf", "resource {")
	for text, args := range map[string][]string{
		"run `tofu init`":         {dir},
		"pass a state file to":    {state},
		"main.tf:1":               {broken},
		"truncated":               {"--state", cut},
		"say what to read":        {"--state", saveState(t)},
		"pass a state to --state": {"--plan", state},
		"binary plan":             {"--plan", writeFile(t, dir, "plan", "PK\x03\x04")},
		"not a snapshot":          {"--baseline", state},
		"drop one":                {"--baseline", cut, "--state", state},
		"not a drift report":      {"--state", state, "--since", cut},
		"leave --since out":       {"--state", state, "--since", filepath.Join(dir, "none.json")},
		"choose one of":           {"--state", state, "--format", "pdf"},
		"is not FORMAT=FILE":      {"--state", state, "--also", "html"},
		"cannot write":            {"--state", state, "--output", filepath.Join(dir, "no", "such")},
	} {
		run(t, c.env, append([]string{"drift"}, args...)...).want(t, 1, text)
	}
}
