package cloudflare

import "github.com/import-infra/import-infra/mappings"

func cacheArea() area {
	return area{file: "cache", types: []*mappings.Type{
		{
			Name:        "cloudflare_tiered_cache",
			Endpoint:    single(zones + "/cache/tiered_cache_smart_topology_enable"),
			Permissions: []string{"Zone Settings Read"},
			Skip:        skipLocked,
		},
		{
			Name:        "cloudflare_argo_tiered_caching",
			Endpoint:    single(zones + "/argo/tiered_caching"),
			Permissions: []string{"Zone Settings Read"},
			Aliases:     formerly("cloudflare_argo"),
			Skip:        skipLocked,
		},
	}}
}
