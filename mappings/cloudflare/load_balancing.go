package cloudflare

import (
	"cmp"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/secret"
)

func loadBalancingArea() area {
	return area{file: "load_balancing", types: []*mappings.Type{
		{
			Name:     "cloudflare_load_balancer",
			Endpoint: listed(zones + "/load_balancers"),
			Plain:    true,
			Order: []string{
				"name", "description", "enabled", "proxied", "steering_policy", "default_pools", "fallback_pool",
				"condition",
			},
			Rules: poolReferences(),
		},
		{
			Name:     "cloudflare_load_balancer_pool",
			Endpoint: listed(accounts + "/load_balancers/pools"),
			Plain:    true,
			Rules: mappings.Rules{
				"monitor":       {mappings.Refers("cloudflare_load_balancer_monitor")},
				"monitor_group": {mappings.Refers("cloudflare_load_balancer_monitor_group")},
				"origins.address": {mappings.RefersWithin(tunnelHost,
					"cloudflare_zero_trust_tunnel_cloudflared", "id")},
				"origins.virtual_network_id": {
					mappings.Refers("cloudflare_zero_trust_tunnel_cloudflared_virtual_network"),
				},
			},
		},
		{
			Name:     "cloudflare_load_balancer_monitor",
			Endpoint: listed(accounts + "/load_balancers/monitors"),
			Plain:    true,
			Key:      monitorKey,
			Rules: mappings.Rules{
				"header":     {mappings.SecretIf(mappings.SecretByName)},
				"path":       {mappings.SecretIf(secret.InURL)},
				"probe_zone": {mappings.RefersBy("cloudflare_zone", "name")},
			},
		},
		{
			Name:        "cloudflare_load_balancer_monitor_group",
			Endpoint:    listed(accounts + "/load_balancers/monitor_groups"),
			Permissions: []string{"Load Balancing: Monitors and Pools Read"},
			Plain:       true,
			Key:         mappings.Fields("description"),
			Rules:       mappings.Rules{"members.monitor_id": {mappings.Refers("cloudflare_load_balancer_monitor")}},
		},
		{
			Name:     "cloudflare_healthcheck",
			Endpoint: inPagesOf(100, zones+"/healthchecks"),
			Plain:    true,
			Rules: mappings.Rules{
				"http_config.header": {mappings.SecretIf(mappings.SecretByName)},
				"http_config.path":   {mappings.SecretIf(secret.InURL)},
			},
		},
	}}
}

// poolReferences covers a load balancer's pools, which each of its rules can override.
func poolReferences() mappings.Rules {
	rules := mappings.Rules{}
	for _, attribute := range []string{"country_pools", "default_pools", "fallback_pool", "pop_pools", "region_pools"} {
		toPool := []mappings.Rule{mappings.Refers("cloudflare_load_balancer_pool")}
		rules[attribute], rules["rules.overrides."+attribute] = toPool, toPool
	}
	return rules
}

// monitorKey does without the path, which may hold a token. A monitor has no name.
func monitorKey(live *mappings.Live) string {
	return cmp.Or(live.Body.Text("description"), mappings.Fields("type", "port")(live))
}
