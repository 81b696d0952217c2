package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// firewallArea writes each rule as a resource of its own, and none inline.
func firewallArea() area {
	return area{file: "firewall", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		{
			Name:        "aws_security_group",
			Permissions: allow("ec2", "DescribeSecurityGroups", "DescribeVpcs"),
			Aliases:     also("aws_default_security_group"),
			Key:         firstSet("GroupName"),
			Qualifiers:  toldApartBy("VpcName"),
			Skip: skipIf(is("GroupName", "default"), mappings.Unowned,
				"the default security group, which comes with its VPC"),
			Reshape: withARN("security-group",
				shape(fixed("description", model.String("")),
					copied("name=GroupName", "description", "vpc_id", "owner_id"))),
			Rules: mappings.Rules{"vpc_id": refers("aws_vpc"), "description": defaultText(managedByTerraform)},
		},
		securityGroupRule("ingress"),
		securityGroupRule("egress"),
		{
			Name:        "aws_network_acl",
			Permissions: allow("ec2", "DescribeNetworkAcls", "DescribeVpcs"),
			Aliases:     also("aws_default_network_acl"),
			Key:         networkACLKey,
			Qualifiers:  toldApartBy("VpcName"),
			Skip:        skipIf(is("IsDefault"), mappings.Unowned, "the default network ACL, which comes with its VPC"),
			Reshape: withARN("network-acl",
				shape(copied("vpc_id", "owner_id", "subnet_ids=Associations/*/SubnetId"))),
			Rules: mappings.Rules{"vpc_id": refers("aws_vpc"), "subnet_ids": refers("aws_subnet")},
		},
		{
			Name:   "aws_network_acl_rule",
			Drift:  spellings(sameBy(protocolNumber, "protocol"), onlyIfRead("from_port", "to_port")),
			Parent: "aws_network_acl",
			Set:    map[string]string{"network_acl_id": "{parent}"},
			ImportID: func(rule model.Object) string {
				return aclRuleID(rule.Text("network_acl_id"), rule.Text("rule_number"), rule, rule.Flag("egress"))
			},
			Key: byID,
			Skip: under(is("IsDefault"),
				skipIf(isStockACLRule, mappings.Unowned, "a rule that comes with the default network ACL")),
			Reshape: shape(copied("rule_number", "egress", "protocol", "rule_action", "cidr_block", "ipv6_cidr_block",
				"icmp_type=IcmpTypeCode/Type", "icmp_code=IcmpTypeCode/Code"),
				when(is("Protocol", "6", "17"), copied("from_port=PortRange/From", "to_port=PortRange/To"))),
			Order: []string{"rule_number", "egress", "rule_action", "protocol", "from_port", "to_port"},
			Rules: with(mappings.Rules{
				"network_acl_id": {
					mappings.Refers("aws_network_acl"), mappings.RefersBy("aws_vpc", "default_network_acl_id"),
				},
			},
				mappings.Keep, "from_port", "to_port", "icmp_type", "icmp_code"),
		},
	}}
}

// managedByTerraform is the provider's default for a description.
const managedByTerraform = "Managed by Terraform"

func securityGroupRule(direction string) *mappings.Type {
	return &mappings.Type{
		Name:        "aws_vpc_security_group_" + direction + "_rule",
		Parent:      "aws_security_group",
		Permissions: allow("ec2", "DescribeSecurityGroupRules"),
		Set:         map[string]string{"security_group_id": "{parent}"},
		Signature:   ownRuleSignature,
		Drift:       spellings(sameBy(protocolNumber, "ip_protocol"), onlyIfRead("from_port", "to_port")),
		Key:         securityGroupRuleKey,
		Skip: under(is("GroupName", "default"),
			skipIf(isStockGroupRule, mappings.Unowned, "a rule that comes with the default security group")),
		Reshape: withARN("security-group-rule", shape(
			copied("ip_protocol", "cidr_ipv4", "cidr_ipv6", "prefix_list_id", "security_group_rule_id"),
			verbatim("description"), // the provider tells an empty one from none
			when(hasPorts, copied("from_port", "to_port")),
			referencedGroup,
		)),
		Adjust: adjust(ignoreAnyType),
		Order:  []string{"description", "ip_protocol", "from_port", "to_port"},
		Rules: with(mappings.Rules{
			"security_group_id": refersToSecurityGroup(), "referenced_security_group_id": refersToSecurityGroup(),
			"from_port": {mappings.Keep}, "to_port": {mappings.Keep}, "description": {mappings.Keep},
		}, mappings.Offer, "description", "from_port", "to_port", "cidr_ipv4", "cidr_ipv6",
			"referenced_security_group_id"),
	}
}

// isPorted holds for the protocols that have ports, or types and codes in their place.
func isPorted(protocol string) bool {
	return slices.Contains([]string{"1", "6", "17", "58"}, protocolNumber(protocol))
}

func hasPorts(rule model.Object) bool { return isPorted(rule.Text("IpProtocol")) }

// ignoreAnyType handles ICMP's -1, for any type or code: AWS demands it, and the provider imports it as null.
func ignoreAnyType(item *mappings.Item) {
	for _, attribute := range []string{"from_port", "to_port"} {
		if item.Values.Text(attribute) == "-1" {
			item.Ignore(model.PathTo(attribute),
				"The provider imports -1 as null. Take this off the list before you edit the rule.")
		}
	}
}

// referencedGroup names the account too, if the group is another's.
func referencedGroup(rule, to model.Object) {
	id := rule.Text("ReferencedGroupInfo.GroupId")
	account := rule.Text("ReferencedGroupInfo.UserId")
	if account != "" && account != cmp.Or(rule.Text("GroupOwnerId"), account) {
		id = account + "/" + id
	}
	if id != "" {
		to["referenced_security_group_id"] = model.String(id)
	}
}

// securityGroupRuleKey is what the rule allows, such as tcp/443/10.0.0.0/8.
func securityGroupRuleKey(live *mappings.Live) string {
	rule := live.Body
	traffic := rule.Text("IpProtocol")
	from := rule.Text("FromPort")
	to := rule.Text("ToPort")
	switch {
	case traffic == "-1":
		traffic = "all"
	case !hasPorts(rule) || from == "-1":
	case from == to || to == "-1":
		traffic += "/" + from
	default:
		traffic += "/" + from + "-" + to
	}
	return traffic + "/" + cmp.Or(rule.Text("CidrIpv4"), rule.Text("CidrIpv6"), rule.Text("PrefixListId"),
		rule.Text("ReferencedGroupName"), rule.Text("ReferencedGroupInfo.GroupId"))
}

func isStockGroupRule(rule model.Object) bool {
	if rule.Text("IpProtocol") != "-1" {
		return false
	}
	if rule.Flag("IsEgress") {
		return rule.Text("CidrIpv4") == "0.0.0.0/0" || rule.Text("CidrIpv6") == "::/0"
	}
	return rule.Text("ReferencedGroupInfo.GroupId") == rule.Text("GroupId")
}

func isStockACLRule(rule model.Object) bool {
	return rule.Text("Protocol") == "-1" && rule.Text("RuleAction") == "allow" &&
		(both(is("RuleNumber", "100"), is("CidrBlock", "0.0.0.0/0"))(rule) ||
			both(is("RuleNumber", "101"), is("Ipv6CidrBlock", "::/0"))(rule))
}

func networkACLKey(live *mappings.Live) string {
	if name := named()(live); name != "" || !live.Body.Flag("IsDefault") {
		return name
	}
	return "default"
}

func aclRuleID(acl, number string, rule model.Object, egress bool) string {
	return fmt.Sprintf("%s:%s:%s:%t", acl, number, protocolNumber(rule.Text("protocol")), egress)
}

// protocolNumber spells a protocol in one way: configuration may use its name.
func protocolNumber(protocol string) string {
	numbers := map[string]string{"all": "-1", "icmp": "1", "tcp": "6", "udp": "17", "icmpv6": "58", "ipv6-icmp": "58"}
	return cmp.Or(numbers[strings.ToLower(protocol)], protocol)
}
