package cloudflare

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func pageRule() *mappings.Type {
	return &mappings.Type{
		Name:        "cloudflare_page_rule",
		Endpoint:    listed(zones + "/pagerules"),
		Permissions: []string{"Page Rules Read"},
		Key:         func(live *mappings.Live) string { return pageRuleTarget(live.Body) },
		Reshape:     reshapePageRule,
		Adjust:      adjustPageRule,
		Order:       []string{"target", "priority", "status"},
		Rules: mappings.Rules{
			"actions":  {mappings.Whole},
			"priority": {mappings.Keep},
			"status":   {mappings.Keep},

			"actions.cache_key_fields.cookie.check_presence": {mappings.AbsentAsDefault},
			"actions.cache_key_fields.cookie.include":        {mappings.AbsentAsDefault},
			"actions.cache_key_fields.header.check_presence": {mappings.AbsentAsDefault},
			"actions.cache_key_fields.header.exclude":        {mappings.AbsentAsDefault},
			"actions.cache_key_fields.header.include":        {mappings.AbsentAsDefault},
			"actions.cache_key_fields.query_string.exclude":  {mappings.AbsentAsDefault},
			"actions.cache_key_fields.query_string.include":  {mappings.AbsentAsDefault},
		},
	}
}

func pageRuleTarget(rule model.Object) string {
	for _, target := range rule.Objects("targets") {
		return target.Text("constraint.value")
	}
	return ""
}

// switchActions are on by being present.
var switchActions = []string{
	"always_use_https", "disable_apps", "disable_performance", "disable_security", "disable_zaraz",
}

// reshapePageRule turns the lists of targets and actions into one string and one object.
func reshapePageRule(live *mappings.Live) {
	actions := model.Object{}
	for _, action := range live.Body.Objects("actions") {
		id := action.Text("id")
		switch {
		case slices.Contains(switchActions, id) || action["value"] == nil:
			actions[id] = model.Bool(true)
		default:
			actions[id] = action["value"]
		}
	}
	lifetimes := actions.Object("cache_ttl_by_status")
	for status, lifetime := range lifetimes {
		lifetimes[status] = model.String(model.Text(lifetime))
	}
	for _, part := range actions.Object("cache_key_fields") {
		if part == nil {
			live.Body["has_null_part"] = model.Bool(true)
		}
	}
	for _, part := range []string{"cookie", "header"} {
		if fields := actions.Object("cache_key_fields"); model.IsZero(fields[part]) {
			delete(fields, part)
		}
	}
	live.Body["actions"] = actions
	live.Body["target"] = model.String(strings.TrimRight(pageRuleTarget(live.Body), "/"))
}

func adjustPageRule(item *mappings.Item, live *mappings.Live) {
	if live.Body.Flag("has_null_part") {
		const reason = "the API gives a part of it as null, on which the provider crashes"
		item.AddHold(mappings.Hold{Attribute: "actions.cache_key_fields", Reason: reason})
	}
	warnOfLostPageRuleParts(item, live)
}

// warnOfLostPageRuleParts names what the provider's own import drops.
func warnOfLostPageRuleParts(item *mappings.Item, live *mappings.Live) {
	address := strings.Replace(pageRuleTarget(live.Body), "://", "", 1)
	if strings.HasSuffix(address, "/") && strings.Contains(strings.TrimRight(address, "/"), "/") {
		item.Warn("the provider drops the final slash of the target, and will send it so at the next update")
	}
	for side, value := range live.Body.Object("actions.cache_key_fields.query_string") {
		if value == model.String("*") && side == "exclude" {
			item.Warn("the provider cannot say that the cache key excludes the whole query string, " +
				"and will drop that at the next update")
		}
	}
}
