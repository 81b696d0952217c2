package cloudflare

import "github.com/import-infra/import-infra/mappings"

func emailSecurityArea() area {
	const settings = accounts + "/email-security/settings"
	commented := mappings.Rules{"comments": {mappings.Offer}}
	return area{file: "email_security", types: []*mappings.Type{
		{
			Name:     "cloudflare_email_security_block_sender",
			Endpoint: inThousands(listed(settings + "/block_senders")),
			Key:      mappings.Fields("pattern"),
			Rules:    commented,
		},
		{
			Name:     "cloudflare_email_security_impersonation_registry",
			Endpoint: inThousands(listed(settings + "/impersonation_registry")),
			Key:      mappings.Fields("name", "email"),
			Skip: mappings.Unowned.Because("synchronised from a directory").
				When("provenance", "SNOOPY-CASB_OFFICE_365", "SNOOPY-OFFICE_365", "SNOOPY-GOOGLE_DIRECTORY"),
			Rules: commented,
		},
		{
			Name:     "cloudflare_email_security_trusted_domains",
			Endpoint: inThousands(listed(settings + "/trusted_domains")),
			Key:      mappings.Fields("pattern"),
			Rules:    commented,
		},
	}}
}
