package aws

import "github.com/import-infra/import-infra/mappings"

func monitoringArea() solvedArea {
	alarms := func(kind string) listing {
		return cloudWatchAPI.call("DescribeAlarms", kind+"s.member", "AlarmTypes.member.1", kind)
	}
	ofLogGroup := mappings.Rules{"log_group_name": {mappings.RefersBy("aws_cloudwatch_log_group", "name")}}
	return solvedArea{file: "monitoring", root: InRegion, types: []solved{
		{
			name: "aws_cloudwatch_metric_alarm", list: alarms("MetricAlarm"),
			id: "{AlarmName}", key: "{AlarmName}", reads: "ListTagsForResource",
			skip: skips(
				unowned("{AlarmName}", "^TargetTracking-", "managed by a scaling policy"),
				unowned("{AlarmName}", "^(awseb-|ApplicationInsights/)", "managed by an AWS service"),
			),
		},
		{
			name: "aws_cloudwatch_composite_alarm", list: alarms("CompositeAlarm"),
			id: "{AlarmName}", key: "{AlarmName}", reads: "ListTagsForResource",
		},
		{
			name: "aws_cloudwatch_log_metric_filter", list: logsAPI.call("DescribeMetricFilters", "metricFilters"),
			id: "{logGroupName}:{filterName}", stateID: "{log_group_name}:{name}", key: "{logGroupName}/{filterName}",
			rules: ofLogGroup,
		},
		{
			name: "aws_cloudwatch_log_subscription_filter", parent: "aws_cloudwatch_log_group",
			list: logsAPI.call("DescribeSubscriptionFilters", "subscriptionFilters", "logGroupName", "{^LogGroupName}"),
			id:   "{^LogGroupName}|{filterName}", stateID: "{log_group_name}|{name}", key: "{filterName}",
			rules: ofLogGroup,
		},
		{
			name: "aws_cloudwatch_log_resource_policy",
			list: logsAPI.call("DescribeResourcePolicies", "resourcePolicies"),
			id:   "{policyName}", key: "{policyName}", rules: mappings.Rules{"policy_document": policy()},
			skip: skips(unowned("{policyName}", "^AWSLogDeliveryWrite", "managed by an AWS service")),
		},
		{
			name: "aws_cloudwatch_log_destination", list: logsAPI.call("DescribeDestinations", "destinations"),
			id: "{destinationName}", key: "{destinationName}", reads: "ListTagsForResource",
		},
	}}
}

// dashboardsArea is global, as every region lists the same dashboards.
func dashboardsArea() solvedArea {
	return solvedArea{file: "monitoring", root: InGlobal, types: []solved{{
		name: "aws_cloudwatch_dashboard", list: cloudWatchAPI.call("ListDashboards", "DashboardEntries.member"),
		id: "{DashboardName}", key: "{DashboardName}", reads: "GetDashboard",
	}}}
}

func auditArea() solvedArea {
	return solvedArea{file: "cloudtrail", root: InRegion, types: []solved{{
		name: "aws_cloudtrail",
		list: cloudTrailAPI.call("DescribeTrails", "trailList").with("includeShadowTrails", "false"),
		id:   "{TrailARN}", stateID: "{arn}", key: "{Name}",
		skip:  skips(unowned("{Name}", "^aws-controltower-", "managed by Control Tower")),
		reads: "GetTrailStatus GetEventSelectors GetInsightSelectors ListTags",
	}}}
}
