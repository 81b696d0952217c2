package aws

import (
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file says what the other resource types of a user's state expect of the declared ones.

type parts = func(resource model.Object) []mappings.Part

// aliasesOf claims the objects that some translations speak of.
func aliasesOf(translations []mappings.Translation) []mappings.Alias {
	aliases := make([]mappings.Alias, len(translations))
	for i, translation := range translations {
		several := func(resource model.Object) []string {
			var ids []string
			for _, part := range translation.Parts(resource) {
				ids = append(ids, part.ImportID)
			}
			return ids
		}
		aliases[i] = mappings.Alias{Type: translation.Type, Several: several, Inline: translation.Inline != ""}
	}
	return aliases
}

// addTranslations gives a type its translations, those that list its objects among them. It adds the
// region to their ids.
func addTranslations(t *mappings.Type, listing []mappings.Translation, regional bool) {
	all := slices.Concat(listing, attributeTranslations()[t.Name], tagTranslations(t.Name))
	for i, translation := range all {
		if regional && t.Signature == nil {
			all[i].Parts = partsInRegion(translation.Parts)
		}
	}
	for _, alias := range t.Aliases {
		if alias.Several == nil { // another name for the type, with the same attributes
			all = append(all, mappings.Translation{Type: alias.Type, Parts: sameAttributes(t, alias)})
		}
	}
	t.Drift.Translations = all
}

func partsInRegion(bare parts) parts {
	return func(resource model.Object) []mappings.Part {
		all := bare(resource)
		for i := range all {
			all[i].ImportID += "@" + regionOf(resource)
		}
		return all
	}
}

func sameAttributes(t *mappings.Type, alias mappings.Alias) parts {
	return func(resource model.Object) []mappings.Part {
		id := t.ImportID
		if alias.ImportID != nil {
			id = alias.ImportID
		}
		names := resource.Keys()
		if alias.Type == "aws_spot_instance_request" { // these are the request's own
			names = slices.DeleteFunc(names, func(name string) bool { return name == "tags" || name == "tags_all" })
		}
		return []mappings.Part{mappings.PartOf(id(resource), resource.Pick(names...))}
	}
}

// attributeTranslations are the resources that manage one attribute of an object, or one element of it.
var attributeTranslations = sync.OnceValue(func() map[string][]mappings.Translation {
	// attribute takes a spec as "declared=own", or one name that both have.
	attribute := func(typeName string, id func(model.Object) string, spec string) mappings.Translation {
		return partial(typeName, id, spec, false)
	}
	element := func(typeName, id, spec string) mappings.Translation {
		return partial(typeName, importID(id), spec, true)
	}
	endpoint := importID("{vpc_endpoint_id}")
	return map[string][]mappings.Translation{
		"aws_sqs_queue": {
			attribute("aws_sqs_queue_policy", queueOf, "policy"),
			attribute("aws_sqs_queue_redrive_policy", queueOf, "redrive_policy"),
			attribute("aws_sqs_queue_redrive_allow_policy", queueOf, "redrive_allow_policy"),
		},
		"aws_sns_topic": {attribute("aws_sns_topic_policy", importID("{arn}"), "policy")},
		"aws_kms_key":   {attribute("aws_kms_key_policy", keyOf, "policy")},
		"aws_internet_gateway": {
			attribute("aws_internet_gateway_attachment", importID("{internet_gateway_id}"), "vpc_id"),
		},
		"aws_eip": {
			attribute("aws_eip_association", importID("{allocation_id}"), "instance=instance_id"),
			attribute("aws_eip_association", importID("{allocation_id}"), "network_interface=network_interface_id"),
		},
		"aws_vpc_endpoint": {
			attribute("aws_vpc_endpoint_policy", endpoint, "policy"),
			attribute("aws_vpc_endpoint_private_dns", endpoint, "private_dns_enabled"),
			element("aws_vpc_endpoint_route_table_association", "{vpc_endpoint_id}", "route_table_ids=route_table_id"),
			element("aws_vpc_endpoint_subnet_association", "{vpc_endpoint_id}", "subnet_ids=subnet_id"),
			element("aws_vpc_endpoint_security_group_association", "{vpc_endpoint_id}",
				"security_group_ids=security_group_id"),
		},
		"aws_network_acl": {element("aws_network_acl_association", "{network_acl_id}", "subnet_ids=subnet_id")},
		"aws_route_table": {
			element("aws_vpn_gateway_route_propagation", "{route_table_id}", "propagating_vgws=vpn_gateway_id"),
		},
	}
})

func partial(typeName string, id func(model.Object) string, spec string, isMember bool) mappings.Translation {
	declared, own, renamed := strings.Cut(spec, "=")
	if !renamed {
		own = declared
	}
	return mappings.Translation{Type: typeName, Partial: true, Parts: func(resource model.Object) []mappings.Part {
		value := mappings.PartValue{
			Path: model.PathTo(declared), From: model.PathTo(own), Value: resource[own], Member: isMember,
		}
		return []mappings.Part{{ImportID: id(resource), Values: []mappings.PartValue{value}}}
	}}
}

// queueOf finds a queue from any form of its URL, which ends in the account and the name.
func queueOf(resource model.Object) string {
	url := resource.Text("queue_url")
	account := lastPart(strings.TrimSuffix(url, "/"+lastPart(url)))
	region := regionOf(resource)
	return queueURL(strings.Join([]string{"arn", partitionOf(region), "sqs", region, account, lastPart(url)}, ":"))
}

func partitionOf(region string) string {
	for prefix, partition := range map[string]string{"cn-": "aws-cn", "us-gov-": "aws-us-gov", "eusc-": "aws-eusc"} {
		if strings.HasPrefix(region, prefix) {
			return partition
		}
	}
	return "aws"
}

// keyOf takes a key's id or its ARN.
func keyOf(resource model.Object) string { return lastPart(resource.Text("key_id")) }

// taggedBy gives the start of the ids of the types that an aws_ec2_tag can name.
var taggedBy = map[string]string{
	"aws_vpc": "vpc-", "aws_subnet": "subnet-", "aws_security_group": "sg-", "aws_route_table": "rtb-",
	"aws_instance": "i-", "aws_ebs_volume": "vol-", "aws_internet_gateway": "igw-", "aws_nat_gateway": "nat-",
	"aws_network_acl": "acl-", "aws_eip": "eipalloc-", "aws_vpc_endpoint": "vpce-",
}

func tagTranslations(typeName string) []mappings.Translation {
	prefix, taggable := taggedBy[typeName]
	if !taggable {
		return nil
	}
	return []mappings.Translation{{Type: "aws_ec2_tag", Partial: true, Parts: func(tag model.Object) []mappings.Part {
		if !strings.HasPrefix(tag.Text("resource_id"), prefix) {
			return nil
		}
		value := mappings.PartValue{
			Path: model.PathTo("tags").Key(tag.Text("key")), From: model.PathTo("value"), Value: tag["value"],
		}
		return []mappings.Part{{ImportID: tag.Text("resource_id"), Values: []mappings.PartValue{value}}}
	}}}
}
