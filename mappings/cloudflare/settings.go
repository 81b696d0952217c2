package cloudflare

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// SettingsFlag chooses between all editable zone settings and ChangedSettings.
const (
	SettingsFlag    = "settings"
	ChangedSettings = "changed"
)

// knownSettings are asked for one by one where the bulk call omits them, or is
// gone: Cloudflare ends it on 31 March 2027.
const knownSettings = `0rtt aegis always_online always_use_https automatic_https_rewrites
	automatic_platform_optimization browser_cache_ttl browser_check cache_level challenge_ttl ciphers
	content_converter early_hints ech edge_cache_ttl email_obfuscation filter_logs_to_cloudflare fonts
	h2_prioritization hotlink_protection http2 http3 image_resizing ip_geolocation ipv6 log_to_cloudflare
	max_upload min_tls_version nel opportunistic_encryption opportunistic_onion orange_to_orange
	origin_error_page_pass_thru origin_h2_max_streams origin_max_http_version polish pq_keyex
	prefetch_preload proxy_read_timeout pseudo_ipv4 redirects_for_ai_training replace_insecure_js
	response_buffering rocket_loader search_for_agents security_header security_level sha1_support
	sort_query_string_for_cache speed_brain ssl tls_1_2_only tls_1_3 tls_client_auth transformations
	transformations_allowed_origins true_client_ip_header visitor_ip webp websockets
	csam_scanner_third_party ssl_automatic_mode
	brotli cname_flattening development_mode mirage ssl_recommender waf`

var retiredSettings = []string{
	"brotli", "cname_flattening", "minify", "mirage", "mobile_redirect", "privacy_pass", "server_side_exclude", "waf",
}

func settingsArea() area {
	const undefinedSetting = 1003
	return area{file: "settings", types: []*mappings.Type{
		{
			Name: "cloudflare_zone_setting",
			Endpoint: discover.Endpoint{
				List: zones + "/settings", Get: zones + "/settings/{id}",
				Known: strings.Fields(knownSettings), Absent: []int{undefinedSetting},
			},
			Set:      map[string]string{"setting_id": "{id}"},
			ImportID: importID("{zone_id}/{setting_id}"),
			Aliases:  []mappings.Alias{{Type: "cloudflare_zone_settings_override", ImportID: importID("{zone_id}/*")}},
			Key:      func(live *mappings.Live) string { return live.ID },
			Skip:     mappings.FirstOf(skipLocked, skipSetting),
			Adjust:   adjustSetting,
		},
	}}
}

func skipSetting(live *mappings.Live) mappings.Skip {
	switch {
	case live.ID == "development_mode":
		return mappings.Unowned.Because("development mode expires by itself")
	case slices.Contains(retiredSettings, live.ID):
		return mappings.Unowned.Because("Cloudflare has retired this setting")
	case live.ID == "auto_origin_tls_kex", live.ID == "origin_tls_compliance_modes":
		return mappings.Unowned.Because("the setting has a resource type of its own")
	case live.Body["value"] == nil && !live.Body.Flag("enabled"):
		return skipOff
	case live.Body["value"] == nil:
		return mappings.Unimportable.Because("the setting has no value, which the provider requires")
	case live.Scope.One(SettingsFlag) == ChangedSettings && model.IsEmpty(live.Body["modified_on"]):
		return mappings.Filtered.Because("never modified (--settings changed)")
	}
	return mappings.Skip{}
}

func adjustSetting(item *mappings.Item, live *mappings.Live) {
	ignoreUnreadableValue(item)
	if model.IsEmpty(live.Body["modified_on"]) {
		item.SparedBy = "--" + SettingsFlag + " " + ChangedSettings
	}
}

// ignoreUnreadableValue covers a fault of provider 5.22.0, which imports a value
// as null if an empty list is nested in it.
func ignoreUnreadableValue(item *mappings.Item) {
	value := item.Attributes["value"]
	for list := range model.Find[model.List](value) {
		if len(list) == 0 && !model.IsEmpty(value) {
			item.Ignore(model.PathTo("value"), mappings.ReasonNotReadBack)
		}
	}
}
