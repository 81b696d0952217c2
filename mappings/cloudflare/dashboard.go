package cloudflare

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The dashboard's pages, by a ruleset's phase, a type's short name, or a product area.
var (
	zonePages = map[string]string{
		"http_request_firewall_custom":  "security/security-rules",
		"http_request_firewall_managed": "security/security-rules",
		"http_ratelimit":                "security/security-rules",
		"http_request_cache_settings":   "caching/cache-rules",
		"dns_record":                    "dns/records",
		"page_rule":                     "rules/page-rules",
		"api_shield":                    "security/web-assets",
		"cache":                         "caching/configuration",
		"dns":                           "dns/settings",
		"email_routing":                 "email/routing",
		"hostnames":                     "ssl-tls/custom-hostnames",
		"load_balancing":                "traffic/load-balancing",
		"mtls":                          "ssl-tls/client-certificates",
		"rules":                         "rules/overview",
		"rulesets":                      "rules/overview",
		"security":                      "security/settings",
		"snippets":                      "rules/snippets",
		"spectrum":                      "spectrum",
		"tls":                           "ssl-tls/edge-certificates",
		"waiting_rooms":                 "traffic/waiting-rooms",
		"workers":                       "workers",
	}
	settingPages = map[string]string{
		"ssl":                      "ssl-tls",
		"always_use_https":         "ssl-tls/edge-certificates",
		"automatic_https_rewrites": "ssl-tls/edge-certificates",
		"min_tls_version":          "ssl-tls/edge-certificates",
		"security_header":          "ssl-tls/edge-certificates",
		"tls_1_3":                  "ssl-tls/edge-certificates",
		"browser_check":            "security/settings",
		"security_level":           "security/settings",
		"browser_cache_ttl":        "caching/configuration",
		"cache_level":              "caching/configuration",
		"development_mode":         "caching/configuration",
	}
	accountPages = map[string]string{
		"kv":             "workers/kv/namespaces",
		"lists":          "configurations/lists",
		"load_balancing": "load-balancing",
		"members":        "members",
		"notifications":  "notifications",
		"pages":          "workers-and-pages",
		"queues":         "workers/queues",
		"r2":             "r2/overview",
		"tokens":         "api-tokens",
		"workers":        "workers-and-pages",
	}
	zeroTrustPages = map[string]string{
		"zero_trust_access_policy": "access/policies",
		"access":                   "access/apps",
		"gateway":                  "firewall-policies",
		"tunnels":                  "networks/tunnels",
	}
)

// page links to the page of an object's product, or else to its zone or account.
func page(t *mappings.Type, root discover.Root, attributes model.Object) string {
	name := strings.TrimPrefix(t.Name, "cloudflare_")
	account := root.Owner
	if root.Kind == inAccount {
		account = root.ID
	}
	switch {
	case account == "":
		return ""
	case strings.HasPrefix(name, "zero_trust_"):
		return link("one.dash.cloudflare.com", account, cmp.Or(zeroTrustPages[name], zeroTrustPages[t.File]))
	case root.Kind == inAccount:
		return link("dash.cloudflare.com", account, accountPages[t.File])
	}
	within := cmp.Or(
		settingPages[attributes.Text("setting_id")],
		zonePages[attributes.Text("phase")],
		zonePages[name],
		zonePages[t.File],
	)
	return link("dash.cloudflare.com", account, root.Name, within)
}

func link(host string, path ...string) string {
	return (&url.URL{Scheme: "https", Host: host}).JoinPath(path...).String()
}
