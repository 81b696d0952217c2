package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func wafArea() solvedArea {
	// What protects CloudFront is in us-east-1.
	inScopes := func(action, items string) listing {
		l := wafAPI.call(action, items).with("Limit", "100").each("Scope", "REGIONAL", "CLOUDFRONT")
		l[0].regions = map[int]string{1: "us-east-1"}
		return l
	}
	named := func(name, kind string) solved {
		return solved{
			name: name, list: inScopes("List"+kind+"s", kind+"s"),
			id: "{Id}/{Name}/{Scope}", stateID: "{id}/{name}/{scope}", key: "{Name}",
			skip:  skips(unowned("{Name}", "^(FMManaged|ShieldMitigationRuleGroup_)", "managed by an AWS service")),
			reads: "Get" + kind + " ListTagsForResource", adjust: nestStatements,
		}
	}
	return solvedArea{file: "waf", root: InRegion, types: []solved{
		named("aws_wafv2_web_acl", "WebACL"),
		named("aws_wafv2_rule_group", "RuleGroup"),
		named("aws_wafv2_ip_set", "IPSet"),
		named("aws_wafv2_regex_pattern_set", "RegexPatternSet"),
		{
			name: "aws_wafv2_web_acl_logging_configuration",
			list: inScopes("ListLoggingConfigurations", "LoggingConfigurations"),
			id:   "{ResourceArn}", key: "{ResourceArn#webacl/%/}", reads: "GetLoggingConfiguration",
			skip: skips(unowned("{ManagedByFirewallManager}", "true", "managed by an AWS service")),
		},
		{
			name: "aws_wafv2_web_acl_association", parent: "aws_wafv2_web_acl", when: matching("{^Scope}", "REGIONAL"),
			list: wafAPI.call("ListResourcesForWebACL", "ResourceArns", "WebACLArn", "{^ARN}").each("ResourceType",
				"APPLICATION_LOAD_BALANCER", "API_GATEWAY", "APPSYNC", "COGNITO_USER_POOL").rare(),
			id: "{^ARN},{Item}", stateID: "{web_acl_arn},{resource_arn}", key: "{Item#:}",
			reads: "GetWebACLForResource",
		},
	}}
}

// nestStatements makes blocks within a rule's statement. The table stops there, as the schema
// spells out every nesting of statements, and within one each list of objects is of blocks.
func nestStatements(item *mappings.Item, _ *mappings.Live) {
	eachBlock(item.Attributes, "rule", func(rule model.Object) {
		if rule["statement"] != nil {
			rule["statement"] = asBlocks(rule["statement"])
		}
	})
}

func asBlocks(v model.Value) model.Value {
	elements, _ := v.(model.List)
	if blocks, nested := v.(model.Blocks); nested {
		elements = model.List(blocks)
	}
	for _, element := range elements {
		object, isObject := element.(model.Object)
		if !isObject {
			return v
		}
		for name, member := range object {
			object[name] = asBlocks(member)
		}
	}
	if len(elements) == 0 {
		return v
	}
	return model.Blocks(elements)
}
