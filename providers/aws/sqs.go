package aws

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func sqsListers() map[string]lister { return map[string]lister{"aws_sqs_queue": listQueues} }

func listQueues(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	api := client(r, sqs.NewFromConfig)
	// Without a page size SQS gives the first thousand, and no token for the rest.
	urls, err := collect(ctx, sqs.NewListQueuesPaginator(api, &sqs.ListQueuesInput{MaxResults: aws.Int32(1000)}),
		func(page *sqs.ListQueuesOutput) []string { return page.QueueUrls })
	return describe(urls, err, func(url string, b *body) {
		b.id = url[strings.LastIndex(url, "/")+1:]
		b.set("QueueUrl", url)
		b.merge(api.GetQueueAttributes(ctx,
			&sqs.GetQueueAttributesInput{
				QueueUrl: &url, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll},
			}))
		b.merge(api.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: &url}))
	})
}
