package cloudflare

import (
	"cmp"

	"github.com/import-infra/import-infra/mappings"
)

func emailRoutingArea() area {
	const routing = zones + "/email/routing"
	destinations := mappings.Rules{"actions.value": {
		mappings.RefersBy("cloudflare_email_routing_address", "email"),
		mappings.RefersBy("cloudflare_workers_script", "script_name"),
	}}
	skipDeployed := mappings.Unowned.Because("Wrangler deploys it with a Worker").When("source", "wrangler")
	return area{
		file: "email_routing",
		types: []*mappings.Type{
			{
				Name:     "cloudflare_email_routing_settings",
				Endpoint: single(routing),
				Aliases:  []mappings.Alias{{Type: "cloudflare_email_routing_dns"}},
				Skip:     offWithout("enabled"),
			},
			{
				Name:     "cloudflare_email_routing_address",
				Endpoint: inPagesOf(50, accounts+"/email/routing/addresses"),
				Key:      mappings.Fields("email"),
				Rules:    mappings.Rules{"status": {mappings.Omit}}, // the recipient decides it
			},
			{
				Name:     "cloudflare_email_routing_rule",
				Endpoint: inPagesOf(50, routing+"/rules"),
				Key:      routingRuleKey,
				Skip:     mappings.FirstOf(skipCatchAll, skipDeployed),
				Order:    []string{"name", "enabled", "priority", "matchers", "actions"},
				Rules:    destinations,
			},
			{
				Name:     "cloudflare_email_routing_catch_all",
				Endpoint: single(routing + "/rules/catch_all"),
				Skip:     mappings.FirstOf(skipIdleCatchAll, skipDeployed),
				Order:    []string{"name", "enabled", "matchers", "actions"},
				Rules:    destinations,
			},
		},
		unsupported: map[string]string{
			"cloudflare_email_routing_dns": "cloudflare_email_routing_settings owns the same object: " +
				"each switches Email Routing on",
		},
	}
}

// routingRuleKey is the address that a rule matches. The dashboard names rules after their time of birth.
func routingRuleKey(live *mappings.Live) string {
	for _, matcher := range live.Body.Objects("matchers") {
		return cmp.Or(matcher.Text("value"), matcher.Text("type"))
	}
	return live.Body.Text("name")
}

func skipCatchAll(live *mappings.Live) mappings.Skip {
	for _, matcher := range live.Body.Objects("matchers") {
		if matcher.Text("type") == "all" {
			return mappings.Unowned.Because("cloudflare_email_routing_catch_all owns this rule")
		}
	}
	return mappings.Skip{}
}

// skipIdleCatchAll knows the rule that every zone starts with: disabled, and dropping.
func skipIdleCatchAll(live *mappings.Live) mappings.Skip {
	for _, action := range live.Body.Objects("actions") {
		if action.Text("type") != "drop" {
			return mappings.Skip{}
		}
	}
	return offWithout("enabled")(live)
}
