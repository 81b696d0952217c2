package aws

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// This file holds the EC2 listings that several types are made from.

func (r *region) ec2() *ec2.Client { return client(r, ec2.NewFromConfig) }

// ec2Page is the largest page that every listing allows. Without a size, EC2
// answers in one piece, and may time out on a large account.
func ec2Page() *int32 { return aws.Int32(100) }

func tagged(tags []types.Tag, key string) string {
	for _, tag := range tags {
		if aws.ToString(tag.Key) == key {
			return aws.ToString(tag.Value)
		}
	}
	return ""
}

func (r *region) vpcs(ctx context.Context) ([]types.Vpc, error) {
	return collectOnce(ctx, r, ec2.NewDescribeVpcsPaginator(r.ec2(), &ec2.DescribeVpcsInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeVpcsOutput) []types.Vpc { return page.Vpcs })
}

func (r *region) subnets(ctx context.Context) ([]types.Subnet, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeSubnetsPaginator(r.ec2(), &ec2.DescribeSubnetsInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets })
}

func (r *region) subnetsByID(ctx context.Context) (map[string]types.Subnet, error) {
	return remember(&r.memory, func() (map[string]types.Subnet, error) {
		subnets, err := r.subnets(ctx)
		byID := make(map[string]types.Subnet, len(subnets))
		for _, subnet := range subnets {
			byID[aws.ToString(subnet.SubnetId)] = subnet
		}
		return byID, err
	})
}

func (r *region) routeTables(ctx context.Context) ([]types.RouteTable, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeRouteTablesPaginator(r.ec2(), &ec2.DescribeRouteTablesInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
}

func (r *region) networkACLs(ctx context.Context) ([]types.NetworkAcl, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeNetworkAclsPaginator(r.ec2(), &ec2.DescribeNetworkAclsInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeNetworkAclsOutput) []types.NetworkAcl { return page.NetworkAcls })
}

func (r *region) securityGroups(ctx context.Context) ([]types.SecurityGroup, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeSecurityGroupsPaginator(r.ec2(), &ec2.DescribeSecurityGroupsInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
}

func (r *region) securityGroupRules(ctx context.Context) ([]types.SecurityGroupRule, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeSecurityGroupRulesPaginator(r.ec2(),
			&ec2.DescribeSecurityGroupRulesInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeSecurityGroupRulesOutput) []types.SecurityGroupRule {
			return page.SecurityGroupRules
		})
}

func (r *region) natGateways(ctx context.Context) ([]types.NatGateway, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeNatGatewaysPaginator(r.ec2(), &ec2.DescribeNatGatewaysInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways })
}

func (r *region) volumes(ctx context.Context) ([]types.Volume, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeVolumesPaginator(r.ec2(), &ec2.DescribeVolumesInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeVolumesOutput) []types.Volume { return page.Volumes })
}

func (r *region) instances(ctx context.Context) ([]types.Instance, error) {
	return collectOnce(ctx, r,
		ec2.NewDescribeInstancesPaginator(r.ec2(), &ec2.DescribeInstancesInput{MaxResults: ec2Page()}),
		func(page *ec2.DescribeInstancesOutput) (instances []types.Instance) {
			for _, reservation := range page.Reservations {
				instances = append(instances, reservation.Instances...)
			}
			return instances
		})
}

// addInstance adds the little that another object needs to know of an instance.
func (r *region) addInstance(ctx context.Context, b *body, id *string) {
	instances, err := r.instances(ctx)
	b.fail(err)
	for _, instance := range instances {
		if aws.ToString(instance.InstanceId) == aws.ToString(id) {
			b.set("Instance", map[string]any{
				"Tags": instance.Tags, "RootDeviceName": instance.RootDeviceName, "Operator": instance.Operator,
				"PrivateIpAddress": instance.PrivateIpAddress,
			})
			b.set("VpcId", instance.VpcId)
		}
	}
}

// addVPCName adds what a VPC is called. That only tells apart objects of one name, so it may stay unread.
func addVPCName(ctx context.Context, r *region, b *body, id *string) {
	vpcs, _ := r.vpcs(ctx)
	for _, vpc := range vpcs {
		if aws.ToString(vpc.VpcId) == aws.ToString(id) {
			b.set("VpcName", cmp.Or(tagged(vpc.Tags, "Name"), aws.ToString(vpc.CidrBlock)))
		}
	}
}
