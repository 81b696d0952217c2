package aws

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func dynamoDBListers() map[string]lister { return map[string]lister{"aws_dynamodb_table": listTables} }

func listTables(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	api := client(r, dynamodb.NewFromConfig)
	names, err := collect(ctx, dynamodb.NewListTablesPaginator(api, nil),
		func(page *dynamodb.ListTablesOutput) []string { return page.TableNames })
	return describe(names, err, func(name string, b *body) {
		b.identify(&name)
		described, err := api.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &name})
		if b.fail(err) || described.Table == nil {
			return
		}
		b.merge(described.Table, nil)
		b.merge(api.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &name}))
		b.mergeIfAny(api.DescribeContinuousBackups(ctx, &dynamodb.DescribeContinuousBackupsInput{TableName: &name}))
		if encryption := described.Table.SSEDescription; encryption != nil && encryption.KMSMasterKeyArn != nil {
			// A key that may not be read is the user's: AWS's own are open to the whole account.
			if key, err := r.kms().DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: encryption.KMSMasterKeyArn}); !isDenied(err) && !isAbsent(err) && !b.fail(err) {
				b.set("KeyManager", key.KeyMetadata.KeyManager)
			}
		}
		tags, err := tableTags(ctx, api, described.Table.TableArn)
		b.fail(err)
		b.set("Tags", tags)
	})
}

// tableTags pages by itself: the SDK has no paginator for this call.
func tableTags(ctx context.Context, api *dynamodb.Client, arn *string) (tags []types.Tag, _ error) {
	for input := (&dynamodb.ListTagsOfResourceInput{ResourceArn: arn}); ; {
		page, err := api.ListTagsOfResource(ctx, input)
		if err != nil {
			return nil, err
		}
		if tags = append(tags, page.Tags...); aws.ToString(page.NextToken) == "" {
			return tags, nil
		}
		input.NextToken = page.NextToken
	}
}
