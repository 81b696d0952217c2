package cloudflare

import "github.com/import-infra/import-infra/mappings"

func spectrumArea() area {
	return area{file: "spectrum", types: []*mappings.Type{
		{
			Name:     "cloudflare_spectrum_application",
			Endpoint: inPagesOf(100, zones+"/spectrum/apps"),
			Plain:    true,
			Key:      mappings.Fields("dns.name", "protocol"),
			Order:    []string{"protocol", "dns"},
			Rules: mappings.Rules{
				"origin_dns.name":    {mappings.RefersBy("cloudflare_load_balancer", "name")},
				"virtual_network_id": {mappings.Refers("cloudflare_zero_trust_tunnel_cloudflared_virtual_network")},
			},
		},
	}}
}
