package aws

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

func dynamoDBListers() map[string]lister { return map[string]lister{"aws_dynamodb_table": listTables} }

func listTables(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	api := client(r, dynamodb.NewFromConfig)
	names, err := collect(ctx, dynamodb.NewListTablesPaginator(api, nil),
		func(page *dynamodb.ListTablesOutput) []string { return page.TableNames })
	return describe(names, err, func(name string, b *body) {
		b.identify(&name)
		described, err := api.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &name})
		if b.fail(err) || !b.expect(described.Table != nil) {
			return
		}
		b.merge(described.Table, nil)
		addTableSettings(ctx, api, described.Table, b)
		addKeyManager(ctx, r, described.Table.SSEDescription, b)
		capacity := described.Table.ProvisionedThroughput
		if capacity != nil && aws.ToInt64(capacity.ReadCapacityUnits) > 0 {
			b.set("ScalableDimensions", r.scaledTables(ctx)[name])
		}
	})
}

// scaledTables returns, by table, the capacities that Application Auto Scaling moves.
func (r *region) scaledTables(ctx context.Context) map[string][]string {
	dimensions, _ := rememberNamed(&r.memory, "scaled tables", func() (map[string][]string, error) {
		targets, err := r.pages(ctx, declarations.Call{
			Service: declarations.Service{
				ID: "Application Auto Scaling", Name: "application-autoscaling",
				Protocol: declarations.JSON11, Version: "AnyScaleFrontendService",
			},
			Action: "DescribeScalableTargets", Input: model.Object{"ServiceNamespace": model.String("dynamodb")},
			Items: "ScalableTargets", Next: "NextToken",
		})
		if err != nil {
			r.addCaveat("a table's capacity is written as it stands, even if a scaler moves it", err)
		}
		byTable := map[string][]string{}
		for _, target := range targets {
			table, _, _ := strings.Cut(strings.TrimPrefix(target.Get("ResourceId").Str, "table/"), "/")
			byTable[table] = append(byTable[table], target.Get("ScalableDimension").Str)
			slices.Sort(byTable[table])
		}
		return byTable, nil
	})
	return dimensions
}

// addTableSettings does without what an archived or departing table answers "not found" for.
func addTableSettings(ctx context.Context, api *dynamodb.Client, table *types.TableDescription, b *body) {
	retired := []types.TableStatus{types.TableStatusArchived, types.TableStatusArchiving, types.TableStatusDeleting}
	merge := func(output any, err error) {
		if !isAbsent(err) || !slices.Contains(retired, table.TableStatus) {
			b.merge(output, err)
		}
	}
	merge(api.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &b.id}))
	merge(api.DescribeContinuousBackups(ctx, &dynamodb.DescribeContinuousBackupsInput{TableName: &b.id}))
	tags, err := tableTags(ctx, api, table.TableArn)
	merge(struct{ Tags []types.Tag }{tags}, err)
}

// addKeyManager says whose the table's key is. One that may not be read is the
// user's: AWS's own are open to the whole account.
func addKeyManager(ctx context.Context, r *region, encryption *types.SSEDescription, b *body) {
	if encryption == nil || encryption.KMSMasterKeyArn == nil {
		return
	}
	key, err := r.kms().DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: encryption.KMSMasterKeyArn})
	if isDenied(err) || isAbsent(err) || b.fail(err) {
		return
	}
	if b.expect(key.KeyMetadata != nil) {
		b.set("KeyManager", key.KeyMetadata.KeyManager)
	}
}

// tableTags pages by itself: the SDK has no paginator for this call.
func tableTags(ctx context.Context, api *dynamodb.Client, arn *string) (tags []types.Tag, _ error) {
	for input := (&dynamodb.ListTagsOfResourceInput{ResourceArn: arn}); ; {
		page, err := api.ListTagsOfResource(ctx, input)
		if err != nil {
			return nil, err
		}
		tags = append(tags, page.Tags...)
		if aws.ToString(page.NextToken) == "" {
			return tags, nil
		}
		input.NextToken = page.NextToken
	}
}
