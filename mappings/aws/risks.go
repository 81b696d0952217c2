package aws

import (
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/risk"
	"github.com/import-infra/import-infra/mappings/model"
)

// riskOf returns the findings of a type that are of high severity.
func riskOf(typeName string) risk.Rule {
	shared := risk.FirstOf(
		risk.Gains("a policy lets everyone in", statements(isForEveryone)),
		risk.Gains("a policy allows every action", statements(allowsEverything)),
		risk.Loses("a policy has stopped denying", statements(is("Effect", "Deny"))),
		risk.Becomes("there is a new administrator", func(attachment model.Object) bool {
			return slices.Contains(administratorPolicies, lastPart(attachment.Text("policy_arn"))) ||
				attachment.Flag("administrator")
		}),
		risk.Becomes("it can be reached from the internet", is("publicly_accessible")),
		risk.Existing(risk.Ceases("its protection from deletion is off", func(attributes model.Object) bool {
			return slices.ContainsFunc(deletionProtections, attributes.Flag)
		})),
	)
	if own := ownRisks()[typeName]; own != nil {
		return risk.FirstOf(own, shared)
	}
	return shared
}

var administratorPolicies = []string{"AdministratorAccess", "IAMFullAccess", "AmazonEKSClusterAdminPolicy"}

var deletionProtections = []string{
	"deletion_protection", "deletion_protection_enabled", "disable_api_termination", "enable_deletion_protection",
}

var ownRisks = sync.OnceValue(func() map[string]risk.Rule {
	const world = "a port is open to the world"
	const unauthorised = "a route needs no authorisation"
	return map[string]risk.Rule{
		"aws_vpc_security_group_ingress_rule": risk.Gains(world, portsOpenToTheWorld),
		"aws_network_acl_rule": risk.FirstOf(
			risk.Within(both(is("rule_action", "allow"), not(is("egress"))), risk.Gains(world, portsOpenToTheWorld)),
			risk.Ceases("a firewall rule is off", is("rule_action", "deny")),
		),
		"aws_route":  risk.Becomes("a network has a route to the internet", begins("gateway_id", "igw-")),
		"aws_subnet": risk.Existing(risk.Becomes("new instances get public addresses", is("map_public_ip_on_launch"))),
		"aws_instance": risk.Existing(risk.FirstOf(
			risk.Ceases("its metadata needs no token", is("metadata_options/0/http_tokens", "required")),
			risk.Gains("it is in another security group", risk.Elements("vpc_security_group_ids")),
		)),
		"aws_iam_role": risk.Existing(risk.FirstOf(
			risk.Gains("others can assume the role", principals),
			risk.Ceases("the role has lost its boundary", is("permissions_boundary")),
		)),
		"aws_iam_user":                      risk.New("there is a new user"),
		"aws_s3_bucket_acl":                 risk.Becomes("a bucket is public", grantsToEveryone),
		"aws_s3_bucket_public_access_block": risk.Loses("public access is not blocked", publicAccessBlocks),
		"aws_s3_bucket_versioning": risk.Ceases("versioning is off",
			is("versioning_configuration/0/status", "Enabled")),
		"aws_s3_bucket_server_side_encryption_configuration": risk.Ceases("the bucket's own key is not used",
			begins("rule/0/apply_server_side_encryption_by_default/0/sse_algorithm", "aws:kms")),
		"aws_kms_key":     risk.Ceases("a key is off", is("is_enabled")),
		"aws_cloudtrail":  risk.Ceases("a trail is off", is("enable_logging")),
		"aws_lb_listener": risk.Existing(risk.Ceases("traffic is not encrypted", is("protocol", "HTTPS", "TLS"))),
		"aws_route53_record": risk.FirstOf(
			risk.Within(is("type", "NS"), risk.Always("it delegates DNS")),
			risk.Within(is("type", "MX"), risk.Always("it routes mail")),
			risk.When("it is at the zone's apex", isAtApex),
		),
		"aws_route53_zone": risk.Gone("a zone is gone"),

		"aws_iam_access_key":              risk.New("there is a new access key"),
		"aws_iam_openid_connect_provider": risk.New("there is a new identity provider"),
		"aws_iam_saml_provider":           risk.New("there is a new identity provider"),
		"aws_lambda_function_url":         risk.Becomes("anyone can call a function", is("authorization_type", "NONE")),
		"aws_lambda_permission":           risk.Becomes("anyone can call a function", isOpenPermission),
		"aws_api_gateway_method":          risk.Existing(risk.Becomes(unauthorised, is("authorization", "NONE"))),
		"aws_apigatewayv2_route":          risk.Existing(risk.Becomes(unauthorised, is("authorization_type", "NONE"))),
		"aws_cloudfront_distribution":     risk.Existing(risk.Ceases("a firewall is off", is("web_acl_id"))),
		"aws_wafv2_web_acl_association":   risk.Gone("a firewall is off"),
		"aws_flow_log":                    risk.Gone("a flow log is gone"),
		"aws_vpc_peering_connection":      risk.New("another network is connected"),
		"aws_eks_cluster": risk.Existing(risk.Becomes("it can be reached from the internet",
			is("vpc_config/0/endpoint_public_access"))),
		"aws_cognito_user_pool": risk.Falls("signing in needs less", "mfa_configuration", "OFF", "OPTIONAL", "ON"),
	}
})

func isOpenPermission(permission model.Object) bool {
	limits := permission.Pick("source_arn", "source_account", "principal_org_id")
	return permission.Text("principal") == "*" && model.IsZero(limits)
}

// isAtApex reads a record's key, in which "@" stands for the zone's own name.
func isAtApex(t mappings.Transition) bool { return slices.Contains(strings.Split(t.Key, "/"), "@") }

func portsOpenToTheWorld(rule model.Object) []string {
	peer := importID("{cidr_ipv4|cidr_ipv6|cidr_block|ipv6_cidr_block}")(rule)
	if !strings.HasSuffix(peer, "/0") {
		return nil
	}
	return []string{ruleSignature("", importID("{ip_protocol|protocol}")(rule), rule, peer)}
}

func publicAccessBlocks(settings model.Object) []string {
	blocks := []string{"block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"}
	return slices.DeleteFunc(blocks, func(name string) bool { return !settings.Flag(name) })
}

func grantsToEveryone(acl model.Object) bool {
	grants := model.JSON(acl["access_control_policy"])
	return strings.HasPrefix(acl.Text("acl"), "public-") ||
		strings.Contains(grants, "/global/AllUsers") || strings.Contains(grants, "/global/AuthenticatedUsers")
}

// statements lists the statements of an object's policies for which a test holds.
func statements(holds test) risk.Members {
	return func(attributes model.Object) []string {
		var found []string
		for _, statement := range statementsOf(attributes) {
			if holds(statement) {
				delete(statement, "Sid")
				found = append(found, model.JSON(statement))
			}
		}
		return found
	}
}

func statementsOf(attributes model.Object) []model.Object {
	var all []model.Object
	for _, attribute := range []string{"policy", "assume_role_policy"} {
		parsed, _ := model.ParseJSON(canonicalPolicy(attributes.Text(attribute))) // what is not JSON has no statements
		document, _ := parsed.(model.Object)
		all = append(all, document.Objects("Statement")...)
		if only := document.Object("Statement"); only != nil {
			all = append(all, only)
		}
	}
	return all
}

func isForEveryone(statement model.Object) bool {
	everyone := slices.Contains(leavesOf(statement["Principal"]), "*") || statement["NotPrincipal"] != nil
	return statement.Text("Effect") == "Allow" && everyone && statement["Condition"] == nil
}

func allowsEverything(statement model.Object) bool {
	actions := leavesOf(statement["Action"])
	everything := slices.Contains(actions, "*") || slices.Contains(actions, "iam:*") || statement["NotAction"] != nil
	return statement.Text("Effect") == "Allow" && everything && slices.Contains(leavesOf(statement["Resource"]), "*")
}

func principals(role model.Object) []string {
	var all []string
	for _, statement := range statementsOf(role) {
		if statement.Text("Effect") == "Allow" {
			all = append(all, leavesOf(statement["Principal"])...)
		}
	}
	return all
}

func leavesOf(v model.Value) []string {
	var texts []string
	for text := range model.Find[model.String](v) {
		texts = append(texts, string(text))
	}
	return texts
}
