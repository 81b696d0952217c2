package cloudflare

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func mutualTLSArea() area {
	const originPulls = zones + "/origin_tls_client_auth"
	return area{file: "mtls", types: []*mappings.Type{
		{
			Name:     "cloudflare_authenticated_origin_pulls_settings",
			Endpoint: single(originPulls + "/settings"),
			Aliases:  []mappings.Alias{{Type: "cloudflare_authenticated_origin_pulls", ImportID: zoneWideOriginPulls}},
			Skip:     offWithout("enabled"),
		},
		{
			Name:        "cloudflare_authenticated_origin_pulls_certificate",
			Endpoint:    listed(originPulls),
			Permissions: readCertificates,
			Plain:       true,
			Key:         subjectKey,
			Skip:        skipWithdrawn,
			Rules:       mappings.Rules{"certificate": {mappings.InFile(".pem")}},
		},
		{
			Name:        "cloudflare_authenticated_origin_pulls_hostname_certificate",
			Endpoint:    listed(originPulls + "/hostnames/certificates"),
			Permissions: readCertificates,
			Aliases:     formerly("cloudflare_authenticated_origin_pulls_certificate"),
			Plain:       true,
			Key:         subjectKey,
			Skip:        skipWithdrawn,
			Rules:       mappings.Rules{"certificate": {mappings.InFile(".pem")}},
		},
		{
			Name:        "cloudflare_authenticated_origin_pulls",
			Endpoint:    knownBy("hostname", inPagesOf(1000, originPulls+"/hostnames?status=all")),
			Permissions: readCertificates,
			ImportID:    importID("{zone_id}/{hostname}"),
			Key:         mappings.Fields("hostname"),
			Skip:        mappings.FirstOf(skipWithdrawn, skipVoidAssociation),
			Reshape: func(live *mappings.Live) {
				live.Body["config"] = model.List{live.Body.Pick("hostname", "cert_id", "enabled")}
			},
			Rules: mappings.Rules{
				"config.cert_id": {mappings.Refers("cloudflare_authenticated_origin_pulls_hostname_certificate")},
			},
		},
		{
			Name:     "cloudflare_client_certificate",
			Endpoint: inPagesOf(50, zones+"/client_certificates"),
			Key:      subjectKey,
			Skip:     skipWithdrawn,
			Rules:    mappings.Rules{"csr": {mappings.InFile(".csr")}},
		},
		{
			// These are the hostnames of Cloudflare's managed CA. The API cannot say which other CAs have any.
			Name:     "cloudflare_certificate_authorities_hostname_associations",
			Endpoint: single(zones + "/certificate_authorities/hostname_associations"),
			ImportID: func(attributes model.Object) string {
				return strings.TrimSuffix(importID("{zone_id}/{mtls_certificate_id}")(attributes), "/")
			},
			Skip: offWithout("hostnames"),
		},
		{
			Name:        "cloudflare_mtls_certificate",
			Endpoint:    listed(accounts + "/mtls_certificates"),
			Permissions: []string{"Account: SSL and Certificates Read"},
			Plain:       true,
			Skip: mappings.Unowned.Because("managed by Zero Trust").When("type", "gateway_managed",
				"access_managed"),
			Adjust: ignoreLeafKey,
			Rules:  mappings.Rules{"certificates": {mappings.InFile(".pem")}},
		},
	}}
}

// zoneWideOriginPulls is for version 4, where a resource without a hostname is the zone's switch.
func zoneWideOriginPulls(attributes model.Object) string {
	if attributes.Text("hostname") != "" {
		return ""
	}
	return attributes.Text("zone_id")
}

func skipVoidAssociation(live *mappings.Live) mappings.Skip {
	if live.Body["enabled"] == nil {
		return mappings.Deleted.Because("the association is void")
	}
	return mappings.Skip{}
}

// ignoreLeafKey lets the user add the key that was uploaded with a leaf certificate, without replacing it.
func ignoreLeafKey(item *mappings.Item, live *mappings.Live) {
	if !live.Body.Flag("ca") {
		item.Ignore(model.PathTo("private_key"),
			"The API does not reveal this key. Supply it before you make the certificate again.")
	}
}
