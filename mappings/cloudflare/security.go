package cloudflare

import (
	"html"
	"net/netip"
	"regexp"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func securityArea() area {
	const ownedByRuleset = "the provider has deprecated this type, " +
		"and cloudflare_ruleset owns the rules that replace it"
	const leakedCredentials = zones + "/leaked-credential-checks"
	const contentScanning = zones + "/content-upload-scan"
	return area{
		file: "security",
		types: []*mappings.Type{
			{
				Name:     "cloudflare_bot_management",
				Endpoint: single(zones + "/bot_management"),
				Rules:    mappings.Rules{"cf_robots_variant": {mappings.NotReadBack}},
			},
			{
				Name:     "cloudflare_access_rule",
				Endpoint: inPagesOf(100, zonesOrAccounts+"/firewall/access_rules/rules"),
				PermissionsIn: map[string][]string{
					inZone: {"Firewall Services Read"}, inAccount: {"Account Firewall Access Rules Read"},
				},
				Key:     mappings.Fields("configuration.target", "configuration.value"),
				Skip:    skipInheritedAccessRule,
				Reshape: unescapeNotes,
				Adjust:  expandIPv6,
				Order:   []string{"mode", "configuration", "notes"},
				Rules:   mappings.Rules{"notes": {mappings.Offer}},
			},
			{
				Name:     "cloudflare_zone_lockdown",
				Endpoint: inPagesOf(100, zones+"/firewall/lockdowns"),
				Key:      describedOr(func(body model.Object) string { return firstInOrder(body.List("urls")) }),
			},
			{
				Name:     "cloudflare_user_agent_blocking_rule",
				Endpoint: inPagesOf(100, zones+"/firewall/ua_rules"),
				Key:      describedOr(func(body model.Object) string { return body.Text("configuration.value") }),
			},
			{
				Name:        "cloudflare_leaked_credential_check",
				Endpoint:    single(leakedCredentials),
				Permissions: []string{"Zone WAF Read"},
			},
			{
				// No Switch: recorded responses show detections in a zone whose check is off.
				Name:        "cloudflare_leaked_credential_check_rule",
				Endpoint:    listed(leakedCredentials + "/detections"),
				Permissions: []string{"Zone WAF Read"},
				Key:         detectionKey,
				Order:       []string{"username", "password"},
			},
			{
				Name:        "cloudflare_content_scanning",
				Endpoint:    single(contentScanning + "/settings"),
				Permissions: []string{"Zone WAF Read"},
				Skip:        skipOff.When("value", "disabled", ""),
			},
			{
				Name: "cloudflare_content_scanning_expression",
				Endpoint: switchedBy(contentScanning+"/settings", "value", "disabled",
					listed(contentScanning+"/payloads")),
				Permissions: []string{"Zone WAF Read"},
				Key:         mappings.Fields("payload"),
			},
			{
				Name:        "cloudflare_page_shield_policy",
				Endpoint:    listed(zones + "/page_shield/policies"),
				Permissions: []string{"Zone Settings Read"},
				Key:         mappings.Fields("description"),
				Rules:       mappings.Rules{"expression": {namesLists}},
			},
			{
				Name:        "cloudflare_turnstile_widget",
				Endpoint:    knownBy("sitekey", inPagesOf(100, accounts+"/challenges/widgets")),
				Permissions: []string{"Turnstile Sites Read"},
			},
		},
		unsupported: map[string]string{
			"cloudflare_filter":        ownedByRuleset,
			"cloudflare_firewall_rule": ownedByRuleset,
			"cloudflare_rate_limit":    ownedByRuleset,
		},
	}
}

// describedOr is a Key for objects whose description is optional.
func describedOr(otherwise func(model.Object) string) func(*mappings.Live) string {
	return func(live *mappings.Live) string {
		if description := live.Body.Text("description"); description != "" {
			return description
		}
		return otherwise(live.Body)
	}
}

// firstInOrder picks one of some texts, whatever order they come in.
func firstInOrder(texts model.List) (first string) {
	for _, element := range texts {
		if text := model.Text(element); first == "" || text < first {
			first = text
		}
	}
	return first
}

// skipInheritedAccessRule leaves out what a zone lists only because it applies there too.
func skipInheritedAccessRule(live *mappings.Live) mappings.Skip {
	if live.Root.Kind != inZone {
		return mappings.Skip{}
	}
	switch live.Body.Text("scope.type") {
	case "organization", "account":
		return mappings.Unowned.Because("belongs to the account, not to the zone")
	case "user":
		return mappings.Unowned.Because("belongs to a user, not to the zone")
	}
	return mappings.Skip{}
}

// unescapeNotes follows the provider, which undoes the API's HTML escaping.
func unescapeNotes(live *mappings.Live) {
	if notes, ok := live.Body["notes"].(model.String); ok {
		live.Body["notes"] = model.String(html.UnescapeString(string(notes)))
	}
}

// expandIPv6 writes an address in the only form that the provider accepts.
func expandIPv6(item *mappings.Item, _ *mappings.Live) {
	configuration := item.Attributes.Object("configuration")
	text := configuration.Text("value")
	if address, err := netip.ParseAddr(text); err == nil && !address.Unmap().Is4() && address.StringExpanded() != text {
		configuration["value"] = model.String(address.StringExpanded())
		item.Ignore(model.PathTo("configuration.value"),
			"The API shortens this address, and the provider accepts only the long form.")
	}
}

var lastQuoted = regexp.MustCompile(`"([^"]+)"[^"]*$`)

// detectionKey names the two fields of a request that a detection looks at.
func detectionKey(live *mappings.Live) string {
	username := lastQuoted.FindStringSubmatch(live.Body.Text("username"))
	password := lastQuoted.FindStringSubmatch(live.Body.Text("password"))
	if username == nil || password == nil {
		return mappings.Fields("username", "password")(live)
	}
	return username[1] + "/" + password[1]
}
