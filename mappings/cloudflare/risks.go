package cloudflare

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/risk"
	"github.com/import-infra/import-infra/mappings/model"
)

// risks gives, by a type's short name, the findings that are of high severity.
func risks() map[string]risk.Rule {
	switchedOff := func(what string) risk.Rule { return risk.Ceases(what+" is off", risk.Is("enabled", "true")) }
	token := risk.Gains("a token has new rights", risk.Elements("policies"))
	return map[string]risk.Rule{
		"dns_record":                          recordRisk(),
		"zone_setting":                        settingRisk(),
		"ruleset":                             rulesetRisk(),
		"page_rule":                           risk.Gains("a page rule weakens protection", weakeningActions),
		"zone_dnssec":                         risk.Ceases("DNSSEC is off", risk.Is("status", "active", "pending")),
		"zone_dns_settings":                   risk.Existing(risk.When("the name servers changed", nameServersDiffer)),
		"zone_hold":                           risk.Ceases("the zone's hold is lifted", risk.Is("hold", "true")),
		"universal_ssl_setting":               switchedOff("Universal SSL"),
		"authenticated_origin_pulls_settings": switchedOff("origin authentication"),
		"leaked_credential_check":             switchedOff("the check for leaked credentials"),
		"bot_management":                      risk.Ceases("Bot Fight Mode is off", risk.Is("fight_mode", "true")),
		"user_agent_blocking_rule":            risk.Ceases("a firewall rule is off", risk.Is("paused", "", "false")),
		"r2_managed_domain":                   risk.Becomes("a bucket is public", risk.Is("enabled", "true")),
		"r2_custom_domain":                    risk.Becomes("a bucket is public", risk.Is("enabled", "true")),
		"account_token":                       token,
		"api_token":                           token,
		"zone": risk.FirstOf(
			risk.Gone("a zone is gone"),
			risk.Becomes("the zone is paused, so traffic goes straight to its origins", risk.Is("paused", "true")),
		),
		"access_rule": risk.FirstOf(
			risk.Gains("an address bypasses the firewall", accessRuleTargets("whitelist")),
			risk.Loses("a firewall rule is off",
				accessRuleTargets("block", "challenge", "js_challenge", "managed_challenge")),
		),
		"zone_lockdown": risk.FirstOf(
			risk.Ceases("a lockdown is off", risk.Is("paused", "", "false")),
			risk.Loses("a lockdown covers less", risk.Elements("urls")),
			risk.Existing(risk.Gains("a lockdown lets more in", risk.Elements("configurations"))),
		),
		"account": risk.Ceases("members need no second factor", risk.Is("settings.enforce_twofactor", "true")),
		"account_member": risk.FirstOf(
			risk.New("the account has a new member"),
			risk.Gains("a member has new rights", risk.Elements("roles", "policies")),
		),
		"zero_trust_access_policy":            policyRisk(),
		"zero_trust_access_group":             policyRisk(),
		"zero_trust_access_application":       applicationRisk(),
		"zero_trust_access_identity_provider": risk.New("there is a new way to sign in"),
		"zero_trust_access_service_token":     risk.New("there is a new service token"),
		"zero_trust_gateway_policy": risk.FirstOf(
			risk.Loses("a Gateway rule is off, or blocks other traffic", gatewayTraffic("block", "isolate")),
			risk.Gains("a Gateway rule lets more through", gatewayTraffic("allow", "off", "noscan", "noisolate")),
		),
		"zero_trust_tunnel_cloudflared_config": risk.Gains("a tunnel exposes another service", tunnelServices),
	}
}

func recordRisk() risk.Rule {
	isApex := func(t mappings.Transition) bool {
		return slices.ContainsFunc([]model.Object{t.Before, t.After}, func(record model.Object) bool {
			return record != nil && fullName(record.Text("name"), t.Root.Name) == t.Root.Name
		})
	}
	return risk.FirstOf(
		risk.Within(risk.Is("type", "A", "AAAA", "CNAME"), risk.Existing(
			risk.Ceases("the record is not proxied, so its origin is exposed", risk.Is("proxied", "true")))),
		risk.Within(risk.Is("type", "NS"), risk.Always("it delegates DNS")),
		risk.Within(risk.Is("type", "MX"), risk.Always("it routes mail")),
		risk.When("it is at the zone's apex", isApex),
	)
}

func nameServersDiffer(t mappings.Transition) bool {
	return t.Before.Text("nameservers.type") != t.After.Text("nameservers.type")
}

func settingRisk() risk.Rule {
	setting := func(id string, rules ...risk.Rule) risk.Rule {
		return risk.Within(risk.Is("setting_id", id), risk.FirstOf(rules...))
	}
	switches := risk.Is("setting_id",
		"always_use_https", "automatic_https_rewrites", "browser_check", "tls_1_3", "tls_client_auth", "waf")
	return risk.FirstOf(
		setting("ssl",
			risk.Falls("the TLS mode is weaker", "value", "off", "flexible", "full", "strict", "origin_pull"),
			risk.Becomes("traffic to the origin is not encrypted", risk.Is("value", "off", "flexible")),
		),
		setting("min_tls_version", risk.Falls("older TLS versions are accepted", "value", "1.0", "1.1", "1.2", "1.3")),
		setting("security_level",
			risk.Falls("the security level is lower", "value", "off", "essentially_off", "low", "medium", "high"),
			risk.Becomes("the security level is off", risk.Is("value", "off", "essentially_off")),
		),
		setting("security_header",
			risk.Ceases("HSTS is off", risk.Is("value.strict_transport_security.enabled", "true"))),
		risk.Within(switches, risk.Ceases("a protection is off", risk.Is("value", "on", "zrt"))),
	)
}

func rulesetRisk() risk.Rule {
	return risk.FirstOf(
		risk.Loses("a firewall rule is off, gone, or matches other traffic", protectingRules),
		risk.Gains("a rule skips or weakens protection", weakeningRules),
	)
}

func enabledRules(ruleset model.Object) []model.Object {
	return slices.DeleteFunc(ruleset.Objects("rules"), risk.Is("enabled", "false"))
}

// protectingRules lists each rule at every strength up to its own, so that only a weaker action is a loss.
func protectingRules(ruleset model.Object) []string {
	var rules []string
	for _, rule := range enabledRules(ruleset) {
		traffic := plainExpression(rule.Text("expression")) + " " + rule.Text("action_parameters.id")
		switch rule.Text("action") {
		case "block":
			rules = append(rules, "block "+traffic, "challenge "+traffic)
		case "challenge", "js_challenge", "managed_challenge", "execute":
			rules = append(rules, "challenge "+traffic)
		}
	}
	return rules
}

func weakeningRules(ruleset model.Object) []string {
	var rules []string
	isWeak := func(override model.Object) bool {
		return override.Text("enabled") == "false" || override.Text("action") == "log"
	}
	for _, rule := range enabledRules(ruleset) {
		traffic := plainExpression(rule.Text("expression"))
		parameters := rule.Object("action_parameters")
		if rule.Text("action") == "skip" {
			rules = append(rules, "skip "+traffic)
			rules = append(rules, risk.Elements("phases", "products", "rulesets")(parameters)...)
		}
		for _, weakness := range weakSettings(parameters) {
			rules = append(rules, weakness+" "+traffic)
		}
		overrides := parameters.Object("overrides")
		for _, override := range append(slices.Concat(overrides.Objects("rules"), overrides.Objects("categories")),
			overrides) {
			if isWeak(override) {
				rules = append(rules, "override "+parameters.Text("id")+override.Text("id")+override.Text("category"))
			}
		}
	}
	return rules
}

// weakSettings lists the settings, of a configuration rule or a page rule, that turn a protection off.
func weakSettings(settings model.Object) []string {
	var weak []string
	for name, values := range map[string][]string{
		"ssl":              {"off", "flexible"},
		"security_level":   {"off", "essentially_off"},
		"waf":              {"off"},
		"browser_check":    {"off"},
		"bic":              {"false"},
		"disable_security": {"true"},
	} {
		if slices.Contains(values, settings.Text(name)) {
			weak = append(weak, name)
		}
	}
	return weak
}

func weakeningActions(rule model.Object) []string {
	if rule.Text("status") != "active" {
		return nil
	}
	weak := weakSettings(rule.Object("actions"))
	for i := range weak {
		weak[i] += " " + strings.TrimRight(rule.Text("target"), "/")
	}
	return weak
}

func accessRuleTargets(modes ...string) risk.Members {
	return func(rule model.Object) []string {
		if !slices.Contains(modes, rule.Text("mode")) {
			return nil
		}
		return []string{plainExpression(rule.Text("configuration.value"))}
	}
}

// policyRisk is for a policy, and for a group, which has no decision.
func policyRisk() risk.Rule {
	denies := risk.Is("decision", "deny")
	admits := func(policy model.Object) bool { return !denies(policy) }
	forEveryone := func(policy model.Object) bool {
		return admits(policy) && slices.ContainsFunc(policy.Objects("include"), func(selector model.Object) bool {
			return selector["everyone"] != nil || selector["any_valid_service_token"] != nil
		})
	}
	return risk.FirstOf(
		risk.Becomes("a policy lets everyone in", forEveryone),
		risk.Becomes("a policy bypasses Access", risk.Is("decision", "bypass")),
		risk.Ceases("a policy has stopped denying", denies),
		risk.Existing(risk.Within(admits, risk.FirstOf(
			risk.Gains("a policy lets more in", risk.Elements("include")),
			risk.Loses("a policy demands less", risk.Elements("require", "exclude")),
			risk.Ceases("a policy needs no approval", risk.Is("approval_required", "true")),
			risk.Ceases("a policy does not isolate the browser", risk.Is("isolation_required", "true")),
		))),
	)
}

func applicationRisk() risk.Rule {
	ofPolicy := policyRisk()
	ofOwnPolicies := func(t mappings.Transition) string {
		for _, name := range slices.Concat(t.After.Object(ownPolicies).Keys(), t.Before.Object(ownPolicies).Keys()) {
			policy := mappings.Transition{Before: ownPolicy(t.Before, name), After: ownPolicy(t.After, name)}
			if reason := ofPolicy(policy); reason != "" {
				return reason
			}
		}
		return ""
	}
	return risk.FirstOf(
		risk.Gone("Access has stopped guarding the application"),
		ofOwnPolicies,
		risk.Existing(risk.Gains("the application has another policy", fieldOfEach("policies", "id"))),
		risk.Loses("Access has stopped guarding an address", fieldOfEach("destinations", "uri")),
	)
}

func fieldOfEach(list, field string) risk.Members {
	return func(attributes model.Object) []string {
		var members []string
		for _, element := range attributes.Objects(list) {
			members = append(members, element.Text(field))
		}
		return members
	}
}

func gatewayTraffic(actions ...string) risk.Members {
	return func(rule model.Object) []string {
		if rule.Text("enabled") == "false" || !slices.Contains(actions, rule.Text("action")) {
			return nil
		}
		return []string{
			plainExpression(rule.Text("traffic") + " " + rule.Text("identity") + " " + rule.Text("device_posture")),
		}
	}
}

func tunnelServices(tunnel model.Object) []string {
	var services []string
	for _, rule := range tunnel.Objects("config.ingress") {
		if !strings.HasPrefix(rule.Text("service"), "http_status:") {
			services = append(services, rule.Text("hostname")+" "+rule.Text("service"))
		}
	}
	return services
}
