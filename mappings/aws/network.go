package aws

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func networkArea() area {
	return area{file: "network", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		{
			Name: "aws_vpc",
			Permissions: allow("ec2", "DescribeVpcs", "DescribeVpcAttribute", "DescribeRouteTables",
				"DescribeSecurityGroups", "DescribeNetworkAcls"),
			Aliases:    also("aws_default_vpc"),
			Key:        named("CidrBlock"),
			Qualifiers: toldApartBy("CidrBlock"),
			Skip:       skipIf(is("IsDefault"), mappings.Unowned, "the default VPC, which AWS made"),
			Reshape: withARN("vpc", shape(
				copied("cidr_block", "instance_tenancy", "owner_id", "dhcp_options_id", "main_route_table_id",
					"default_route_table_id=MainRouteTableId", "default_security_group_id", "default_network_acl_id",
					"enable_dns_support=EnableDnsSupport/Value", "enable_dns_hostnames=EnableDnsHostnames/Value",
					"enable_network_address_usage_metrics=EnableNetworkAddressUsageMetrics/Value"),
				ipv6Block(
					copied("ipv6_cidr_block"), flagged("Amazon", "assign_generated_ipv6_cidr_block=Ipv6Pool"),
					when(not(is("Ipv6Pool", "Amazon", "IPAM Managed")), copied("ipv6_ipam_pool_id=Ipv6Pool")),
				),
			)),
			Adjust: adjust(warnOfPooledBlock, unwritten(not(is("ipv6_ipam_pool_id")), "ipv6_cidr_block")),
			Order:  []string{"cidr_block"},
			Rules: with(mappings.Rules{"instance_tenancy": defaultText("default"), "enable_dns_support": defaultTrue()},
				mappings.OmitEmpty, "enable_dns_hostnames", "enable_network_address_usage_metrics"),
		},
		{
			Name:    "aws_vpc_ipv4_cidr_block_association",
			Parent:  "aws_vpc",
			Set:     map[string]string{"vpc_id": "{parent}"},
			Key:     mappings.Fields("CidrBlock"),
			Reshape: shape(copied("cidr_block")),
		},
		{
			Name:        "aws_subnet",
			Permissions: allow("ec2", "DescribeSubnets", "DescribeVpcs"),
			Aliases:     also("aws_default_subnet"),
			Key:         named("CidrBlock", "Ipv6CidrBlockAssociationSet/0/Ipv6CidrBlock"),
			Qualifiers:  toldApartBy("CidrBlock", "VpcName"),
			Skip:        skipIf(is("DefaultForAz"), mappings.Unowned, "a subnet of the default VPC, which AWS made"),
			Reshape: withARN("subnet", shape(
				copied("vpc_id", "cidr_block", "availability_zone", "map_public_ip_on_launch",
					"assign_ipv6_address_on_creation", "enable_dns64", "ipv6_native", "outpost_arn",
					"customer_owned_ipv4_pool", "map_customer_owned_ip_on_launch", "enable_lni_at_device_index",
					"owner_id", "private_dns_hostname_type_on_launch=PrivateDnsNameOptionsOnLaunch/HostnameType",
					"enable_resource_name_dns_a_record_on_launch="+
						"PrivateDnsNameOptionsOnLaunch/EnableResourceNameDnsARecord",
					"enable_resource_name_dns_aaaa_record_on_launch="+
						"PrivateDnsNameOptionsOnLaunch/EnableResourceNameDnsAAAARecord"),
				ipv6Block(copied("ipv6_cidr_block")),
			)),
			Order: []string{"vpc_id", "cidr_block", "availability_zone"},
			Rules: mappings.Rules{
				"vpc_id": refers("aws_vpc"), "private_dns_hostname_type_on_launch": defaultText("ip-name"),
				"map_public_ip_on_launch": {mappings.Offer},
			},
		},
		{
			Name:        "aws_internet_gateway",
			Permissions: allow("ec2", "DescribeInternetGateways", "DescribeVpcs"),
			Key:         named(),
			Qualifiers:  toldApartBy("VpcName"),
			Skip:        skipIf(is("InDefaultVpc"), mappings.Unowned, "the gateway of the default VPC, which AWS made"),
			Reshape:     withARN("internet-gateway", shape(copied("vpc_id", "owner_id"))),
			Rules:       mappings.Rules{"vpc_id": refers("aws_vpc")},
		},
		{
			Name:        "aws_eip",
			Permissions: allow("ec2", "DescribeAddresses", "DescribeNatGateways", "DescribeNetworkInterfaces"),
			Key:         named("PublicIp"),
			Qualifiers:  toldApartBy("PublicIp"),
			Reshape: withARN("elastic-ip", shape(
				copied("domain", "allocation_id", "public_ip", "public_ipv4_pool", "network_border_group",
					"customer_owned_ipv4_pool", "instance=InstanceId", "network_interface=NetworkInterfaceId"),
				when(isOnUsersInterface, copied("attached_by_interface=NetworkInterfaceId")),
			)),
			Adjust: adjustAddress,
			Drift:  mappings.Drift{Respell: respellAddress},
			Rules:  mappings.Rules{"instance": refers("aws_instance"), "public_ipv4_pool": defaultText("amazon")},
		},
		{
			Name:        "aws_nat_gateway",
			Drift:       spellings(onlyIfRead("connectivity_type")),
			Permissions: allow("ec2", "DescribeNatGateways", "DescribeVpcs"),
			Key:         named(),
			Qualifiers:  toldApartBy("VpcName", "NatGatewayAddresses/0/PrivateIp"),
			Skip:        skipDeleted("State", "deleting", "deleted", "failed"),
			Reshape: shape(
				copied("subnet_id", "vpc_id", "availability_mode"),
				when(is("ConnectivityType", "public", "private"), copied("connectivity_type")),
				when(not(is("AvailabilityMode", "regional")), natAddresses),
				when(is("AutoProvisionZones", "disabled"), when(is("AvailabilityMode", "regional"), natZones)),
			),
			Adjust: adjust(
				unwritten(is("subnet_id"), "vpc_id"),
				unwritten(is("secondary_allocation_ids"), "secondary_private_ip_addresses"),
				unreported(always, "connectivity_type"), ignoreUnreadAddresses,
			),
			Rules: mappings.Rules{
				"subnet_id": refers("aws_subnet"), "vpc_id": refers("aws_vpc"), "allocation_id": refers("aws_eip"),
				"secondary_allocation_ids":                 refers("aws_eip"),
				"availability_zone_address.allocation_ids": refers("aws_eip"),
				"connectivity_type":                        defaultText("public"),
				"availability_mode":                        defaultText("zonal"),
			},
		},
		{
			Name:        "aws_vpc_endpoint",
			Permissions: allow("ec2", "DescribeVpcEndpoints", "DescribeVpcs"),
			Plain:       true,
			Key:         named("ServiceName"),
			Qualifiers:  toldApartBy("ServiceName", "VpcName"),
			Skip:        skipDeleted("State", "deleting", "deleted", "Deleting", "Deleted"),
			Reshape: withARN("vpc-endpoint", shape(
				copied("vpc_id", "service_name", "service_region", "service_network_arn", "resource_configuration_arn",
					"vpc_endpoint_type", "ip_address_type", "private_dns_enabled", "route_table_ids", "subnet_ids",
					"security_group_ids=Groups/*/GroupId", "policy=PolicyDocument"),
				nested("dns_options", copied("dns_record_ip_type", "private_dns_only_for_inbound_resolver_endpoint",
					"private_dns_preference")),
			)),
			Adjust: adjust(
				unwritten(isOwnRegion("service_region"), "service_region"),
				unwritten(is("vpc_endpoint_type", "Gateway"), "private_dns_enabled"),
				pruned("dns_options", both(is("dns_record_ip_type", "", "ipv4", "service-defined"),
					not(is("private_dns_only_for_inbound_resolver_endpoint")))),
			),
			Order: []string{"vpc_id", "service_name", "vpc_endpoint_type"},
			Rules: mappings.Rules{
				"vpc_id": refers("aws_vpc"), "subnet_ids": refers("aws_subnet"),
				"route_table_ids":    refersToRouteTable(),
				"security_group_ids": refersToSecurityGroup(), "policy": policy(),
				"private_dns_enabled": {mappings.OmitEmpty},
				"vpc_endpoint_type":   defaultText("Gateway"), "ip_address_type": defaultText("ipv4"),
			},
		},
	}}
}

// ipv6Block applies parts to the first IPv6 block that is in use, the one that the provider reads.
func ipv6Block(parts ...part) part {
	return func(from, to model.Object) {
		blocks := from.Objects("Ipv6CidrBlockAssociationSet")
		if i := slices.IndexFunc(blocks, is("Ipv6CidrBlockState/State", "associated")); i >= 0 {
			maps.Copy(to, build(blocks[i], parts))
		}
	}
}

func warnOfPooledBlock(item *mappings.Item) {
	if values := item.Values; values["ipv6_cidr_block"] != nil && !values.Flag("assign_generated_ipv6_cidr_block") &&
		values["ipv6_ipam_pool_id"] == nil {
		item.Warn("its IPv6 block " + values.Text("ipv6_cidr_block") +
			" is from an IPAM pool that AWS does not name, and is not written")
	}
}

func isOwnRegion(attribute string) test {
	return func(values model.Object) bool { return values.Text(attribute) == values.Text("region") }
}

// isOnUsersInterface holds for an address on a network interface that is neither
// an instance's first, nor a NAT gateway's or a load balancer's.
func isOnUsersInterface(address model.Object) bool {
	if address.Text("InstanceId") != "" {
		return is("NetworkInterface/Attachment/DeviceIndex")(address)
	}
	return address.Text("NetworkInterface.InterfaceType") == "interface" &&
		!address.Flag("NetworkInterface.RequesterManaged") && address["NatGatewayId"] == nil
}

// adjustAddress attaches an address in one way. A gateway attaches its own.
func adjustAddress(item *mappings.Item, live *mappings.Live) {
	if live.Body["attached_by_interface"] != nil {
		delete(item.Attributes, "instance")
	} else {
		delete(item.Attributes, "network_interface")
	}
	unwritten(isOwnRegion("network_border_group"), "network_border_group")(item)
}

// respellAddress passes over an interface that only follows from the instance, or from a gateway made later.
func respellAddress(expected model.Object, live *mappings.Item) {
	if live.Attributes["network_interface"] == nil && live.Values["network_interface"] != nil {
		expected["network_interface"] = live.Values["network_interface"]
	}
}

// ignoreUnreadAddresses handles an endpoint that does not report a gateway's
// availability mode: the provider then reads neither its subnet nor its addresses.
// Terraform calls the last entry redundant, but plans an update without it.
func ignoreUnreadAddresses(item *mappings.Item) {
	for _, attribute := range []string{
		"subnet_id", "allocation_id", "private_ip", "secondary_allocation_ids", "secondary_private_ip_addresses",
		"regional_nat_gateway_address",
	} {
		if item.Values["availability_mode"] == nil {
			item.Ignore(model.PathTo(attribute), mappings.ReasonNotReadBack)
		}
	}
}

func natAddresses(from, to model.Object) {
	addresses := from.Objects("NatGatewayAddresses")
	for _, address := range addresses {
		if address.Flag("IsPrimary") || len(addresses) == 1 {
			copied("allocation_id", "private_ip", "public_ip", "network_interface_id")(address, to)
			continue
		}
		for attribute, field := range map[string]string{"secondary_allocation_ids": "AllocationId",
			"secondary_private_ip_addresses": "PrivateIp"} {
			if address[field] != nil {
				to[attribute] = append(to.List(attribute), address[field])
			}
		}
	}
}

// natZones groups by zone the addresses that the user gave a regional gateway.
func natZones(from, to model.Object) {
	zones := model.Object{}
	for _, address := range from.Objects("NatGatewayAddresses") {
		zone := address.Text("AvailabilityZone")
		zones[zone] = append(zones.List(zone), address["AllocationId"])
	}
	for _, zone := range zones.Keys() {
		block := model.Object{"availability_zone": model.String(zone), "allocation_ids": zones[zone]}
		to["availability_zone_address"] = append(to.List("availability_zone_address"), block)
	}
}
