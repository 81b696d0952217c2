package cloudflare

// meanings says what the ids that can never be references stand for. See mappings.Catalog.Meanings.
var meanings = map[string]string{
	"ruleset.rules.action_parameters.overrides.rules.id": "a rule of that ruleset",
	"ruleset.rules.action_parameters.rules":              "rules to skip in it",

	".pool_weights":           "load balancer pools",
	".web_analytics_tag":      "a Web Analytics site",
	".wrangler_config_hash":   "a digest of Wrangler's configuration",
	".loa_document_id":        "a letter of authorisation",
	".pagerduty.id":           "a PagerDuty service",
	".recipient_account_id":   "another account",
	".organization_id":        "an organization",
	"_connector.device.id":    "the connector's hardware",
	"account_member.roles":    "a role of the account",
	".permission_groups.id":   "one of Cloudflare's permission groups",
	".resource_groups.id":     "a resource group of the account",
	".dns_destination_ips_id": "the account's resolver addresses",

	".name_by_idp":     "identity providers",
	".azure_ad.id":     "a group in Microsoft Entra ID",
	".auth_context.id": "an authentication context in Microsoft Entra ID",
	".directory_id":    "a tenant of Microsoft Entra ID",
	".ping_env_id":     "an environment of PingOne",

	"dlp_integration_entry.entry_id":         "an integration's entry",
	"dlp_integration_entry.profile_id":       "an integration's profile",
	"dlp_predefined_profile.profile_id":      "one of Cloudflare's profiles",
	"dlp_predefined_profile.enabled_entries": "entries of the profile",
	"dlp_predefined_profile.entries.id":      "an entry of the profile",
}
