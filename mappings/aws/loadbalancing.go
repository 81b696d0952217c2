package aws

import (
	"cmp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func loadBalancingArea() area {
	return area{file: "load_balancing", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		loadBalancer(), listener(), listenerRule(), targetGroup(), targetGroupAttachment(),
	}}
}

func describing(things ...string) []string {
	for i := range things {
		things[i] = "Describe" + things[i]
	}
	return allow("elasticloadbalancing", things...)
}

func loadBalancer() *mappings.Type {
	logs := func(name string) part {
		return when(is("Attributes/"+name+".s3.bucket"), nested(name+"=Attributes",
			copied("bucket="+name+".s3.bucket", "prefix="+name+".s3.prefix"),
			flagged("true", "enabled="+name+".s3.enabled")))
	}
	return &mappings.Type{
		Name: "aws_lb",
		Drift: spellings(
			onlyIfRead("subnet_mapping", "enable_cross_zone_load_balancing", "dns_record_client_routing_policy",
				"idle_timeout", "client_keep_alive", "enable_http2"),
			switchedOff("access_logs", not(is("enabled"))), switchedOff("connection_logs", not(is("enabled"))),
			switchedOff("health_check_logs", not(is("enabled"))),
		),
		Permissions: describing("LoadBalancers", "LoadBalancerAttributes", "Tags"),
		Aliases:     also("aws_alb"),
		Plain:       true,
		Key:         firstSet("LoadBalancerName"),
		Reshape: shape(
			copied("arn=LoadBalancerArn", "name=LoadBalancerName", "load_balancer_type=Type", "dns_name",
				"zone_id=CanonicalHostedZoneId", "vpc_id", "ip_address_type", "security_groups",
				"customer_owned_ipv4_pool", "enforce_security_group_inbound_rules_on_private_link_traffic",
				"subnets=AvailabilityZones/*/SubnetId"),
			flagged("internal", "internal=Scheme"),
			flagged("true", "enable_deletion_protection=Attributes/deletion_protection.enabled",
				"enable_zonal_shift=Attributes/zonal_shift.config.enabled"),
			nested("ipam_pools", copied("ipv4_ipam_pool_id")),
			when(is("AvailabilityZones/*/LoadBalancerAddresses"), nested("subnet_mapping=AvailabilityZones",
				copied("subnet_id", "allocation_id=LoadBalancerAddresses/0/",
					"private_ipv4_address=LoadBalancerAddresses/0/", "ipv6_address=LoadBalancerAddresses/0/"))),
			logs("access_logs"), logs("connection_logs"), logs("health_check_logs"),
			when(not(is("Type", "application")),
				flagged("true", "enable_cross_zone_load_balancing=Attributes/load_balancing.cross_zone.enabled"),
				copied("dns_record_client_routing_policy=Attributes/dns_record.client_routing_policy",
					"secondary_ips_auto_assigned_per_subnet=Attributes/secondary_ips.auto_assigned.per_subnet")),
			when(is("Type", "application"),
				copied("idle_timeout=Attributes/idle_timeout.timeout_seconds",
					"client_keep_alive=Attributes/client_keep_alive.seconds",
					"desync_mitigation_mode=Attributes/routing.http.desync_mitigation_mode",
					"xff_header_processing_mode=Attributes/routing.http.xff_header_processing.mode"),
				flagged("true", "enable_http2=Attributes/routing.http2.enabled",
					"enable_waf_fail_open=Attributes/waf.fail_open.enabled",
					"drop_invalid_header_fields=Attributes/routing.http.drop_invalid_header_fields.enabled",
					"preserve_host_header=Attributes/routing.http.preserve_host_header.enabled",
					"enable_xff_client_port=Attributes/routing.http.xff_client_port.enabled",
					"enable_tls_version_and_cipher_suite_headers="+
						"Attributes/routing.http.x_amzn_tls_version_and_cipher_suite.enabled")),
		),
		Adjust: adjust(
			unwritten(is("subnet_mapping"), "subnets"),
			unreported(not(is("load_balancer_type", "gateway")), "enable_zonal_shift"),
			unreported(is("load_balancer_type", "network"), "dns_record_client_routing_policy"),
			unreported(is("load_balancer_type", "application"), "client_keep_alive", "desync_mitigation_mode",
				"drop_invalid_header_fields", "enable_http2", "enable_tls_version_and_cipher_suite_headers",
				"enable_waf_fail_open", "enable_xff_client_port", "idle_timeout", "preserve_host_header",
				"xff_header_processing_mode"),
			// Once it has a default to plan, the provider fills in these blocks too.
			func(item *mappings.Item) {
				unreported(func(model.Object) bool { return len(item.Lifecycle.Ignored) > 0 }, "connection_logs",
					"health_check_logs")(item)
			},
		),
		Rules: with(mappings.Rules{
			"subnets": refers("aws_subnet"), "security_groups": refersToSecurityGroup(),
			"subnet_mapping.subnet_id": refers("aws_subnet"), "subnet_mapping.allocation_id": refers("aws_eip"),
			"access_logs.bucket": refers("aws_s3_bucket"), "connection_logs.bucket": refers("aws_s3_bucket"),
			"health_check_logs.bucket": refers("aws_s3_bucket"),
			"ip_address_type":          defaultText("ipv4"), "idle_timeout": defaultNumber(60),
			"client_keep_alive": defaultNumber(3600), "enable_http2": defaultTrue(),
			"desync_mitigation_mode": defaultText("defensive"), "xff_header_processing_mode": defaultText("append"),
			"dns_record_client_routing_policy": defaultText("any_availability_zone"),
		}, mappings.OmitEmpty, "internal", "ipam_pools", "secondary_ips_auto_assigned_per_subnet"),
	}
}

func targetGroup() *mappings.Type {
	const health = "target_group_health."
	return &mappings.Type{
		Name: "aws_lb_target_group",
		Drift: spellings(
			switchedOff("stickiness", not(is("enabled"))),
			switchedOff("target_failover", not(is("on_unhealthy", "rebalance"))),
			onlyIfRead("target_health_state", "target_group_health", "ip_address_type", "protocol_version",
				"load_balancing_algorithm_type"),
		),
		Permissions: describing("TargetGroups", "TargetGroupAttributes", "Tags"),
		Aliases:     also("aws_alb_target_group"),
		Plain:       true,
		Key:         firstSet("TargetGroupName"),
		Reshape: shape(
			copied("arn=TargetGroupArn", "name=TargetGroupName", "target_type"),
			nested("health_check=.",
				copied("enabled=HealthCheckEnabled", "interval=HealthCheckIntervalSeconds",
					"timeout=HealthCheckTimeoutSeconds", "path=HealthCheckPath", "port=HealthCheckPort",
					"protocol=HealthCheckProtocol", "healthy_threshold=HealthyThresholdCount",
					"unhealthy_threshold=UnhealthyThresholdCount", "matcher=Matcher/HttpCode",
					"matcher=Matcher/GrpcCode")),
			when(is("TargetType", "lambda"),
				flagged("true", "lambda_multi_value_headers_enabled=Attributes/lambda.multi_value_headers.enabled")),
			when(not(is("TargetType", "lambda")),
				copied("port", "protocol", "vpc_id", "ip_address_type", "target_control_port",
					"deregistration_delay=Attributes/deregistration_delay.timeout_seconds",
					"load_balancing_cross_zone_enabled=Attributes/load_balancing.cross_zone.enabled")),
			when(is("Protocol", "HTTP", "HTTPS"),
				copied("protocol_version", "slow_start=Attributes/slow_start.duration_seconds",
					"load_balancing_algorithm_type=Attributes/load_balancing.algorithm.type",
					"load_balancing_anomaly_mitigation=Attributes/load_balancing.algorithm.anomaly_mitigation")),
			when(not(is("Protocol", "HTTP", "HTTPS")),
				copied("preserve_client_ip=Attributes/preserve_client_ip.enabled"),
				flagged("true", "proxy_protocol_v2=Attributes/proxy_protocol_v2.enabled",
					"connection_termination=Attributes/deregistration_delay.connection_termination.enabled")),
			when(is("Attributes/stickiness.enabled", "true"), nested("stickiness=Attributes",
				flagged("true", "enabled=stickiness.enabled"), copied("type=stickiness.type"),
				when(is("stickiness.type", "lb_cookie"),
					copied("cookie_duration=stickiness.lb_cookie.duration_seconds")),
				when(is("stickiness.type", "app_cookie"),
					copied("cookie_duration=stickiness.app_cookie.duration_seconds",
						"cookie_name=stickiness.app_cookie.cookie_name")))),
			when(is("Attributes/target_failover.on_unhealthy", "rebalance"), nested("target_failover=Attributes",
				copied("on_deregistration=target_failover.on_deregistration",
					"on_unhealthy=target_failover.on_unhealthy"))),
			when(is("Attributes/target_health_state.unhealthy.connection_termination.enabled", "false"),
				nested("target_health_state=Attributes",
					fixed("enable_unhealthy_connection_termination", model.Bool(false)),
					copied("unhealthy_draining_interval=target_health_state.unhealthy.draining_interval_seconds"))),
			when(hasOwnHealthMinimums,
				nested("target_group_health=Attributes", minimums(health, "dns_failover"),
					minimums(health, "unhealthy_state_routing"))),
		),
		Adjust: adjust(
			pruned("health_check", not(is("enabled"))), dropHTTPOnlyChecks,
			unreported(is("target_type", "lambda"), "deregistration_delay", "proxy_protocol_v2", "slow_start"),
		),
		Order: []string{"name", "port", "protocol", "vpc_id"},
		Rules: mappings.Rules{
			"vpc_id": refers("aws_vpc"), "target_type": defaultText("instance"), "ip_address_type": defaultText("ipv4"),
			"protocol_version":     defaultText("HTTP1"),
			"deregistration_delay": defaultText("300"), "load_balancing_algorithm_type": defaultText("round_robin"),
			"load_balancing_anomaly_mitigation": defaultText("off"),
			"load_balancing_cross_zone_enabled": defaultText("use_load_balancer_configuration"),
			"connection_termination":            {mappings.OmitEmpty},
			"stickiness.cookie_duration":        defaultNumber(86400),
			"health_check.enabled":              defaultTrue(), "health_check.port": defaultText("traffic-port"),
			"health_check.protocol": defaultText("HTTP"),
		},
	}
}

func minimums(prefix, name string) part {
	prefix += name + ".minimum_healthy_targets."
	return nested(name+"=.",
		copied("minimum_healthy_targets_count="+prefix+"count",
			"minimum_healthy_targets_percentage="+prefix+"percentage"))
}

func hasOwnHealthMinimums(group model.Object) bool {
	for name, value := range group.Object("Attributes") {
		if strings.HasPrefix(name, "target_group_health.") && value != model.String("1") &&
			value != model.String("off") {
			return true
		}
	}
	return false
}

func dropHTTPOnlyChecks(item *mappings.Item) {
	eachBlock(item.Attributes, "health_check", func(check model.Object) {
		if check.Text("protocol") == "TCP" {
			delete(check, "path")
			delete(check, "matcher")
		}
	})
}

func targetGroupAttachment() *mappings.Type {
	return &mappings.Type{
		Name:        "aws_lb_target_group_attachment",
		Parent:      "aws_lb_target_group",
		Permissions: append(describing("TargetHealth"), "ec2:DescribeInstances"),
		Aliases:     also("aws_alb_target_group_attachment"),
		Set:         map[string]string{"target_group_arn": "{parent}"},
		ImportID: func(target model.Object) string {
			if is("port")(target) {
				return importID("{target_group_arn},{target_id},{port}")(target)
			}
			return importID("{target_group_arn},{target_id}")(target)
		},
		Key: func(live *mappings.Live) string {
			return strings.TrimSuffix(cmp.Or(live.Body.Text("Instance.Tags.Name"),
				lastPart(live.Body.Text("Id")))+":"+live.Body.Text("Port"), ":")
		},
		Qualifiers: toldApartBy("Instance/PrivateIpAddress"),
		Skip: under(is("TargetType", "ip"),
			skipIf(is("Id"), mappings.Unowned,
				"an IP target: ECS and Kubernetes register these, and AWS does not say who did")),
		Reshape: shape(copied("target_id=Id", "port")),
		Rules: mappings.Rules{
			"target_group_arn": refersToARN("aws_lb_target_group"),
			"target_id":        {mappings.Refers("aws_instance"), mappings.RefersBy("aws_lb", "arn")},
		},
	}
}
