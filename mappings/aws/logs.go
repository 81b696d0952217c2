package aws

import (
	"github.com/import-infra/import-infra/mappings"
)

func logsArea() area {
	return area{file: "logs", root: InRegion, types: []*mappings.Type{{
		Name:           "aws_cloudwatch_log_group",
		Permissions:    allow("logs", "DescribeLogGroups", "ListTagsForResource"),
		PreventDestroy: true,
		Key:            byID,
		Reshape: shape(copied("name=LogGroupName", "arn=LogGroupArn", "retention_in_days", "kms_key_id",
			"log_group_class", "deletion_protection_enabled")),
		Adjust: adjust(dropNewerClass),
		Rules: mappings.Rules{
			"kms_key_id": refersToKey(), "log_group_class": defaultText("STANDARD"),
			"retention_in_days": {mappings.Offer}, "deletion_protection_enabled": {mappings.OmitEmpty},
		},
	}}}
}

// dropNewerClass leaves out a class that the provider's validator does not know, and that it imports all the same.
func dropNewerClass(item *mappings.Item) {
	if !is("log_group_class", "", "STANDARD", "INFREQUENT_ACCESS", "DELIVERY")(item.Values) {
		delete(item.Attributes, "log_group_class")
		item.Warn("its class " + item.Values.Text("log_group_class") +
			" is newer than the provider, and is not written: a rebuilt group would be STANDARD")
	}
}
