package aws

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func vpcListers() map[string]lister {
	return map[string]lister{
		"aws_vpc":                             listVPCs,
		"aws_vpc_ipv4_cidr_block_association": listSecondaryBlocks,
		"aws_subnet":                          listSubnets,
		"aws_internet_gateway":                listInternetGateways,
		"aws_route_table":                     listRouteTables,
		"aws_route":                           listRoutes,
		"aws_route_table_association":         listRouteTableAssociations,
		"aws_eip":                             listAddresses,
		"aws_nat_gateway":                     listNATGateways,
		"aws_network_acl":                     listNetworkACLs,
		"aws_network_acl_rule":                listNetworkACLRules,
		"aws_vpc_endpoint":                    listVPCEndpoints,
		"aws_security_group":                  listSecurityGroups,
		"aws_vpc_security_group_ingress_rule": securityGroupRuleLister(false),
		"aws_vpc_security_group_egress_rule":  securityGroupRuleLister(true),
	}
}

func listVPCs(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	vpcs, err := r.vpcs(ctx)
	return describe(vpcs, err, func(vpc types.Vpc, b *body) {
		b.identify(vpc.VpcId)
		for _, name := range []types.VpcAttributeName{
			types.VpcAttributeNameEnableDnsSupport, types.VpcAttributeNameEnableDnsHostnames,
			types.VpcAttributeNameEnableNetworkAddressUsageMetrics,
		} {
			b.merge(r.ec2().DescribeVpcAttribute(ctx,
				&ec2.DescribeVpcAttributeInput{VpcId: vpc.VpcId, Attribute: name}))
		}
		addDefaultParts(ctx, r, b)
	})
}

// addDefaultParts adds the ids of what AWS made along with a VPC. They only
// serve references, so the VPC can do without those that it may not read.
func addDefaultParts(ctx context.Context, r *region, b *body) {
	tables, tablesErr := r.routeTables(ctx)
	for _, table := range tables {
		if aws.ToString(table.VpcId) == b.id &&
			slices.ContainsFunc(table.Associations,
				func(a types.RouteTableAssociation) bool { return aws.ToBool(a.Main) }) {
			b.set("MainRouteTableId", table.RouteTableId)
		}
	}
	groups, groupsErr := r.securityGroups(ctx)
	for _, group := range groups {
		if aws.ToString(group.VpcId) == b.id && aws.ToString(group.GroupName) == "default" {
			b.set("DefaultSecurityGroupId", group.GroupId)
		}
	}
	acls, aclsErr := r.networkACLs(ctx)
	for _, acl := range acls {
		if aws.ToString(acl.VpcId) == b.id && aws.ToBool(acl.IsDefault) {
			b.set("DefaultNetworkAclId", acl.NetworkAclId)
		}
	}
	for _, err := range []error{tablesErr, groupsErr, aclsErr} {
		if !isDenied(err) {
			b.fail(err)
		}
	}
}

func listSecondaryBlocks(_ context.Context, _ *region, vpc gjson.Result) ([]*discover.Object, error) {
	secondary := fmt.Sprintf(`CidrBlockAssociationSet.#(CidrBlock!=%q)#|#(CidrBlockState.State=="associated")#`,
		vpc.Get("CidrBlock").Str)
	return within(vpc.Get(secondary), func(block gjson.Result, b *body) { b.identify(text(block, "AssociationId")) })
}

func listSubnets(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	subnets, err := r.subnets(ctx)
	return describe(subnets, err, func(subnet types.Subnet, b *body) {
		b.identify(subnet.SubnetId)
		addVPCName(ctx, r, b, subnet.VpcId)
	})
}

func listInternetGateways(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	gateways, err := collect(ctx,
		ec2.NewDescribeInternetGatewaysPaginator(r.ec2(), &ec2.DescribeInternetGatewaysInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeInternetGatewaysOutput) []types.InternetGateway { return page.InternetGateways })
	return describe(gateways, err, func(gateway types.InternetGateway, b *body) {
		b.identify(gateway.InternetGatewayId)
		if len(gateway.Attachments) > 0 {
			addVPC(ctx, r, b, gateway.Attachments[0].VpcId)
		}
	})
}

func addVPC(ctx context.Context, r *region, b *body, id *string) {
	vpcs, err := r.vpcs(ctx)
	b.fail(err)
	b.set("VpcId", id)
	addVPCName(ctx, r, b, id)
	b.set("InDefaultVpc", slices.ContainsFunc(vpcs, func(vpc types.Vpc) bool {
		return aws.ToString(vpc.VpcId) == aws.ToString(id) && aws.ToBool(vpc.IsDefault)
	}))
}

func listRouteTables(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	tables, err := r.routeTables(ctx)
	return describe(tables, err, func(table types.RouteTable, b *body) {
		b.identify(table.RouteTableId)
		addVPC(ctx, r, b, table.VpcId)
		addFirstRange(ctx, r, b, table)
	})
}

// addFirstRange adds the range of the first of a table's subnets. Like addVPCName it only serves a key.
func addFirstRange(ctx context.Context, r *region, b *body, table types.RouteTable) {
	subnets, _ := r.subnetsByID(ctx)
	var ranges []string
	for _, association := range table.Associations {
		if subnet, known := subnets[aws.ToString(association.SubnetId)]; known {
			ranges = append(ranges, aws.ToString(subnet.CidrBlock))
		}
	}
	if len(ranges) > 0 {
		b.set("SubnetRange", slices.Min(ranges))
	}
}

func listRoutes(_ context.Context, _ *region, table gjson.Result) ([]*discover.Object, error) {
	return within(table.Get("Routes"), func(route gjson.Result, b *body) {
		b.id = cmp.Or(route.Get("DestinationCidrBlock").Str, route.Get("DestinationIpv6CidrBlock").Str,
			route.Get("DestinationPrefixListId").Str)
		if origin := route.Get("Origin").Str; origin == string(types.RouteOriginEnableVgwRoutePropagation) {
			b.id += " (propagated)" // a static route may have the same destination
		}
	})
}

func listRouteTableAssociations(ctx context.Context, r *region, table gjson.Result) ([]*discover.Object, error) {
	subnets, err := r.subnetsByID(ctx)
	if err != nil {
		return nil, err
	}
	return within(table.Get("Associations.#(Main!=~true)#"), func(association gjson.Result, b *body) {
		b.identify(text(association, "RouteTableAssociationId"))
		if subnet, known := subnets[association.Get("SubnetId").Str]; known {
			b.set("SubnetName", cmp.Or(tagged(subnet.Tags, "Name"), aws.ToString(subnet.CidrBlock)))
			b.set("SubnetRange", subnet.CidrBlock)
		}
	})
}

func listAddresses(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	listed, err := r.ec2().DescribeAddresses(ctx, nil)
	if err != nil {
		return nil, err
	}
	return describe(listed.Addresses, nil, func(address types.Address, b *body) {
		b.identify(cmp.Or(address.AllocationId, address.PublicIp))
		if aws.ToString(address.NetworkInterfaceId) == "" {
			return
		}
		found, err := r.ec2().DescribeNetworkInterfaces(ctx,
			&ec2.DescribeNetworkInterfacesInput{NetworkInterfaceIds: []string{*address.NetworkInterfaceId}})
		if !isAbsent(err) && !b.fail(err) && len(found.NetworkInterfaces) > 0 {
			b.set("NetworkInterface", found.NetworkInterfaces[0])
			b.set("VpcId", found.NetworkInterfaces[0].VpcId)
		}
		addNATGateway(ctx, r, b)
	})
}

// addNATGateway names the gateway that holds an address, if one does.
func addNATGateway(ctx context.Context, r *region, b *body) {
	gateways, err := r.natGateways(ctx)
	b.fail(err)
	for _, gateway := range where(gateways,
		func(g types.NatGateway) bool { return g.State != types.NatGatewayStateDeleted }) {
		if slices.ContainsFunc(gateway.NatGatewayAddresses,
			func(a types.NatGatewayAddress) bool { return aws.ToString(a.AllocationId) == b.id }) {
			b.set("NatGatewayId", gateway.NatGatewayId)
			b.set("VpcId", gateway.VpcId)
		}
	}
}

func listNATGateways(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	gateways, err := r.natGateways(ctx)
	return describe(gateways, err, func(gateway types.NatGateway, b *body) {
		b.identify(gateway.NatGatewayId)
		addVPCName(ctx, r, b, gateway.VpcId)
	})
}

func listNetworkACLs(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	acls, err := r.networkACLs(ctx)
	return describe(acls, err, func(acl types.NetworkAcl, b *body) {
		b.identify(acl.NetworkAclId)
		addVPCName(ctx, r, b, acl.VpcId)
	})
}

// listNetworkACLRules leaves out the final denials, which are part of every list.
func listNetworkACLRules(_ context.Context, _ *region, acl gjson.Result) ([]*discover.Object, error) {
	return within(acl.Get("Entries.#(RuleNumber<32767)#"), func(entry gjson.Result, b *body) {
		b.id = "ingress/" + entry.Get("RuleNumber").String()
		if entry.Get("Egress").Bool() {
			b.id = "egress/" + entry.Get("RuleNumber").String()
		}
	})
}

func listVPCEndpoints(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	endpoints, err := collect(ctx,
		ec2.NewDescribeVpcEndpointsPaginator(r.ec2(), &ec2.DescribeVpcEndpointsInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeVpcEndpointsOutput) []types.VpcEndpoint { return page.VpcEndpoints })
	return describe(endpoints, err, func(endpoint types.VpcEndpoint, b *body) {
		b.identify(endpoint.VpcEndpointId)
		addVPCName(ctx, r, b, endpoint.VpcId)
	})
}

func listSecurityGroups(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	groups, err := r.securityGroups(ctx)
	return describe(groups, err, func(group types.SecurityGroup, b *body) {
		b.identify(group.GroupId)
		addVPCName(ctx, r, b, group.VpcId)
	})
}

// securityGroupRuleLister takes a group's rules from one listing of the region's.
func securityGroupRuleLister(egress bool) lister {
	return func(ctx context.Context, r *region, group gjson.Result) ([]*discover.Object, error) {
		groups, err := r.securityGroups(ctx)
		if err != nil {
			return nil, err
		}
		rules, err := r.securityGroupRules(ctx)
		id := group.Get("GroupId").Str
		rules = where(rules, func(rule types.SecurityGroupRule) bool {
			return aws.ToString(rule.GroupId) == id && aws.ToBool(rule.IsEgress) == egress
		})
		return describe(rules, err, func(rule types.SecurityGroupRule, b *body) {
			b.identify(rule.SecurityGroupRuleId)
			for _, other := range groups {
				if rule.ReferencedGroupInfo != nil &&
					aws.ToString(rule.ReferencedGroupInfo.GroupId) == aws.ToString(other.GroupId) {
					b.set("ReferencedGroupName", other.GroupName)
				}
			}
		})
	}
}
