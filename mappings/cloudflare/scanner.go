package cloudflare

import "github.com/import-infra/import-infra/mappings"

func scannerArea() area {
	const base = accounts + "/vuln_scanner"
	read := []string{"Account API Gateway Read"}
	return area{file: "vulnerability_scanner", types: []*mappings.Type{
		{
			Name:        "cloudflare_vulnerability_scanner_target_environment",
			Endpoint:    listed(base + "/target_environments"),
			Permissions: read,
			Rules:       mappings.Rules{"target.zone_tag": {mappings.Refers("cloudflare_zone")}},
		},
		{
			Name:        "cloudflare_vulnerability_scanner_credential_set",
			Endpoint:    listed(base + "/credential_sets"),
			Permissions: read,
		},
		{
			Name:     "cloudflare_vulnerability_scanner_credential",
			Parent:   "cloudflare_vulnerability_scanner_credential_set",
			Endpoint: listed(base + "/credential_sets/{parent}/credentials"),
			OptIn:    true,
			Set:      map[string]string{"credential_set_id": "{parent}"},
		},
	}}
}

func cloudforceArea() area {
	const onlyByPost = "the API lists Cloudforce One's objects only by POST, and import-infra sends only GET"
	return area{unsupported: map[string]string{
		"cloudflare_cloudforce_one_request":          onlyByPost,
		"cloudflare_cloudforce_one_request_asset":    onlyByPost,
		"cloudflare_cloudforce_one_request_message":  onlyByPost,
		"cloudflare_cloudforce_one_request_priority": onlyByPost,
	}}
}
