package cloudflare

import (
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func devicesArea() area {
	types := slices.Concat(deviceProfileTypes(), deviceNetworkTypes(), devicePostureTypes(), deviceExperienceTypes())
	for _, t := range types {
		if t.Permissions == nil {
			t.Permissions = zeroTrustRead
		}
	}
	return area{file: "devices", types: types}
}

func deviceProfileTypes() []*mappings.Type {
	profileRules := mappings.Rules{
		"virtual_networks.allowed": {mappings.Refers(virtualNetworkType)},
		"virtual_networks.default": {mappings.Refers(virtualNetworkType)},
	}
	return []*mappings.Type{
		{
			Name:     "cloudflare_zero_trust_device_default_profile",
			Endpoint: single(accounts + "/devices/policy"),
			Aliases:  formerProfile(true, "cloudflare_device_settings_policy", "cloudflare_zero_trust_device_profiles"),
			Reshape:  dropUnusedSplitTunnel,
			Rules:    profileRules,
		},
		{
			Name: deviceProfileType,
			Endpoint: discover.Endpoint{
				List: accounts + "/devices/policies", Get: accounts + "/devices/policy/{id}",
				ID: "policy_id", Except: discover.Match{Field: "default", Values: []string{"true"}},
			},
			Aliases: formerProfile(false, "cloudflare_device_settings_policy", "cloudflare_zero_trust_device_profiles"),
			Plain:   true,
			Order:   []string{"name", "description", "enabled", "precedence", "match"},
			Reshape: dropUnusedSplitTunnel,
			Rules:   profileRules,
		},
		{
			Name:     "cloudflare_zero_trust_device_default_profile_local_domain_fallback",
			Endpoint: single(accounts + "/devices/policy/fallback_domains"),
			Aliases:  formerProfile(true, "cloudflare_fallback_domain", "cloudflare_zero_trust_local_fallback_domain"),
			Skip:     skipUnlessSet("items"),
			Rules:    mappings.Rules{"domains": {mappings.From("items")}},
		},
		{
			Name:     "cloudflare_zero_trust_device_custom_profile_local_domain_fallback",
			Parent:   deviceProfileType,
			Endpoint: single(accounts + "/devices/policy/{parent}/fallback_domains"),
			Set:      map[string]string{"policy_id": "{parent}"},
			Aliases:  formerProfile(false, "cloudflare_fallback_domain", "cloudflare_zero_trust_local_fallback_domain"),
			Plain:    true,
			Skip:     skipUnlessSet("items"),
			Rules:    mappings.Rules{"domains": {mappings.From("items")}},
		},
		{
			Name:     "cloudflare_zero_trust_device_deployment_groups",
			Endpoint: listed(accounts + "/devices/deployment-groups"),
			Rules:    mappings.Rules{"policy_ids": {mappings.Refers(deviceProfileType)}},
		},
		{
			Name:     "cloudflare_zero_trust_device_settings",
			Endpoint: single(accounts + "/devices/settings"),
			Skip: skipUnlessSet("disable_for_time", "external_emergency_signal_enabled", "gateway_proxy_enabled",
				"gateway_udp_proxy_enabled", "root_certificate_installation_enabled", "use_zt_virtual_ip"),
		},
		{
			Name:        "cloudflare_zero_trust_device_default_profile_certificates",
			Endpoint:    single(zones + "/devices/policy/certificates"),
			Permissions: []string{"SSL and Certificates Read"},
			Skip:        skipOff.When("enabled", "false", ""),
		},
	}
}

// formerProfile lists types of version 4 that served the default profile and
// custom ones alike. Their id is the account's, or "account/policy".
func formerProfile(isDefault bool, names ...string) []mappings.Alias {
	aliases := formerly(names...)
	for i := range aliases {
		aliases[i].ImportID = func(state model.Object) string {
			if id := state.Text("id"); (id == state.Text("account_id")) == isDefault {
				return id
			}
			return ""
		}
	}
	return aliases
}

// dropUnusedSplitTunnel leaves out an empty list that would conflict with the other.
func dropUnusedSplitTunnel(live *mappings.Live) {
	importedAsNull(live.Body, "include")
	if live.Body["include"] != nil {
		importedAsNull(live.Body, "exclude")
	}
}

func deviceNetworkTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:     "cloudflare_zero_trust_device_managed_networks",
			Endpoint: identifiedBy("network_id", listed(accounts+"/devices/networks")),
			Aliases:  formerly("cloudflare_device_managed_networks"),
		},
		{
			Name: "cloudflare_zero_trust_device_subnet",
			Endpoint: discover.Endpoint{
				List: accounts + "/zerotrust/subnets", Get: accounts + "/zerotrust/subnets/warp/{id}", PerPage: 1000,
			},
			Permissions: []string{"Cloudflare One Networks Read"},
			Skip:        mappings.FirstOf(skipTombstone, skipOtherSubnet),
		},
		{
			Name:     "cloudflare_zero_trust_device_ip_profile",
			Endpoint: listed(accounts + "/devices/ip-profiles"),
			Rules:    mappings.Rules{"subnet_id": {mappings.Refers("cloudflare_zero_trust_device_subnet")}},
		},
	}
}

func skipOtherSubnet(live *mappings.Live) mappings.Skip {
	if kind := live.Body.Text("subnet_type"); kind != "" && kind != "warp" {
		return mappings.Unowned.Because("a range of Cloudflare's own, not one for devices")
	}
	return mappings.Skip{}
}

func devicePostureTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:     postureRuleType,
			Endpoint: listed(accounts + "/devices/posture"),
			Aliases:  formerly("cloudflare_device_posture_rule"),
			Plain:    true,
			Key:      nameOrType,
			Adjust:   adjustPostureRule,
			Drift:    mappings.Drift{Respell: respellSchedule},
			Rules: mappings.Rules{
				"input.certificate_id": {
					mappings.Refers("cloudflare_mtls_certificate"),
					mappings.Refers("cloudflare_zero_trust_access_mtls_certificate"),
				},
				"input.connection_id": {mappings.Refers("cloudflare_zero_trust_device_posture_integration")},
				"input.id":            {mappings.Refers(gatewayListType)},
			},
		},
		{
			Name:     "cloudflare_zero_trust_device_posture_integration",
			Endpoint: listed(accounts + "/devices/posture/integration"),
			Aliases:  formerly("cloudflare_device_posture_integration"),
			Plain:    true,
			Reshape:  maskIntegrationSecrets,
		},
		{
			Name:     "cloudflare_zero_trust_risk_scoring_integration",
			Endpoint: listed(accounts + "/zt_risk_scoring/integrations"),
			Aliases:  formerly("cloudflare_zero_trust_risk_score_integration"),
			Key:      mappings.Fields("tenant_url"),
			Rules:    mappings.Rules{"reference_id": {mappings.Refers(identityProviderType)}},
		},
		{
			Name:     "cloudflare_zero_trust_risk_behavior",
			Endpoint: single(accounts + "/zt_risk_scoring/behaviors"),
			Skip:     skipIdleBehaviors,
		},
	}
}

const usualPostureSchedule = "5m"

// adjustPostureRule follows the importer, which forgets the usual schedule of
// two kinds of rule, and an operating system that repeats the first platform.
func adjustPostureRule(item *mappings.Item, live *mappings.Live) {
	rule := live.Body
	kind := rule.Text("type")
	if rule.Text("schedule") == usualPostureSchedule && (kind == "serial_number" || kind == "application") {
		delete(item.Attributes, "schedule")
	}
	system := rule.Text("input.operating_system")
	matches := rule.Objects("match")
	if len(matches) > 0 && matches[0].Text("platform") == system &&
		slices.Contains([]string{"linux", "mac", "windows"}, system) {
		item.Ignore(model.PathTo("input.operating_system"), mappings.ReasonNotReadBack)
	}
}

// respellSchedule takes no schedule for the usual one, as the provider does.
func respellSchedule(expected model.Object, live *mappings.Item) {
	if expected["schedule"] == nil && live.Values.Text("schedule") == usualPostureSchedule {
		expected["schedule"] = live.Values["schedule"]
	}
}

func maskIntegrationSecrets(live *mappings.Live) {
	config := live.Body.Object("config")
	switch live.Body.Text("type") {
	case "custom_s2s":
		maskMissing(config, "access_client_secret")
	case "uptycs":
		maskMissing(config, "client_key", "client_secret")
	default:
		maskMissing(config, "client_secret")
	}
}

func skipIdleBehaviors(live *mappings.Live) mappings.Skip {
	for _, value := range live.Body.Object("behaviors") {
		if behavior, _ := value.(model.Object); behavior.Flag("enabled") {
			return mappings.Skip{}
		}
	}
	return skipOff
}

func deviceExperienceTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name: "cloudflare_zero_trust_dex_test",
			Endpoint: discover.Endpoint{
				List: accounts + "/dex/devices/dex_tests", Get: accounts + "/dex/devices/dex_tests/{id}",
				ID: "test_id", Items: "dex_tests", PerPage: 50,
			},
			Aliases: formerly("cloudflare_device_dex_test"),
			Rules: mappings.Rules{
				"data.host": {mappings.SecretIf(mappings.SecretByName)},
				"target_policies.id": {
					mappings.Refers("cloudflare_zero_trust_dex_rule"), mappings.Refers(deviceProfileType),
				},
			},
		},
		{
			Name: "cloudflare_zero_trust_dex_rule",
			// This listing requires both the page and its size.
			Endpoint: discover.Endpoint{
				List: accounts + "/dex/rules?page=1", Get: accounts + "/dex/rules/{id}", Items: "rules", PerPage: 50,
				Paged: true,
			},
		},
	}
}
