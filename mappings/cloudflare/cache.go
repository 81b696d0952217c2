package cloudflare

import "github.com/import-infra/import-infra/mappings"

func cacheArea() area {
	skipUnusedAddOn := mappings.FirstOf(skipLocked, skipOff.When("value", "off", ""))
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
		{
			Name:        "cloudflare_regional_tiered_cache",
			Endpoint:    single(zones + "/cache/regional_tiered_cache"),
			Permissions: []string{"Zone Settings Read"},
			Skip:        skipUnusedAddOn,
		},
		{
			Name:     "cloudflare_argo_smart_routing",
			Endpoint: single(zones + "/argo/smart_routing"),
			Aliases:  formerly("cloudflare_argo"),
			Skip:     skipUnusedAddOn,
		},
		{
			Name:        "cloudflare_zone_cache_reserve",
			Endpoint:    single(zones + "/cache/cache_reserve"),
			Permissions: []string{"Zone Settings Read"},
			Skip:        skipUnusedAddOn,
		},
		{
			Name:        "cloudflare_zone_cache_variants",
			Endpoint:    single(zones + "/cache/variants"),
			Permissions: []string{"Zone Settings Read"},
			Skip:        mappings.FirstOf(skipLocked, offWithout("value")),
		},
		{
			Name:        "cloudflare_origin_cloud_region",
			Endpoint:    knownBy("origin_ip", inPagesOf(0, zones+"/origin/cloud_regions")),
			Permissions: []string{"Zone Settings Read"},
			Key:         mappings.Fields("origin_ip"),
		},
	}}
}
