package aws

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func databaseArea() area {
	return area{file: "rds", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		{
			Name: "aws_db_instance",
			Drift: spellings(alike("engine_version", isVersionOf), sameBy(lastPart, "replicate_source_db"),
				alike("allocated_storage", hasGrown)),
			Permissions:    allow("rds", "DescribeDBInstances"),
			ImportID:       importID("{identifier}"),
			Plain:          true,
			PreventDestroy: true,
			Key:            byID,
			Skip: mappings.FirstOf(
				skipDeleted("DBInstanceStatus", "deleting"),
				skipIf(is("DBClusterIdentifier"), mappings.Unowned,
					"a member of a cluster, which is an aws_rds_cluster_instance"),
			),
			Reshape: shape(
				copied("id=DbiResourceId", "arn=DBInstanceArn", "identifier=DBInstanceIdentifier",
					"instance_class=DBInstanceClass", "engine", "engine_version", "engine_lifecycle_support",
					"license_model", "db_name", "username=MasterUsername", "address=Endpoint/", "port=Endpoint/",
					"allocated_storage", "max_allocated_storage", "storage_type", "iops", "storage_throughput",
					"storage_encrypted", "kms_key_id", "dedicated_log_volume", "availability_zone", "multi_az",
					"publicly_accessible", "network_type", "customer_owned_ip_enabled",
					"db_subnet_group_name=DBSubnetGroup/",
					"vpc_security_group_ids=VpcSecurityGroups/*/VpcSecurityGroupId",
					"parameter_group_name=DBParameterGroups/0/DBParameterGroupName",
					"option_group_name=OptionGroupMemberships/0/", "backup_retention_period", "backup_target",
					"backup_window=PreferredBackupWindow", "maintenance_window=PreferredMaintenanceWindow",
					"auto_minor_version_upgrade", "copy_tags_to_snapshot", "deletion_protection",
					"ca_cert_identifier=CACertificateIdentifier", "iam_database_authentication_enabled",
					"enabled_cloudwatch_logs_exports", "monitoring_interval", "monitoring_role_arn",
					"database_insights_mode", "performance_insights_enabled", "character_set_name",
					"nchar_character_set_name", "timezone", "custom_iam_instance_profile", "replica_mode",
					"replicate_source_db=ReadReplicaSourceDBInstanceIdentifier"),
				when(is("PerformanceInsightsEnabled"),
					copied("performance_insights_kms_key_id", "performance_insights_retention_period")),
				when(is("MasterUserSecret"), fixed("manage_master_user_password", model.Bool(true))),
				when(is("DomainMemberships/0/Domain"),
					copied("domain=DomainMemberships/0/", "domain_iam_role_name=DomainMemberships/0/IAMRoleName")),
				when(is("DomainMemberships/0/AuthSecretArn"),
					copied("domain_fqdn=DomainMemberships/0/FQDN", "domain_ou=DomainMemberships/0/OU",
						"domain_auth_secret_arn=DomainMemberships/0/AuthSecretArn",
						"domain_dns_ips=DomainMemberships/0/DnsIps")),
			),
			Adjust: adjust(
				unwritten(is("replicate_source_db"), "db_name", "username", "character_set_name",
					"manage_master_user_password"),
				unwritten(is("multi_az"), "availability_zone"),
				unwritten(begins("parameter_group_name", "default."), "parameter_group_name"),
				unwritten(begins("option_group_name", "default:"), "option_group_name"),
				unwritten(hasImpliedSpeed, "iops", "storage_throughput"),
				adjustDatabase, ignoreUpgradedVersion,
			),
			Order: []string{"identifier", "engine", "engine_version", "instance_class"},
			Rules: with(mappings.Rules{
				"db_subnet_group_name":   {mappings.RefersBy("aws_db_subnet_group", "name")},
				"vpc_security_group_ids": refersToSecurityGroup(),
				"kms_key_id":             refersToKey(), "performance_insights_kms_key_id": refersToKey(),
				"monitoring_role_arn": refersToARN("aws_iam_role"),
				"replicate_source_db": {mappings.RefersBy("aws_db_instance", "identifier"),
					mappings.RefersBy("aws_db_instance", "arn")},
				"manage_master_user_password": {mappings.NotReadBack}, "auto_minor_version_upgrade": defaultTrue(),
				"network_type": defaultText("IPV4"), "backup_target": defaultText("region"),
				"database_insights_mode": defaultText("standard"),
			}, mappings.OmitEmpty, "multi_az", "iops", "storage_throughput"),
		},
		{
			Name:        "aws_db_subnet_group",
			Permissions: allow("rds", "DescribeDBSubnetGroups", "ListTagsForResource"),
			Key:         byID,
			Skip: skipIf(is("DBSubnetGroupName", "default"), mappings.Unowned,
				"the default subnet group, which AWS made"),
			Reshape: shape(copied("name=DBSubnetGroupName", "arn=DBSubnetGroupArn", "vpc_id",
				"subnet_ids=Subnets/*/SubnetIdentifier"),
				verbatim("description=DBSubnetGroupDescription")),
			Rules: mappings.Rules{"subnet_ids": refers("aws_subnet"), "description": defaultText(managedByTerraform)},
		},
	}}
}

// hasImpliedSpeed holds for storage whose speed RDS reports, and refuses to be told.
func hasImpliedSpeed(database model.Object) bool {
	return is("storage_type", "gp2", "standard")(database) ||
		both(is("storage_type", "gp3"), both(is("iops", "3000"), is("storage_throughput", "125")))(database)
}

func adjustDatabase(item *mappings.Item) {
	// AWS knows nothing of this setting. An import makes it true, so anything else would plan an update.
	item.Attributes["skip_final_snapshot"] = model.Bool(true)
	item.Warn("the provider imports skip_final_snapshot as true; after the import, " +
		"set it to false and name a final_snapshot_identifier")
	if source, arn := item.Values.Text("replicate_source_db"), item.Values.Text("arn"); source != "" &&
		source == lastPart(source) && item.Values["db_subnet_group_name"] != nil {
		// Beside a subnet group the provider demands an ARN, which it takes for the same.
		item.Attributes["replicate_source_db"] = model.String(strings.TrimSuffix(arn, lastPart(arn)) + source)
	}
	if item.Values["replicate_source_db"] == nil && item.Values["manage_master_user_password"] == nil {
		item.Ignore(model.PathTo("password"),
			"AWS does not reveal the password. Supply it, and take it off this list, "+
				"to manage it or to rebuild the database.")
	}
}

// ignoreUpgradedVersion keeps a plan from undoing the minor upgrades that AWS makes by itself.
// The version cannot be cut to its major part: an import holds it in full, and would plan an update.
func ignoreUpgradedVersion(item *mappings.Item) {
	if item.Values.Flag("auto_minor_version_upgrade") && item.Values["engine_version"] != nil {
		item.Ignore(model.PathTo("engine_version"),
			"AWS upgrades the minor version by itself, and a plan would undo that. "+
				"Take it off this list to upgrade by hand.")
	}
}

// hasGrown holds where RDS has scaled the storage up, within its limit. The provider plans nothing for that.
func hasGrown(expected, live model.Object) bool {
	size := func(database model.Object, attribute string) float64 {
		number, _ := database[attribute].(model.Number)
		return number.Float()
	}
	grown := size(live, "allocated_storage")
	return size(expected, "allocated_storage") < grown && grown <= size(expected, "max_allocated_storage")
}
