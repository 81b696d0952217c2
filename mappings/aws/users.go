package aws

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func usersArea() solvedArea {
	ofUser := func(action, items string) listing { return iamAPI.call(action, items, "UserName", "{^UserName}") }
	ofGroup := func(action, items string) listing { return iamAPI.call(action, items, "GroupName", "{^GroupName}") }
	return solvedArea{file: "iam", root: InGlobal, types: []solved{
		{
			name: "aws_iam_user", list: iamAPI.call("ListUsers", "Users.member"),
			id: "{UserName}", key: "{UserName}", reads: "GetUser ListUserTags",
		},
		{
			name: "aws_iam_user_policy", parent: "aws_iam_user", list: ofUser("ListUserPolicies", "PolicyNames.member"),
			id: "{^UserName}:{Item}", key: "{Item}", reads: "GetUserPolicy", rules: mappings.Rules{"policy": policy()},
		},
		{
			name: "aws_iam_user_policy_attachment", parent: "aws_iam_user",
			list: ofUser("ListAttachedUserPolicies", "AttachedPolicies.member"),
			id:   "{^UserName}/{PolicyArn}", stateID: "{user}/{policy_arn}", key: "{PolicyName}",
			aliases: []mappings.Alias{pairsOf("aws_iam_policy_attachment", "users", "%s/{policy_arn}")},
		},
		{
			name: "aws_iam_user_group_membership", parent: "aws_iam_user",
			list: ofUser("ListGroupsForUser", "Groups.member").then(iamAPI.call("ListAttachedGroupPolicies",
				`{"Policies":AttachedPolicies.@tostr}`, "GroupName", "{GroupName}", "MaxItems", "1000")),
			keep: "{Policies}",
			id:   "{^UserName}/{GroupName}", stateID: "{user}/{groups/0}", key: "{GroupName}", listOnly: true,
			aliases: []mappings.Alias{
				pairsOf("aws_iam_user_group_membership", "groups", "{user}/%s"),
				pairsOf("aws_iam_group_membership", "users", "%s/{group}"),
			},
			drift: mappings.Drift{Respell: spellings(oneOfSeveralGroups).Respell, Watched: watchGroup},
		},
		{
			name: "aws_iam_access_key", parent: "aws_iam_user",
			list: ofUser("ListAccessKeys", "AccessKeyMetadata.member"),
			id:   "{AccessKeyId}", key: "{AccessKeyId}", reads: "GetAccessKeyLastUsed", optIn: true, listOnly: true,
		},
		{
			name: "aws_iam_group", list: iamAPI.call("ListGroups", "Groups.member"),
			id: "{GroupName}", key: "{GroupName}", reads: "GetGroup",
		},
		{
			name: "aws_iam_group_policy", parent: "aws_iam_group",
			list: ofGroup("ListGroupPolicies", "PolicyNames.member"),
			id:   "{^GroupName}:{Item}", key: "{Item}", reads: "GetGroupPolicy",
			rules: mappings.Rules{"policy": policy()},
		},
		{
			name: "aws_iam_group_policy_attachment", parent: "aws_iam_group",
			list: ofGroup("ListAttachedGroupPolicies", "AttachedPolicies.member"),
			id:   "{^GroupName}/{PolicyArn}", stateID: "{group}/{policy_arn}", key: "{PolicyName}",
			aliases: []mappings.Alias{pairsOf("aws_iam_policy_attachment", "groups", "%s/{policy_arn}")},
		},
		{
			name: "aws_iam_openid_connect_provider",
			list: iamAPI.call("ListOpenIDConnectProviders", "OpenIDConnectProviderList.member"),
			id:   "{Arn}", key: "{Arn#oidc-provider/}", reads: "GetOpenIDConnectProvider",
			drift: spellings(sameBy(func(url string) string { return strings.TrimPrefix(url, "https://") }, "url")),
		},
		{
			name: "aws_iam_saml_provider", list: iamAPI.call("ListSAMLProviders", "SAMLProviderList.member"),
			id: "{Arn}", key: "{Arn#/}", reads: "GetSAMLProvider",
			skip: skips(unowned("{Arn#/}", "^AWSSSO_.*_DO_NOT_DELETE$", "managed by IAM Identity Center")),
		},
		{
			name: "aws_iam_account_alias", list: iamAPI.call("ListAccountAliases", "AccountAliases.member"),
			id: "{Item}", key: "{Item}", listOnly: true,
		},
		{
			name: "aws_iam_account_password_policy",
			list: iamAPI.call("GetAccountPasswordPolicy", "PasswordPolicy").ofOne(),
			id:   "iam-account-password-policy", key: "account",
		},
	}}
}

// pairsOf is the alias for a resource that lists several objects. Each element takes the place of %s in an id.
func pairsOf(typeName, list, id string) mappings.Alias {
	return mappings.Alias{Type: typeName, Several: func(attributes model.Object) []string {
		var ids []string
		for _, element := range attributes.List(list) {
			ids = append(ids, strings.Replace(expand(id, attributes), "%s", model.Text(element), 1))
		}
		return ids
	}}
}

// oneOfSeveralGroups lets a resource name more groups than the one that its first object is for.
func oneOfSeveralGroups(expected, live model.Object) {
	if groups := live.List("groups"); len(groups) == 1 && slices.Contains(expected.List("groups"), groups[0]) {
		expected["groups"] = groups
	}
}

// watchGroup notes a membership that makes its user an administrator.
func watchGroup(live *mappings.Live) model.Object {
	grants := func(name string) bool { return strings.Contains(live.Body.Text("Policies"), ":policy/"+name+`"`) }
	if slices.ContainsFunc(administratorPolicies, grants) {
		return model.Object{"administrator": model.Bool(true)}
	}
	return model.Object{}
}
