package drift_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const firewall = `"id": "waf", "name": "default", "kind": "zone", "phase": "http_request_firewall_custom",
	"rules": [{"ref": "r", "action": "block", "expression": "cf.client.bot", "enabled": true}]`

// addHalfMigratedZone adds a zone to an estate, and returns the resources that manage a part of it.
func addHalfMigratedZone(estate fake.Estate, number int) []string {
	id := fmt.Sprintf("%032d", number)
	name := fmt.Sprintf("zone-%d.example", number)
	zone := fmt.Sprintf(`"id": %q, "name": %q, "type": "full", "account": {"id": %q}`, id, name, clitest.AccountID)
	inZone := strings.NewReplacer(clitest.ZoneID, id, "example.com", name)
	estate["/zones"].List = append(estate["/zones"].List, clitest.RawEntries("{"+zone+"}")...)
	for path, entries := range map[string][]string{
		"/dns_records": {clitest.LiveHost("a"), clitest.LiveHost("b"), clitest.LiveHost("unmanaged")},
		"/settings":    {`{"id": "ssl", "value": "strict"}`, `{"id": "min_tls_version", "value": "1.2"}`},
		"/rulesets":    {"{" + firewall + "}", `{"id": "other", "kind": "zone", "phase": "http_ratelimit"}`},
		"/pagerules": {`{"id": "p", "priority": 1, "status": "active", "actions": [{"id": "ssl", "value": "full"}],
			"targets": [{"constraint": {"value": "example.com/a"}}]}`},
		"/workers/routes": {workerRoute},
	} {
		route := &fake.Route{}
		for _, entry := range entries {
			route.List = append(route.List, clitest.RawEntries(inZone.Replace(entry))...)
		}
		estate["/zones/"+id+path] = route
	}
	module := fmt.Sprintf("module.zone[%d].", number)
	saved := []string{
		clitest.SavedHost(module+"cloudflare_dns_record.a", "a"),
		clitest.SavedHost(module+"cloudflare_dns_record.b", "b"),
		clitest.SavedResource(module+"cloudflare_zone_setting.ssl", `"setting_id": "ssl", "value": "strict"`),
		clitest.SavedResource(module+"cloudflare_zone_setting.tls", `"setting_id": "min_tls_version", "value": "1.2"`),
		clitest.SavedResource(module+"cloudflare_ruleset.waf", firewall),
		clitest.SavedResource(module+"cloudflare_page_rule.p",
			`"id": "p", "target": "example.com/a", "priority": 1, "status": "active", "actions": {"ssl": "full"}`),
		clitest.SavedResource(module+"cloudflare_zone.this", zone),
	}
	for i := range saved {
		saved[i] = inZone.Replace(saved[i])
	}
	return saved
}

func TestManagedOnlyReadsOnlyWhatTheStateNeeds(t *testing.T) {
	const zones, managedZones, mostRequests = 12, 6, 59
	estate := clitest.FixtureEstate(t, "zone")
	var saved []string
	for number := range zones {
		resources := addHalfMigratedZone(estate, number)
		if number < managedZones {
			saved = append(saved, resources...)
		}
	}
	c := clitest.Serve(t, estate)
	state := clitest.SaveState(t, saved...)
	report := clitest.DriftReport(t, c.Env, 0, "--state", state, "--managed-only")
	requests := c.Requests()
	t.Logf("%d managed objects in %d zones took %d requests", len(saved), managedZones, len(requests))
	if report.Summary.InSync != len(saved) || len(requests) > mostRequests {
		t.Errorf("%+v, by these requests:\n%s", report.Summary, strings.Join(requests, "\n"))
	}

	first := fmt.Sprintf("/zones/%032d", 0)
	c.Set(first+"/rulesets", "id", "waf", "rules.0.enabled", "false")
	c.Remove(fmt.Sprintf("/zones/%032d/rulesets", 1), "id", "waf")
	c.Remove(first+"/dns_records", "id", "b")
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state, "--managed-only"),
		"changed module.zone[0].cloudflare_ruleset.waf: rules[0].enabled updated true -> false",
		"missing module.zone[1].cloudflare_ruleset.waf",
		"missing module.zone[0].cloudflare_dns_record.b")
}

func TestManagedOnlyReportsTheChildrenOfWhatIsManaged(t *testing.T) {
	c := serveHosts(t, "unmanaged")
	const room = `"name": "sale", "host": "example.com", "new_users_per_minute": 200, "total_active_users": 200`
	list(c, "/waiting_rooms", `{"id": "ours", `+room+"}", `{"id": "theirs", "name": "other"}`)
	list(c, "/waiting_rooms/ours/events", `{"id": "e1", "name": "launch"}`)
	list(c, "/waiting_rooms/theirs/events", `{"id": "e2", "name": "rehearsal"}`)
	state := clitest.SaveState(t, clitest.SavedResource("cloudflare_waiting_room.sale", `"id": "ours", `+room))
	clitest.WantDrift(t, clitest.DriftReport(t, c.Env, 2, "--state", state, "--managed-only"),
		"unmanaged cloudflare_waiting_room_event sale/launch")
}
