package aws

func eksArea() solvedArea {
	const cluster = "aws_eks_cluster"
	ofCluster := func(action, part, items string) listing {
		return eksAPI.get(action, "/clusters/{^Item}/"+part, items)
	}
	return solvedArea{file: "eks", root: InRegion, types: []solved{
		{
			name: cluster, list: eksAPI.get("ListClusters", "/clusters", "clusters"),
			id: "{Item}", key: "{Item}", reads: "DescribeCluster", holdsData: true,
			uncompared: "bootstrap_self_managed_addons access_config.bootstrap_cluster_creator_admin_permissions",
		},
		{
			name: "aws_eks_node_group", parent: cluster, list: ofCluster("ListNodegroups", "node-groups", "nodegroups"),
			id: "{^Item}:{Item}", key: "{Item}", reads: "DescribeNodegroup",
			scaled: []string{"scaling_config[0].desired_size"},
		},
		{
			name: "aws_eks_fargate_profile", parent: cluster,
			list: ofCluster("ListFargateProfiles", "fargate-profiles", "fargateProfileNames"),
			id:   "{^Item}:{Item}", key: "{Item}", reads: "DescribeFargateProfile",
		},
		{
			name: "aws_eks_addon", parent: cluster, list: ofCluster("ListAddons", "addons", "addons").rare(),
			id: "{^Item}:{Item}", key: "{Item}", reads: "DescribeAddon",
		},
		{
			name: "aws_eks_access_entry", parent: cluster,
			// A cluster that has only the aws-auth ConfigMap refuses to list them.
			list: ofCluster("ListAccessEntries", "access-entries", "accessEntries").
				noneIf("InvalidRequestException").rare(),
			id: "{^Item}:{Item}", key: "{Item#/}", reads: "DescribeAccessEntry",
			skip: skips(unowned("{Item}", ":role/aws-service-role/", "EKS made it for a service-linked role")),
		},
		{
			name: "aws_eks_access_policy_association", parent: "aws_eks_access_entry",
			list: eksAPI.get("ListAssociatedAccessPolicies",
				"/clusters/{^^Item}/access-entries/{^Item}/access-policies", "associatedAccessPolicies").rare(),
			id: "{^^Item}#{^Item}#{policyArn}", key: "{policyArn#/}",
		},
		{
			name: "aws_eks_pod_identity_association", parent: cluster,
			list: ofCluster("ListPodIdentityAssociations", "pod-identity-associations", "associations").rare(),
			id:   "{^Item},{associationId}", stateID: "{cluster_name},{association_id}",
			key: "{namespace}/{serviceAccount}", reads: "DescribePodIdentityAssociation",
			skip: skips(unowned("{ownerArn}", ".", "managed by an add-on")),
		},
	}}
}
