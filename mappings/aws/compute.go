package aws

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func computeArea() area {
	return area{file: "compute", root: InRegion, narrowedBy: VPCFlag, types: []*mappings.Type{
		{
			Name: "aws_instance",
			Drift: spellings(sameUserData,
				onlyIfRead("associate_public_ip_address", "cpu_options", "credit_specification")),
			Permissions: allow("ec2", "DescribeInstances", "DescribeInstanceAttribute",
				"DescribeInstanceCreditSpecifications", "DescribeInstanceTypes", "DescribeSpotInstanceRequests",
				"DescribeSubnets", "DescribeVolumes"),
			Aliases:    []mappings.Alias{{Type: "aws_spot_instance_request", ImportID: importID("{spot_instance_id}")}},
			Plain:      true,
			Key:        named(),
			Qualifiers: toldApartBy("PrivateIpAddress"),
			Skip:       skipDeleted("State/Name", "shutting-down", "terminated"),
			Reshape:    withARN("instance", reshapeInstance()),
			Adjust:     adjustInstance,
			Order:      []string{"ami", "instance_type", "subnet_id"},
			Rules: with(mappings.Rules{
				"subnet_id": refers("aws_subnet"), "vpc_security_group_ids": refersToSecurityGroup(),
				"iam_instance_profile": {mappings.RefersBy("aws_iam_instance_profile", "name")},
				"user_data":            {mappings.InFile(".txt")}, "user_data_base64": {mappings.InFile(".base64")},
				"tenancy": defaultText("default"), "source_dest_check": defaultTrue(),
				"instance_initiated_shutdown_behavior":    defaultText("stop"),
				"root_block_device.kms_key_id":            refersToKey(),
				"root_block_device.delete_on_termination": defaultTrue(),
				"metadata_options.http_endpoint":          defaultText("enabled"),
				"metadata_options.http_protocol_ipv6":     defaultText("disabled"),
				"metadata_options.instance_metadata_tags": defaultText("disabled"),
			}, mappings.OmitEmpty, "disable_api_stop", "disable_api_termination", "ebs_optimized", "monitoring",
				"enclave_options", "placement_partition_number", "root_block_device.encrypted",
				"root_block_device.iops", "root_block_device.throughput"),
		},
		{
			Name:           "aws_ebs_volume",
			Permissions:    allow("ec2", "DescribeVolumes", "DescribeInstances"),
			PreventDestroy: true,
			Key:            named(),
			Qualifiers:     toldApartBy("Instance/Tags/Name", "Attachments/0/Device", "AvailabilityZone"),
			Skip:           skipVolume,
			Reshape: withARN("volume",
				shape(copied("availability_zone", "size", "type=VolumeType", "iops", "throughput", "encrypted",
					"kms_key_id", "snapshot_id", "multi_attach_enabled", "outpost_arn", "volume_initialization_rate"))),
			Adjust: adjust(func(item *mappings.Item) { dropImpliedSpeed(item.Attributes, item.Values.Text("type")) }),
			Order:  []string{"availability_zone", "size"},
			Rules: with(mappings.Rules{"kms_key_id": refersToKey()}, mappings.OmitEmpty, "encrypted", "iops",
				"throughput"),
		},
		{
			Name:     "aws_volume_attachment",
			Parent:   "aws_ebs_volume",
			Set:      map[string]string{"volume_id": "{parent}"},
			ImportID: importID("{device_name}:{volume_id}:{instance_id}"),
			Key:      func(live *mappings.Live) string { return lastPart(live.Body.Text("Device")) },
			Skip:     likeParent(skipVolume),
			Reshape:  shape(copied("device_name=Device", "instance_id", "delete_on_termination")),
			Adjust: func(item *mappings.Item, live *mappings.Live) {
				if live.Body.Flag("delete_on_termination") {
					item.Warn("AWS deletes the volume with its instance, which an attachment cannot say: " +
						"a new attachment would leave it")
				}
			},
			Rules: mappings.Rules{"instance_id": refers("aws_instance")},
		},
	}}
}

func skipVolume(live *mappings.Live) mappings.Skip {
	if is("Attachments/*/AssociatedResource")(live.Body) {
		return mappings.Unowned.Because("attached to something that AWS manages, such as a Fargate task")
	}
	root := live.Body.Text("Instance.RootDeviceName")
	if root != "" && root == textAt(live.Body, "Attachments/0/Device") {
		return mappings.Unowned.Because("a root volume, which its instance manages")
	}
	return skipDeleted("State", "deleting", "deleted")(live)
}

// dropImpliedSpeed leaves out the speeds that AWS reports for a type of volume but does not let anyone set.
func dropImpliedSpeed(attributes model.Object, volumeType string) {
	if volumeType != "gp3" {
		delete(attributes, "throughput")
	}
	if !slices.Contains([]string{"gp3", "io1", "io2"}, volumeType) {
		delete(attributes, "iops")
	}
}

func reshapeInstance() func(*mappings.Live) {
	return shape(
		copied("ami=ImageId", "instance_type", "key_name", "subnet_id", "private_ip=PrivateIpAddress",
			"public_ip=PublicIpAddress", "ebs_optimized", "source_dest_check",
			"vpc_security_group_ids=SecurityGroups/*/GroupId", "hibernation=HibernationOptions/Configured",
			"tenancy=Placement/", "host_id=Placement/", "host_resource_group_arn=Placement/",
			"placement_group=Placement/GroupName", "placement_partition_number=Placement/PartitionNumber", "user_data",
			"user_data_base64", "disable_api_stop=DisableApiStop/Value",
			"disable_api_termination=DisableApiTermination/Value",
			"instance_initiated_shutdown_behavior=InstanceInitiatedShutdownBehavior/Value",
			"from_template=Tags/aws:ec2launchtemplate:id"),
		edited(lastPart, "iam_instance_profile=IamInstanceProfile/Arn"),
		converted(func(state model.Value) model.Value {
			return model.Bool(state == model.String("enabled") || state == model.String("pending"))
		}, "monitoring=Monitoring/State"),
		nested("root_block_device=RootVolume",
			copied("volume_id", "volume_size=Size", "volume_type", "iops", "throughput", "encrypted", "kms_key_id",
				"delete_on_termination"),
			converted(ownTags, "tags")),
		nested("metadata_options",
			copied("http_endpoint", "http_tokens", "http_put_response_hop_limit", "http_protocol_ipv6",
				"instance_metadata_tags")),
		nested("credit_specification=InstanceCreditSpecifications", copied("cpu_credits")),
		nested("enclave_options", copied("enabled")),
		nested("maintenance_options", copied("auto_recovery")),
		nested("private_dns_name_options",
			copied("hostname_type", "enable_resource_name_dns_a_record", "enable_resource_name_dns_aaaa_record")),
		nested("capacity_reservation_specification", copied("capacity_reservation_preference"),
			nested("capacity_reservation_target",
				copied("capacity_reservation_id", "capacity_reservation_resource_group_arn"))),
		when(hasOwnCPUOptions,
			nested("cpu_options", copied("core_count", "threads_per_core", "amd_sev_snp", "nested_virtualization"))),
		nested("instance_market_options=SpotRequest", fixed("market_type", model.String("spot")),
			nested("spot_options=.",
				copied("instance_interruption_behavior", "max_price=SpotPrice", "spot_instance_type=Type"))),
		firstInterface,
	)
}

func hasOwnCPUOptions(instance model.Object) bool {
	differs := func(option, usual string) bool {
		usual = instance.Text("VCpuInfo." + usual)
		return usual != "" && cmp.Or(instance.Text("CpuOptions."+option), usual) != usual
	}
	return differs("CoreCount", "DefaultCores") || differs("ThreadsPerCore", "DefaultThreadsPerCore") ||
		instance.Text("CpuOptions.AmdSevSnp") == "enabled" ||
		instance.Text("CpuOptions.NestedVirtualization") == "enabled"
}

// firstInterface carries what the provider takes from an instance's first network interface.
func firstInterface(instance, to model.Object) {
	for _, each := range instance.Objects("NetworkInterfaces") {
		if is("Attachment/DeviceIndex")(each) {
			to["more_interfaces"] = model.Bool(true)
			continue
		}
		if is("Groups")(each) {
			copied("vpc_security_group_ids=Groups/*/GroupId")(each, to)
			to["groups_unread"] = model.Bool(!is("SecurityGroups")(instance))
		}
		copied("primary_network_interface_id=NetworkInterfaceId", "source_dest_check",
			"ipv6_addresses=Ipv6Addresses/*/Ipv6Address")(each, to)
		for _, address := range each.Objects("PrivateIpAddresses") {
			if !address.Flag("Primary") {
				to["secondary_private_ips"] = append(to.List("secondary_private_ips"), address["PrivateIpAddress"])
			}
		}
		// The provider replaces the instance when this changes, as it does on every stop, and with every
		// Elastic IP. So it is written only where it shows a choice that the subnet would not make.
		public := is("Association/PublicIp")(each)
		elastic := !is("Association/IpOwnerId", "", "amazon")(each)
		if instance.Text("State.Name") == "running" && !elastic && public != instance.Flag("MapPublicIpOnLaunch") {
			to["associate_public_ip_address"] = model.Bool(public)
		}
	}
}

func adjustInstance(item *mappings.Item, live *mappings.Live) {
	adjust(
		pruned("maintenance_options", is("auto_recovery", "", "default")),
		pruned("capacity_reservation_specification",
			both(is("capacity_reservation_preference", "", "open"), not(is("capacity_reservation_target")))),
		pruned("private_dns_name_options",
			both(is("hostname_type", "", "ip-name"), not(is("enable_resource_name_dns_a_record")))),
	)(item, live)
	eachBlock(item.Attributes, "root_block_device", func(root model.Object) {
		dropImpliedSpeed(root, root.Text("volume_type"))
	})
	eachBlock(item.Attributes, "capacity_reservation_specification", func(reservation model.Object) {
		if reservation["capacity_reservation_target"] != nil {
			delete(reservation, "capacity_reservation_preference") // the two conflict
		}
	})
	if item.Attributes["user_data_base64"] != nil {
		const reason = "The provider imports user data as text, which this is not. " +
			"An edit takes effect once both are off this list."
		item.Ignore(model.PathTo("user_data"), reason)
		item.Ignore(model.PathTo("user_data_base64"), reason)
	}
	if live.Body.Flag("groups_unread") {
		item.Ignore(model.PathTo("vpc_security_group_ids"),
			"The API reports these only on the network interface, where the provider does not look.")
	}
	if live.Body["from_template"] != nil {
		item.Ignore(model.PathTo("launch_template"),
			"The instance was launched from a template, whose settings are written out here.")
	}
	if live.Body.Flag("more_interfaces") {
		item.Warn("it has further network interfaces, which are not written")
	}
}
