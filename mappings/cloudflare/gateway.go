package cloudflare

import (
	"fmt"
	"strings"
	"time"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func gatewayArea() area {
	return area{file: "gateway", types: []*mappings.Type{
		gatewayPolicyType(),
		{
			Name:        gatewayListType,
			Endpoint:    detailed(accounts + "/gateway/lists"),
			Permissions: zeroTrustRead,
			Aliases:     formerly("cloudflare_teams_list"),
			Plain:       true,
			Adjust:      warnOfUnreadItems,
		},
		{
			Name:     "cloudflare_zero_trust_dns_location",
			Endpoint: listed(accounts + "/gateway/locations"),
			Aliases:  formerly("cloudflare_teams_location"),
			Plain:    true,
		},
		{
			Name:        "cloudflare_zero_trust_gateway_settings",
			Endpoint:    single(accounts + "/gateway/configuration"),
			Permissions: zeroTrustRead,
			Aliases:     formerly("cloudflare_teams_account"),
			Skip:        skipEmptyGatewaySettings,
			Rules: mappings.Rules{
				"settings.block_page.read_only":      {mappings.Omit},
				"settings.block_page.source_account": {mappings.Omit},
				"settings.block_page.version":        {mappings.Omit},
				"settings.certificate.id": {
					mappings.Refers("cloudflare_zero_trust_gateway_certificate"),
					mappings.Refers("cloudflare_mtls_certificate"),
				},
				"settings.custom_certificate.binding_status": {mappings.Omit},
				"settings.custom_certificate.id":             {mappings.Refers("cloudflare_mtls_certificate")},
				"settings.custom_certificate.updated_at":     {mappings.Omit},
			},
		},
		{
			Name:        "cloudflare_zero_trust_gateway_logging",
			Endpoint:    single(accounts + "/gateway/logging"),
			Permissions: zeroTrustRead,
		},
		{
			Name:        "cloudflare_zero_trust_gateway_certificate",
			Endpoint:    listed(accounts + "/gateway/certificates"),
			Permissions: zeroTrustRead,
			Plain:       true,
			Key:         gatewayCertificateKey,
			Skip: mappings.Unowned.Because("uploaded, and so a cloudflare_mtls_certificate").When("type",
				"custom"),
			Reshape: func(live *mappings.Live) {
				status := live.Body.Text("binding_status")
				live.Body["activate"] = model.Bool(status == "available" || status == "pending_deployment")
			},
			Rules: mappings.Rules{"activate": {mappings.NotReadBack}},
		},
		{
			Name:        "cloudflare_zero_trust_gateway_proxy_endpoint",
			Endpoint:    listed(accounts + "/gateway/proxy_endpoints"),
			Permissions: zeroTrustRead,
			Aliases:     formerly("cloudflare_teams_proxy_endpoint"),
		},
		{
			Name:     "cloudflare_zero_trust_gateway_pacfile",
			Endpoint: detailed(accounts + "/gateway/pacfiles"),
			Rules:    mappings.Rules{"contents": {mappings.InFile(".pac")}},
		},
	}}
}

func gatewayPolicyType() *mappings.Type {
	lists := mappings.RefersWithin(gatewayListInExpression, gatewayListType, "id")
	traffic := []mappings.Rule{lists}
	for _, target := range []string{
		dlpProfileType, "cloudflare_zero_trust_dlp_predefined_profile", virtualNetworkType,
		"cloudflare_zero_trust_dns_location", "cloudflare_zero_trust_gateway_proxy_endpoint",
	} {
		traffic = append(traffic, mappings.RefersWithin(quotedID, target, "id"))
	}
	return &mappings.Type{
		Name:        "cloudflare_zero_trust_gateway_policy",
		Endpoint:    listed(accounts + "/gateway/rules"),
		Permissions: zeroTrustRead,
		Aliases:     formerly("cloudflare_teams_rule"),
		Plain:       true,
		Order: []string{
			"name", "description", "enabled", "precedence", "filters", "action", "traffic", "identity",
			"device_posture",
		},
		Skip: mappings.FirstOf(skipTombstone,
			mappings.Unowned.Because("shared by another account").When("read_only")),
		Reshape: func(live *mappings.Live) { spellSessionDuration(live.Body) },
		Drift: mappings.Drift{
			Respell: func(expected model.Object, _ *mappings.Item) { spellSessionDuration(expected) },
		},
		Rules: mappings.Rules{
			"device_posture":            {mappings.RefersWithin(quotedID, postureRuleType, "id")},
			"enabled":                   {mappings.Keep},
			"identity":                  {lists},
			"rule_settings.add_headers": {mappings.SecretIf(mappings.SecretByName)},
			"rule_settings.dns_resolvers.ipv4.vnet_id": {mappings.Refers(virtualNetworkType)},
			"rule_settings.dns_resolvers.ipv6.vnet_id": {mappings.Refers(virtualNetworkType)},
			"rule_settings.resolve_dns_internally.view_id": {
				mappings.Refers("cloudflare_account_dns_settings_internal_view"),
			},
			"traffic": traffic,
		},
	}
}

// spellSessionDuration writes "24h" as "24h0m0s", which is how the provider stores it.
func spellSessionDuration(policy model.Object) {
	session := policy.Object("rule_settings.check_session")
	if duration, err := time.ParseDuration(session.Text("duration")); err == nil {
		session["duration"] = model.String(duration.String())
	}
}

// warnOfUnreadItems covers a list that counts more items than it shows. The
// provider reads the same answer, so it does not know of them either.
func warnOfUnreadItems(item *mappings.Item, live *mappings.Live) {
	count, _ := live.Body["count"].(model.Number)
	if shown := len(live.Body.List("items")); count.Float() > float64(shown) {
		item.Warn(fmt.Sprintf("has %s items, of which the API shows the provider %d; "+
			"the others are not in the configuration", count, shown))
	}
}

// skipEmptyGatewaySettings keeps settings that are false: someone chose them.
func skipEmptyGatewaySettings(live *mappings.Live) mappings.Skip {
	for _, setting := range live.Body.Object("settings") {
		if !model.IsEmpty(setting) {
			return mappings.Skip{}
		}
	}
	return skipUntouched
}

// gatewayCertificateKey is the day of expiry: these certificates have no name.
func gatewayCertificateKey(live *mappings.Live) string {
	if day, _, found := strings.Cut(live.Body.Text("expires_on"), "T"); found {
		return "until " + day
	}
	return ""
}
