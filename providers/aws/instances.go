package aws

import (
	"context"
	"encoding/base64"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func instanceListers() map[string]lister {
	return map[string]lister{
		"aws_instance": listInstances, "aws_ebs_volume": listVolumes, "aws_volume_attachment": listVolumeAttachments,
	}
}

func listInstances(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	instances, err := r.instances(ctx)
	return describe(instances, err, func(instance types.Instance, b *body) {
		b.identify(instance.InstanceId)
		// Neither is ever written, and an account may have thousands.
		if tagged(instance.Tags, "aws:autoscaling:groupName") != "" || isTerminated(instance) {
			return
		}
		addInstanceAttributes(ctx, r, b)
		addRootVolume(ctx, r, instance, b)
		addLaunchDefaults(ctx, r, instance, b)
		if request := aws.ToString(instance.SpotInstanceRequestId); request != "" {
			found, err := r.ec2().DescribeSpotInstanceRequests(ctx,
				&ec2.DescribeSpotInstanceRequestsInput{SpotInstanceRequestIds: []string{request}})
			if !isAbsent(err) && !b.fail(err) && len(found.SpotInstanceRequests) > 0 {
				found.SpotInstanceRequests[0].LaunchSpecification = nil // it repeats the instance, user data and all
				b.set("SpotRequest", found.SpotInstanceRequests[0])
			}
		}
	})
}

func isTerminated(instance types.Instance) bool {
	return instance.State != nil && instance.State.Name == types.InstanceStateNameTerminated
}

func addInstanceAttributes(ctx context.Context, r *region, b *body) {
	read := func(name types.InstanceAttributeName) *ec2.DescribeInstanceAttributeOutput {
		output, err := r.ec2().DescribeInstanceAttribute(ctx,
			&ec2.DescribeInstanceAttributeInput{InstanceId: &b.id, Attribute: name})
		if b.fail(err) {
			return &ec2.DescribeInstanceAttributeOutput{}
		}
		return output
	}
	b.set("DisableApiStop", read(types.InstanceAttributeNameDisableApiStop).DisableApiStop)
	b.set("DisableApiTermination", read(types.InstanceAttributeNameDisableApiTermination).DisableApiTermination)
	b.set("InstanceInitiatedShutdownBehavior",
		read(types.InstanceAttributeNameInstanceInitiatedShutdownBehavior).InstanceInitiatedShutdownBehavior)
	if data := read(types.InstanceAttributeNameUserData).UserData; data != nil && data.Value != nil {
		// Text is kept as text, so that whoever reviews a snapshot sees what it holds.
		if decoded, err := base64.StdEncoding.DecodeString(*data.Value); err == nil && utf8.Valid(decoded) {
			b.set("UserData", string(decoded))
		} else {
			b.set("UserDataBase64", data.Value)
		}
	}
}

// addLaunchDefaults adds what the instance would get from its subnet and its type.
func addLaunchDefaults(ctx context.Context, r *region, instance types.Instance, b *body) {
	subnets, err := r.subnetsByID(ctx)
	b.fail(err)
	b.set("MapPublicIpOnLaunch", subnets[aws.ToString(instance.SubnetId)].MapPublicIpOnLaunch)
	found, err := rememberNamed(&r.memory, string(instance.InstanceType),
		func() (*ec2.DescribeInstanceTypesOutput, error) {
			return r.ec2().DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{
				InstanceTypes: []types.InstanceType{instance.InstanceType},
			})
		})
	if b.fail(err) || len(found.InstanceTypes) == 0 {
		return
	}
	b.set("VCpuInfo", found.InstanceTypes[0].VCpuInfo)
	if aws.ToBool(found.InstanceTypes[0].BurstablePerformanceSupported) {
		b.merge(r.ec2().DescribeInstanceCreditSpecifications(ctx,
			&ec2.DescribeInstanceCreditSpecificationsInput{InstanceIds: []string{b.id}}))
	}
}

func addRootVolume(ctx context.Context, r *region, instance types.Instance, b *body) {
	volumes, err := r.volumes(ctx)
	b.fail(err)
	for _, device := range instance.BlockDeviceMappings {
		if device.Ebs == nil || aws.ToString(device.DeviceName) != aws.ToString(instance.RootDeviceName) {
			continue
		}
		for _, volume := range where(volumes,
			func(v types.Volume) bool { return aws.ToString(v.VolumeId) == aws.ToString(device.Ebs.VolumeId) }) {
			b.set("RootVolume", struct {
				types.Volume
				DeleteOnTermination *bool
			}{volume, device.Ebs.DeleteOnTermination})
		}
	}
}

func listVolumes(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	volumes, err := r.volumes(ctx)
	return describe(volumes, err, func(volume types.Volume, b *body) {
		b.identify(volume.VolumeId)
		if len(volume.Attachments) > 0 {
			r.addInstance(ctx, b, volume.Attachments[0].InstanceId)
		}
	})
}

// listVolumeAttachments leaves out an attachment to what AWS manages, which names no instance.
func listVolumeAttachments(_ context.Context, _ *region, volume gjson.Result) ([]*discover.Object, error) {
	attachments := volume.Get(`Attachments.#(State!="detached")#|#(InstanceId%"?*")#`)
	return within(attachments, func(attachment gjson.Result, b *body) {
		b.identify(text(attachment, "InstanceId"))
	})
}
