package cloudflare

import "github.com/import-infra/import-infra/mappings"

func zoneArea() area {
	return area{file: "zone", types: []*mappings.Type{
		{
			Name:           "cloudflare_zone",
			Endpoint:       single(zones),
			Permissions:    []string{"Zone Read"},
			Set:            map[string]string{"zone_id": ""},
			ImportID:       importID("{id}"),
			PreventDestroy: true,
			Rules: mappings.Rules{
				"account.id":          {mappings.Refers("cloudflare_account")},
				"type":                {mappings.Keep},
				"vanity_name_servers": {mappings.OmitEmpty},
			},
		},
		{
			Name:        "cloudflare_zone_hold",
			Endpoint:    single(zones + "/hold"),
			Permissions: []string{"Zone Read"},
			Skip:        offWithout("hold"),
		},
		{
			Name:     "cloudflare_zone_subscription",
			Endpoint: single(zones + "/subscription"),
			Skip:     mappings.Unowned.Because("the free plan needs no subscription").When("rate_plan.id", "free", ""),
		},
	}}
}
