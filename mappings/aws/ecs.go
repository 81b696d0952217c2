package aws

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func ecsArea() solvedArea {
	return solvedArea{file: "ecs", root: InRegion, types: []solved{
		{
			name: "aws_ecs_cluster", list: ecsAPI.call("ListClusters", "clusterArns"),
			id: "{Item#/}", stateID: "{name}", key: "{Item#/}",
			skip:  skips(unowned("{Item#/}", `^AWSBatch-|_Batch_[0-9a-f-]{36}$`, "managed by AWS Batch")),
			reads: "DescribeClusters ListTagsForResource",
		},
		{
			name: "aws_ecs_cluster_capacity_providers", parent: "aws_ecs_cluster",
			list: ecsAPI.call("DescribeClusters", "clusters").with("clusters", `["{^Item}"]`),
			only: matching("{capacityProviders/0}", "."),
			id:   "{^Item#/}", stateID: "{cluster_name}",
		},
		{
			name: "aws_ecs_service", parent: "aws_ecs_cluster",
			list: ecsAPI.call("ListServices", "serviceArns", "cluster", "{^Item}").with("maxResults", "100"),
			id:   "{^Item#/}/{Item#/}", stateID: "{cluster#/}/{name}", key: "{Item#/}",
			scaledAs: "service/{^Item#/}/{Item#/}", scaled: []string{"desired_count"},
			reads:      "DescribeServices ListTagsForResource",
			uncompared: "wait_for_steady_state sigint_rollback triggers",
			adjust:     adjust(unwritten(begins("iam_role", "/aws-service-role/"), "iam_role")),
			relink:     followRevision,
			drift:      spellings(sameBy(afterSlash, "cluster", "task_definition", "iam_role")),
		},
		{
			name: "aws_ecs_task_definition",
			list: ecsAPI.call("ListTaskDefinitions", "taskDefinitionArns", "status", "ACTIVE"),
			id:   "{Item}", stateID: "{arn}", key: "{Item#/%:}", versionOf: "{Item#/%:}",
			reads: "DescribeTaskDefinition ListTagsForResource", uncompared: "track_latest", listOnly: true,
			exports: "revision",
		},
		{
			name: "aws_ecs_capacity_provider",
			list: ecsAPI.call("DescribeCapacityProviders", "capacityProviders").rare(),
			only: notMatching("{name}", "^FARGATE(_SPOT)?$"),
			id:   "{capacityProviderArn}", key: "{name}",
			skip:  skips(deleted("{status}")),
			reads: "ListTagsForResource",
		},
	}}
}

// followRevision makes a service run each new revision of its task definition, if it runs the one that is written.
func followRevision(attributes model.Object, exportsOf func(model.Address) map[string]string) {
	parts, _ := attributes["task_definition"].(model.Template)
	if len(parts) != 2 {
		return
	}
	definition, refers := parts[0].(model.Reference)
	if refers && model.Text(parts[1]) == ":"+exportsOf(definition.To)["revision"] {
		attributes["task_definition"] = model.Template{
			model.Reference{To: definition.To, Attribute: "family"}, model.String(":"),
			model.Reference{To: definition.To, Attribute: "revision"},
		}
	}
}

func afterSlash(text string) string { return text[strings.LastIndex(text, "/")+1:] }

func scalingArea() solvedArea {
	const target = "{^ServiceNamespace}/{^ResourceId}/{^ScalableDimension}"
	const inState = "{service_namespace}/{resource_id}/{scalable_dimension}"
	ofTarget := []string{
		"ServiceNamespace", "{^ServiceNamespace}", "ResourceId", "{^ResourceId}",
		"ScalableDimension", "{^ScalableDimension}",
	}
	// A call may answer with what the namespace's other targets have.
	isOfTarget := sameText("{ResourceId} {ScalableDimension}", "{^ResourceId} {^ScalableDimension}")
	return solvedArea{file: "scaling", root: InRegion, types: []solved{
		{
			name: "aws_appautoscaling_target",
			list: scalingAPI.call("DescribeScalableTargets", "ScalableTargets").each("ServiceNamespace",
				"ecs", "dynamodb", "rds", "lambda", "ec2"),
			// A region refuses the namespace of a service that it lacks.
			also: scalingAPI.call("DescribeScalableTargets", "ScalableTargets").noneIf("ValidationException").
				each("ServiceNamespace", "appstream", "cassandra", "comprehend", "custom-resource", "elasticache",
					"elasticmapreduce", "kafka", "neptune", "sagemaker", "workspaces"),
			id: "{ServiceNamespace}/{ResourceId}/{ScalableDimension}", stateID: inState,
			key:   "{ResourceId}/{ScalableDimension#:}",
			reads: "ListTagsForResource",
		},
		{
			name: "aws_appautoscaling_policy", parent: "aws_appautoscaling_target",
			list: scalingAPI.call("DescribeScalingPolicies", "ScalingPolicies", ofTarget...), only: isOfTarget,
			id: target + "/{PolicyName}", stateID: inState + "/{name}", key: "{PolicyName}",
			rules: refersToTarget(),
		},
		{
			name: "aws_appautoscaling_scheduled_action", parent: "aws_appautoscaling_target",
			list: scalingAPI.call("DescribeScheduledActions", "ScheduledActions", ofTarget...), only: isOfTarget,
			id: target + "/{ScheduledActionName}", stateID: inState + "/{name}", key: "{ScheduledActionName}",
			noImporter: true,
		},
	}}
}

func refersToTarget() mappings.Rules {
	return mappings.Rules{"resource_id": {mappings.RefersBy("aws_appautoscaling_target", "resource_id")}}
}
