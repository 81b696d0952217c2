package infer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

func parse(text string) model.Object {
	v, _ := model.ParseJSON(text)
	object, _ := v.(model.Object)
	return object
}

// nodeOf reads "ADDRESS CONFIGURATION | COMPUTED". Each attribute of the configuration
// is required, tags is a map, and policy is a call of jsonencode.
func nodeOf(line string) Node {
	address, rest, _ := strings.Cut(line, " ")
	written, computed, _ := strings.Cut(rest, " | ")
	typeName, name, _ := strings.Cut(address, ".")
	at := model.Address{Type: typeName, Name: name}
	node := Node{
		Address: at, Block: at, Values: parse(written),
		Resource: &model.Resource{Attributes: parse(written)},
		Schema:   &schema.Resource{Attributes: map[string]*schema.Attribute{}},
	}
	model.MapLeaves(node.Values, nil, func(path model.Path, leaf model.Value) model.Value {
		node.Schema.Attributes[path[0].Name] = &schema.Attribute{Required: true}
		if path[0].Name != "tags" {
			node.Schema.Attributes[path.Dotted()] = &schema.Attribute{Required: true}
		}
		return leaf
	})
	for attribute, v := range parse(computed) {
		node.Values[attribute] = v
		node.Schema.Attributes[attribute] = &schema.Attribute{Computed: true}
	}
	if policy := node.Values["policy"]; policy != nil {
		node.Resource.Attributes["policy"] = model.Call{Function: "jsonencode", Arguments: model.List{policy}}
	}
	return node
}

func TestReferences(t *testing.T) {
	for name, c := range map[string]struct{ nodes, want []string }{
		"an id, an ARN, and an ARN in a document": {
			[]string{
				`aws_vpc.a {} | {"id": "vpc-0a1b2c", "arn": "arn:aws:vpc"}`,
				`aws_flow_log.a {"vpc_id": "vpc-0a1b2c", "target": "arn:aws:vpc", "policy": {"R": "arn:aws:vpc"}}`,
			},
			[]string{
				"aws_flow_log.a policy.R aws_vpc.a.arn", "aws_flow_log.a target aws_vpc.a.arn",
				"aws_flow_log.a vpc_id aws_vpc.a.id",
			},
		},
		"an id that only copies the configuration is no id": {
			nodes: []string{
				`aws_iam_user.a {"name": "web-app"} | {"id": "web-app"}`, `aws_ecs_service.a {"name": "web-app"}`,
			},
		},
		"the service breaks a tie between names": {
			[]string{
				`aws_eks_cluster.a {"name": "web"}`, `aws_ecs_cluster.a {"name": "web"}`,
				`aws_eks_addon.a {"cluster_name": "web"}`, `aws_emr_step.a {"cluster_name": "web"}`,
			},
			[]string{"aws_eks_addon.a cluster_name aws_eks_cluster.a.name"},
		},
		"the last word will do within a service alone": {
			[]string{
				`aws_backup_vault.a {"name": "main"}`,
				`aws_backup_plan.a {"target_vault_name": "main"}`, `aws_glacier_job.a {"target_vault_name": "main"}`,
			},
			[]string{"aws_backup_plan.a target_vault_name aws_backup_vault.a.name"},
		},
		"an object's own name, a version, a tag and a copied ARN are no names of another": {
			nodes: []string{
				`aws_apigatewayv2_stage.a {"name": "live"}`, `aws_api_gateway_stage.a {"stage_name": "live"}`,
				`aws_lambda_layer_version.a {} | {"version": "1"}`, `aws_kinesis_stream.a {"version_id": "1"}`,
				`aws_vpc.a {"tags": {"stage": "live"}}`,
				`aws_event_target.a {"arn": "arn:aws:q"}`,
				`aws_scheduler_schedule.a {"target": [{"arn": "arn:aws:q"}]}`,
			},
		},
		"a name is that of the same parent and region": {
			[]string{
				`aws_api_method.a {"resource_id": "1", "http_method": "GET", "region": "north"}`,
				`aws_api_method.b {"resource_id": "2", "http_method": "GET", "region": "north"}`,
				`aws_api_method.c {"resource_id": "2", "http_method": "GET", "region": "south"}`,
				`aws_api_integration.a {"resource_id": "2", "http_method": "GET", "region": "north"}`,
			},
			[]string{"aws_api_integration.a http_method aws_api_method.b.http_method"},
		},
		"a name is that of the same namespace, or of the kind and the namespace beside it": {
			[]string{
				`k_secret_v1.a {"metadata": [{"name": "db", "namespace": "a"}]}`,
				`k_secret_v1.b {"metadata": [{"name": "db", "namespace": "b"}]}`,
				`k_pod_v1.a {"metadata": [{"name": "p", "namespace": "b"}], "secret_key_ref": [{"name": "db"}]}`,
				`k_grant_v1.a {"subject": [{"kind": "Secret", "name": "db", "namespace": "a"}]}`,
			},
			[]string{
				"k_grant_v1.a subject.name k_secret_v1.a.metadata[0].name",
				"k_pod_v1.a secret_key_ref.name k_secret_v1.b.metadata[0].name",
			},
		},
		"a further id, and an id within a path": {
			[]string{
				`aws_api_rest.a {} | {"id": "k2j4h5g6", "root_resource_id": "r7t8y9u0"}`,
				`aws_api_route.a {"target": "apis/k2j4h5g6", "rest_id": "k2j4h5g6", "parent_id": "r7t8y9u0"}`,
			},
			[]string{
				"aws_api_route.a parent_id aws_api_rest.a.root_resource_id",
				"aws_api_route.a rest_id aws_api_rest.a.id", "aws_api_route.a target aws_api_rest.a.id",
			},
		},
		"a policy gives way in a cycle": {
			[]string{
				`aws_iam_role.a {"policy": {"R": "arn:aws:f"}} | {"arn": "arn:aws:r"}`,
				`aws_lambda_function.a {"role": "arn:aws:r"} | {"arn": "arn:aws:f"}`,
			},
			[]string{
				"R names aws_lambda_function.a literally: a reference would close a cycle.",
				"aws_lambda_function.a role aws_iam_role.a.arn",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var nodes []Node
			for _, line := range c.nodes {
				nodes = append(nodes, nodeOf(line))
			}
			References(nodes, nil)
			if diff := cmp.Diff(c.want, linksIn(nodes)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func linksIn(nodes []Node) []string {
	var links []string
	for _, node := range nodes {
		links = append(links, node.Resource.Comments...)
		model.MapLeaves(node.Resource.Attributes, nil, func(at model.Path, leaf model.Value) model.Value {
			if reference, ok := leaf.(model.Reference); ok {
				link := fmt.Sprintf("%s %s %s.%s", node.Address, at.Dotted(), reference.To, reference.Attribute)
				links = append(links, link)
			}
			return leaf
		})
	}
	slices.Sort(links)
	return links
}
