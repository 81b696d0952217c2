package aws

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file translates the resources that list several objects: inline rules, routes and policies.

// inlineTranslations returns them by the type of the objects.
var inlineTranslations = sync.OnceValue(func() map[string][]mappings.Translation {
	return map[string][]mappings.Translation{
		"aws_vpc_security_group_ingress_rule": groupRuleTranslations("ingress"),
		"aws_vpc_security_group_egress_rule":  groupRuleTranslations("egress"),
		"aws_network_acl_rule":                slices.Concat(aclTranslations("ingress"), aclTranslations("egress")),
		"aws_route":                           routeTranslations(),
		"aws_iam_role_policy":                 rolePolicyTranslations(),
		"aws_iam_role_policy_attachment":      attachmentTranslations(),
		"aws_ebs_volume":                      volumeTranslations(),
		"aws_volume_attachment":               volumeAttachmentTranslations(),
	}
})

// renames gives, by a declared type's attribute, its name in an inline block.
type renames map[string]string

// part returns what a block expects of the object with an id.
func (names renames) part(id string, block model.Object) mappings.Part {
	part := mappings.Part{ImportID: id}
	for _, declared := range slices.Sorted(maps.Keys(names)) {
		own := names[declared]
		value := mappings.PartValue{Path: model.PathTo(declared), From: model.PathTo(own), Value: block[own]}
		part.Values = append(part.Values, value)
	}
	return part
}

// block spells a live object as an inline block.
func (names renames) block(live model.Object) model.Object {
	block := model.Object{}
	for declared, own := range names {
		block[own] = live[declared]
	}
	return block
}

func unrenamed(names ...string) renames {
	same := renames{}
	for _, name := range names {
		same[name] = name
	}
	return same
}

// inline returns the translation of an attribute of each of some parents. partsOf reads one element of it.
func inline(
	attribute string,
	partsOf func(parent model.Object, element model.Value) []mappings.Part,
	spell func(*mappings.Item) model.Value,
	parents ...string,
) []mappings.Translation {
	listed := func(parent model.Object) []mappings.Part {
		var all []mappings.Part
		for i, element := range parent.List(attribute) {
			for _, part := range partsOf(parent, element) {
				part.At = model.PathTo(attribute).Index(i)
				all = append(all, part)
			}
		}
		return all
	}
	translations := make([]mappings.Translation, len(parents))
	for i, parent := range parents {
		translations[i] = mappings.Translation{Type: parent, Parts: listed, Inline: attribute, Element: spell}
	}
	return translations
}

// ofBlock adapts a reader of blocks, each of which is one object.
func ofBlock(partOf func(parent, block model.Object) mappings.Part) func(model.Object, model.Value) []mappings.Part {
	return func(parent model.Object, element model.Value) []mappings.Part {
		block, _ := element.(model.Object)
		if model.IsZero(block) { // an empty block says that there is to be none
			return nil
		}
		part := partOf(parent, block)
		part.Element = withoutUnset(block)
		return []mappings.Part{part}
	}
}

// withoutUnset drops the empty texts and lists that a state has for what a block leaves out.
func withoutUnset(block model.Object) model.Object {
	set := maps.Clone(block)
	maps.DeleteFunc(set, func(_ string, v model.Value) bool {
		return v == nil || model.IsEmpty(v) || v == model.Bool(false)
	})
	return set
}

func routeTranslations() []mappings.Translation {
	targets := unrenamed("carrier_gateway_id", "core_network_arn", "egress_only_gateway_id", "gateway_id",
		"local_gateway_id", "nat_gateway_id", "transit_gateway_id", "vpc_endpoint_id", "vpc_peering_connection_id")
	withInterface := maps.Clone(targets)
	withInterface["network_interface_id"] = "network_interface_id"
	namesFor := func(route model.Object) renames {
		if route.Text("nat_gateway_id") != "" { // AWS adds the gateway's own interface
			return targets
		}
		return withInterface
	}
	partOf := func(table, route model.Object) mappings.Part {
		destination := importID("{cidr_block|ipv6_cidr_block|destination_prefix_list_id}")(route)
		return namesFor(route).part(table.Text("id")+"_"+destination, route)
	}
	spell := func(route *mappings.Item) model.Value {
		if route.Skipped() {
			return nil
		}
		block := namesFor(route.Values).block(route.Values)
		block["cidr_block"] = route.Values["destination_cidr_block"]
		block["ipv6_cidr_block"] = route.Values["destination_ipv6_cidr_block"]
		block["destination_prefix_list_id"] = route.Values["destination_prefix_list_id"]
		return withoutUnset(block)
	}
	return inline("route", ofBlock(partOf), spell, "aws_route_table", "aws_default_route_table")
}

func aclTranslations(direction string) []mappings.Translation {
	names := unrenamed("cidr_block", "ipv6_cidr_block", "from_port", "to_port", "icmp_type", "icmp_code")
	names["rule_action"] = "action"
	partOf := func(acl, rule model.Object) mappings.Part {
		return names.part(aclRuleID(acl.Text("id"), rule.Text("rule_no"), rule, direction == "egress"), rule)
	}
	spell := func(rule *mappings.Item) model.Value {
		if rule.Values.Flag("egress") != (direction == "egress") {
			return nil
		}
		block := withPorts(names.block(rule.Values))
		block["rule_no"] = rule.Values["rule_number"]
		block["protocol"] = rule.Values["protocol"]
		return withoutUnset(block)
	}
	return inline(direction, ofBlock(partOf), spell, "aws_network_acl", "aws_default_network_acl")
}

// withPorts adds the zeros that an inline rule needs for a protocol without ports.
func withPorts(block model.Object) model.Object {
	for _, port := range []string{"from_port", "to_port"} {
		if block[port] == nil {
			block[port] = model.Int(0)
		}
	}
	return block
}

// peerLists gives the attribute of a rule's own resource for each list of peers of the older resources.
var peerLists = renames{
	"cidr_ipv4":                    "cidr_blocks",
	"cidr_ipv6":                    "ipv6_cidr_blocks",
	"prefix_list_id":               "prefix_list_ids",
	"referenced_security_group_id": "security_groups",
}

// olderRuleParts reads an inline rule or an aws_security_group_rule. Each of its peers is a rule of its own to AWS.
func olderRuleParts(group string, rule model.Object) []mappings.Part {
	var all []mappings.Part
	add := func(peer, attribute string, spelt model.Value) {
		part := unrenamed("description").part(ruleSignature(group, rule.Text("protocol"), rule, peer), rule)
		block := withoutUnset(rule.Pick("protocol", "from_port", "to_port", "description"))
		block[attribute] = spelt
		part.Element = block
		all = append(all, part)
	}
	for _, list := range slices.Sorted(maps.Values(peerLists)) {
		for _, peer := range rule.List(list) {
			add(model.Text(peer), list, model.List{peer})
		}
	}
	if source := rule.Text("source_security_group_id"); source != "" {
		add(source, "source_security_group_id", model.String(source))
	}
	if rule.Flag("self") {
		add(group, "self", model.Bool(true))
	}
	return all
}

func groupRuleTranslations(direction string) []mappings.Translation {
	within := func(group model.Object, element model.Value) []mappings.Part {
		rule, _ := element.(model.Object)
		return olderRuleParts(group.Text("id"), rule)
	}
	apart := func(rule model.Object) []mappings.Part {
		if rule.Text("type") != direction {
			return nil
		}
		return olderRuleParts(rule.Text("security_group_id"), rule)
	}
	translations := inline(direction, within, inlineGroupRule, "aws_security_group", "aws_default_security_group")
	return append(translations, mappings.Translation{Type: "aws_security_group_rule", Parts: apart})
}

func inlineGroupRule(live *mappings.Item) model.Value {
	rule := live.Values
	block := withPorts(rule.Pick("from_port", "to_port", "description"))
	block["protocol"] = rule["ip_protocol"]
	if rule.Text("referenced_security_group_id") == rule.Text("security_group_id") {
		block["self"] = model.Bool(true)
		return withoutUnset(block)
	}
	for attribute, list := range peerLists {
		if rule.Text(attribute) != "" {
			block[list] = model.List{rule[attribute]}
		}
	}
	return withoutUnset(block)
}

func rolePolicyTranslations() []mappings.Translation {
	partOf := func(role, policy model.Object) mappings.Part {
		return unrenamed("policy").part(role.Text("name")+":"+policy.Text("name"), policy)
	}
	spell := func(policy *mappings.Item) model.Value { return policy.Values.Pick("name", "policy") }
	return inline("inline_policy", ofBlock(partOf), spell, "aws_iam_role")
}

func attachmentTranslations() []mappings.Translation {
	attached := func(role string, policy model.Value) mappings.Part {
		return mappings.Part{ImportID: role + "/" + model.Text(policy), Element: policy}
	}
	ofRole := func(role model.Object, policy model.Value) []mappings.Part {
		return []mappings.Part{attached(cmp.Or(role.Text("role_name"), role.Text("name")), policy)}
	}
	ofPolicy := func(attachment model.Object) []mappings.Part {
		var all []mappings.Part
		for _, role := range attachment.List("roles") {
			all = append(all, attached(model.Text(role), attachment["policy_arn"]))
		}
		return all
	}
	spell := func(attachment *mappings.Item) model.Value { return attachment.Values["policy_arn"] }
	exclusive := inline("policy_arns", ofRole, nil, "aws_iam_role_policy_attachments_exclusive")[0]
	return append(inline("managed_policy_arns", ofRole, spell, "aws_iam_role"),
		mappings.Translation{Type: exclusive.Type, Parts: exclusive.Parts},
		mappings.Translation{Type: "aws_iam_policy_attachment", Parts: ofPolicy},
	)
}

func volumeTranslations() []mappings.Translation {
	names := unrenamed("encrypted", "iops", "throughput")
	names["size"] = "volume_size"
	names["type"] = "volume_type"
	partOf := func(_, device model.Object) mappings.Part { return names.part(device.Text("volume_id"), device) }
	return inline("ebs_block_device", ofBlock(partOf), nil, "aws_instance")
}

func volumeAttachmentTranslations() []mappings.Translation {
	partOf := func(instance, device model.Object) mappings.Part {
		id := strings.Join([]string{device.Text("device_name"), device.Text("volume_id"), instance.Text("id")}, ":")
		return mappings.Part{ImportID: id}
	}
	return inline("ebs_block_device", ofBlock(partOf), nil, "aws_instance")
}

// ruleSignature is what a security group's rule allows: the older resources do not know a rule's id.
func ruleSignature(group, protocol string, rule model.Object, peer string) string {
	ports := cmp.Or(rule.Text("from_port"), "-1") + " " + cmp.Or(rule.Text("to_port"), "-1")
	if !isPorted(protocol) {
		ports = ""
	}
	if strings.Contains(peer, "/sg-") {
		peer = lastPart(peer) // the account before it is optional
	}
	peer = compare.PlainAddress(peer)
	return fmt.Sprint(group, " ", protocolNumber(protocol), " ", ports, " ", peer)
}

func ownRuleSignature(rule model.Object) string {
	peer := importID("{cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id}")(rule)
	return ruleSignature(rule.Text("security_group_id"), rule.Text("ip_protocol"), rule, peer)
}
