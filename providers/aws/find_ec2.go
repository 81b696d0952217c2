package aws

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// EC2 reads by id through its listings. It answers for an unknown id with an error
// or with an empty list, and for some time with the object in a deleted state.

func ec2Finders() map[string]finder {
	return map[string]finder{
		"aws_vpc":                             findVPC,
		"aws_vpc_ipv4_cidr_block_association": findSecondaryBlock,
		"aws_subnet":                          findSubnet,
		"aws_internet_gateway":                findInternetGateway,
		"aws_route_table":                     findRouteTable,
		"aws_route":                           findRoute,
		"aws_route_table_association":         findRouteTableAssociation,
		"aws_eip":                             findAddress,
		"aws_nat_gateway":                     findNATGateway,
		"aws_network_acl":                     findNetworkACL,
		"aws_network_acl_rule":                findNetworkACLRule,
		"aws_vpc_endpoint":                    findVPCEndpoint,
		"aws_security_group":                  findSecurityGroup,
		"aws_vpc_security_group_ingress_rule": findSecurityGroupRule,
		"aws_vpc_security_group_egress_rule":  findSecurityGroupRule,
		"aws_instance":                        findInstance,
		"aws_ebs_volume":                      findVolume,
		"aws_volume_attachment":               findVolumeAttachment,
	}
}

func findVPC(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.Vpcs, func(vpc types.Vpc) bool { return aws.ToString(vpc.VpcId) == id })
}

func findSecondaryBlock(ctx context.Context, r *region, id string) (bool, error) {
	filter := types.Filter{Name: aws.String("cidr-block-association.association-id"), Values: []string{id}}
	found, err := r.ec2().DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: []types.Filter{filter}})
	if err != nil {
		return false, err
	}
	return among(found.Vpcs, func(vpc types.Vpc) bool {
		return slices.ContainsFunc(vpc.CidrBlockAssociationSet, func(block types.VpcCidrBlockAssociation) bool {
			return aws.ToString(block.AssociationId) == id &&
				block.CidrBlockState != nil && block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated
		})
	})
}

func findSubnet(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.Subnets, func(subnet types.Subnet) bool { return aws.ToString(subnet.SubnetId) == id })
}

func findInternetGateway(ctx context.Context, r *region, id string) (bool, error) {
	input := &ec2.DescribeInternetGatewaysInput{InternetGatewayIds: []string{id}}
	found, err := r.ec2().DescribeInternetGateways(ctx, input)
	if err != nil {
		return false, err
	}
	return among(found.InternetGateways, func(gateway types.InternetGateway) bool {
		return aws.ToString(gateway.InternetGatewayId) == id
	})
}

// routeTableHas reports whether a route table exists and passes a test.
func routeTableHas(ctx context.Context, r *region, id string, test func(types.RouteTable) bool) (bool, error) {
	found, err := r.ec2().DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{RouteTableIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.RouteTables, func(table types.RouteTable) bool {
		return aws.ToString(table.RouteTableId) == id && test(table)
	})
}

func findRouteTable(ctx context.Context, r *region, id string) (bool, error) {
	return routeTableHas(ctx, r, id, func(types.RouteTable) bool { return true })
}

// findRoute takes TABLE_DESTINATION.
func findRoute(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, "_", 2)
	if err != nil {
		return false, err
	}
	return routeTableHas(ctx, r, parts[0], func(table types.RouteTable) bool {
		return slices.ContainsFunc(table.Routes, func(route types.Route) bool {
			to := cmp.Or(route.DestinationCidrBlock, route.DestinationIpv6CidrBlock, route.DestinationPrefixListId)
			return aws.ToString(to) == parts[1]
		})
	})
}

// findRouteTableAssociation takes SUBNET/TABLE or GATEWAY/TABLE.
func findRouteTableAssociation(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, "/", 2)
	if err != nil {
		return false, err
	}
	return routeTableHas(ctx, r, parts[1], func(table types.RouteTable) bool {
		return slices.ContainsFunc(table.Associations, func(association types.RouteTableAssociation) bool {
			return aws.ToString(association.SubnetId) == parts[0] || aws.ToString(association.GatewayId) == parts[0]
		})
	})
}

func findAddress(ctx context.Context, r *region, id string) (bool, error) {
	input := &ec2.DescribeAddressesInput{PublicIps: []string{id}}
	if strings.HasPrefix(id, "eipalloc-") {
		input = &ec2.DescribeAddressesInput{AllocationIds: []string{id}}
	}
	found, err := r.ec2().DescribeAddresses(ctx, input)
	if err != nil {
		return false, err
	}
	return among(found.Addresses, func(address types.Address) bool {
		return aws.ToString(address.AllocationId) == id || aws.ToString(address.PublicIp) == id
	})
}

func findNATGateway(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.NatGateways, func(gateway types.NatGateway) bool {
		return aws.ToString(gateway.NatGatewayId) == id && gateway.State != types.NatGatewayStateDeleted
	})
}

// networkACLHas reports whether a network ACL exists and passes a test.
func networkACLHas(ctx context.Context, r *region, id string, test func(types.NetworkAcl) bool) (bool, error) {
	found, err := r.ec2().DescribeNetworkAcls(ctx, &ec2.DescribeNetworkAclsInput{NetworkAclIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.NetworkAcls, func(acl types.NetworkAcl) bool {
		return aws.ToString(acl.NetworkAclId) == id && test(acl)
	})
}

func findNetworkACL(ctx context.Context, r *region, id string) (bool, error) {
	return networkACLHas(ctx, r, id, func(types.NetworkAcl) bool { return true })
}

// findNetworkACLRule takes ACL:NUMBER:PROTOCOL:EGRESS.
func findNetworkACLRule(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, ":", 2)
	if err != nil {
		return false, err
	}
	return networkACLHas(ctx, r, parts[0], func(acl types.NetworkAcl) bool {
		return slices.ContainsFunc(acl.Entries, func(entry types.NetworkAclEntry) bool {
			number := aws.ToInt32(entry.RuleNumber)
			return fmt.Sprintf("%d:%s:%t", number, aws.ToString(entry.Protocol), aws.ToBool(entry.Egress)) == parts[1]
		})
	})
}

func findVPCEndpoint(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{VpcEndpointIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.VpcEndpoints, func(endpoint types.VpcEndpoint) bool {
		return aws.ToString(endpoint.VpcEndpointId) == id && !strings.EqualFold(string(endpoint.State), "deleted")
	})
}

func findSecurityGroup(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.SecurityGroups, func(group types.SecurityGroup) bool {
		return aws.ToString(group.GroupId) == id
	})
}

func findSecurityGroupRule(ctx context.Context, r *region, id string) (bool, error) {
	input := &ec2.DescribeSecurityGroupRulesInput{SecurityGroupRuleIds: []string{id}}
	found, err := r.ec2().DescribeSecurityGroupRules(ctx, input)
	if err != nil {
		return false, err
	}
	return among(found.SecurityGroupRules, func(rule types.SecurityGroupRule) bool {
		return aws.ToString(rule.SecurityGroupRuleId) == id
	})
}

func findInstance(ctx context.Context, r *region, id string) (bool, error) {
	found, err := r.ec2().DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.Reservations, func(reservation types.Reservation) bool {
		return slices.ContainsFunc(reservation.Instances, func(instance types.Instance) bool {
			return aws.ToString(instance.InstanceId) == id && !isTerminated(instance)
		})
	})
}

// volumeHas reports whether a volume exists and passes a test.
func volumeHas(ctx context.Context, r *region, id string, test func(types.Volume) bool) (bool, error) {
	found, err := r.ec2().DescribeVolumes(ctx, &ec2.DescribeVolumesInput{VolumeIds: []string{id}})
	if err != nil {
		return false, err
	}
	return among(found.Volumes, func(volume types.Volume) bool {
		return aws.ToString(volume.VolumeId) == id && volume.State != types.VolumeStateDeleted && test(volume)
	})
}

func findVolume(ctx context.Context, r *region, id string) (bool, error) {
	return volumeHas(ctx, r, id, func(types.Volume) bool { return true })
}

// findVolumeAttachment takes DEVICE:VOLUME:INSTANCE.
func findVolumeAttachment(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, ":", 3)
	if err != nil {
		return false, err
	}
	return volumeHas(ctx, r, parts[1], func(volume types.Volume) bool {
		return slices.ContainsFunc(volume.Attachments, func(attachment types.VolumeAttachment) bool {
			return aws.ToString(attachment.Device) == parts[0] && aws.ToString(attachment.InstanceId) == parts[2] &&
				attachment.State != types.VolumeAttachmentStateDetached
		})
	})
}
