package cloudflare

import "github.com/import-infra/import-infra/mappings"

func workersArea() area {
	return area{file: "workers", types: []*mappings.Type{
		{
			Name:     "cloudflare_workers_route",
			Endpoint: listed(zones + "/workers/routes"),
			Aliases:  formerly("cloudflare_worker_route"),
			Key:      mappings.Fields("pattern"),
			Rules:    mappings.Rules{"script": {mappings.Offer, mappings.RefersBy("cloudflare_workers_script", "script_name")}},
		},
	}}
}
