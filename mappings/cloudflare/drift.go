package cloudflare

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// respellers know the ways in which a state may spell what the API spells otherwise.
var respellers = map[string]func(model.Object, *mappings.Item){
	"cloudflare_dns_record":         respellRecord,
	"cloudflare_managed_transforms": respellTransforms,
	"cloudflare_page_rule":          respellPageRule,
	"cloudflare_zone":               func(expected model.Object, live *mappings.Item) { respell(expected, live.Values, "name", hostName) },
	"cloudflare_workers_script":     respellSecretBindings,
	"cloudflare_zone_dnssec":        respellDNSSEC,

	"cloudflare_zero_trust_access_application":       respellDestinations,
	"cloudflare_zero_trust_access_identity_provider": respellIdentityProvider,
}

// unorderedLists are those that the provider sorts, or that the API returns in an order of its own.
var unorderedLists = map[string][]string{
	"cloudflare_account_token":  {"policies", "policies.permission_groups"},
	"cloudflare_api_token":      {"policies", "policies.permission_groups"},
	"cloudflare_workers_script": {"bindings"},
}

// declareDrift fills in what a declaration leaves unsaid about drift.
func declareDrift(t *mappings.Type) {
	if own, common := t.Drift.Respell, respellers[t.Name]; own == nil {
		t.Drift.Respell = common
	} else if common != nil {
		t.Drift.Respell = func(expected model.Object, live *mappings.Item) {
			own(expected, live)
			common(expected, live)
		}
	}
	t.Drift.Unordered = append(t.Drift.Unordered, unorderedLists[t.Name]...)
	if t.Drift.Untouched == nil {
		t.Drift.Untouched = untouchedTest(t)
	}
}

// respell takes the live text of an attribute if both have the same plain form.
func respell(expected, live model.Object, name string, plain func(string) string) {
	if expected[name] != nil && live[name] != nil && plain(expected.Text(name)) == plain(live.Text(name)) {
		expected[name] = live[name]
	}
}

func hostName(name string) string {
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	if ascii, err := idna.ToASCII(name); err == nil {
		return ascii
	}
	return name
}

func respellRecord(expected model.Object, live *mappings.Item) {
	zone := live.Root.Name
	target := func(name string) string {
		if name == "@" {
			return zone
		}
		return hostName(name)
	}
	respell(expected, live.Values, "name", func(name string) string {
		if name = target(name); name != zone && !strings.HasSuffix(name, "."+zone) {
			return name + "." + zone
		}
		return name
	})
	switch live.Values.Text("type") {
	case "A", "AAAA":
		respell(expected, live.Values, "content", plainAddress)
	case "CNAME", "MX", "NS", "PTR":
		respell(expected, live.Values, "content", target)
	case "TXT":
		respell(expected, live.Values, "content", unquotedText)
	default:
		respellRecordData(expected, live.Values)
	}
}

func plainAddress(text string) string {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	return text
}

var (
	quotedStrings = regexp.MustCompile(`^(\s*"([^"\\]|\\.)*")+\s*$`)
	quotedString  = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)
	escaped       = regexp.MustCompile(`\\(\D)`)
)

// unquotedText joins the quoted strings of a TXT record, as the API splits long text.
func unquotedText(content string) string {
	if !quotedStrings.MatchString(content) {
		return content
	}
	var text strings.Builder
	for _, match := range quotedString.FindAllStringSubmatch(content, -1) {
		text.WriteString(escaped.ReplaceAllString(match[1], "$1"))
	}
	return text.String()
}

// respellRecordData compares a structured record once: the API gives it both as
// data and as content, and repeats the data's priority beside it.
func respellRecordData(expected, live model.Object) {
	data := expected.Object("data")
	if model.IsZero(data) {
		expected["data"] = live["data"]
		respell(expected, live, "content", func(content string) string {
			return strings.TrimSuffix(strings.Join(strings.Fields(strings.ReplaceAll(content, `"`, "")), " "), ".")
		})
		return
	}
	if live["data"] != nil {
		expected["content"] = live["content"]
	}
	if repeatsPriority(live) && (expected["priority"] == nil || repeatsPriority(expected)) {
		expected["priority"] = live["priority"]
	}
	if live.Text("type") != "URI" {
		respell(data, live.Object("data"), "target", hostName)
	}
	for _, hexadecimal := range []string{"digest", "fingerprint"} {
		respell(data, live.Object("data"), hexadecimal, strings.ToLower)
	}
}

func repeatsPriority(record model.Object) bool {
	return record["priority"] != nil && model.Equal(record["priority"], record.At("data.priority"))
}

func respellDNSSEC(expected model.Object, live *mappings.Item) {
	respell(expected, live.Values, "status", func(status string) string {
		if status == "pending" || status == "error" {
			return "active"
		}
		return strings.TrimPrefix(status, "pending-")
	})
	if expected["status"] == nil && !live.Skipped() { // to have the resource is to turn it on
		expected["status"] = live.Values["status"]
	}
}

func respellPageRule(expected model.Object, live *mappings.Item) {
	respell(expected, live.Values, "target", func(target string) string { return strings.TrimRight(target, "/") })
	actions := expected.Object("actions")
	for _, action := range switchActions {
		if actions[action] == model.Bool(false) {
			actions[action] = nil
		}
	}
}

// respellTransforms drops the transforms that are listed as off, as the live side does.
func respellTransforms(expected model.Object, _ *mappings.Item) {
	for _, side := range transformSides {
		expected[side] = slices.DeleteFunc(expected.List(side), func(transform model.Value) bool {
			object, _ := transform.(model.Object)
			return object["enabled"] == model.Bool(false)
		})
	}
}

// respellIdentityProvider passes over the SCIM settings of one-time PINs, which no configuration can set.
func respellIdentityProvider(expected model.Object, live *mappings.Item) {
	if live.Values.Text("type") == "onetimepin" {
		expected["scim_config"] = live.Values["scim_config"]
	}
}

// respellDestinations compares an application's domains once: the API repeats its destinations under an older name.
func respellDestinations(expected model.Object, live *mappings.Item) {
	if len(expected.List("destinations")) > 0 && live.Values["destinations"] != nil {
		expected["self_hosted_domains"] = live.Values["self_hosted_domains"]
	}
}

// respellSecretBindings expects the secrets that the state does not have: they are
// set outside Terraform, and the provider leaves them out when it reads a script.
func respellSecretBindings(expected model.Object, live *mappings.Item) {
	known := expected.Objects("bindings")
	for _, binding := range live.Values.Objects("bindings") {
		sameName := func(other model.Object) bool { return other.Text("name") == binding.Text("name") }
		if binding.Text("type") == "secret_text" && !slices.ContainsFunc(known, sameName) {
			expected["bindings"] = append(expected.List("bindings"), binding)
		}
	}
}
