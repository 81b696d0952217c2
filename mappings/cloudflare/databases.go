package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

func databasesArea() area {
	return area{file: "databases", types: []*mappings.Type{
		{
			Name: "cloudflare_d1_database",
			// Only the detail has read_replication.
			Endpoint: discover.Endpoint{
				List: accounts + "/d1/database", Get: accounts + "/d1/database/{id}", ID: "uuid", PerPage: 1000,
				Detail: true,
			},
			PreventDestroy: true,
			Rules:          mappings.Rules{"read_replication": {mappings.Offer}},
		},
		{
			Name:     "cloudflare_hyperdrive_config",
			Endpoint: listed(accounts + "/hyperdrive/configs"),
			Plain:    true,
			Reshape:  markAccessSecret,
			Rules: mappings.Rules{
				"mtls.ca_certificate_id":   {mappings.Refers("cloudflare_mtls_certificate")},
				"mtls.mtls_certificate_id": {mappings.Refers("cloudflare_mtls_certificate")},
				"origin.access_client_id": {mappings.RefersBy("cloudflare_zero_trust_access_service_token",
					"client_id")},
				"origin.service_id": {mappings.Refers("cloudflare_connectivity_directory_service")},
			},
		},
	}}
}

// markAccessSecret notes that an origin behind Access has a client secret.
func markAccessSecret(live *mappings.Live) {
	if origin := live.Body.Object("origin"); origin.Text("access_client_id") != "" {
		markWithheld(origin, "access_client_secret")
	}
}
