package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// controllerOf names what made an object and goes on changing it, if that is not the user.
func controllerOf(body model.Object) string {
	tags := body.Object("Tags")
	for _, mark := range [][2]string{
		{"aws:autoscaling:groupName", "an Auto Scaling group"},
		{"aws:cloudformation:stack-name", "CloudFormation"},
		{"aws:cloudformation:stack-id", "CloudFormation"},
		{"aws:ec2:fleet-id", "an EC2 fleet"},
		{"aws:ec2spot:fleet-request-id", "a Spot fleet"},
		{"aws:eks:cluster-name", "EKS"},
		{"aws:elasticmapreduce:job-flow-id", "EMR"},
		{"ebs.csi.aws.com/cluster", "Kubernetes"},
		{"elbv2.k8s.aws/cluster", "Kubernetes"},
		{"karpenter.sh/nodepool", "Kubernetes"},
		{"kubernetes.io/created-for/pv/name", "Kubernetes"},
		{"kubernetes.io/service-name", "Kubernetes"},
	} {
		if tags[mark[0]] != nil {
			return mark[1]
		}
	}
	if body.Flag("Operator.Managed") || body.Flag("RequesterManaged") || body.Text("ServiceManaged") != "" ||
		body["LinkedService"] != nil {
		return "an AWS service"
	}
	return ""
}

// skipControlled skips an object if it, its instance or a parent is another controller's, or another account's.
func skipControlled(live *mappings.Live) mappings.Skip {
	for whose := ""; live != nil; live, whose = live.Parent, "part of what is " {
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
