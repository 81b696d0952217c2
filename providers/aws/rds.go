package aws

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func rdsListers() map[string]lister {
	return map[string]lister{"aws_db_instance": listDatabases, "aws_db_subnet_group": listDatabaseSubnetGroups}
}

func (r *region) rds() *rds.Client { return client(r, rds.NewFromConfig) }

func listDatabases(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	databases, err := collect(ctx, rds.NewDescribeDBInstancesPaginator(r.rds(), nil),
		func(page *rds.DescribeDBInstancesOutput) []types.DBInstance { return page.DBInstances })
	return describe(databases, err, func(database types.DBInstance, b *body) {
		b.identify(database.DBInstanceIdentifier)
		if database.DBSubnetGroup != nil {
			b.set("VpcId", database.DBSubnetGroup.VpcId)
		}
	})
}

func listDatabaseSubnetGroups(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	groups, err := collect(ctx, rds.NewDescribeDBSubnetGroupsPaginator(r.rds(), nil),
		func(page *rds.DescribeDBSubnetGroupsOutput) []types.DBSubnetGroup { return page.DBSubnetGroups })
	return describe(groups, err, func(group types.DBSubnetGroup, b *body) {
		b.identify(group.DBSubnetGroupName)
		b.merge(r.rds().ListTagsForResource(ctx, &rds.ListTagsForResourceInput{ResourceName: group.DBSubnetGroupArn}))
	})
}
