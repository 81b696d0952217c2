package aws

import (
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// routingArea writes each route as a resource of its own, so that those of a
// main route table are exported although the table is not.
func routingArea() area {
	return area{file: "routing", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		{
			Name:        "aws_route_table",
			Permissions: allow("ec2", "DescribeRouteTables", "DescribeSubnets", "DescribeVpcs"),
			Aliases:     also("aws_default_route_table"),
			Key:         routeTableKey,
			Qualifiers:  toldApartBy("VpcName", "SubnetRange"),
			Skip:        skipIf(isMainTable, mappings.Unowned, "the main route table, which comes with its VPC"),
			Reshape: withARN("route-table",
				shape(copied("vpc_id", "owner_id", "propagating_vgws=PropagatingVgws/*/GatewayId"))),
			Rules: mappings.Rules{"vpc_id": refers("aws_vpc")},
		},
		{
			Name:   "aws_route",
			Parent: "aws_route_table",
			Set:    map[string]string{"route_table_id": "{parent}"},
			ImportID: importID("{route_table_id}_" +
				"{destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id}"),
			Key: byID,
			Skip: mappings.FirstOf(
				skipIf(is("GatewayId", "local"), mappings.Unowned, "the local route, which every table has"),
				skipIf(is("GatewayId", "VpcLattice"), mappings.Unowned, "added by VPC Lattice"),
				skipIf(is("Origin", "CreateRouteTable", "EnableVgwRoutePropagation", "Advertisement"), mappings.Unowned,
					"added by AWS"),
				skipIf(both(is("DestinationPrefixListId"), begins("GatewayId", "vpce-")), mappings.Unowned,
					"added by a VPC endpoint, through its route_table_ids"),
				under(both(is("InDefaultVpc"), isMainTable),
					skipIf(both(is("DestinationCidrBlock", "0.0.0.0/0"), begins("GatewayId", "igw-")),
						mappings.Unowned, "the default VPC's route to the internet, which AWS made")),
			),
			Reshape: reshapeRoute,
			Order:   []string{"destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"},
			Adjust:  adjust(unwritten(is("nat_gateway_id"), "network_interface_id")),
			Rules: mappings.Rules{
				"route_table_id": refersToRouteTable(), "gateway_id": refers("aws_internet_gateway"),
				"nat_gateway_id": refers("aws_nat_gateway"), "vpc_endpoint_id": refers("aws_vpc_endpoint"),
				"network_interface_id": {mappings.RefersBy("aws_instance", "primary_network_interface_id")},
			},
		},
		{
			Name:        "aws_route_table_association",
			Parent:      "aws_route_table",
			Permissions: allow("ec2", "DescribeSubnets"),
			Set:         map[string]string{"route_table_id": "{parent}"},
			ImportID:    importID("{subnet_id|gateway_id}/{route_table_id}"),
			Key:         firstSet("SubnetName", "SubnetId", "GatewayId"),
			Qualifiers:  toldApartBy("SubnetRange"),
			Skip:        skipDeleted("AssociationState/State", "disassociating", "disassociated", "failed"),
			Reshape:     shape(copied("subnet_id", "gateway_id")),
			Rules: mappings.Rules{
				"route_table_id": refersToRouteTable(), "subnet_id": refers("aws_subnet"),
				"gateway_id": refers("aws_internet_gateway"),
			},
		},
	}}
}

func isMainTable(table model.Object) bool {
	return slices.ContainsFunc(table.Objects("Associations"), is("Main"))
}

func routeTableKey(live *mappings.Live) string {
	if name := named()(live); name != "" || !isMainTable(live.Body) {
		return name
	}
	return "main"
}

func reshapeRoute(live *mappings.Live) {
	shape(
		copied("destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id",
			"carrier_gateway_id", "core_network_arn", "local_gateway_id", "nat_gateway_id", "network_interface_id",
			"transit_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id=EgressOnlyInternetGatewayId"),
		when(begins("GatewayId", "vpce-"), copied("vpc_endpoint_id=GatewayId")),
		when(not(begins("GatewayId", "vpce-")), copied("gateway_id")),
		// A propagated route keeps an import id of its own, beside a static one to the same destination.
		when(is("Origin", "EnableVgwRoutePropagation"), fixed("destination_cidr_block", model.String(live.ID))),
	)(live)
}
