package cloudflare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/idna"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// respellers know the ways in which a state may spell what the API spells otherwise.
var respellers = map[string]func(model.Object, *mappings.Item){
	"cloudflare_dns_record":         respellRecord,
	"cloudflare_managed_transforms": respellTransforms,
	"cloudflare_page_rule":          respellPageRule,
	"cloudflare_zone": func(expected model.Object, live *mappings.Item) {
		respell(expected, live.Values, "name", hostName)
	},
	"cloudflare_workers_script": respellSecretBindings,
	"cloudflare_zone_dnssec":    respellDNSSEC,

	"cloudflare_zero_trust_access_application":       respellDestinations,
	"cloudflare_zero_trust_access_identity_provider": respellIdentityProvider,
}

// unorderedLists are those that the provider sorts, or that the API returns in an order of its own.
var unorderedLists = map[string][]string{
	"cloudflare_account_token":  {"policies", "policies.permission_groups"},
	"cloudflare_api_token":      {"policies", "policies.permission_groups"},
	"cloudflare_workers_script": {"bindings"},
}

// elementKeys identify the elements of lists to which the API gives no lasting id.
var elementKeys = map[string]map[string][]string{
	"cloudflare_list":            {"items": {"ip", "asn", "hostname.url_hostname", "redirect.source_url"}},
	"cloudflare_workers_script":  {"bindings": {"name"}},
	"cloudflare_zero_trust_list": {"items": {"value"}},
	"cloudflare_zone_lockdown":   {"configurations": {"value"}},

	"cloudflare_zero_trust_device_custom_profile":  splitTunnelKeys,
	"cloudflare_zero_trust_device_default_profile": splitTunnelKeys,

	"cloudflare_zero_trust_device_custom_profile_local_domain_fallback":  {"domains": {"suffix"}},
	"cloudflare_zero_trust_device_default_profile_local_domain_fallback": {"domains": {"suffix"}},
}

var splitTunnelKeys = map[string][]string{"include": {"address", "host"}, "exclude": {"address", "host"}}

var declaredRisks = sync.OnceValue(risks)

// attributeTable returns a type's attributes by dotted path. They are decoded when they are first needed.
type attributeTable func() map[string]*schema.Attribute

func platformDrift() mappings.PlatformDrift {
	return mappings.PlatformDrift{
		SameText:           sameText,
		Timestamps:         []string{"modified_on", "updated_at", "last_updated", "modified_at"},
		CreationTimestamps: []string{"created_on", "created_at"},
		Page:               page,
		Rewritten:          true,
	}
}

// declareDrift fills in what a declaration leaves unsaid about drift.
func declareDrift(t *mappings.Type, table *schema.Table) {
	known := sync.OnceValue(func() map[string]*schema.Attribute {
		resource, err := table.Resource(t.Name)
		if err != nil { // converting an object of the type reports it
			return nil
		}
		return resource.Attributes
	})
	declareWatched(t, known)
	t.Drift.Translations = append(t.Drift.Translations, provider4(t, known)...)
	if t.Drift.ElementKeys == nil {
		t.Drift.ElementKeys = elementKeys[t.Name]
	}
	if t.Drift.Risk == nil {
		t.Drift.Risk = declaredRisks()[strings.TrimPrefix(t.Name, "cloudflare_")]
	}
	switch t.Name {
	case "cloudflare_dns_record":
		t.Drift.Name = recordName
	case "cloudflare_zone_setting":
		t.Drift.Alert = alertOnDevelopmentMode
	case "cloudflare_page_rule":
		t.Drift.Name = pageRuleName
	case "cloudflare_list":
		item := mappings.Translation{Type: "cloudflare_list_item", Partial: true, Parts: listItemPart}
		t.Drift.Translations = append(t.Drift.Translations, item)
	}
	own := t.Drift.Respell
	common := respellers[t.Name]
	if own == nil {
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

// listItemPart makes an element of its list of a cloudflare_list_item. It passes over the blocks of provider 4.
func listItemPart(item model.Object) []mappings.Part {
	element := kept(item, "ip", "asn", "hostname", "redirect", "comment")
	if element.List("hostname") != nil || element.List("redirect") != nil {
		return nil
	}
	value := mappings.PartValue{Path: model.PathTo("items"), From: model.PathTo("ip"), Value: element, Member: true}
	for _, name := range []string{"asn", "hostname", "redirect"} {
		if !model.IsZero(element[name]) {
			value.From = model.PathTo(name)
		}
	}
	list := item.Text("account_id") + "/" + item.Text("list_id")
	return []mappings.Part{{ImportID: list, Values: []mappings.PartValue{value}}}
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

// fullName spells a record's name, which may be relative to its zone, in full.
func fullName(name, zone string) string {
	name = hostName(name)
	switch {
	case name == "@", name == zone:
		return zone
	case strings.HasSuffix(name, "."+zone):
		return name
	}
	return name + "." + zone
}

func recordName(zone discover.Root, record model.Object) string {
	return fullName(record.Text("name"), zone.Name) + " " + record.Text("type")
}

func pageRuleName(_ discover.Root, rule model.Object) string {
	return strings.TrimRight(rule.Text("target"), "/")
}

func respellRecord(expected model.Object, live *mappings.Item) {
	zone := live.Root.Name
	target := func(name string) string {
		if name == "@" {
			return zone
		}
		return hostName(name)
	}
	respell(expected, live.Values, "name", func(name string) string { return fullName(name, zone) })
	switch live.Values.Text("type") {
	case "A", "AAAA":
		respell(expected, live.Values, "content", compare.PlainAddress)
	case "CNAME", "MX", "NS", "PTR":
		respell(expected, live.Values, "content", target)
	case "TXT":
		respell(expected, live.Values, "content", unquotedText)
	default:
		respellRecordData(expected, live.Values)
	}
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
			if slices.Contains([]string{"DS", "SMIMEA", "SSHFP", "TLSA"}, live.Text("type")) {
				content = strings.ToLower(content) // numbers, and bytes in hexadecimal
			}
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
