package aws

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/schema"
)

// unread lists, by type, the attributes that are never taken from AWS: those
// that only steer Terraform, those that say again what another attribute or
// resource says, and settings that are not supported. They are neither written
// nor compared with a state.
func unread(typeName string) string {
	return map[string]string{
		"aws_db_instance": `allow_major_version_upgrade apply_immediately blue_green_update
			delete_automated_backups final_snapshot_identifier identifier_prefix master_user_secret_kms_key_id
			password_wo password_wo_version restore_to_point_in_time s3_import skip_final_snapshot
			snapshot_identifier upgrade_storage_config`,
		"aws_dynamodb_table": `global_secondary_index.hash_key global_secondary_index.range_key
			global_secondary_index.warm_throughput global_table_witness import_table replica.consistency_mode
			replica.deletion_protection_enabled replica.kms_key_arn replica.point_in_time_recovery
			replica.propagate_tags restore_backup_arn restore_date_time restore_source_name restore_source_table_arn
			restore_to_latest_time warm_throughput`,
		"aws_ebs_volume":     "final_snapshot",
		"aws_ecr_repository": "force_delete",
		"aws_eip":            "address associate_with_private_ip ipam_pool_id",
		"aws_iam_policy":     "delay_after_policy_creation_in_ms",
		"aws_iam_role":       "force_detach_policies inline_policy managed_policy_arns",
		"aws_instance": `availability_zone ebs_block_device enable_primary_ipv6 ephemeral_block_device
			get_password_data instance_market_options.spot_options.valid_until ipv6_address_count launch_template
			network_interface placement_group_id primary_network_interface root_block_device.tags_all
			secondary_network_interface security_groups user_data_replace_on_change volume_tags`,
		"aws_kms_key":                    "bypass_policy_lockout_safety_check deletion_window_in_days",
		"aws_lb":                         "minimum_load_balancer_capacity",
		"aws_lb_target_group_attachment": "availability_zone quic_server_id",
		"aws_nat_gateway": "availability_zone_address.availability_zone_id " +
			"secondary_private_ip_address_count",
		"aws_network_acl":    "egress ingress",
		"aws_route53_record": "allow_overwrite",
		"aws_route_table":    "route",
		"aws_s3_bucket": `acceleration_status acl bucket_namespace bucket_prefix cors_rule grant lifecycle_rule
			logging object_lock_configuration policy replication_configuration request_payer
			server_side_encryption_configuration versioning website`,
		"aws_s3_bucket_versioning":   "mfa",
		"aws_security_group":         "egress ingress revoke_rules_on_delete",
		"aws_sns_topic_subscription": "confirmation_timeout_in_minutes endpoint_auto_confirms",
		"aws_subnet":                 "availability_zone_id ipv6_ipam_pool_id",
		"aws_volume_attachment":      "force_detach stop_instance_before_detaching",
		"aws_vpc":                    "ipv6_cidr_block_network_border_group",
		"aws_vpc_endpoint":           "auto_accept dns_options.private_dns_specified_domains subnet_configuration",
	}[typeName]
}

// unreadEverywhere is the same for attributes that many types have.
const unreadEverywhere = "expected_bucket_owner force_destroy ipv4_ipam_pool_id ipv4_netmask_length " +
	"ipv6_netmask_length name_prefix skip_destroy tags_all"

func omitUnread(t *mappings.Type, resource *schema.Resource) {
	with(t.Rules, mappings.Omit, strings.Fields(unread(t.Name))...)
	for attribute := range strings.FieldsSeq(unreadEverywhere) {
		if resource.Attributes[attribute] != nil {
			with(t.Rules, mappings.Omit, attribute)
		}
	}
}
