package cloudflare

import (
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	readCertificates = []string{"SSL and Certificates Read"}
	// skipWithdrawn is for certificates and hostnames, which stay listed for a while.
	skipWithdrawn = mappings.Deleted.Because("deleted or revoked").When("status", "deleted", "pending_deletion",
		"revoked", "pending_revocation")
)

func tlsArea() area {
	return area{
		file: "tls",
		types: []*mappings.Type{
			{
				Name:     "cloudflare_universal_ssl_setting",
				Endpoint: single(zones + "/ssl/universal/settings"),
				Aliases:  formerly("cloudflare_zone_settings_override"),
			},
			{
				Name:     "cloudflare_total_tls",
				Endpoint: single(zones + "/acm/total_tls"),
				Skip:     offWithout("enabled"),
			},
			{
				Name:     "cloudflare_certificate_pack",
				Endpoint: inPagesOf(50, zones+"/ssl/certificate_packs?status=all"),
				Key:      hostsKey("hosts", "certificate_authority"),
				Skip:     mappings.FirstOf(skipWithdrawn, skipUnorderedPack),
			},
			{
				Name:        "cloudflare_custom_ssl",
				Endpoint:    inPagesOf(50, zones+"/custom_certificates"),
				Permissions: readCertificates,
				Plain:       true,
				Key:         hostsKey("hosts", "issuer"),
				Skip:        skipWithdrawn,
				Reshape:     reshapeCustomCertificate,
				Rules:       mappings.Rules{"custom_csr_id": {mappings.Refers("cloudflare_custom_csr")}},
			},
			{
				Name:     "cloudflare_custom_csr",
				Endpoint: inPagesOf(50, zonesOrAccounts+"/custom_csrs"),
				PermissionsIn: map[string][]string{
					inZone: readCertificates, inAccount: {"Account: SSL and Certificates Read"},
				},
				AcrossRoots: true,
				Key:         mappings.Fields("common_name", "name"),
				Rules:       mappings.Rules{"key_type": {mappings.Keep}},
			},
			{
				Name:        "cloudflare_keyless_certificate",
				Endpoint:    listed(zones + "/keyless_certificates"),
				Permissions: readCertificates,
				Plain:       true,
				Key:         mappings.Fields("host", "name"),
				Skip:        skipWithdrawn,
				Reshape:     neverConfigured("bundle_method"),
				Rules: mappings.Rules{
					"tunnel.vnet_id": {mappings.Refers("cloudflare_zero_trust_tunnel_cloudflared_virtual_network")},
				},
			},
			{
				Name:  "cloudflare_origin_ca_certificate",
				Roots: []string{inZone},
				// What the provider will find missing shows only in the answer for one certificate.
				Endpoint: discover.Endpoint{
					List: "/certificates?zone_id={root}", Get: "/certificates/{id}", PerPage: 50, Paged: true,
					Detail: true,
				},
				Permissions: readCertificates,
				AcrossRoots: true,
				Set:         map[string]string{"zone_id": ""},
				ImportID:    importID("{id}"),
				Plain:       true,
				Key:         hostsKey("hostnames", "request_type"),
				Skip:        mappings.Deleted.Because("revoked").When("revoked_at"),
				Reshape:     dropEmptyRequest,
				Rules:       mappings.Rules{"csr": {mappings.InFile(".csr"), mappings.Withheld}},
			},
			{
				Name:     "cloudflare_custom_origin_trust_store",
				Endpoint: soldWith(zones+"/acm/total_tls", inPagesOf(50, zones+"/acm/custom_trust_store")),
				Key:      subjectKey,
				Skip:     skipWithdrawn,
				Rules:    mappings.Rules{"certificate": {mappings.InFile(".pem")}},
			},
			{
				Name:        "cloudflare_origin_tls_compliance_modes",
				Endpoint:    single(zones + "/settings/origin_tls_compliance_modes"),
				Permissions: []string{"Zone Settings Read"},
				Skip:        mappings.FirstOf(skipLocked, offWithout("value")),
			},
			{
				Name:        "cloudflare_zone_auto_origin_tls_kex",
				Endpoint:    single(zones + "/settings/auto_origin_tls_kex"),
				Permissions: []string{"Zone Settings Read"},
				Skip:        skipLocked,
			},
		},
		unsupported: map[string]string{
			"cloudflare_hostname_tls_setting": "its importer cannot work: the import id names no hostname, " +
				"so the provider would replace the setting",
		},
	}
}

// hostsKey is a certificate's shortest host name, and a field that tells apart those for the same hosts.
func hostsKey(hosts, detail string) func(*mappings.Live) string {
	return func(live *mappings.Live) string {
		var names []string
		for _, host := range live.Body.List(hosts) {
			names = append(names, model.Text(host))
		}
		if len(names) == 0 {
			return ""
		}
		slices.Sort(names)
		shortest := slices.MinFunc(names, func(a, b string) int { return len(a) - len(b) })
		return strings.TrimSuffix(shortest+"/"+live.Body.Text(detail), "/")
	}
}

// subjectKey is a certificate's common name and its last day: a renewal stands beside the old one for a while.
func subjectKey(live *mappings.Live) string {
	block, _ := pem.Decode([]byte(live.Body.Text("certificate")))
	if block == nil {
		return ""
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(certificate.Subject.CommonName+"/"+certificate.NotAfter.Format(time.DateOnly), "/")
}

func skipUnorderedPack(live *mappings.Live) mappings.Skip {
	if live.Body.Text("type") != "advanced" {
		return mappings.Unowned.Because("not an advanced certificate: it comes with another product or upload")
	}
	return mappings.Skip{}
}

// reshapeCustomCertificate takes the policy from the name that the API returns it under.
func reshapeCustomCertificate(live *mappings.Live) {
	neverConfigured("type")(live)
	if live.Body["policy"] == nil {
		live.Body["policy"] = live.Body["policy_restrictions"]
	}
}

// dropEmptyRequest treats an empty signing request as one that the API withholds.
func dropEmptyRequest(live *mappings.Live) {
	if model.IsEmpty(live.Body["csr"]) {
		delete(live.Body, "csr")
	}
}
