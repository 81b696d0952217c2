package aws

import (
	"context"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func iamListers() map[string]lister {
	return map[string]lister{
		"aws_iam_role":                   listRoles,
		"aws_iam_role_policy":            listRolePolicies,
		"aws_iam_role_policy_attachment": listRoleAttachments,
		"aws_iam_policy":                 listPolicies,
		"aws_iam_instance_profile":       listInstanceProfiles,
	}
}

func (r *region) iam() *iam.Client { return client(r, iam.NewFromConfig) }

// document decodes a policy, which IAM returns percent-encoded.
func document(encoded *string) string {
	if decoded, err := url.QueryUnescape(aws.ToString(encoded)); err == nil {
		return decoded
	}
	return aws.ToString(encoded)
}

func listRoles(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	roles, err := collect(ctx, iam.NewListRolesPaginator(r.iam(), nil),
		func(page *iam.ListRolesOutput) []types.Role { return page.Roles })
	return describe(roles, err, func(role types.Role, b *body) {
		b.identify(role.RoleName)
		// The listing has neither the tags nor the permissions boundary.
		if whole, err := r.iam().GetRole(ctx, &iam.GetRoleInput{RoleName: role.RoleName}); !b.fail(err) {
			b.merge(whole.Role, nil)
		}
		b.set("AssumeRolePolicyDocument", document(role.AssumeRolePolicyDocument))
	})
}

func listRolePolicies(ctx context.Context, r *region, role gjson.Result) ([]*discover.Object, error) {
	names, err := collect(ctx,
		iam.NewListRolePoliciesPaginator(r.iam(), &iam.ListRolePoliciesInput{RoleName: text(role, "RoleName")}),
		func(page *iam.ListRolePoliciesOutput) []string { return page.PolicyNames })
	return describe(names, err, func(name string, b *body) {
		b.identify(&name)
		if policy, err := r.iam().GetRolePolicy(ctx,
			&iam.GetRolePolicyInput{RoleName: text(role, "RoleName"), PolicyName: &name}); !b.fail(err) {
			b.merge(policy, nil)
			b.set("PolicyDocument", document(policy.PolicyDocument))
		}
	})
}

func listRoleAttachments(ctx context.Context, r *region, role gjson.Result) ([]*discover.Object, error) {
	attached, err := collect(ctx,
		iam.NewListAttachedRolePoliciesPaginator(r.iam(),
			&iam.ListAttachedRolePoliciesInput{RoleName: text(role, "RoleName")}),
		func(page *iam.ListAttachedRolePoliciesOutput) []types.AttachedPolicy { return page.AttachedPolicies })
	return describe(attached, err, func(policy types.AttachedPolicy, b *body) { b.identify(policy.PolicyArn) })
}

// listPolicies lists the account's own policies, and those of AWS that are in use.
func listPolicies(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	var policies []types.Policy
	for _, input := range []*iam.ListPoliciesInput{
		{Scope: types.PolicyScopeTypeLocal}, {Scope: types.PolicyScopeTypeAws, OnlyAttached: true},
	} {
		found, err := collect(ctx, iam.NewListPoliciesPaginator(r.iam(), input),
			func(page *iam.ListPoliciesOutput) []types.Policy { return page.Policies })
		if err != nil {
			return nil, err
		}
		policies = append(policies, found...)
	}
	return describe(policies, nil, func(policy types.Policy, b *body) {
		b.identify(policy.Arn)
		if strings.Contains(b.id, ":iam::aws:") {
			return
		}
		if whole, err := r.iam().GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: policy.Arn}); !b.fail(err) {
			b.merge(whole.Policy, nil)
		}
		version, err := r.iam().GetPolicyVersion(ctx, &iam.GetPolicyVersionInput{
			PolicyArn: policy.Arn, VersionId: policy.DefaultVersionId,
		})
		if !b.fail(err) && version.PolicyVersion != nil {
			b.set("Document", document(version.PolicyVersion.Document))
		}
	})
}

func listInstanceProfiles(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	profiles, err := collect(ctx, iam.NewListInstanceProfilesPaginator(r.iam(), nil),
		func(page *iam.ListInstanceProfilesOutput) []types.InstanceProfile { return page.InstanceProfiles })
	return describe(profiles, err, func(profile types.InstanceProfile, b *body) {
		b.identify(profile.InstanceProfileName)
		if whole, err := r.iam().GetInstanceProfile(ctx,
			&iam.GetInstanceProfileInput{InstanceProfileName: profile.InstanceProfileName}); !b.fail(err) {
			b.merge(whole.InstanceProfile, nil)
		}
	})
}
