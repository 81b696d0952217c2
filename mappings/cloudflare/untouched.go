package cloudflare

import (
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// factory gives, by dotted attribute, what a new zone or account has where that is
// neither zero nor off. anything is for a value that Cloudflare makes up for each.
type factory map[string][]string

const anything = "*"

func factoryDNS(prefix string) factory {
	return factory{
		prefix + "nameservers.type": {"cloudflare.standard"}, prefix + "ns_ttl": {"86400"},
		prefix + "zone_mode":  {"standard"},
		prefix + "soa.expire": {"604800"}, prefix + "soa.min_ttl": {"1800"}, prefix + "soa.refresh": {"10000"},
		prefix + "soa.retry": {"2400"},
		prefix + "soa.ttl":   {"3600"}, prefix + "soa.rname": {"dns.cloudflare.com"}, prefix + "soa.mname": {anything},
	}
}

var factories = map[string]factory{
	"cloudflare_account_dns_settings": factoryDNS("zone_defaults."),
	"cloudflare_bot_management": {
		"auto_update_model": {"true"}, "bm_cookie_enabled": {"true"}, "enable_js": {anything},
		"sbfm_definitely_automated": {"allow"}, "sbfm_likely_automated": {"allow"}, "sbfm_verified_bots": {"allow"},
	},
	"cloudflare_email_routing_catch_all": {"matchers.type": {"all"}, "actions.type": {"drop"}},
	"cloudflare_r2_bucket_lifecycle": {
		"rules.id": {"Default Multipart Abort Rule"}, "rules.enabled": {"true"},
		"rules.abort_multipart_uploads_transition.condition.type":    {"Age"},
		"rules.abort_multipart_uploads_transition.condition.max_age": {"604800"},
	},
	"cloudflare_total_tls":                           {"certificate_authority": {anything}},
	"cloudflare_universal_ssl_setting":               {"enabled": {"true"}},
	"cloudflare_url_normalization_settings":          {"type": {"cloudflare"}, "scope": {"incoming"}},
	"cloudflare_zero_trust_access_key_configuration": {"key_rotation_interval_days": {"42"}},
	"cloudflare_zero_trust_gateway_logging": {
		"settings_by_rule_type.dns.log_all": {"true"}, "settings_by_rule_type.http.log_all": {"true"},
		"settings_by_rule_type.l4.log_all": {"true"},
	},
	"cloudflare_zone_dns_settings": factoryDNS(""),
	"cloudflare_zone_subscription": {
		"frequency": {anything}, "rate_plan.id": {"free"}, "rate_plan.currency": {anything},
		"rate_plan.public_name": {anything}, "rate_plan.scope": {anything},
	},
}

// unaskedFor are the types whose objects every account has, with values that
// vary by plan and by age, and without a sign of whether anyone changed them.
var unaskedFor = []string{
	"cloudflare_account", "cloudflare_zero_trust_device_default_profile",
	"cloudflare_zero_trust_device_default_profile_local_domain_fallback",
	"cloudflare_zero_trust_device_custom_profile_local_domain_fallback",
}

// untouchedTest returns the test for a type whose objects every zone or account has unasked.
func untouchedTest(t *mappings.Type) func(*mappings.Item) bool {
	switch {
	case t.Name == "cloudflare_zone_setting":
		return func(item *mappings.Item) bool { return model.IsEmpty(item.Values["modified_on"]) }
	case slices.Contains(unaskedFor, t.Name):
		return func(*mappings.Item) bool { return true }
	case t.Key != nil:
		return nil
	}
	return func(item *mappings.Item) bool {
		isSetting := item.Values["editable"] != nil
		return (isSetting && model.IsEmpty(item.Values["modified_on"])) ||
			isFactory(item.Chosen(), "", factories[t.Name])
	}
}

func isFactory(v model.Value, path string, made factory) bool {
	switch v := v.(type) {
	case model.Object:
		if path != "" {
			path += "."
		}
		return !slices.ContainsFunc(v.Keys(), func(name string) bool { return !isFactory(v[name], path+name, made) })
	case model.List:
		return !slices.ContainsFunc(v, func(element model.Value) bool { return !isFactory(element, path, made) })
	}
	if known, listed := made[path]; listed {
		return slices.Contains(known, model.Text(v)) || slices.Contains(known, anything)
	}
	return model.IsZero(v) || slices.Contains([]string{"off", "disabled", "none"}, model.Text(v))
}
