package cloudflare

import "github.com/import-infra/import-infra/mappings"

func securityArea() area {
	return area{file: "security", types: []*mappings.Type{
		{
			Name:     "cloudflare_bot_management",
			Endpoint: single(zones + "/bot_management"),
			Rules:    mappings.Rules{"cf_robots_variant": {mappings.NotReadBack}},
		},
	}}
}
