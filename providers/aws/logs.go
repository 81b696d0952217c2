package aws

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func logListers() map[string]lister {
	return map[string]lister{"aws_cloudwatch_log_group": listLogGroups}
}

func listLogGroups(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	api := client(r, cloudwatchlogs.NewFromConfig)
	groups, err := collect(ctx, cloudwatchlogs.NewDescribeLogGroupsPaginator(api, nil),
		func(page *cloudwatchlogs.DescribeLogGroupsOutput) []types.LogGroup { return page.LogGroups })
	return describe(groups, err, func(group types.LogGroup, b *body) {
		b.identify(group.LogGroupName)
		arn := strings.TrimSuffix(aws.ToString(group.Arn), ":*")
		b.set("LogGroupArn", arn)
		b.merge(api.ListTagsForResource(ctx, &cloudwatchlogs.ListTagsForResourceInput{ResourceArn: &arn}))
	})
}
