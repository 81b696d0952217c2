package drift_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const (
	accountPath = "/accounts/" + clitest.AccountID
	settings    = clitest.ZonePath + "/settings"
	rulesets    = clitest.ZonePath + "/rulesets"
	policies    = accountPath + "/access/policies"
	members     = accountPath + "/members"
)

// guardedEstate has one of each thing whose change may be of high severity.
func guardedEstate(t *testing.T) fake.Estate {
	t.Helper()
	estate := clitest.FixtureEstate(t, "zone")
	for path, entries := range map[string][]string{
		clitest.RecordsPath: {
			`{"id": "www", "name": "www.example.com", "type": "A", "content": "192.0.2.1", "ttl": 1, "proxied": true}`,
			`{"id": "top", "name": "example.com", "type": "A", "content": "192.0.2.1", "ttl": 1}`,
			`{"id": "mx", "name": "lists.example.com", "type": "MX", "content": "a.example", "priority": 1, "ttl": 1}`,
		},
		settings: {
			`{"id": "ssl", "value": "full", "editable": true}`,
			`{"id": "min_tls_version", "value": "1.2", "editable": true}`,
		},
		rulesets: {"{" + firewall + "}"},
		policies: {`{"id": "p", "name": "Staff", "decision": "allow", "session_duration": "24h",
			"include": [{"email_domain": {"domain": "example.com"}}]}`},
		members: {},
	} {
		estate[path] = &fake.Route{List: clitest.RawEntries(entries...)}
	}
	return estate
}

func TestSeverityIsHighForWhatOpensAccessOrWeakensProtection(t *testing.T) {
	type edit = func(*clitest.Cloud)
	set := func(path, id, field, value string) edit {
		return func(c *clitest.Cloud) { c.Set(path, "id", id, field, value) }
	}
	add := func(path, entry string) edit { return func(c *clitest.Cloud) { c.Add(path, entry) } }
	remove := func(path, id string) edit { return func(c *clitest.Cloud) { c.Remove(path, "id", id) } }
	const ruleOff = "a firewall rule is off, gone, or matches other traffic"
	cases := []struct {
		edit edit
		risk string
	}{
		{set(settings, "ssl", "value", `"flexible"`), "the TLS mode is weaker"},
		{set(settings, "ssl", "value", `"strict"`), ""},
		{set(settings, "min_tls_version", "value", `"1.0"`), "older TLS versions are accepted"},
		{set(policies, "p", "include", `[{"everyone": {}}]`), "a policy lets everyone in"},
		{set(policies, "p", "decision", `"bypass"`), "a policy bypasses Access"},
		{set(policies, "p", "name", `"Employees"`), ""},
		{set(rulesets, "waf", "rules.0.enabled", "false"), ruleOff},
		{set(rulesets, "waf", "rules.0.action", `"log"`), ruleOff},
		{remove(rulesets, "waf"), ruleOff},
		{set(rulesets, "waf", "rules.0.description", `"Bots"`), ""},
		{set(clitest.RecordsPath, "www", "proxied", "false"), "the record is not proxied, so its origin is exposed"},
		{set(clitest.RecordsPath, "www", "content", `"192.0.2.2"`), ""},
		{set(clitest.RecordsPath, "top", "content", `"192.0.2.2"`), "it is at the zone's apex"},
		{remove(clitest.RecordsPath, "mx"), "it routes mail"},
		{add(clitest.RecordsPath, clitest.LiveHost("new")), ""},
		{
			add(clitest.RecordsPath, `{"id": "n", "name": "lab.example.com", "type": "NS", "content": "ns.example"}`),
			"it delegates DNS",
		},
		{
			add(members, `{"id": "m", "email": "new@example.net", "status": "accepted",
				"user": {"email": "new@example.net"}, "roles": [{"id": "r", "name": "Administrator"}]}`),
			"the account has a new member",
		},
	}
	c := clitest.Serve(t, guardedEstate(t))
	before := filepath.Join(t.TempDir(), "before.json")
	clitest.Run(t, c.Env, "snapshot", "--zone", "example.com", "--account", clitest.AccountID, "--output", before,
		"--type", "dns_record,zone_setting,ruleset,zero_trust_access_policy,account_member").Want(t, 0)
	fresh := guardedEstate(t)
	for i, test := range cases {
		for path, route := range fresh {
			c.Route(path, &fake.Route{List: slices.Clone(route.List)})
		}
		test.edit(c)
		code := 2
		if test.risk == "" {
			code = 0
		}
		findings := clitest.DriftReport(t, c.Env, code, "--baseline", before, "--fail-on", "high").Findings
		if len(findings) != 1 || findings[0].Risk != test.risk {
			t.Errorf("case %d: want one finding with the risk %q, got %+v", i, test.risk, findings)
		}
	}
}
