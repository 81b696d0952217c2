package cloudflare

import (
	"cmp"
	"maps"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func webAnalyticsArea() area {
	return area{file: "web_analytics", types: []*mappings.Type{
		{
			Name: "cloudflare_web_analytics_site",
			Endpoint: discover.Endpoint{
				List: accounts + "/rum/site_info/list", Get: accounts + "/rum/site_info/{id}", ID: "site_tag",
				// A site that is not proxied has no ruleset, and so no rules to list.
				Shallow: discover.Match{Field: "ruleset.id", Values: []string{""}},
			},
			Key: func(live *mappings.Live) string {
				return cmp.Or(live.Body.Text("ruleset.zone_name"), live.Body.Text("host"))
			},
			Reshape: func(live *mappings.Live) {
				maps.Copy(live.Body, live.Body.Object("ruleset").Pick("zone_tag", "enabled", "lite"))
			},
			Rules: mappings.Rules{
				"enabled":  {mappings.Keep},
				"zone_tag": {mappings.ReadBack, mappings.Refers("cloudflare_zone")},
			},
		},
		{
			Name:     "cloudflare_web_analytics_rule",
			Parent:   "cloudflare_web_analytics_site",
			Endpoint: discover.Endpoint{List: accounts + "/rum/v2/{parent.ruleset.id}/rules", Items: "rules"},
			Set:      map[string]string{"ruleset_id": "{parent.ruleset.id}"},
			ImportID: importID("{account_id}/{ruleset_id}/{id}"),
			Key:      mappings.Fields("host"),
			Skip:     skipCatchAllAnalyticsRule,
		},
	}}
}

func skipCatchAllAnalyticsRule(live *mappings.Live) mappings.Skip {
	rule := live.Body
	if rule.Text("host") == "*" && rule.Flag("inclusive") && model.Equal(rule["paths"], model.Strings("*")) {
		return mappings.Unowned.Because("the rule that every site starts with")
	}
	return mappings.Skip{}
}
