package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const reasonDefaultGroup = "a default group, which AWS made"

func clustersArea() solvedArea {
	otherEngine := unimportable("{Engine}", "^(docdb|neptune)$", "DocumentDB and Neptune have types of their own")
	ofProxy := func(action, items string) listing { return rdsAPI.call(action, items, "DBProxyName", "{^DBProxyName}") }
	minorVersions := spellings(alike("engine_version", isVersionOf))
	return solvedArea{file: "rds", root: InRegion, types: []solved{
		{
			name: "aws_rds_cluster", list: rdsAPI.call("DescribeDBClusters", "DBClusters.DBCluster"),
			id: "{DBClusterIdentifier}", key: "{DBClusterIdentifier}", holdsData: true,
			skip:  skips(deleted("{Status}"), otherEngine),
			reads: "DescribeGlobalClusters ListTagsForResource", drift: minorVersions,
			uncompared: "cluster_members delete_automated_backups enable_global_write_forwarding " +
				"enable_local_write_forwarding",
			rules: mappings.Rules{"vpc_security_group_ids": refersToSecurityGroup()},
			adjust: adjust(
				unwritten(always, "cluster_members"), // its instances refer to it
				unwritten(begins("db_cluster_parameter_group_name", "default."), "db_cluster_parameter_group_name"),
				warnOfFinalSnapshot,
			),
		},
		{
			name: "aws_rds_cluster_instance", list: rdsAPI.call("DescribeDBInstances", "DBInstances.DBInstance"),
			only: matching("{DBClusterIdentifier}", "."),
			id:   "{DBInstanceIdentifier}", key: "{DBInstanceIdentifier}",
			skip: skips(
				deleted("{DBInstanceStatus}"), otherEngine,
				unowned("{DBInstanceIdentifier}", "^application-autoscaling-", "a replica that a scaling policy made"),
				unowned("{Engine}", "^(mysql|postgres)$", "it comes with its Multi-AZ cluster"),
			),
			reads: "DescribeDBClusters ListTagsForResource", drift: minorVersions,
			adjust: adjust(
				unwritten(always, "engine_version"), // the cluster's decides
				unwritten(begins("db_parameter_group_name", "default."), "db_parameter_group_name"),
			),
		},
		{
			name: "aws_db_parameter_group",
			list: rdsAPI.call("DescribeDBParameterGroups", "DBParameterGroups.DBParameterGroup"),
			id:   "{DBParameterGroupName}", key: "{DBParameterGroupName}",
			skip:  skips(unowned("{DBParameterGroupName}", `^default\.`, reasonDefaultGroup)),
			reads: "DescribeDBParameters ListTagsForResource", public: parameterValues,
		},
		{
			name: "aws_rds_cluster_parameter_group",
			list: rdsAPI.call("DescribeDBClusterParameterGroups", "DBClusterParameterGroups.DBClusterParameterGroup"),
			id:   "{DBClusterParameterGroupName}", key: "{DBClusterParameterGroupName}",
			skip:  skips(unowned("{DBClusterParameterGroupName}", `^default\.`, reasonDefaultGroup)),
			reads: "DescribeDBClusterParameters ListTagsForResource", public: parameterValues,
		},
		{
			name: "aws_db_option_group",
			list: rdsAPI.call("DescribeOptionGroups", "OptionGroupsList.OptionGroup").
				noneIf("OptionGroupNotFoundFault").rare(),
			id: "{OptionGroupName}", key: "{OptionGroupName}", reads: "ListTagsForResource",
			skip: skips(unowned("{OptionGroupName}", "^default:", reasonDefaultGroup)),
		},
		{
			name: "aws_db_event_subscription",
			list: rdsAPI.call("DescribeEventSubscriptions", "EventSubscriptionsList.EventSubscription"),
			id:   "{CustSubscriptionId}", key: "{CustSubscriptionId}", reads: "ListTagsForResource",
		},
		{
			name: "aws_db_proxy", list: rdsAPI.call("DescribeDBProxies", "DBProxies.member"),
			id: "{DBProxyName}", key: "{DBProxyName}", skip: skips(deleted("{Status}")), reads: "ListTagsForResource",
		},
		{
			name: "aws_db_proxy_default_target_group", parent: "aws_db_proxy",
			list: ofProxy("DescribeDBProxyTargetGroups", "TargetGroups.member"), id: "{^DBProxyName}",
		},
		{
			name: "aws_db_proxy_target", parent: "aws_db_proxy",
			list: ofProxy("DescribeDBProxyTargets", "Targets.member"),
			// A cluster's instances are listed as targets too.
			only: matching("{Type}/{TrackedClusterId}", "^(TRACKED_CLUSTER/|RDS_INSTANCE/$)"),
			id:   "{^DBProxyName}/default/{Type}/{RdsResourceId}", key: "{RdsResourceId}",
		},
	}}
}

// parameterValues are an engine's settings, of which some are named like password_encryption.
func parameterValues(model.Object) []string { return []string{"parameter"} }

func warnOfFinalSnapshot(item *mappings.Item) {
	item.Warn("the provider imports skip_final_snapshot as true; after the import, " +
		"set it to false and name a final_snapshot_identifier")
}

// globalClustersArea is global, as every region lists the same ones.
func globalClustersArea() solvedArea {
	return solvedArea{file: "rds", root: InGlobal, types: []solved{{
		name: "aws_rds_global_cluster",
		list: rdsAPI.call("DescribeGlobalClusters", "GlobalClusters.GlobalClusterMember"),
		id:   "{GlobalClusterIdentifier}", key: "{GlobalClusterIdentifier}", reads: "ListTagsForResource",
		skip: skips(unimportable("{Engine}", "^(docdb|neptune)$", "DocumentDB and Neptune have types of their own")),
	}}}
}

func cacheArea() solvedArea {
	minorVersions := spellings(alike("engine_version", isVersionOf))
	return solvedArea{file: "elasticache", root: InRegion, types: []solved{
		{
			name: "aws_elasticache_cluster",
			list: cacheAPI.call("DescribeCacheClusters", "CacheClusters.CacheCluster"),
			id:   "{CacheClusterId}", key: "{CacheClusterId}", reads: "ListTagsForResource", drift: minorVersions,
			skip: skips(deleted("{CacheClusterStatus}"),
				unowned("{ReplicationGroupId}", ".", "a node of a replication group, which comes with it")),
		},
		{
			name: "aws_elasticache_replication_group",
			list: cacheAPI.call("DescribeReplicationGroups", "ReplicationGroups.ReplicationGroup"),
			id:   "{ReplicationGroupId}", key: "{ReplicationGroupId}",
			skip: skips(deleted("{Status}")), holdsData: true,
			scaledAs: "replication-group/{ReplicationGroupId}",
			scaled:   []string{"num_cache_clusters", "num_node_groups", "replicas_per_node_group"},
			reads:    "DescribeCacheClusters ListTagsForResource", drift: minorVersions,
			uncompared: "auth_token_update_strategy",
		},
		{
			name: "aws_elasticache_serverless_cache",
			list: cacheAPI.call("DescribeServerlessCaches", "ServerlessCaches.member").paged("NextToken", "").rare(),
			id:   "{ServerlessCacheName}", key: "{ServerlessCacheName}", skip: skips(deleted("{Status}")),
			reads: "ListTagsForResource", holdsData: true,
		},
		{
			name: "aws_elasticache_subnet_group",
			list: cacheAPI.call("DescribeCacheSubnetGroups", "CacheSubnetGroups.CacheSubnetGroup"),
			id:   "{CacheSubnetGroupName}", key: "{CacheSubnetGroupName}", reads: "ListTagsForResource",
			skip: skips(unowned("{CacheSubnetGroupName}", "^default$", reasonDefaultGroup)),
		},
		{
			name: "aws_elasticache_parameter_group",
			list: cacheAPI.call("DescribeCacheParameterGroups", "CacheParameterGroups.CacheParameterGroup").rare(),
			only: notMatching("{CacheParameterGroupName}", `^default\.`), // every account has dozens
			id:   "{CacheParameterGroupName}", key: "{CacheParameterGroupName}",
			reads: "DescribeCacheParameters ListTagsForResource", public: parameterValues,
		},
		{
			name: "aws_elasticache_user", list: cacheAPI.call("DescribeUsers", "Users.member"),
			only: notMatching("{UserId}", `^default($|\.)`),
			id:   "{UserId}", key: "{UserId}", skip: skips(deleted("{Status}")), reads: "ListTagsForResource",
		},
		{
			name: "aws_elasticache_user_group", list: cacheAPI.call("DescribeUserGroups", "UserGroups.member").rare(),
			id: "{UserGroupId}", key: "{UserGroupId}", skip: skips(deleted("{Status}")), reads: "ListTagsForResource",
		},
	}}
}
