package aws

import (
	"context"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

// isSupported reports whether a type lists objects with such an ARN. Its listing then has the
// last word: an index goes on showing what is deleted, and a listing that fails is reported itself.
func (s *source) isSupported(name arn.ARN) bool {
	for _, each := range knownKinds().byService[name.Service] {
		found := each.resource.FindStringSubmatch(name.Resource)
		if len(found) == 1 || (found != nil && s.wasListed(each.typeName, found[1])) {
			return true
		}
	}
	return false
}

type listedID struct{ typeName, id string }

func (s *source) noteListed(typeName string, objects []*discover.Object) {
	for _, object := range objects {
		s.listed.Store(listedID{typeName, object.ID}, true)
	}
}

func (s *source) wasListed(typeName, id string) bool {
	_, listed := s.listed.Load(listedID{typeName, id})
	return listed
}

// These match "service:resource".
var (
	stockObjects = regexp.MustCompile(`^(` + strings.Join([]string{
		`apprunner:autoscalingconfiguration/DefaultConfiguration/.*`,
		`athena:workgroup/primary`,
		`athena:datacatalog/AwsDataCatalog`,
		`memorydb:(user/default|acl/open-access|parametergroup/default\..*)`,
		`rds:secgrp:default`,
		`s3:storage-lens/default-account-dashboard`,
		`xray:(sampling-rule|group)/Default`,
	}, "|") + `)$`)
	dataObjects = regexp.MustCompile(`^(` + strings.Join([]string{
		`backup:recovery-point`,
		`ec2:(snapshot|spot-instances-request)`,
		`ecs:(task|container-instance)`,
		`elasticache:snapshot`,
		`rds:(snapshot|cluster-snapshot|auto-backup|cluster-auto-backup)`,
		`ssm:(session|automation-execution|managed-instance)`,
		`states:execution`,
	}, "|") + `)[:/]`)
)

// whyUnowned returns the reason why an object that a census saw is not the user's to manage, or "".
func (s *source) whyUnowned(ctx context.Context, root discover.Root, entry indexed) string {
	kind := entry.name.Service + ":" + entry.name.Resource
	if controller := declarations.ControllerByTags(entry.tags); controller != "" {
		return "managed by " + controller
	}
	switch {
	case s.claimsIn(ctx, root).ownsARN(entry.name):
		return "managed by CloudFormation"
	case stockObjects.MatchString(kind):
		return "made by AWS in every account"
	case dataObjects.MatchString(kind):
		return "a backup or a running job, and not configuration"
	case strings.HasPrefix(kind, "ec2:network-interface/"):
		if s.regions[root.ID].dependentInterfaces(ctx)[lastPart(kind)] {
			return "a network interface that comes with something else"
		}
	}
	return ""
}

// dependentInterfaces returns the ids of those that a service made, and of instances' first ones.
// If they cannot be listed, each counts as the user's.
func (r *region) dependentInterfaces(ctx context.Context) map[string]bool {
	ids, _ := rememberNamed(&r.memory, "dependent interfaces", func() (map[string]bool, error) {
		input := &ec2.DescribeNetworkInterfacesInput{MaxResults: ec2Page()}
		all, err := collect(ctx, ec2.NewDescribeNetworkInterfacesPaginator(r.ec2(), input),
			func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
				return page.NetworkInterfaces
			})
		ids := map[string]bool{}
		for _, each := range all {
			isFirst := each.Attachment != nil && aws.ToInt32(each.Attachment.DeviceIndex) == 0
			isPlain := each.InterfaceType == types.NetworkInterfaceTypeInterface
			ids[aws.ToString(each.NetworkInterfaceId)] = isFirst || !isPlain || aws.ToBool(each.RequesterManaged)
		}
		return ids, err
	})
	return ids
}
