package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func iamArea() area {
	return area{file: "iam", root: InGlobal, types: []*mappings.Type{
		{
			Name:        "aws_iam_role",
			Permissions: allow("iam", "ListRoles", "GetRole"),
			Aliases:     []mappings.Alias{{Type: "aws_iam_service_linked_role", ImportID: importID("{name}")}},
			Plain:       true,
			Key:         byID,
			Skip:        skipRole,
			Reshape: shape(copied("name=RoleName", "arn", "path", "description", "max_session_duration",
				"assume_role_policy=AssumeRolePolicyDocument",
				"permissions_boundary=PermissionsBoundary/PermissionsBoundaryArn")),
			Rules: mappings.Rules{
				"assume_role_policy": policy(), "permissions_boundary": refersToARN("aws_iam_policy"),
				"path": defaultText("/"), "max_session_duration": defaultNumber(3600),
			},
		},
		{
			Name:        "aws_iam_role_policy",
			Parent:      "aws_iam_role",
			Permissions: allow("iam", "ListRolePolicies", "GetRolePolicy"),
			Set:         map[string]string{"role": "{parent}"},
			ImportID:    importID("{role}:{name}"),
			Plain:       true,
			Key:         byID,
			Skip:        likeParent(skipRole),
			Reshape:     shape(copied("name=PolicyName", "policy=PolicyDocument")),
			Rules:       mappings.Rules{"policy": policy(), "role": refersToRoleName()},
		},
		{
			Name:        "aws_iam_role_policy_attachment",
			Parent:      "aws_iam_role",
			Permissions: allow("iam", "ListAttachedRolePolicies"),
			Set:         map[string]string{"role": "{parent}"},
			ImportID:    importID("{role}/{policy_arn}"),
			Key:         mappings.Fields("PolicyName"),
			Skip:        likeParent(skipRole),
			Reshape:     shape(copied("policy_arn")),
			Rules:       mappings.Rules{"policy_arn": refersToARN("aws_iam_policy"), "role": refersToRoleName()},
		},
		{
			Name:        "aws_iam_policy",
			Permissions: allow("iam", "ListPolicies", "GetPolicy", "GetPolicyVersion"),
			Plain:       true,
			Key:         mappings.Fields("PolicyName"),
			Skip: skipIf(func(p model.Object) bool { return arnField(p.Text("Arn"), arnAccount) == "aws" },
				mappings.Unowned, "managed by AWS"),
			Reshape: shape(copied("name=PolicyName", "arn", "path", "description", "policy=Document")),
			Rules:   mappings.Rules{"policy": policy(), "path": defaultText("/")},
		},
		{
			Name:        "aws_iam_instance_profile",
			Permissions: allow("iam", "ListInstanceProfiles", "GetInstanceProfile"),
			Key:         byID,
			Reshape:     shape(copied("name=InstanceProfileName", "arn", "path", "role=Roles/0/RoleName")),
			Rules:       mappings.Rules{"role": refersToRoleName(), "path": defaultText("/")},
		},
	}}
}

func refersToRoleName() []mappings.Rule { return rules(mappings.RefersBy("aws_iam_role", "name")) }

func skipRole(live *mappings.Live) mappings.Skip {
	return mappings.FirstOf(
		skipIf(begins("Path", "/aws-service-role/"), mappings.Unowned,
			"a service-linked role, or part of one, which AWS manages"),
		skipIf(begins("Path", "/aws-reserved/"), mappings.Unowned, "a role of IAM Identity Center, or part of one"),
	)(live)
}
