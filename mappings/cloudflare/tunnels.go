package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

var tunnelRead = []string{"Cloudflare Tunnel Read"}

func tunnelsArea() area {
	anyTunnel := []mappings.Rule{mappings.Refers(cloudflaredType), mappings.Refers(warpConnectorType)}
	return area{file: "tunnels", types: []*mappings.Type{
		{
			Name:        cloudflaredType,
			Endpoint:    tunnelListing("/cfd_tunnel"),
			Permissions: tunnelRead,
			Aliases:     formerly("cloudflare_tunnel", "cloudflare_argo_tunnel"),
			Skip:        mappings.FirstOf(skipTombstone, skipOtherTunnel),
			Rules:       mappings.Rules{"tunnel_secret": {mappings.Omit}},
		},
		{
			Name:        "cloudflare_zero_trust_tunnel_cloudflared_config",
			Parent:      cloudflaredType,
			Endpoint:    single(accounts + "/cfd_tunnel/{parent}/configurations"),
			Set:         map[string]string{"tunnel_id": "{parent}"},
			Permissions: tunnelRead,
			Aliases:     formerly("cloudflare_tunnel_config"),
			Plain:       true,
			Order:       []string{"hostname", "path", "service"},
			Skip: mappings.FirstOf(
				mappings.Unowned.Because("the tunnel is configured by a file on its host").When("source", "local"),
				skipUnlessSet("config"),
			),
			Rules: mappings.Rules{
				"config.ingress": {mappings.Whole},
				"config.ingress.origin_request.access.aud_tag": {mappings.RefersBy(accessApplicationType, "aud")},
				"config.ingress.service":                       {mappings.SecretIf(mappings.SecretByName)},
				"config.origin_request":                        {mappings.Whole},
				"config.origin_request.access.aud_tag":         {mappings.RefersBy(accessApplicationType, "aud")},
			},
		},
		{
			Name:        warpConnectorType,
			Endpoint:    tunnelListing("/warp_connector"),
			Permissions: []string{"Cloudflare One Connector: WARP Read"},
			Skip:        skipTombstone,
			Rules:       mappings.Rules{"tunnel_secret": {mappings.Omit}},
		},
		{
			Name:        "cloudflare_zero_trust_tunnel_warp_connector_config",
			Parent:      warpConnectorType,
			Endpoint:    single(accounts + "/warp_connector/{parent}/configurations"),
			Set:         map[string]string{"tunnel_id": "{parent}"},
			Permissions: []string{"Cloudflare One Connector: WARP Read"},
			Skip:        skipOff.When("ha_mode", "none", ""),
		},
		{
			Name:        virtualNetworkType,
			Endpoint:    listed(accounts + "/teamnet/virtual_networks"),
			Permissions: tunnelRead,
			Aliases:     formerly("cloudflare_tunnel_virtual_network", "cloudflare_zero_trust_tunnel_virtual_network"),
			Skip:        skipTombstone,
			Rules:       mappings.Rules{"comment": {mappings.Offer}, "is_default": {mappings.Omit}},
		},
		{
			Name:        "cloudflare_zero_trust_tunnel_cloudflared_route",
			Endpoint:    inThousands(listed(accounts + "/teamnet/routes")),
			Permissions: tunnelRead,
			Key:         mappings.Fields("network"),
			Skip:        skipTombstone,
			Rules: mappings.Rules{
				"comment":            {mappings.Offer},
				"tunnel_id":          anyTunnel,
				"virtual_network_id": {mappings.Refers(virtualNetworkType)},
			},
		},
		{
			Name:        "cloudflare_zero_trust_network_hostname_route",
			Endpoint:    inThousands(listed(accounts + "/zerotrust/routes/hostname")),
			Permissions: tunnelRead,
			Key:         mappings.Fields("hostname"),
			Skip:        skipTombstone,
			Rules:       mappings.Rules{"comment": {mappings.Offer}, "tunnel_id": anyTunnel},
		},
		{
			Name:        "cloudflare_connectivity_directory_service",
			Endpoint:    identifiedBy("service_id", listed(accounts+"/connectivity/directory/services")),
			Permissions: []string{"Connectivity Directory Read"},
			Rules: mappings.Rules{
				"host.network.tunnel_id": anyTunnel, "host.resolver_network.tunnel_id": anyTunnel,
			},
		},
	}}
}

// tunnelListing takes deleted tunnels too, which tells a later run that they are gone.
func tunnelListing(path string) discover.Endpoint {
	endpoint := inThousands(listed(accounts + path))
	endpoint.Shallow = discover.Match{Field: "deleted_at"}
	return endpoint
}

func skipOtherTunnel(live *mappings.Live) mappings.Skip {
	if kind := live.Body.Text("tun_type"); kind != "" && kind != "cfd_tunnel" {
		return mappings.Unowned.Because("not a cloudflared tunnel")
	}
	return mappings.Skip{}
}
