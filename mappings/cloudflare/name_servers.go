package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func nameServersArea() area {
	return area{file: "name_servers", types: []*mappings.Type{
		{
			Name:        "cloudflare_zone_dns_settings",
			Endpoint:    single(zones + "/dns_settings"),
			Permissions: []string{"DNS Read"},
			Skip:        func(live *mappings.Live) mappings.Skip { return skipUsualDNSSettings(live.Body) },
		},
		{
			Name:     "cloudflare_account_dns_settings",
			Endpoint: single(accounts + "/dns_settings"),
			Skip:     skipUsualAccountDNSSettings,
		},
		{
			Name:     "cloudflare_account_dns_settings_internal_view",
			Endpoint: inPagesOf(100, accounts+"/dns_settings/views"),
			Rules:    mappings.Rules{"zones": {mappings.Refers("cloudflare_zone")}},
		},
		{
			Name:     "cloudflare_dns_firewall",
			Endpoint: inPagesOf(100, accounts+"/dns_firewall"),
			Reshape:  neverConfigured("dns_firewall_ip_count"),
		},
		{
			Name:     "cloudflare_dns_zone_transfers_acl",
			Endpoint: listed(accounts + "/secondary_dns/acls"),
		},
		{
			Name:     "cloudflare_dns_zone_transfers_tsig",
			Endpoint: listed(accounts + "/secondary_dns/tsigs"),
		},
		{
			Name:     "cloudflare_dns_zone_transfers_peer",
			Endpoint: listed(accounts + "/secondary_dns/peers"),
			Rules: mappings.Rules{
				"tsig_id": {mappings.Offer, mappings.Refers("cloudflare_dns_zone_transfers_tsig")},
			},
		},
		zoneTransfers("incoming"),
		zoneTransfers("outgoing"),
	}}
}

func zoneTransfers(direction string) *mappings.Type {
	return &mappings.Type{
		Name:        "cloudflare_dns_zone_transfers_" + direction,
		Endpoint:    single(zones + "/secondary_dns/" + direction),
		Permissions: []string{"DNS Read"},
		Skip:        offWithout("peers"),
		Rules: mappings.Rules{
			"name":  {mappings.RefersBy("cloudflare_zone", "name")},
			"peers": {mappings.Refers("cloudflare_dns_zone_transfers_peer")},
		},
	}
}

// usualDNSSettings are what a zone starts with.
var usualDNSSettings = map[string]string{
	"flatten_all_cnames": "false", "foundation_dns": "false", "multi_provider": "false", "secondary_overrides": "false",
	"internal_dns.reference_zone_id": "", "nameservers.type": "cloudflare.standard", "ns_ttl": "86400",
	"zone_mode":  "standard",
	"soa.expire": "604800", "soa.min_ttl": "1800", "soa.refresh": "10000", "soa.retry": "2400", "soa.ttl": "3600",
	"soa.rname": "dns.cloudflare.com",
}

// skipUsualDNSSettings keeps settings that nobody chose from counting as work that Terraform does not cover.
func skipUsualDNSSettings(settings model.Object) mappings.Skip {
	for field, usual := range usualDNSSettings {
		if text := settings.Text(field); text != "" && text != usual {
			return mappings.Skip{}
		}
	}
	return mappings.Unowned.Because("the settings are Cloudflare's defaults")
}

func skipUsualAccountDNSSettings(live *mappings.Live) mappings.Skip {
	if live.Body.Flag("enforce_dns_only") {
		return mappings.Skip{}
	}
	return skipUsualDNSSettings(live.Body.Object("zone_defaults"))
}
