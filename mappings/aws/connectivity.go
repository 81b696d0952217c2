package aws

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
)

// nameOr is the key of an EC2 object that has no name of its own.
func nameOr(fields string) string { return "{Tags/Name|" + fields + "}" }

const reasonOtherAccount = "shared by another account"

func connectivityArea() solvedArea {
	gone := skips(deleted("{state}"))
	// The options that EC2 makes name its own DNS server and domain, and have no tags.
	const servers = "{dhcpConfigurationSet/item/1/valueSet/item/value|dhcpConfigurationSet/item/valueSet/item/value}"
	const first = "{dhcpConfigurationSet/item/0/valueSet/item/value}"
	const third = "{dhcpConfigurationSet/item/2/key}"
	const defaultOptions = `^(\S+\.internal)? AmazonProvidedDNS  $`
	return solvedArea{file: "connectivity", root: InRegion, types: []solved{
		{
			name: "aws_vpc_peering_connection",
			list: ec2API.call("DescribeVpcPeeringConnections", "vpcPeeringConnectionSet.item"),
			id:   "{vpcPeeringConnectionId}", key: nameOr("vpcPeeringConnectionId"),
			skip: skips(deleted("{status/code}"), skipRule{
				when: differentText("{requesterVpcInfo/ownerId} {requesterVpcInfo/region|Region}",
					"{Account} {Region}"),
				Skip: mappings.Unowned.Because("another account or region requested it"),
			}),
			aliases: []mappings.Alias{claimedBy("aws_vpc_peering_connection_accepter", "{id}")},
		},
		{
			name: "aws_vpn_gateway", list: ec2API.call("DescribeVpnGateways", "vpnGatewaySet.item"),
			id: "{vpnGatewayId}", key: nameOr("vpnGatewayId"), skip: gone,
		},
		{
			name: "aws_customer_gateway", list: ec2API.call("DescribeCustomerGateways", "customerGatewaySet.item"),
			id: "{customerGatewayId}", key: nameOr("ipAddress"), skip: gone,
		},
		{
			name: "aws_vpn_connection", list: ec2API.call("DescribeVpnConnections", "vpnConnectionSet.item"),
			id: "{vpnConnectionId}", key: nameOr("vpnConnectionId"), skip: gone,
			reads: "DescribeTransitGatewayAttachments",
		},
		{
			name: "aws_vpc_dhcp_options", list: ec2API.call("DescribeDhcpOptions", "dhcpOptionsSet.item"),
			id: "{dhcpOptionsId}", key: nameOr("dhcpOptionsId"),
			skip: skips(ofAnotherAccount("{ownerId}"),
				unowned(first+" "+servers+" "+third+" {Tags/Name}", defaultOptions,
					"the default options, which AWS made")),
		},
		{
			name: "aws_vpc_dhcp_options_association", parent: "aws_vpc_dhcp_options",
			list: ec2API.call("DescribeVpcs", "vpcSet.item",
				"Filter.1.Name", "dhcp-options-id", "Filter.1.Value.1", "{^dhcpOptionsId}"),
			id: "{vpcId}", stateID: "{vpc_id}", key: nameOr("cidrBlock"), listOnly: true,
		},
		{
			name: "aws_flow_log", list: ec2API.call("DescribeFlowLogs", "flowLogSet.item"),
			id: "{flowLogId}", key: nameOr("resourceId"),
		},
		{
			name: "aws_egress_only_internet_gateway",
			list: ec2API.call("DescribeEgressOnlyInternetGateways", "egressOnlyInternetGatewaySet.item"),
			id:   "{egressOnlyInternetGatewayId}", key: nameOr("egressOnlyInternetGatewayId"),
		},
		{
			name: "aws_ec2_managed_prefix_list", list: ec2API.call("DescribeManagedPrefixLists", "prefixListSet.item"),
			only: notMatching("{ownerId}", "(?i)^aws$"), // every region has a dozen of AWS's own
			id:   "{prefixListId}", key: "{prefixListName}", reads: "GetManagedPrefixListEntries",
			skip: skips(ofAnotherAccount("{ownerId}"), deleted("{state%-}")),
		},
		{
			name: "aws_vpc_endpoint_service",
			list: ec2API.call("DescribeVpcEndpointServiceConfigurations", "serviceConfigurationSet.item"),
			id:   "{serviceId}", key: nameOr("serviceId"), skip: skips(deleted("{serviceState}")),
			reads: "DescribeVpcEndpointServicePermissions",
		},
	}}
}

func transitArea() solvedArea {
	const table = "aws_ec2_transit_gateway_route_table"
	const tableID = "{^transitGatewayRouteTableId}"
	const attached = "{transit_gateway_route_table_id}_{transit_gateway_attachment_id}"
	ofTable := func(action, items string, input ...string) listing {
		return ec2API.call(action, items+".item", append(input, "TransitGatewayRouteTableId", tableID)...)
	}
	const byAttachment = "the attachment's own settings make it"
	gone := deleted("{state}")
	return solvedArea{file: "transit", root: InRegion, types: []solved{
		{
			name: "aws_ec2_transit_gateway", list: ec2API.call("DescribeTransitGateways", "transitGatewaySet.item"),
			id: "{transitGatewayId}", key: nameOr("description|transitGatewayId"),
			skip: skips(gone, ofAnotherAccount("{ownerId}")),
		},
		{
			name: "aws_ec2_transit_gateway_vpc_attachment",
			list: ec2API.call("DescribeTransitGatewayVpcAttachments", "transitGatewayVpcAttachments.item"),
			id:   "{transitGatewayAttachmentId}", key: nameOr("vpcId"),
			skip: skips(gone, ofAnotherAccount("{vpcOwnerId}")),
			reads: "DescribeTransitGateways DescribeTransitGatewayAttachments " +
				"GetTransitGatewayRouteTableAssociations GetTransitGatewayRouteTablePropagations",
		},
		{
			name: "aws_ec2_transit_gateway_peering_attachment",
			list: ec2API.call("DescribeTransitGatewayPeeringAttachments", "transitGatewayPeeringAttachments.item"),
			id:   "{transitGatewayAttachmentId}", key: nameOr("transitGatewayAttachmentId"),
			skip: skips(gone, skipRule{
				when: differentText("{requesterTgwInfo/ownerId} {requesterTgwInfo/region|Region}",
					"{Account} {Region}"),
				Skip: mappings.Unowned.Because("another account or region requested it"),
			}),
		},
		{
			name: table, list: ec2API.call("DescribeTransitGatewayRouteTables", "transitGatewayRouteTables.item"),
			id: "{transitGatewayRouteTableId}", key: nameOr("transitGatewayRouteTableId"),
			skip: skips(gone, builtIn("{defaultAssociationRouteTable} {defaultPropagationRouteTable} {Tags/Name}",
				"^true true $", "the gateway's default route table; its static routes are exported")),
		},
		{
			name: "aws_ec2_transit_gateway_route", parent: table,
			list: ofTable("SearchTransitGatewayRoutes", "routeSet", "Filter.1.Name", "type", "Filter.1.Value.1",
				"static"),
			only: matching("{destinationCidrBlock}", "."),
			id:   tableID + "_{destinationCidrBlock}", key: "{destinationCidrBlock}", skip: skips(gone),
		},
		{
			name: "aws_ec2_transit_gateway_route_table_association", parent: table,
			list: ofTable("GetTransitGatewayRouteTableAssociations", "associations"),
			only: matching("{transitGatewayAttachmentId}", "."),
			id:   tableID + "_{transitGatewayAttachmentId}", stateID: attached, key: "{resourceId}",
			skip: skips(unowned("{^defaultAssociationRouteTable}", "true", byAttachment)),
		},
		{
			name: "aws_ec2_transit_gateway_route_table_propagation", parent: table,
			list: ofTable("GetTransitGatewayRouteTablePropagations", "transitGatewayRouteTablePropagations"),
			only: matching("{transitGatewayAttachmentId}", "."),
			id:   tableID + "_{transitGatewayAttachmentId}", stateID: attached, key: "{resourceId}",
			skip: skips(unowned("{^defaultPropagationRouteTable}", "true", byAttachment)),
		},
	}}
}

func ofAnotherAccount(owner string) skipRule {
	owner = strings.TrimSuffix(owner, "}") + "|Account}"
	return skipRule{when: differentText(owner, "{Account}"), Skip: mappings.Unowned.Because(reasonOtherAccount)}
}
