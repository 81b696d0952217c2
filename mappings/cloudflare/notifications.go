package cloudflare

import "github.com/import-infra/import-infra/mappings"

func notificationsArea() area {
	return area{file: "notifications", types: []*mappings.Type{
		{
			Name:        "cloudflare_notification_policy",
			Endpoint:    listed(accounts + "/alerting/v3/policies"),
			Permissions: []string{"Notifications Read"},
			Order:       []string{"name", "description", "alert_type"},
			Rules: mappings.Rules{
				"description":             {mappings.Offer},
				"enabled":                 {mappings.Offer},
				"filters":                 {mappings.Offer, mappings.Whole},
				"filters.health_check_id": {mappings.Refers("cloudflare_healthcheck")},
				"filters.pool_id":         {mappings.Refers("cloudflare_load_balancer_pool")},
				"filters.tunnel_id": {
					mappings.Refers("cloudflare_zero_trust_tunnel_cloudflared"),
					mappings.Refers("cloudflare_magic_wan_gre_tunnel"),
					mappings.Refers("cloudflare_magic_wan_ipsec_tunnel"),
				},
				"filters.zones":          {mappings.Refers("cloudflare_zone")},
				"mechanisms.webhooks.id": {mappings.Refers("cloudflare_notification_policy_webhooks")},
			},
		},
		{
			Name:        "cloudflare_notification_policy_webhooks",
			Endpoint:    listed(accounts + "/alerting/v3/destinations/webhooks"),
			Permissions: []string{"Notifications Read"},
			// Whoever knows a webhook's URL can post to it.
			Rules: mappings.Rules{"url": {mappings.Secret}, "secret": {mappings.Withheld}},
		},
	}}
}
