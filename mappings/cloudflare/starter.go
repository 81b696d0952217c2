package cloudflare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const starterIDPattern = "^[0-9a-f]{32}$"

// starter declares what a module made from a zone or an account must know.
func starter() mappings.Starter {
	return mappings.Starter{
		Subject: &mappings.Subject{
			Kind: inZone, Type: "cloudflare_zone", IDPattern: starterIDPattern,
			Attributes: model.Object{
				"name": model.Code("var.domain"), "account": model.Object{"id": model.Code("var.account_id")},
			},
			Outputs: map[string]string{"name_servers": "The name servers to set at the registrar."},
			Ready: mappings.Condition{
				Test: `it.status == "active"`,
				Message: model.String("The zone is not active yet. Set its name servers at the registrar: " +
					"see the output name_servers."),
			},
		},
		OwnerPattern: starterIDPattern,
		Outside:      outsideAnyModule,
		Owned:        ownersAlone,
		Key:          starterKey,
		Origin:       holdsOrigin,
		Assigned:     isAssignedRef,
		Portable:     isPortable,
		Parts: map[string]mappings.Parts{
			"cloudflare_ruleset": {Attribute: "rules", Noun: "rule", Names: []string{"ref", "description", "action"}},
		},
		Guards:    recordGuards,
		OffersAll: true,
		Essence:   essenceOf,
		Operands:  findOperands,
	}
}

func outsideAnyModule(item *mappings.Item) string {
	if item.Type.Name == "cloudflare_account" || item.Type.Name == "cloudflare_organization" {
		return "a module is called in an account that exists"
	}
	return ""
}

// ownedTypes gives, for each reason, the types whose every object is its owner's.
var ownedTypes = map[string]*regexp.Regexp{
	"a certificate or key of the source's owner": regexp.MustCompile(
		`_(certificate|certificate_pack|custom_ssl|custom_csr|custom_origin_trust_store|tsig|` +
			`signing_key|stream_key|authenticated_origin_pulls)$`),
	"a person or credential of the source's owner": regexp.MustCompile(
		`_(account_member|account_token|api_token|email_routing_address|user_group_members)$`),
	"a domain, address, device or subscription of the source's owner": regexp.MustCompile(
		`_(custom_hostname|registrar_domain|sso_connector|subscription|byo_ip_prefix|address_map|` +
			`google_tag_gateway|magic_transit_connector)$`),
}

func ownersAlone(item *mappings.Item) string {
	if item.Type.Name == "cloudflare_dns_record" {
		return ownedRecord(item.Values)
	}
	for reason, types := range ownedTypes {
		if types.MatchString(item.Type.Name) {
			return reason
		}
	}
	return ""
}

// originAttributes are, by type, the attributes that say where traffic is sent.
var originAttributes = map[string][]string{
	"cloudflare_healthcheck":                          {"address"},
	"cloudflare_load_balancer_pool":                   {"origins.address"},
	"cloudflare_origin_cloud_region":                  {"origin_ip"},
	"cloudflare_ruleset":                              {"rules.action_parameters.origin.host"},
	"cloudflare_spectrum_application":                 {"origin_direct", "origin_dns.name"},
	"cloudflare_cloud_connector_rules":                {"rules.parameters.host"},
	"cloudflare_hyperdrive_config":                    {"origin.host"},
	"cloudflare_zero_trust_tunnel_cloudflared_config": {"config.ingress.service"},
}

func holdsOrigin(item *mappings.Item, attribute string) bool {
	if item.Type.Name != "cloudflare_dns_record" {
		return slices.Contains(originAttributes[item.Type.Name], attribute)
	}
	kind := item.Values.Text("type")
	return attribute == "content" && (kind == "A" || kind == "AAAA" || (kind == "CNAME" && item.Values.Flag("proxied")))
}

// isAssignedRef finds the ref of a rule that was given none: the API uses the rule's id.
func isAssignedRef(item *mappings.Item, at model.Path, text string) bool {
	if item.Type.Name != "cloudflare_ruleset" || len(at) != 3 || !strings.HasSuffix(at.String(), "].ref") {
		return false
	}
	return slices.ContainsFunc(item.Values.Objects("rules"), func(rule model.Object) bool {
		return rule.Text("id") == text
	})
}

// sameEverywhere are the lists whose ids are Cloudflare's own: managed rules,
// permissions, and predefined DLP entries.
var sameEverywhere = []string{"rules", "permission_groups", "entries"}

// isPortable holds for Cloudflare's own rulesets and the like, whose ids are the
// same in every account, and for what merely stands where a reference could: a
// word such as "current", or a host that is no load balancer.
func isPortable(to mappings.Referent) bool {
	switch {
	case to.Item != nil:
		return to.Type == "cloudflare_ruleset" && to.Item.Values.Text("kind") == "managed"
	case to.Attribute == "id":
		return slices.Contains(sameEverywhere, to.Type) || !strings.ContainsAny(to.Value, "0123456789")
	}
	return to.Type == "cloudflare_load_balancer"
}

// essenceOf keeps a record out of a baseline if most zones point it somewhere else, and
// keeps one action from getting the parameters of another.
func essenceOf(typeName string, attributes model.Object) model.Value {
	switch {
	case typeName == "cloudflare_dns_record":
		return attributes.Pick("content", "data")
	case typeName == "cloudflare_ruleset_rule" && attributes["action_parameters"] != nil:
		return attributes["action"]
	}
	return nil
}

const quotedText = `(?:[^"\\]|\\.)*`

// ruleToken matches a token of the Rules language. Its groups are a name, the
// inside of a string, the inside of a set, and a number or an address.
var ruleToken = regexp.MustCompile(
	`([a-z_][\w.]*)|"(` + quotedText + `)"|\{((?:"` + quotedText + `"|[^"}])*)\}|(\d[\w.:/]*)`)

func findOperands(attribute, text string) (operands []mappings.Operand, isExpression bool) {
	if !strings.HasSuffix(attribute, "expression") {
		return nil, false
	}
	field := ""
	for _, match := range ruleToken.FindAllStringSubmatchIndex(text, -1) {
		for group := 1; group <= ruleToken.NumSubexp(); group++ {
			start, end := match[2*group], match[2*group+1]
			switch {
			case start < 0:
			case group > 1:
				operands = append(operands, mappings.Operand{Start: start, End: end, Field: field})
			case strings.Contains(text[start:end], "."): // operators and functions have no dot
				field = text[start:end]
			}
		}
	}
	return operands, true
}
