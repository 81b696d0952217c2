package cloudflare

import (
	"regexp"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// listInExpression finds a custom list where an expression tests membership of it.
var listInExpression = regexp.MustCompile(`\bin\s+\$([a-z0-9_]+)(?:$|[^a-z0-9_.])`)

// namesLists is the rule for an attribute that holds an expression.
var namesLists = mappings.RefersWithin(listInExpression, "cloudflare_list", "name")

func rulesetsArea() area {
	return area{file: "rulesets", types: []*mappings.Type{
		{
			Name: "cloudflare_ruleset",
			Endpoint: discover.Endpoint{
				List: zonesOrAccounts + "/rulesets", Get: zonesOrAccounts + "/rulesets/{id}", PerPage: 50,
				Detail: true, Shallow: discover.Match{Field: "kind", Values: []string{"managed"}},
			},
			PermissionsIn: map[string][]string{
				inZone: {
					"Bot Management Read", "Cache Settings Read", "Config Settings Read", "Custom Errors Read",
					"Dynamic URL Redirects Read", "HTTP DDoS Managed Ruleset Read", "Logs Read", "Managed headers Read",
					"Origin Read", "Response Compression Read", "Sanitize Read", "Zone Transform Rules Read",
					"Zone WAF Read",
				},
				inAccount: {
					"Account Rulesets Read", "Account WAF Read", "L4 DDoS Managed Ruleset Read", "Magic Firewall Read",
					"Mass URL Redirects Read",
				},
			},
			AcrossRoots: true,
			Plain:       true,
			Key:         rulesetKey,
			Skip:        skipRuleset,
			Reshape:     reshapeRuleset,
			Adjust:      adjustRuleset,
			Order:       []string{"name", "kind", "phase", "ref", "description", "enabled", "expression", "action"},
			Rules: mappings.Rules{
				"rules.action_parameters":                {mappings.Whole},
				"rules.action_parameters.from_list.name": {mappings.RefersBy("cloudflare_list", "name")},
				"rules.action_parameters.headers.value":  {mappings.SecretIf(mappings.SecretByName)},
				"rules.action_parameters.id":             {mappings.Refers("cloudflare_ruleset")},
				"rules.action_parameters.rulesets":       {mappings.Refers("cloudflare_ruleset")},
				"rules.expression":                       {namesLists},
				"rules.ratelimit.counting_expression":    {namesLists},
				"rules.action_parameters.asset_name":     {mappings.RefersBy("cloudflare_custom_page_asset", "name")},
				"rules.ratelimit":                        {mappings.Whole},
			},
		},
	}}
}

// rulesetKey is the phase, which has one entry point, and a custom ruleset's name.
func rulesetKey(live *mappings.Live) string {
	if live.Body.Text("kind") == "custom" {
		return live.Body.Text("phase") + "/" + live.Body.Text("name")
	}
	return live.Body.Text("phase")
}

func skipRuleset(live *mappings.Live) mappings.Skip {
	kind := live.Body.Text("kind")
	switch {
	case kind == "managed":
		return mappings.Unowned.Because("managed by Cloudflare")
	case kind == "root" && live.Root.Kind == inZone:
		return mappings.Unowned.Because("belongs to the account, not to the zone")
	}
	return mappings.Skip{}
}

func reshapeRuleset(live *mappings.Live) {
	for _, rule := range live.Body.Objects("rules") {
		parameters := rule.Object("action_parameters")
		if parameters.Text("version") == "latest" { // what the API takes when none is sent
			delete(parameters, "version")
		}
		reshapeQueryString(parameters.Object("cache_key.custom_key.query_string"))
	}
}

// reshapeQueryString wraps bare lists as the provider does, which takes ["*"]
// to mean all under include only.
func reshapeQueryString(query model.Object) {
	for side, value := range query {
		if list, bare := value.(model.List); bare && side == "include" && model.Equal(list, model.Strings("*")) {
			query[side] = model.Object{"all": model.Bool(true)}
		} else if bare {
			query[side] = model.Object{"list": list}
		}
	}
}

func adjustRuleset(item *mappings.Item, live *mappings.Live) {
	dropEmptyRuleParts(item)
	holdUnreadQueryStrings(item, live)
}

// dropEmptyRuleParts leaves out the empty objects that the provider refuses in configuration.
func dropEmptyRuleParts(item *mappings.Item) {
	for i, rule := range item.Attributes.Objects("rules") {
		if model.IsEmpty(rule["logging"]) {
			delete(rule, "logging") // computed, so the imported value stays
		}
		parameters := rule.Object("action_parameters")
		if parameters["overrides"] != nil && model.IsEmpty(parameters["overrides"]) {
			delete(parameters, "overrides")
			item.Ignore(model.PathTo("rules").Index(i).Attribute("action_parameters").Attribute("overrides"),
				"The API returns this empty, which the provider does not accept. "+
					"Take it off this list before you add overrides or move the rule.")
		}
	}
}

// holdUnreadQueryStrings covers a side of a cache key's query string that the
// provider imports as an empty object, which it refuses in configuration. Older
// rules say "*" for all. To ignore the difference would send the empty object at the next update.
func holdUnreadQueryStrings(item *mappings.Item, live *mappings.Live) {
	const path = "action_parameters.cache_key.custom_key.query_string"
	liveRules := live.Body.Objects("rules")
	for i, rule := range item.Attributes.Objects("rules") {
		query := rule.Object(path)
		for _, side := range query.Keys() {
			switch {
			case !model.IsEmpty(query[side]):
			case liveRules[i].Object(path).Text(side) == "*":
				query[side] = model.Object{"all": model.Bool(true)}
				item.AddHold(mappings.Hold{Attribute: "rules." + path + "." + side + ".all", From: "null", To: "true"})
			default:
				delete(query, side)
				item.AddHold(mappings.Hold{Attribute: "rules." + path + "." + side, From: "empty", To: "null"})
			}
		}
	}
}
