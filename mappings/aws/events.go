package aws

import "github.com/import-infra/import-infra/mappings"

func eventsArea() solvedArea {
	const bus = "{event_bus_name#event-bus/}"
	return solvedArea{file: "events", root: InRegion, types: []solved{
		{
			name: "aws_cloudwatch_event_bus", list: eventsAPI.call("ListEventBuses", "EventBuses"),
			id: "{Name}", key: "{Name}", reads: "DescribeEventBus ListTagsForResource",
			skip: skips(builtIn("{Name}", "^default$", "the default event bus; its rules are exported")),
		},
		{
			name: "aws_cloudwatch_event_bus_policy", parent: "aws_cloudwatch_event_bus",
			list: eventsAPI.call("DescribeEventBus", "", "Name", "{^Name}"), only: matching("{Policy}", "."),
			id: "{^Name}", rules: mappings.Rules{"policy": policy()},
			aliases: []mappings.Alias{
				{Type: "aws_cloudwatch_event_permission", ImportID: importID("{event_bus_name}")},
			},
		},
		{
			name: "aws_cloudwatch_event_rule", parent: "aws_cloudwatch_event_bus",
			list: eventsAPI.call("ListRules", "Rules", "EventBusName", "{^Name}"),
			id:   "{^Name}/{Name}", stateID: bus + "/{name}", key: "{Name}",
			skip:  skips(unowned("{ManagedBy}", ".", "managed by an AWS service")),
			reads: "DescribeRule ListTagsForResource", uncompared: "is_enabled",
		},
		{
			name: "aws_cloudwatch_event_target", parent: "aws_cloudwatch_event_rule",
			list: eventsAPI.call("ListTargetsByRule", "Targets", "EventBusName", "{^^Name}", "Rule", "{^Name}"),
			id:   "{^^Name}/{^Name}/{Id}", stateID: bus + "/{rule}/{target_id}", key: "{Id}",
		},
		{
			name: "aws_cloudwatch_event_archive", list: eventsAPI.call("ListArchives", "Archives"),
			id: "{ArchiveName}", key: "{ArchiveName}", reads: "DescribeArchive", holdsData: true,
		},
		{
			name: "aws_cloudwatch_event_connection", list: eventsAPI.call("ListConnections", "Connections"),
			id: "{Name}", key: "{Name}", reads: "DescribeConnection",
		},
		{
			name: "aws_cloudwatch_event_api_destination",
			list: eventsAPI.call("ListApiDestinations", "ApiDestinations"),
			id:   "{Name}", key: "{Name}", reads: "DescribeApiDestination",
		},
		{
			name: "aws_scheduler_schedule_group",
			list: schedulerAPI.get("ListScheduleGroups", "/schedule-groups", "ScheduleGroups"),
			only: notMatching("{Name}", "^default$"),
			id:   "{Name}", key: "{Name}", skip: skips(deleted("{State}")),
			reads: "GetScheduleGroup ListTagsForResource",
		},
		{
			name: "aws_scheduler_schedule", list: schedulerAPI.get("ListSchedules", "/schedules", "Schedules"),
			id: "{GroupName}/{Name}", key: "{GroupName}/{Name}", reads: "GetSchedule",
		},
		{
			name: "aws_pipes_pipe", list: pipesAPI.get("ListPipes", "/v1/pipes", "Pipes").rare(),
			id: "{Name}", key: "{Name}", reads: "DescribePipe ListTagsForResource",
		},
	}}
}

func stepFunctionsArea() solvedArea {
	return solvedArea{file: "step_functions", root: InRegion, types: []solved{
		{
			name: "aws_sfn_state_machine", list: statesAPI.call("ListStateMachines", "stateMachines"),
			id: "{stateMachineArn}", key: "{name}", uncompared: "publish",
			reads: "DescribeStateMachine ListStateMachineVersions ListTagsForResource ValidateStateMachineDefinition",
		},
		{
			name: "aws_sfn_activity", list: statesAPI.call("ListActivities", "activities"),
			id: "{activityArn}", key: "{name}", reads: "DescribeActivity ListTagsForResource",
		},
	}}
}
