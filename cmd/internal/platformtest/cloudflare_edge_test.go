package platformtest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// A fixture's zone has only one of each of these, and shows it switched on.
func TestCloudflareFeaturesThatAreOffAreNobodysWork(t *testing.T) {
	off := map[string]string{
		"/acm/total_tls":             `{"enabled": false}`,
		"/api_gateway/configuration": `{"auth_id_characteristics": []}`,
		"/api_gateway/settings/schema_validation": `{
			"validation_default_mitigation_action": "none", "validation_override_mitigation_action": null
		}`,
		"/argo/smart_routing":                            `{"value": "off", "editable": true}`,
		"/cache/cache_reserve":                           `{"value": "on", "editable": false}`,
		"/cache/variants":                                `{"value": {}, "editable": true}`,
		"/certificate_authorities/hostname_associations": `{"hostnames": null}`,
		"/cloud_connector/rules":                         `[]`,
		"/content-upload-scan/settings":                  `{"value": "disabled"}`,
		"/dns_settings": `{
			"ns_ttl": 86400, "multi_provider": false, "soa": {"mname": null, "ttl": 3600}
		}`,
		"/email/routing": `{"enabled": false, "status": "unconfigured"}`,
		"/email/routing/rules/catch_all": `{
			"enabled": false, "matchers": [{"type": "all"}], "actions": [{"type": "drop"}]
		}`,
		"/hold":                            `{"hold": false}`,
		"/origin_tls_client_auth/settings": `{"enabled": false}`,
		"/secondary_dns/outgoing":          `{"peers": []}`,
		"/subscription":                    `{"rate_plan": {"id": "free"}}`,
		"/waiting_rooms/settings":          `{"search_engine_crawler_bypass": false}`,
	}
	c := clitest.Serve(t, clitest.FixtureEstate(t, "zone"))
	for path, result := range off {
		c.Route(clitest.ZonePath+path, &fake.Route{Result: json.RawMessage(result)})
	}
	request := survey.Request{Scope: discover.Scope{"zone": {clitest.ZoneID}}}
	s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: c.Env, Quiet: true}, request))
	defer s.Close()
	for _, gap := range s.Gaps() {
		if !gap.Unavailable() {
			t.Errorf("not read: %+v", gap)
		}
	}
	seen := 0
	for _, item := range clitest.Must(s.Items(nil)) {
		if item.Type.Name == "cloudflare_zone" {
			continue
		}
		seen++
		if item.Skip.Class != mappings.Unowned {
			t.Errorf("%s is not skipped as unowned: %+v", item.Type.Name, item.Skip)
		}
	}
	if seen != len(off) {
		t.Errorf("%d objects were seen, want %d", seen, len(off))
	}
}

func TestCloudflareOverlappingAndOlderResourcesClaimTheirObjects(t *testing.T) {
	for _, test := range []struct {
		resource, attributes, object, importID string
		claimed                                bool
	}{
		{"list_item", `{"account_id": "a", "list_id": "l", "id": "i"}`, "list", "a/l", true},
		{"email_routing_dns", `{"zone_id": "z", "id": "z"}`, "email_routing_settings", "z", true},
		{"custom_pages", `{"zone_id": "z", "type": "ip_block", "id": "x"}`, "custom_pages", "zones/z/ip_block", true},
		{"authenticated_origin_pulls", `{"zone_id": "z"}`, "authenticated_origin_pulls_settings", "z", true},
		{
			"authenticated_origin_pulls", `{"zone_id": "z", "hostname": "h"}`, "authenticated_origin_pulls_settings",
			"z", false,
		},
		{
			"certificate_authorities_hostname_associations", `{"zone_id": "z", "mtls_certificate_id": "c"}`,
			"certificate_authorities_hostname_associations", "z", false,
		},
	} {
		attributes, _ := clitest.Must(model.ParseJSON(test.attributes)).(model.Object)
		claimed := slices.ContainsFunc(clitest.CloudflareCatalog().Claims("cloudflare_"+test.resource, attributes),
			func(claim mappings.Claim) bool {
				return claim.Covers(mappings.ID{Type: "cloudflare_" + test.object, ImportID: test.importID})
			})
		if claimed != test.claimed {
			t.Errorf("%s %s claims %s %s: %t, want %t", test.resource, test.attributes, test.object, test.importID,
				claimed, test.claimed)
		}
	}
}
