package aws

import (
	"github.com/import-infra/import-infra/mappings"
)

func ecrArea() area {
	return area{file: "ecr", root: InRegion, types: []*mappings.Type{
		{
			Name:           "aws_ecr_repository",
			Permissions:    allow("ecr", "DescribeRepositories", "ListTagsForResource"),
			Plain:          true,
			PreventDestroy: true,
			Key:            byID,
			Reshape: shape(
				copied("name=RepositoryName", "arn=RepositoryArn", "repository_url=RepositoryUri",
					"image_tag_mutability"),
				nested("image_scanning_configuration", copied("scan_on_push")),
				nested("encryption_configuration", copied("encryption_type", "kms_key")),
				nested("image_tag_mutability_exclusion_filter=ImageTagMutabilityExclusionFilters",
					copied("filter", "filter_type")),
			),
			Adjust: adjust(pruned("image_scanning_configuration", not(is("scan_on_push"))),
				pruned("encryption_configuration", is("encryption_type", "AES256"))),
			Rules: mappings.Rules{
				"image_tag_mutability": defaultText("MUTABLE"), "encryption_configuration.kms_key": refersToKey(),
			},
		},
		repositoryPolicy("aws_ecr_lifecycle_policy", "GetLifecyclePolicy", "LifecyclePolicyText"),
		repositoryPolicy("aws_ecr_repository_policy", "GetRepositoryPolicy", "PolicyText"),
	}}
}

func repositoryPolicy(name, action, field string) *mappings.Type {
	return &mappings.Type{
		Name:        name,
		Parent:      "aws_ecr_repository",
		Permissions: allow("ecr", action),
		Set:         map[string]string{"repository": "{parent}"},
		Plain:       true,
		Reshape:     shape(copied("policy=" + field)),
		Rules: mappings.Rules{
			"policy": policy(), "repository": {mappings.RefersBy("aws_ecr_repository", "name")},
		},
	}
}
