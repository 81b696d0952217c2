package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file holds the other ways in which a user's state may manage an object.

// each returns an Alias's Several from one id for each element of a list.
func each(list string, id func(resource model.Object, element model.Value) string) func(model.Object) []string {
	return func(resource model.Object) (ids []string) {
		for _, element := range resource.List(list) {
			ids = append(ids, id(resource, element))
		}
		return ids
	}
}

// eachEntry is each for a list of objects.
func eachEntry(list string, id func(resource, entry model.Object) string) func(model.Object) []string {
	return each(list, func(resource model.Object, element model.Value) string {
		entry, _ := element.(model.Object)
		return id(resource, entry)
	})
}

func inline(several func(model.Object) []string, parents ...string) []mappings.Alias {
	aliases := also(parents...)
	for i := range aliases {
		aliases[i].Several, aliases[i].Inline = several, true
	}
	return aliases
}

func routeAliases() []mappings.Alias {
	return inline(eachEntry("route", func(table, route model.Object) string {
		return table.Text("id") + "_" + importID("{cidr_block|ipv6_cidr_block|destination_prefix_list_id}")(route)
	}), "aws_route_table", "aws_default_route_table")
}

func aclRuleAliases() []mappings.Alias {
	direction := func(name string) func(model.Object) []string {
		return eachEntry(name, func(acl, rule model.Object) string {
			return aclRuleID(acl.Text("id"), rule.Text("rule_no"), rule, name == "egress")
		})
	}
	return slices.Concat(
		inline(direction("ingress"), "aws_network_acl", "aws_default_network_acl"),
		inline(direction("egress"), "aws_network_acl", "aws_default_network_acl"),
	)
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
	return fmt.Sprint(group, " ", protocolNumber(protocol), " ", ports, " ", peer)
}

func ownRuleSignature(rule model.Object) string {
	peer := importID("{cidr_ipv4|cidr_ipv6|prefix_list_id|referenced_security_group_id}")(rule)
	return ruleSignature(rule.Text("security_group_id"), rule.Text("ip_protocol"), rule, peer)
}

// olderRuleSignatures reads an inline rule or an aws_security_group_rule, either of which may have many peers.
func olderRuleSignatures(group string, rule model.Object) (signatures []string) {
	peers := slices.Concat(rule.List("cidr_blocks"), rule.List("ipv6_cidr_blocks"), rule.List("prefix_list_ids"), rule.List("security_groups"))
	if peers = append(peers, rule["source_security_group_id"]); rule.Flag("self") {
		peers = append(peers, model.String(group))
	}
	for _, peer := range peers {
		if !model.IsEmpty(peer) {
			signatures = append(signatures, ruleSignature(group, rule.Text("protocol"), rule, model.Text(peer)))
		}
	}
	return signatures
}

func securityGroupRuleAliases(direction string) []mappings.Alias {
	within := func(group model.Object) (signatures []string) {
		for _, rule := range group.Objects(direction) {
			signatures = append(signatures, olderRuleSignatures(group.Text("id"), rule)...)
		}
		return signatures
	}
	apart := func(rule model.Object) []string {
		if rule.Text("type") != direction {
			return nil
		}
		return olderRuleSignatures(rule.Text("security_group_id"), rule)
	}
	return append(inline(within, "aws_security_group", "aws_default_security_group"), mappings.Alias{Type: "aws_security_group_rule", Several: apart})
}

func volumeAliases() []mappings.Alias {
	return inline(eachEntry("ebs_block_device", func(_, device model.Object) string { return device.Text("volume_id") }), "aws_instance")
}

func volumeAttachmentAliases() []mappings.Alias {
	return inline(eachEntry("ebs_block_device", func(instance, device model.Object) string {
		return importID("{device_name}:{volume_id}:")(device) + instance.Text("id")
	}), "aws_instance")
}

func rolePolicyAliases() []mappings.Alias {
	return inline(eachEntry("inline_policy", func(role, policy model.Object) string { return role.Text("name") + ":" + policy.Text("name") }), "aws_iam_role")
}

func roleAttachmentAliases() []mappings.Alias {
	ofRole := func(role model.Object, policy model.Value) string {
		return importID("{role_name|name}/")(role) + model.Text(policy)
	}
	ofPolicy := func(attachment model.Object, role model.Value) string {
		return model.Text(role) + "/" + attachment.Text("policy_arn")
	}
	return append(inline(each("managed_policy_arns", ofRole), "aws_iam_role"),
		mappings.Alias{Type: "aws_iam_role_policy_attachments_exclusive", Several: each("policy_arns", ofRole)},
		mappings.Alias{Type: "aws_iam_policy_attachment", Several: each("roles", ofPolicy)},
	)
}
