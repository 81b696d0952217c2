package aws

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func dnsArea() area {
	return area{file: "dns", root: InGlobal, narrowedBy: ZoneFlag, types: []*mappings.Type{
		{
			Name:           "aws_route53_zone",
			Drift:          spellings(sameBy(domainName, "name")),
			Permissions:    allow("route53", "ListHostedZones", "GetHostedZone", "ListTagsForResource"),
			Plain:          true,
			PreventDestroy: true,
			Key:            zoneKey,
			Reshape: func(live *mappings.Live) {
				shape(
					fixed("arn", model.String("arn:"+live.Root.Mode+":route53:::hostedzone/"+live.ID)),
					fixed("comment", model.String("")), copied("comment=Config/"),
					edited(domainName, "name"), edited(zoneID, "zone_id=Id"),
					edited(lastPart, "delegation_set_id=DelegationSet/Id"),
					flagged("ENABLED", "enable_accelerated_recovery=Features/AcceleratedRecoveryStatus"),
					nested("vpc=VPCs", copied("vpc_id", "vpc_region")),
				)(live)
			},
			Rules: mappings.Rules{
				"comment": defaultText(managedByTerraform), "vpc.vpc_id": refers("aws_vpc"),
				"enable_accelerated_recovery": {mappings.OmitEmpty},
			},
		},
		{
			Name:           "aws_route53_record",
			Drift:          spellings(alike("name", isNameOf), inBlocks("alias", sameBy(domainName, "name"))),
			Parent:         "aws_route53_zone",
			Permissions:    allow("route53", "ListResourceRecordSets"),
			Set:            map[string]string{"zone_id": "{parent}"},
			ImportID:       recordID,
			Key:            recordKey,
			FindControlled: mappings.DNSControllers(asDNSRecord),
			Skip: mappings.FirstOf(skipApex,
				skipIf(is("TrafficPolicyInstanceId"), mappings.Unowned, "managed by a traffic policy")),
			Reshape: shape(
				edited(domainName, "name", "fqdn=Name"), recordValues,
				copied("type", "set_identifier", "health_check_id",
					"multivalue_answer_routing_policy=MultiValueAnswer"),
				when(not(is("AliasTarget")), copied("ttl")),
				nested("alias=AliasTarget", edited(domainName, "name=DNSName"),
					copied("zone_id=HostedZoneId", "evaluate_target_health")),
				when(func(record model.Object) bool { return record["Weight"] != nil },
					nested("weighted_routing_policy=.", copied("weight"))),
				when(is("Region"), nested("latency_routing_policy=.", copied("region"))),
				when(is("Failover"), nested("failover_routing_policy=.", copied("type=Failover"))),
				nested("geolocation_routing_policy=GeoLocation",
					copied("continent=ContinentCode", "country=CountryCode", "subdivision=SubdivisionCode")),
				nested("geoproximity_routing_policy=GeoProximityLocation",
					copied("aws_region", "bias", "local_zone_group"),
					nested("coordinates", copied("latitude", "longitude"))),
				nested("cidr_routing_policy=CidrRoutingConfig", copied("collection_id", "location_name")),
			),
			Order: []string{"name", "type", "set_identifier", "ttl", "records"},
			Rules: mappings.Rules{
				"zone_id": {mappings.RefersBy("aws_route53_zone", "zone_id")}, "ttl": {mappings.Keep},
				"alias.zone_id": {mappings.RefersBy("aws_route53_zone", "zone_id")},
				"alias.name": {mappings.RefersWithin(regexp.MustCompile(`^(?:dualstack\.)?(.+)$`), "aws_lb",
					"dns_name")},
				"records": {mappings.RefersBy("aws_eip", "public_ip"), mappings.RefersBy("aws_lb", "dns_name"),
					mappings.RefersBy("aws_db_instance", "address")},
			},
		},
	}}
}

func zoneID(id string) string { return strings.TrimPrefix(id, "/hostedzone/") }

// domainName spells a name as the provider stores it: in lower case, without
// the final dot, and with "*" where Route 53 has \052 for a wildcard.
func domainName(name string) string {
	if rest, wildcard := strings.CutPrefix(name, `\052.`); wildcard {
		name = "*." + rest
	}
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

func zoneKey(live *mappings.Live) string {
	if live.Body.Flag("Config.PrivateZone") {
		return domainName(live.Body.Text("Name")) + "/private"
	}
	return domainName(live.Body.Text("Name"))
}

// recordID prefers fqdn: a state that was not imported may hold a name without its zone.
func recordID(record model.Object) string {
	id := zoneID(record.Text("zone_id")) + "_" + domainName(cmp.Or(record.Text("fqdn"), record.Text("name"))) + "_" +
		record.Text("type")
	if set := record.Text("set_identifier"); set != "" {
		return id + "_" + set
	}
	return id
}

// relativeName is a record's name within its zone, or "@".
func relativeName(live *mappings.Live) string {
	name := domainName(live.Body.Text("Name"))
	zone := domainName(live.Parent.Body.Text("Name"))
	if name == zone {
		return "@"
	}
	return strings.TrimSuffix(name, "."+zone)
}

func recordKey(live *mappings.Live) string {
	return relativeName(live) + "/" + mappings.Fields("Type", "SetIdentifier")(live)
}

func skipApex(live *mappings.Live) mappings.Skip {
	if relativeName(live) == "@" && is("Type", "NS", "SOA")(live.Body) {
		return mappings.Unowned.Because("the zone's own NS or SOA record, which comes with it")
	}
	return mappings.Skip{}
}

// recordValues takes the outer quotes off text, as the provider adds them.
func recordValues(record, to model.Object) {
	for _, each := range record.Objects("ResourceRecords") {
		value := each.Text("Value")
		if is("Type", "TXT", "SPF")(record) && len(value) > 1 && strings.HasPrefix(value, `"`) &&
			strings.HasSuffix(value, `"`) {
			value = value[1 : len(value)-1]
		}
		to["records"] = append(to.List("records"), model.String(value))
	}
}

func asDNSRecord(item *mappings.Item) mappings.DNSRecord {
	set := item.Values
	record := mappings.DNSRecord{Name: set.Text("name"), Type: set.Text("type"), Alias: !model.IsEmpty(set["alias"])}
	if values := set.List("records"); len(values) == 1 { // a set with other text as well is the user's
		record.Text = model.Text(values[0])
	}
	return record
}
