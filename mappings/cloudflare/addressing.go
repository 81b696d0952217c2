package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func addressingArea() area {
	return area{file: "addressing", types: []*mappings.Type{
		{
			Name:     "cloudflare_address_map",
			Endpoint: detailed(accounts + "/addressing/address_maps"),
			Key:      mappings.Fields("description"),
			Skip:     mappings.Unowned.Because("managed by Cloudflare").When("can_delete", "false"),
			Reshape:  flattenMappedAddresses,
			Rules: mappings.Rules{
				"memberships.identifier": {mappings.Refers("cloudflare_zone"), mappings.Refers("cloudflare_account")},
			},
		},
		{
			Name:        "cloudflare_byo_ip_prefix",
			Endpoint:    listed(accounts + "/addressing/prefixes"),
			Permissions: []string{"IP Prefixes: Read"},
			Key:         mappings.Fields("cidr"),
		},
		{
			Name:        "cloudflare_dls_prefix_binding",
			Endpoint:    listed(accounts + "/dls/regional_services/prefix_bindings"),
			Permissions: []string{"DLS: Read"},
			Key:         mappings.Fields("cidr"),
			Rules:       mappings.Rules{"prefix_id": {mappings.Refers("cloudflare_byo_ip_prefix")}},
		},
	}}
}

// flattenMappedAddresses turns the API's {"ip": ...} entries into the schema's strings.
func flattenMappedAddresses(live *mappings.Live) {
	addresses := live.Body.List("ips")
	for i, entry := range addresses {
		if address, ok := entry.(model.Object); ok {
			addresses[i] = address["ip"]
		}
	}
}
