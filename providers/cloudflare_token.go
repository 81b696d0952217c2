package providers

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// The headings of Cloudflare's form for a token.
const (
	accountGroup = "Account"
	zoneGroup    = "Zone"
	userGroup    = "User"
)

// templateKeys gives, by group and permission, the key that fills it in through a link. Cloudflare documents only
// these, and the form drops any other without a word. Its "logs" is left out, as both groups have such a permission.
var templateKeys = map[string]map[string]string{
	accountGroup: {
		"Access: Apps and Policies Read": "access",
		"Access: Custom Pages Read":      "access_custom_page",
		"Account API Tokens Read":        "account_api_tokens",
		"Account Settings Read":          "account_settings",
		"Billing Read":                   "billing",
		"D1 Read":                        "d1",
		"Images Read":                    "images",
		"Pages Read":                     "page",
		"Queues Read":                    "queues",
		"Stream Read":                    "stream",
		"Workers KV Storage Read":        "workers_kv_storage",
		"Workers R2 Storage Read":        "workers_r2",
		"Workers Scripts Read":           "workers_scripts",
		"Zero Trust Read":                "teams",

		"Access: Organizations, Identity Providers, and Groups Read": "access_acct",
	},
	zoneGroup: {
		"DNS Read":                  "dns",
		"Firewall Services Read":    "firewall_services",
		"Page Rules Read":           "page_rules",
		"SSL and Certificates Read": "ssl_and_certificates",
		"Workers Routes Read":       "workers_routes",
		"Zone Read":                 "zone",
		"Zone Settings Read":        "zone_settings",
	},
}

// formLabels gives the form's name for each permission that the API calls something else.
var formLabels = map[string]string{
	"Cache Settings Read":        "Cache Rules",
	"Config Settings Read":       "Config Rules",
	"Domain API Gateway Read":    "API Gateway",
	"Dynamic URL Redirects Read": "Single Redirect",
	"Origin Read":                "Origin Rules",
	"Zone Transform Rules Read":  "Transform Rules",
}

// groupOf returns the heading under which the form has a permission that a kind of root needs.
func groupOf(permission, rootKind string) string {
	isAccountsAlone := permission == "Billing Read" || strings.HasPrefix(permission, "Account") ||
		(strings.HasPrefix(permission, "Access:") && permission != "Access: Apps and Policies Read")
	switch {
	case permission == "API Tokens Read" || permission == "User Details Read":
		return userGroup
	case rootKind == "account" || isAccountsAlone:
		return accountGroup
	}
	return zoneGroup
}

func cloudflareTokenForm(byRootKind map[string][]string) TokenForm {
	grouped := map[string]map[string]bool{accountGroup: {}, zoneGroup: {}, userGroup: {}}
	for kind, permissions := range byRootKind {
		for _, permission := range permissions {
			grouped[groupOf(permission, kind)][permission] = true
		}
	}
	var form TokenForm
	var filled []string
	for _, name := range []string{accountGroup, zoneGroup, userGroup} {
		group := PermissionGroup{Name: name}
		for _, permission := range slices.Sorted(maps.Keys(grouped[name])) {
			key := templateKeys[name][permission]
			group.Permissions = append(group.Permissions,
				Permission{Name: permission, Label: formLabels[permission], InLink: key != ""})
			if key != "" {
				filled = append(filled, fmt.Sprintf(`{"key":%q,"type":"read"}`, key))
			}
		}
		if len(group.Permissions) > 0 {
			form.Groups = append(form.Groups, group)
		}
	}
	keys := "permissionGroupKeys=" + url.QueryEscape("["+strings.Join(filled, ",")+"]")
	const dashboard, name = "https://dash.cloudflare.com/", "&name=import-infra"
	form.UserLink = dashboard + "profile/api-tokens?" + keys + "&accountId=*&zoneId=all" + name
	form.AccountLink = dashboard + "?to=/:account/api-tokens&" + keys + name
	return form
}
