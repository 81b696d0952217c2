package drift_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestDriftDemoShowsEachKindOfFindingInEveryFormat(t *testing.T) {
	t.Parallel()
	if s := clitest.DriftReport(
		t,
		nil,
		2,
		"--demo",
	).Summary; min(
		s.InSync,
		s.Changed,
		s.Missing,
		s.Unmanaged,
		s.Unknown,
	) == 0 {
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
	if r := clitest.Run(t, nil, args...).Want(t, 2); r.Stdout != "" {
		t.Errorf("stdout has %s", r.Stdout)
	}
	texts["text"] = "with a sample state"
	for format, text := range texts {
		clitest.WantText(t, format, clitest.ReadFile(t, dir, format), text)
	}
}

func TestDriftTakesAHandWrittenSpellingForWhatItMeans(t *testing.T) {
	pairs := [][2]string{ // the state, and the API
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
		saved, live = append(
			saved,
			clitest.SavedResource("cloudflare_dns_record."+string(rune('a'+i)), id+pair[0]),
		), append(
			live,
			"{"+id+pair[1]+"}",
		)
	}
	c := clitest.ServeZoneWith(t, live...)
	c.Route(
		clitest.ZonePath+"/pagerules",
		&fake.Route{List: clitest.RawEntries(`{"id": "p", "priority": 1, "status": "active",
		"targets": [{"constraint": {"value": "example.com/"}}], "actions": [{"id": "ssl", "value": "full"}]}`)},
	)
	state := clitest.SaveState(t, append(saved, clitest.SavedResource(
		"cloudflare_page_rule.p",
		`"id": "p", "target": "example.com/", "priority": 1, "status": "active", "actions": {"ssl": "full", "disable_apps": false}`,
	))...)
	if report := clitest.DriftReport(t, c.Env, 0, "--state", state); report.Summary.InSync != len(pairs)+1 {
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
	c := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("a"),
		clitest.LiveHost("b"),
		clitest.LiveHost("old"),
		clitest.LiveHost("new"),
	)
	c.Set(clitest.RecordsPath, "id", "b", "proxied", "true")
	first := clitest.SaveState(
		t,
		clitest.SavedHost(`module.dns["x"].cloudflare_dns_record.this[0]`, "a"),
		clitest.SavedHost("cloudflare_dns_record.gone", "gone"),
		clitest.SavedHost(
			"cloudflare_record.v4",
			"old",
		),
		clitest.SavedResource("cloudflare_no_such_type.x", `"id": "x"`),
		clitest.SavedResource("random_id.x", `"id": "x"`),
		clitest.SavedResource("cloudflare_page_rule.v4", `"id": "p", "actions": [{"ssl": "full"}]`),
	)
	second := clitest.SavedState(
		clitest.SavedHost("cloudflare_dns_record.b", "b"),
		clitest.SavedHost("cloudflare_dns_record.twice", "a"),
	)
	clitest.RunWithInput(t, c.Env, second, "drift", "--state", first, "--state", "-").Want(t, 2,
		"on standard input", "proxied: null -> true", "1 in sync, 1 changed, 1 missing, 1 unmanaged, 0 unknown", "Next:",
		"cloudflare_no_such_type (1 object): the type is not supported", "cloudflare_record (1 object)", "cloudflare_page_rule (1 object)", "random_id (1 object)")
}

func TestDriftDoesNotCallUnmanagedWhatNobodyMade(t *testing.T) {
	c := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("a"),
		`{"id": "r2", "name": "r2.example.com", "type": "CNAME", "content": "public.r2.dev", "ttl": 1, "meta": {"read_only": true}}`,
	)
	c.Route(
		clitest.ZonePath+"/settings",
		&fake.Route{List: clitest.RawEntries(`{"id": "ssl", "value": "full", "editable": true, "modified_on": null}`)},
	)
	c.Route(
		clitest.ZonePath+"/rulesets",
		&fake.Route{List: clitest.RawEntries(`{"id": "m", "kind": "managed", "phase": "ddos_l7", "name": "DDoS"}`)},
	)
	for path, body := range map[string]string{
		"/dnssec": `{"status": "disabled"}`, "/url_normalization": `{"type": "cloudflare", "scope": "incoming"}`,
		"/argo/tiered_caching": `{"value": "off", "editable": true, "modified_on": "2026-01-01T00:00:00Z"}`,
		"/bot_management":      `{"enable_js": false, "fight_mode": false, "ai_bots_protection": "disabled", "sbfm_verified_bots": "allow"}`,
	} {
		c.Route(clitest.ZonePath+path, &fake.Route{Result: json.RawMessage(body)})
	}
	state := clitest.SaveState(t, clitest.SavedHost("cloudflare_dns_record.a", "a"))
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--state", state))

	c.Set(clitest.ZonePath+"/settings", "id", "ssl", "modified_on", `"2026-12-01T00:00:00Z"`)
	c.Route(clitest.ZonePath+"/dnssec", &fake.Route{Result: json.RawMessage(`{"status": "active"}`)})
	c.Route(clitest.ZonePath+"/bot_management", &fake.Route{Result: json.RawMessage(`{"fight_mode": true}`)})
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, "--state", state),
		"unmanaged cloudflare_zone_setting ssl",
		"unmanaged cloudflare_zone_dnssec",
		"unmanaged cloudflare_bot_management",
	)
}

func TestDriftComparesAManagedFeatureThatIsOff(t *testing.T) {
	c := clitest.ServeZoneWith(t)
	state := clitest.SaveState(
		t,
		clitest.SavedResource("cloudflare_zone_dnssec.this", `"status": "pending", "dnssec_multi_signer": null`),
	)
	c.Route(
		clitest.ZonePath+"/dnssec",
		&fake.Route{Result: json.RawMessage(`{"status": "active", "dnssec_multi_signer": false}`)},
	)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--state", state))
	c.Route(clitest.ZonePath+"/dnssec", &fake.Route{Result: json.RawMessage(`{"status": "disabled"}`)})
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, "--state", state),
		`changed cloudflare_zone_dnssec.this: status updated "pending" -> "disabled"`,
	)
}

func TestDriftNeverCallsMissingWhatItDidNotRead(t *testing.T) {
	c := clitest.ServeZoneWith(t, clitest.LiveHost("a"), clitest.LiveHost("b"))
	elsewhere := strings.ReplaceAll(
		clitest.SavedHost("cloudflare_dns_record.other", "other"),
		clitest.ZoneID,
		strings.Repeat("0", 32),
	)
	state := clitest.SaveState(
		t,
		clitest.SavedHost("cloudflare_dns_record.a", "a"),
		clitest.SavedHost("cloudflare_dns_record.gone", "gone"),
		elsewhere,
	)
	for _, filter := range [][]string{{"--exclude-type", "dns_record"}, {"--match", "a/*"}} {
		report := clitest.DriftReport(
			t,
			c.Env,
			0,
			append([]string{"--state", state, "--zone", "example.com"}, filter...)...)
		if len(report.NotChecked) != 1 || report.NotChecked[0].Count+report.Summary.InSync != 3 {
			t.Errorf("with %v: %+v, %+v", filter, report.Summary, report.NotChecked)
		}
	}
	c.Refuse(clitest.RecordsPath)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 3, "--state", state, "--zone", "example.com"),
		"unknown cloudflare_dns_record.a",
		"unknown cloudflare_dns_record.gone",
	)

	c.Route(
		clitest.ZonePath+"/workers/routes",
		&fake.Route{List: clitest.RawEntries(`{"id": "w", "pattern": "example.com/*"}`)},
	)
	if report := clitest.DriftReport(t, c.Env, 2, "--state", state, "--zone", "example.com"); !report.Incomplete {
		t.Error("findings hide that the check is incomplete")
	}
}

func TestDriftHonoursIgnoreChangesThroughModules(t *testing.T) {
	c, dir := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("a"),
		clitest.LiveHost("b"),
		clitest.LiveHost("c"),
		clitest.LiveHost("d"),
	), t.TempDir()
	c.Set(clitest.RecordsPath, "type", "A", "content", `"192.0.2.9"`)
	c.Set(clitest.RecordsPath, "id", "a", "ttl", "60")
	clitest.WriteFile(
		t,
		dir,
		"main.tf",
		"resource \"cloudflare_dns_record\" \"a\" {\n lifecycle { ignore_changes = [content] }\n}\n"+
			"resource \"cloudflare_dns_record\" \"d\" {}\nmodule \"dns\" { source = \"./dns\" }",
	)
	clitest.WriteFile(
		t,
		dir,
		"dns/main.tf",
		"resource \"cloudflare_dns_record\" \"d\" {\n lifecycle { ignore_changes = all }\n}\nmodule \"inner\" { source = \"../inner\" }",
	)
	clitest.WriteFile(
		t,
		dir,
		"inner/main.tf.json",
		`{"resource": {"cloudflare_dns_record": {"c": {"lifecycle": {"ignore_changes": ["content"]}}}}}`,
	)
	clitest.WriteFile(
		t,
		dir,
		"terraform.tfstate",
		clitest.SavedState(
			clitest.SavedHost("cloudflare_dns_record.a", "a"),
			clitest.SavedHost(`module.dns["x.y"].cloudflare_dns_record.d[0]`, "b"),
			clitest.SavedHost(
				"module.dns[0].module.inner.cloudflare_dns_record.c",
				"c",
			),
			clitest.SavedHost("cloudflare_dns_record.d", "d"),
		),
	)
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, dir),
		"changed cloudflare_dns_record.a: ttl updated 1 -> 60",
		`changed cloudflare_dns_record.d: content updated "192.0.2.1" -> "192.0.2.9"`,
	)
}

func TestDriftFollowsTheLockFileAndItsParts(t *testing.T) {
	c, out := clitest.ServeZoneWith(t, clitest.LiveHost("a"), clitest.LiveHost("theirs")), clitest.NewOut(t)
	theirs := clitest.SaveState(t, clitest.SavedHost("cloudflare_dns_record.theirs", "theirs"))
	clitest.Run(t, c.Env, "generate", "--zone", "example.com", "--type", "dns_record", "--split", "zone", "--state", theirs, "--out", out).
		Want(t, 0)
	part := filepath.Join(out, "zones", "example.com")
	clitest.WriteFile(
		t,
		part,
		"terraform.tfstate",
		clitest.SavedState(clitest.SavedHost("cloudflare_dns_record.a", "a")),
	)
	c.Route(
		clitest.ZonePath+"/workers/routes",
		&fake.Route{List: clitest.RawEntries(`{"id": "w", "pattern": "outside.example.com/*"}`)},
	)
	c.Add(clitest.RecordsPath, clitest.LiveHost("new"))
	for _, dir := range []string{out, part} {
		clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, dir), "unmanaged cloudflare_dns_record new/A/192.0.2.1")
	}
}

func TestDriftAgainstASnapshot(t *testing.T) {
	c, saved := clitest.ServeZoneWith(
		t,
		clitest.LiveHost("a"),
		clitest.LiveHost("b"),
	), filepath.Join(
		t.TempDir(),
		"last-week.json",
	)
	clitest.Run(t, c.Env, "snapshot", "--zone", "example.com", "--type", "dns_record", "--output", saved).Want(t, 0)
	c.Route(
		clitest.ZonePath+"/workers/routes",
		&fake.Route{List: clitest.RawEntries(`{"id": "w", "pattern": "example.com/*"}`)},
	)
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 0, "--baseline", saved, "--type", "*"))
	c.Set(clitest.RecordsPath, "id", "a", "comment", `"night shift"`)
	c.Remove(clitest.RecordsPath, "id", "b")
	c.Add(clitest.RecordsPath, clitest.LiveHost("c"))
	report := clitest.DriftReport(t, c.Env, 2, "--baseline", saved)
	clitest.WantDrift(t, report, `changed cloudflare_dns_record a/A/192.0.2.1: comment updated null -> "night shift"`,
		"missing cloudflare_dns_record b/A/192.0.2.1", "unmanaged cloudflare_dns_record c/A/192.0.2.1")
	if report.Baseline.Kind != drift.FromSnapshot || report.Baseline.Sources[0] != saved {
		t.Errorf("the baseline is %+v", report.Baseline)
	}
}

func TestDriftHidesSecretsInEveryFormat(t *testing.T) {
	c := clitest.ServeZoneWith(t, clitest.LiveHost("a"))
	rules := func(secret string) string {
		return `"id": "r", "kind": "zone", "name": "n", "phase": "http_request_late_transform", "rules": [{"ref": "` + secret[:3] + `", "action": "rewrite", "expression": "true",
			"action_parameters": {"headers": {"Authorization": {"operation": "set", "value": "` + secret + `"}}}}]`
	}
	c.Route(clitest.ZonePath+"/rulesets", &fake.Route{List: clitest.RawEntries("{" + rules("new-s3cret") + "}")})
	c.Set(clitest.RecordsPath, "id", "a", "comment", `"s3cret too"`)
	marked := strings.Replace(
		clitest.SavedHost("cloudflare_dns_record.a", "a"),
		`"attributes"`,
		`"sensitive_attributes": [[{"type": "get_attr", "value": "comment"}]], "attributes"`,
		1,
	)
	state := clitest.SaveState(t, marked, clitest.SavedResource("cloudflare_ruleset.r", rules("new-s3cret-of-old")))
	clitest.WantDrift(
		t,
		clitest.DriftReport(t, c.Env, 2, "--state", state),
		`changed cloudflare_dns_record.a: comment updated null -> "(sensitive)"`,
		`changed cloudflare_ruleset.r: rules[0].action_parameters.headers["Authorization"].value updated "(sensitive)" -> "(sensitive)"`,
	)
	for _, state := range []string{state, clitest.SaveState(t, marked, clitest.SavedResource("cloudflare_ruleset.r", `"id": "r", "rules": []`))} {
		dir := t.TempDir()
		r := clitest.Run(
			t,
			c.Env,
			"drift",
			"-v",
			"--state",
			state,
			"--also",
			"json="+dir+"/j",
			"--also",
			"markdown="+dir+"/m",
			"--also",
			"html="+dir+"/h",
		)
		clitest.WantNoText(
			t,
			"a report",
			r.Want(t, 2).
				Output()+
				clitest.ReadFile(
					t,
					dir,
					"j",
				)+clitest.ReadFile(
				t,
				dir,
				"m",
			)+clitest.ReadFile(
				t,
				dir,
				"h",
			),
			"s3cret",
		)
	}
}

func TestDriftRefusesBadInputWithARemedy(t *testing.T) {
	c, dir := clitest.ServeZoneWith(t), t.TempDir()
	state, cut := clitest.SaveState(
		t,
		clitest.SavedHost("cloudflare_dns_record.a", "a"),
	), clitest.WriteFile(
		t,
		dir,
		"cut.json",
		`{"format_version": 1, "find`,
	)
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
		"not a drift report":      {"--state", state, "--since", cut},
		"leave --since out":       {"--state", state, "--since", filepath.Join(dir, "none.json")},
		"choose one of":           {"--state", state, "--format", "pdf"},
		"is not FORMAT=FILE":      {"--state", state, "--also", "html"},
		"cannot write":            {"--state", state, "--output", filepath.Join(dir, "no", "such")},
	} {
		clitest.Run(t, c.Env, append([]string{"drift"}, args...)...).Want(t, 1, text)
	}
}
