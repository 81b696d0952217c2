package cloudflare

import (
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const magicBase = accounts + "/magic"

// magicRead is the one permission that opens all of these; connectors do not take Magic Transit Read.
var magicRead = []string{"Magic WAN Read"}

func magicArea() area {
	return area{file: "magic", types: slices.Concat(magicRoutingTypes(), magicSiteTypes(), magicMonitoringTypes())}
}

func magicRoutingTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:        "cloudflare_magic_wan_gre_tunnel",
			Endpoint:    magicTunnels("gre_tunnel"),
			Permissions: magicRead,
			Aliases:     formerly("cloudflare_gre_tunnel"),
			Rules:       mappings.Rules{"bgp.md5_key": {mappings.Secret}},
		},
		{
			Name:        "cloudflare_magic_wan_ipsec_tunnel",
			Endpoint:    magicTunnels("ipsec_tunnel"),
			Permissions: magicRead,
			Aliases:     formerly("cloudflare_ipsec_tunnel"),
			Rules:       mappings.Rules{"bgp.md5_key": {mappings.Secret}, "psk": {mappings.Withheld}},
		},
		{
			Name:        "cloudflare_magic_wan_static_route",
			Endpoint:    magicWrapped("route"),
			Permissions: magicRead,
			Aliases:     formerly("cloudflare_static_route"),
			Key:         mappings.Fields("prefix", "nexthop"),
			Order:       []string{"prefix", "nexthop", "priority"},
			Rules: mappings.Rules{
				"description": {mappings.Offer}, "scope": {mappings.Offer}, "weight": {mappings.Offer},
			},
		},
	}
}

// magicWrapped is the endpoint of a collection whose answers are wrapped in its noun.
func magicWrapped(noun string) discover.Endpoint {
	endpoint := listed(magicBase + "/" + noun + "s")
	endpoint.Items = noun + "s"
	endpoint.Single = noun
	return endpoint
}

// magicTunnels asks, as the provider does, for the health check's target as an object.
func magicTunnels(noun string) discover.Endpoint {
	endpoint := magicWrapped(noun)
	endpoint.Headers = map[string]string{"x-magic-new-hc-target": "true"}
	return endpoint
}

func magicSiteTypes() []*mappings.Type {
	connector := mappings.Refers("cloudflare_magic_transit_connector")
	lan := mappings.Refers("cloudflare_magic_transit_site_lan")
	return []*mappings.Type{
		{
			Name:     "cloudflare_magic_transit_connector",
			Endpoint: listed(magicBase + "/connectors"),
			Key:      mappings.Fields("device.serial_number"),
		},
		{
			Name:        "cloudflare_magic_transit_site",
			Endpoint:    listed(magicBase + "/sites"),
			Permissions: magicRead,
			Rules:       mappings.Rules{"connector_id": {connector}, "secondary_connector_id": {connector}},
		},
		inMagicSite("lan", nil),
		inMagicSite("wan", nil),
		inMagicSite("acl", mappings.Rules{"lan_1.lan_id": {lan}, "lan_2.lan_id": {lan}}),
		{
			Name:        "cloudflare_magic_transit_cf1_site",
			Endpoint:    listed(magicBase + "/cf1_sites"),
			Permissions: magicRead,
			Reshape:     wrapCF1Site,
		},
	}
}

func inMagicSite(noun string, rules mappings.Rules) *mappings.Type {
	return &mappings.Type{
		Name:     "cloudflare_magic_transit_site_" + noun,
		Parent:   "cloudflare_magic_transit_site",
		Endpoint: listed(magicBase + "/sites/{parent}/" + noun + "s"),
		Set:      map[string]string{"site_id": "{parent}"},
		Rules:    rules,
	}
}

// wrapCF1Site moves the site into body, the list that the provider creates it from.
func wrapCF1Site(live *mappings.Live) {
	site := live.Body.Pick("name", "description", "location")
	for field := range site {
		delete(live.Body, field)
	}
	live.Body["body"] = model.List{site}
}

func magicMonitoringTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:     "cloudflare_magic_network_monitoring_rule",
			Endpoint: listed(accounts + "/mnm/rules"),
			Rules:    mappings.Rules{"automatic_advertisement": {mappings.NullMeans(model.Bool(false))}},
		},
		{
			Name:     "cloudflare_magic_network_monitoring_configuration",
			Endpoint: single(accounts + "/mnm/config"),
			Skip:     offWithout("name"),
		},
	}
}
