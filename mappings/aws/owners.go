package aws

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const cloudFormation = "CloudFormation"

// stackActions are what finding the objects of CloudFormation's stacks needs.
func stackActions() []string {
	return append(allow("cloudformation", "GetTemplate", "ListStackResources", "ListStacks"), "ec2:DescribeRegions")
}

// controllerTags are the keys of the tags that a controller puts on what it makes, and nobody else does.
var controllerTags = []struct{ controller, keys string }{
	{"an Auto Scaling group", "aws:autoscaling:groupName"},
	{cloudFormation, "aws:cloudformation:stack-name aws:cloudformation:stack-id"},
	{"an EC2 fleet", "aws:ec2:fleet-id"},
	{"a Spot fleet", "aws:ec2spot:fleet-request-id"},
	{"ECS", "AmazonECSCreated aws:ecs:clusterName aws:ecs:serviceName"},
	{"EKS", "aws:eks:cluster-name eks:eks-cluster-name eks:nodegroup-name"},
	{"EMR", "aws:elasticmapreduce:job-flow-id"},
	{"Kubernetes", `cluster.k8s.amazonaws.com/name ebs.csi.aws.com/cluster efs.csi.aws.com/cluster
		elbv2.k8s.aws/cluster karpenter.k8s.aws/ec2nodeclass karpenter.sh/nodepool
		kubernetes.io/created-for/pv/name kubernetes.io/service-name`},
}

// ControllerByTags names the controller whose mark is among some tags, or returns "".
func ControllerByTags(tags model.Object) string {
	for _, marks := range controllerTags {
		for key := range strings.FieldsSeq(marks.keys) {
			if tags[key] != nil {
				return marks.controller
			}
		}
	}
	return ""
}

// controllerOf names what made an object and goes on changing it, if that is not the user.
func controllerOf(body model.Object) string {
	if controller := ControllerByTags(body.Object("Tags")); controller != "" {
		return controller
	}
	switch {
	case body["Stack"] != nil:
		return cloudFormation
	case body.Flag("Operator.Managed"), body.Flag("RequesterManaged"), body.Text("ServiceManaged") != "",
		body["LinkedService"] != nil:
		return "an AWS service"
	case body.Object("Tags")["AmazonECSManaged"] != nil && body["VpcId"] != nil:
		return "ECS" // the user's Auto Scaling groups have this tag too, and no VpcId
	case madeByEKS.MatchString(body.Text("InstanceProfileName")):
		return "EKS"
	case body["SecurityGroupRuleId"] != nil && madeByKubernetes.MatchString(body.Text("Description")):
		return "Kubernetes"
	}
	return ""
}

var (
	// madeByEKS matches the name of a node group's instance profile, which has no tags.
	madeByEKS = regexp.MustCompile(`^eks-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// madeByKubernetes matches the description of a rule that a load balancer controller adds to the user's group.
	madeByKubernetes = regexp.MustCompile(`^(elbv2\.k8s\.aws/targetGroupBinding|kubernetes\.io/rule/nlb/)`)
)

// skipControlled skips an object if it, its instance or a parent is another controller's, or another account's.
func skipControlled(live *mappings.Live) mappings.Skip {
	for whose := ""; live != nil; live, whose = live.Parent, "part of what is " {
		if whose != "" && isZoneOfStack(live.Body) {
			break
		}
		if controller := controllerOf(live.Body); controller != "" {
			return mappings.Unowned.Because(whose + "managed by " + controller)
		}
		if controller := controllerOf(live.Body.Object("Instance")); controller != "" {
			return mappings.Unowned.Because("its instance is managed by " + controller)
		}
		if owner := live.Body.Text("OwnerId"); owner != "" && owner != live.Root.Owner {
			return mappings.Unowned.Because(whose + "shared by another account")
		}
	}
	return mappings.Skip{}
}

// isZoneOfStack holds for a hosted zone that a stack lists. That stack lists its own records too, and no others.
func isZoneOfStack(body model.Object) bool {
	return body["Stack"] != nil && begins("Id", "/hostedzone/")(body)
}

type skipper = func(*mappings.Live) mappings.Skip

func skipIf(holds test, class mappings.SkipClass, reason string) skipper {
	return func(live *mappings.Live) mappings.Skip {
		if holds(live.Body) {
			return class.Because(reason)
		}
		return mappings.Skip{}
	}
}

// likeParent skips a child for the reason that its parent is skipped.
func likeParent(skip skipper) skipper {
	return func(live *mappings.Live) mappings.Skip { return skip(live.Parent) }
}

// under applies a skip only to the children of parents that pass a test.
func under(holds test, skip skipper) skipper {
	return func(live *mappings.Live) mappings.Skip {
		if holds(live.Parent.Body) {
			return skip(live)
		}
		return mappings.Skip{}
	}
}

func skipDeleted(path string, states ...string) skipper {
	return skipIf(is(path, states...), mappings.Deleted, "deleted, although AWS still lists it")
}
