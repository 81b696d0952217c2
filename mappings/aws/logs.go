package aws

import (
	"github.com/import-infra/import-infra/mappings"
)

func logsArea() area {
	return area{file: "logs", root: InRegion, types: []*mappings.Type{{
		Name:           "aws_cloudwatch_log_group",
		Permissions:    allow("logs", "DescribeLogGroups", "ListTagsForResource"),
		PreventDestroy: true,
		Key:            named(),
		Reshape: shape(copied("name=LogGroupName", "arn=LogGroupArn", "retention_in_days", "kms_key_id",
			"log_group_class", "deletion_protection_enabled")),
		Rules: mappings.Rules{
			"kms_key_id": refersToKey(), "log_group_class": defaultText("STANDARD"),
			"retention_in_days": {mappings.Offer}, "deletion_protection_enabled": {mappings.OmitEmpty},
		},
	}}}
}
