package aws

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/aws"
)

func TestEachTypeWithTagsHasARowOfKindsAndEachRowAType(t *testing.T) {
	catalog, err := declarations.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	hasRow := map[string]bool{}
	for line := range strings.Lines(kindsText) {
		name, _, _ := strings.Cut(line, " ")
		hasRow["aws_"+name] = true
		if name != "#" && catalog.Type("aws_"+name) == nil {
			t.Errorf("kinds.txt has %s, which is not declared", name)
		}
	}
	for _, declared := range catalog.Types {
		resource, _ := catalog.Table.Resource(declared.Name)
		if resource.Attributes["tags"] != nil && declared.Parent == "" && !hasRow[declared.Name] {
			t.Errorf("%s needs a row in kinds.txt, or the census calls its objects unsupported", declared.Name)
		}
	}
}

func TestAnARNThatUnsupportedTypesShareCountsOnlyIfItWasListed(t *testing.T) {
	s := &source{}
	s.listed.Store(listedID{"aws_service_discovery_http_namespace", "ns-http"}, true)
	for text, want := range map[string]bool{
		"servicediscovery:eu-west-1:1:namespace/ns-http":          true,
		"servicediscovery:eu-west-1:1:namespace/ns-private":       false,
		"elasticloadbalancing:eu-west-1:1:loadbalancer/app/web/1": true,
		"elasticloadbalancing:eu-west-1:1:loadbalancer/classic":   false,
		"s3:::assets":                      true,
		"s3:eu-west-1:1:accesspoint/front": false,
	} {
		name, err := arn.Parse("arn:aws:" + text)
		if err != nil || s.isSupported(name) != want {
			t.Errorf("%s: supported is not %t (%v)", text, want, err)
		}
	}
}

func TestAPhysicalIDClaimsItsObjectAndNoOther(t *testing.T) {
	const ecs = "arn:aws:ecs:eu-west-1:1:"
	for _, c := range []struct{ stackType, physicalID, typeName, parent, own, other string }{
		{"EC2::Route", "rtb-1|::/0", "route", "rtb-1", "::/0", "0.0.0.0/0"},
		{"ECR::Repository", "app", "ecr_repository", "", "app", "shop/app"},
		{"ECS::Service", ecs + "service/a/web", "ecs_service", "a", "a/web", "b/web"},
		{"ECS::TaskDefinition", ecs + "task-definition/a:3", "ecs_task_definition", "",
			ecs + "task-definition/a:3", ecs + "task-definition/b:3"},
		{"Events::Rule", "nightly", "cloudwatch_event_rule", "default", "default/nightly", "default/daily"},
		{"IAM::RolePolicy", "read|app", "iam_role_policy", "app", "read", "write"},
		{"Logs::MetricFilter", "errors", "cloudwatch_log_metric_filter", "", "/app:errors", "/errors:all"},
		{"WAFv2::IPSet", "office|1a|REGIONAL", "wafv2_ip_set", "", "1a/office/REGIONAL", "2b/office/REGIONAL"},
	} {
		owned := claims{}
		owned.add(stackResource{stack: "s", typeName: c.stackType, physicalID: c.physicalID}, template{})
		request := discover.Request{Kind: discover.Kind{Type: "aws_" + c.typeName}}
		if c.parent != "" {
			request.Parent = &discover.Object{ID: c.parent}
		}
		own, other := owned.on(request, &discover.Object{ID: c.own}), owned.on(request, &discover.Object{ID: c.other})
		if own != "s" || other != "" {
			t.Errorf("%s: %s is of stack %q, and %s of %q", c.physicalID, c.own, own, c.other, other)
		}
	}
}
