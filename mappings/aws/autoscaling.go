package aws

import "github.com/import-infra/import-infra/mappings"

func autoScalingArea() solvedArea {
	const group = "aws_autoscaling_group"
	ofGroup := func(action, items string) listing {
		return autoScalingAPI.call(action, items+".member", "AutoScalingGroupName", "{^AutoScalingGroupName}")
	}
	ofNodeGroup := unowned("{Tags/eks:nodegroup-name}", ".", "managed by EKS")
	return solvedArea{file: "autoscaling", root: InRegion, types: []solved{
		{
			name: group, list: autoScalingAPI.call("DescribeAutoScalingGroups", "AutoScalingGroups.member"),
			id: "{AutoScalingGroupName}", key: "{AutoScalingGroupName}", scaled: []string{"desired_capacity"},
			skip: skips(deleted("{Status}"), ofNodeGroup), reads: "DescribeWarmPool",
			uncompared: "wait_for_capacity_timeout force_delete_warm_pool ignore_failed_scaling_activities " +
				"initial_lifecycle_hook instance_refresh",
		},
		{
			name: "aws_autoscaling_policy", parent: group, list: ofGroup("DescribePolicies", "ScalingPolicies"),
			id: "{^AutoScalingGroupName}/{PolicyName}", stateID: "{autoscaling_group_name}/{name}", key: "{PolicyName}",
			skip: skips(unowned("{PolicyName}", "^ECSManagedAutoScalingPolicy", "managed by ECS")),
		},
		{
			name: "aws_autoscaling_schedule", parent: group,
			list: ofGroup("DescribeScheduledActions", "ScheduledUpdateGroupActions"),
			id:   "{^AutoScalingGroupName}/{ScheduledActionName}", key: "{ScheduledActionName}",
			stateID: "{autoscaling_group_name}/{scheduled_action_name}",
			// AWS moves a recurring action's start to its next occurrence.
			adjust: adjust(unwritten(is("recurrence"), "start_time")), uncompared: "start_time",
		},
		{
			name: "aws_autoscaling_lifecycle_hook", parent: group,
			list: ofGroup("DescribeLifecycleHooks", "LifecycleHooks"),
			id:   "{^AutoScalingGroupName}/{LifecycleHookName}", stateID: "{autoscaling_group_name}/{name}",
			key: "{LifecycleHookName}",
			skip: skips(
				unowned("{LifecycleHookName}", "^ecs-managed-draining", "managed by ECS"),
				unowned("{LifecycleHookName}", "^CodeDeploy-managed-", "managed by CodeDeploy"),
			),
		},
		{
			name: "aws_launch_template", list: ec2API.call("DescribeLaunchTemplates", "launchTemplates.item"),
			id: "{launchTemplateId}", key: "{launchTemplateName}", reads: "DescribeLaunchTemplateVersions",
			skip: skips(ofNodeGroup,
				unowned("{launchTemplateName}", `^karpenter\.k8s\.aws/`, "managed by Kubernetes"),
				unowned("{operator/managed}", "true", "managed by an AWS service")),
			rules: mappings.Rules{"vpc_security_group_ids": refersToSecurityGroup()},
		},
		{
			name: "aws_launch_configuration",
			list: autoScalingAPI.call("DescribeLaunchConfigurations", "LaunchConfigurations.member"),
			id:   "{LaunchConfigurationName}", key: "{LaunchConfigurationName}", reads: "ec2:DescribeImages",
		},
		{
			name: "aws_key_pair", list: ec2API.call("DescribeKeyPairs", "keySet.item", "IncludePublicKey", "true"),
			id: "{keyName}", key: "{keyName}", keep: "{publicKey}", adjust: writePublicKey, uncompared: "public_key",
		},
		{
			name: "aws_placement_group", list: ec2API.call("DescribePlacementGroups", "placementGroupSet.item").rare(),
			id: "{groupName}", key: "{groupName}", skip: skips(deleted("{state}")),
		},
	}}
}

// writePublicKey puts the key that EC2 lists in place of the stand-in, which the provider does not read.
func writePublicKey(item *mappings.Item, live *mappings.Live) {
	if key := live.Body["publicKey"]; key != nil {
		supply(item, "public_key", key, mappings.ReasonNotReadBack)
	}
}
