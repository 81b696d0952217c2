package aws

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func dynamoDBArea() area {
	projection := copied("name=IndexName", "projection_type=Projection/", "non_key_attributes=Projection/")
	capacity := copied("read_capacity=ProvisionedThroughput/ReadCapacityUnits",
		"write_capacity=ProvisionedThroughput/WriteCapacityUnits")
	limits := when(hasRequestLimits,
		nested("on_demand_throughput", copied("max_read_request_units", "max_write_request_units")))
	const recovery = "ContinuousBackupsDescription/PointInTimeRecoveryDescription"
	return area{file: "dynamodb", root: InRegion, types: []*mappings.Type{{
		Name: "aws_dynamodb_table",
		Permissions: append(allow("dynamodb", "ListTables", "DescribeTable", "DescribeTimeToLive",
			"DescribeContinuousBackups", "ListTagsOfResource"),
			"kms:DescribeKey", "application-autoscaling:DescribeScalableTargets"),
		Drift:          mappings.Drift{Respell: respellScaled},
		Plain:          true,
		PreventDestroy: true,
		Key:            byID,
		Skip:           mappings.FirstOf(skipDeleted("TableStatus", "DELETING"), skipReplica),
		Reshape: shape(
			copied("name=TableName", "arn=TableArn", "deletion_protection_enabled", "billing_mode=BillingModeSummary/",
				"table_class=TableClassSummary/"),
			when(is("StreamSpecification/StreamEnabled"),
				copied("stream_enabled=StreamSpecification/", "stream_view_type=StreamSpecification/")),
			tableKeys, capacity, limits,
			nested("attribute=AttributeDefinitions", copied("name=AttributeName", "type=AttributeType")),
			nested("global_secondary_index=GlobalSecondaryIndexes", projection, capacity, limits,
				nested("key_schema", copied("attribute_name", "key_type"))),
			nested("local_secondary_index=LocalSecondaryIndexes", projection, tableKeys),
			nested("ttl=TimeToLiveDescription", copied("attribute_name"),
				flagged("ENABLED", "enabled=TimeToLiveStatus")),
			nested("point_in_time_recovery="+recovery, copied("recovery_period_in_days"),
				flagged("ENABLED", "enabled=PointInTimeRecoveryStatus")),
			when(is("SSEDescription/Status", "ENABLED", "UPDATING"), nested("server_side_encryption=.",
				fixed("enabled", model.Bool(true)),
				when(not(is("KeyManager", "AWS")), copied("kms_key_arn=SSEDescription/KMSMasterKeyArn")))),
			nested("replica=Replicas", copied("region_name")),
			copied("scaled=ScalableDimensions"),
		),
		Adjust: func(item *mappings.Item, live *mappings.Live) {
			pruned("ttl", not(is("enabled")))(item)
			pruned("point_in_time_recovery", not(is("enabled")))(item)
			adjustReplicas(item)
			ignoreScaled(item, live.Body.List("scaled"))
		},
		Order: []string{"name", "billing_mode", "hash_key", "range_key"},
		Rules: with(mappings.Rules{
			"billing_mode": defaultText("PROVISIONED"), "table_class": defaultText("STANDARD"),
			"server_side_encryption.kms_key_arn":             refersToKey(),
			"point_in_time_recovery.recovery_period_in_days": defaultNumber(35),
		}, mappings.OmitEmpty, "read_capacity", "write_capacity", "global_secondary_index.read_capacity",
			"global_secondary_index.write_capacity"),
	}}}
}

func tableKeys(from, to model.Object) {
	for _, key := range from.Objects("KeySchema") {
		to[strings.ToLower(key.Text("KeyType"))+"_key"] = key["AttributeName"]
	}
}

// hasRequestLimits passes over -1, which is how DynamoDB says that there is none.
func hasRequestLimits(table model.Object) bool {
	return !is("OnDemandThroughput/MaxReadRequestUnits", "", "0", "-1")(table) ||
		!is("OnDemandThroughput/MaxWriteRequestUnits", "", "0", "-1")(table)
}

// skipReplica gives a global table one owner: the first of its regions by name.
func skipReplica(live *mappings.Live) mappings.Skip {
	first := live.Root.Name
	for _, replica := range live.Body.Objects("Replicas") {
		first = min(first, replica.Text("RegionName"))
	}
	if first != live.Root.Name {
		return mappings.Unowned.Because("a replica of a global table, which is exported with --region " + first)
	}
	return mappings.Skip{}
}

func adjustReplicas(item *mappings.Item) {
	replicas, _ := item.Attributes["replica"].(model.Blocks)
	replicas = slices.DeleteFunc(replicas, func(replica model.Value) bool {
		return model.Equal(replica, model.Object{"region_name": item.Values["region"]})
	})
	delete(item.Attributes, "replica")
	if len(replicas) > 0 {
		item.Attributes["replica"] = replicas
		item.Ignore(model.PathTo("replica"),
			"Each replica's own settings are in its region, and were not read. "+
				"Write them before taking this off the list.")
	}
}

const reasonScaledIndex = "A scaler moves an index's capacity, and this list cannot reach into a set. " +
	"Take this off it to edit an index."

// ignoreScaled leaves to Application Auto Scaling the capacities that are registered with it.
func ignoreScaled(item *mappings.Item, dimensions model.List) {
	for _, dimension := range dimensions {
		switch model.Text(dimension) {
		case "dynamodb:table:ReadCapacityUnits":
			item.Ignore(model.PathTo("read_capacity"), reasonScaled)
		case "dynamodb:table:WriteCapacityUnits":
			item.Ignore(model.PathTo("write_capacity"), reasonScaled)
		default:
			item.Ignore(model.PathTo("global_secondary_index"), reasonScaledIndex)
		}
	}
}

// respellScaled keeps those capacities out of drift reports, also where there is no code to say so.
func respellScaled(expected model.Object, live *mappings.Item) {
	for _, ignored := range live.Lifecycle.Ignored {
		switch name := ignored.Path[0].Name; ignored.Reason {
		case reasonScaled:
			expected[name] = live.Values[name]
		case reasonScaledIndex:
			for _, index := range expected.Objects(name) {
				copyCapacity(index, live.Values.Objects(name))
			}
		}
	}
}

func copyCapacity(index model.Object, live []model.Object) {
	if i := slices.IndexFunc(live, is("name", index.Text("name"))); i >= 0 {
		maps.Copy(index, live[i].Pick("read_capacity", "write_capacity"))
	}
}
