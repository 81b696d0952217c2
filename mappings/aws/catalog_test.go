package aws_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/aws"
	"github.com/import-infra/import-infra/mappings/model"
)

// The bodies here have forms that AWS's API describes and moto does not give.

var loadCatalog = sync.OnceValues(aws.Catalog)

// convert makes an item of a body, under a parent's if there is one.
func convert(t *testing.T, typeName, parent, body string) (*mappings.Catalog, *mappings.Item) {
	t.Helper()
	catalog, err := loadCatalog()
	if err != nil {
		t.Fatal(err)
	}
	declared := catalog.Type("aws_" + typeName)
	root := discover.Root{Kind: aws.InRegion, ID: "eu-west-1", Name: "eu-west-1", Owner: "111111111111", Mode: "aws"}
	object := &discover.Object{Type: declared.Name, Root: root, ID: "x", Body: body}
	if parent != "" {
		object.Parent = &discover.Object{Type: declared.Parent, Root: root, ID: "parent", Body: parent}
	}
	items, err := catalog.Convert(&discover.Inventory{Objects: []*discover.Object{object}},
		mappings.Selection{Types: []*mappings.Type{declared}})
	if err != nil {
		t.Fatal(err)
	}
	return catalog, items[0]
}

func TestWhatIsNotTheUsersIsSkippedWithItsReason(t *testing.T) {
	for _, c := range []struct{ typeName, parent, body, reason string }{
		{"iam_policy", "", `{"Arn": "arn:aws:iam::aws:policy/ReadOnlyAccess"}`, "managed by AWS"},
		{"kms_key", "", `{"KeyManager": "AWS"}`, "managed by AWS"},
		{"subnet", "", `{"OwnerId": "222222222222"}`, "another account"},
		{"route", `{"InDefaultVpc": true,
			"Associations": [{"Main": true}]}`, `{"DestinationCidrBlock": "0.0.0.0/0",
			"GatewayId": "igw-1"}`, "default VPC"},
		{"route", `{}`, `{"DestinationPrefixListId": "pl-1", "GatewayId": "vpce-1"}`, "VPC endpoint"},
		{"route", `{}`, `{"GatewayId": "VpcLattice", "Origin": "CreateRoute"}`, "VPC Lattice"},
		{"lb", "", `{"VpcId": "vpc-1", "Tags": {"AmazonECSManaged": "true"}}`, "ECS"},
		{"security_group", "", `{"Tags": {"eks:nodegroup-name": "n"}}`, "EKS"},
		{"iam_instance_profile", "", `{"InstanceProfileName": "eks-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"}`, "EKS"},
		{"vpc_security_group_ingress_rule", `{}`,
			`{"SecurityGroupRuleId": "r", "Description": "elbv2.k8s.aws/targetGroupBinding=shared"}`, "Kubernetes"},
		{"route", `{}`, `{"Origin": "EnableVgwRoutePropagation"}`, "added by AWS"},
		{"s3_bucket_policy", `{"Tags": {"aws:cloudformation:stack-name": "s"}}`, `{"Policy": "{}"}`, "CloudFormation"},
		{"volume_attachment", `{"Instance": {"Tags": {"aws:autoscaling:groupName": "g"}}}`, `{}`, "Auto Scaling"},
		{"dynamodb_table", "", `{"Replicas": [{"RegionName": "ap-south-1"}]}`, "--region ap-south-1"},
		{"db_instance", "", `{"DBClusterIdentifier": "aurora"}`, "cluster"},
		{"sns_topic_subscription", `{}`, `{"SubscriptionArn": "PendingConfirmation"}`, "not confirmed"},
	} {
		if _, item := convert(t, c.typeName, c.parent, c.body); !strings.Contains(item.Skip.Reason, c.reason) {
			t.Errorf("%s %s is skipped for %q, want %q", c.typeName, c.body, item.Skip.Reason, c.reason)
		}
	}
}

func TestWhatAWSReportsButWouldRefuseIsNotWritten(t *testing.T) {
	const running = `"State": {"Name": "running"}, "NetworkInterfaces": [{"Association": {"PublicIp": "192.0.2.1",
		"IpOwnerId": `
	for _, c := range []struct{ typeName, parent, body, has, lacks string }{
		{"ebs_volume", "", `{"VolumeType": "gp2", "Iops": 100}`, `"gp2"`, "iops"},
		{"db_instance", "", `{"StorageType": "gp3", "Iops": 3000, "StorageThroughput": 125}`, `"gp3"`, "iops"},
		{"cloudwatch_log_group", "", `{"LogGroupClass": "ESSENTIALS"}`, "region", "ESSENTIALS"},
		{"vpc_security_group_ingress_rule", `{}`, `{"Description": ""}`, `"description":""`, "port"},
		{"vpc_security_group_ingress_rule", `{}`, `{"IpProtocol": "-1"}`, "ip_protocol", "description"},
		{"instance", "", `{` + running + `"amazon"}}]}`, `"associate_public_ip_address":true`, "cpu_options"},
		{"instance", "", `{` + running + `"111111111111"}}]}`, "region", "associate_public_ip_address"},
		{"nat_gateway", "", `{"AvailabilityMode": "zonal", "ConnectivityType": "public", "SubnetId": "subnet-1",
			"VpcId": "vpc-1"}`, "subnet-1", "vpc-1"},
		{"vpc_security_group_ingress_rule", `{}`, `{"IpProtocol": "-1", "FromPort": -1, "GroupOwnerId": "1",
			"ReferencedGroupInfo": {"GroupId": "sg-2", "UserId": "2"}}`, `"2/sg-2"`, "from_port"},
		{"sns_topic_subscription", `{}`, `{"Protocol": "https",
			"Endpoint": "https://me:hunter2@example.test/in"}`, "example.test", "hunter2"},
	} {
		_, item := convert(t, c.typeName, c.parent, c.body)
		if written := item.Identity + model.JSON(item.Attributes); !strings.Contains(written, c.has) ||
			strings.Contains(written, c.lacks) {
			t.Errorf("%s is written as %s, want %s and no %s", c.typeName, written, c.has, c.lacks)
		}
	}
}

func TestOnlyAnotherMeaningIsDrift(t *testing.T) {
	const policy = `{"Policy":
		"{\"Statement\":[{\"Action\":\"s3:GetObject\",` +
		`\"Principal\":{\"AWS\":\"arn:aws:iam::222222222222:root\"}}]}"}`
	const forward = `{"DefaultActions": [{"Type": "forward", "TargetGroupArn": "a",
		"ForwardConfig": {"TargetGroups": [{"TargetGroupArn": "a", "Weight": 1}]}}]}`
	for _, c := range []struct {
		typeName, parent, body, state string
		drifts                        bool
	}{
		{"s3_bucket_policy", `{}`, policy, `{"policy": "{\"Statement\":[{\"Sid\":\"\",\"Action\":[\"s3:GetObject\"],` +
			`\"Principal\":{\"AWS\":\"222222222222\"}}]}"}`, false},
		{
			"s3_bucket_policy", `{}`, policy,
			`{"policy": "{\"Statement\":[{\"Action\":[\"s3:GetObject\"],\"Principal\":{\"AWS\":\"333333333333\"}}]}"}`,
			true,
		},
		{"subnet", "", `{"Tags": {"a": "1", "env": "prod"}}`, `{"tags": {"a": "1"}, "tags_all": {"a": "1",
			"env": "prod"}}`, false},
		{"subnet", "", `{"Tags": {"a": "1", "env": "test"}}`, `{"tags": {"a": "1"}, "tags_all": {"a": "1",
			"env": "prod"}}`, true},
		{"lb_listener", `{}`, forward, `{"default_action": [{"type": "forward", "target_group_arn": "a",
			"forward": []}]}`, false},
		{"lb_listener", `{}`, forward, `{"default_action": [{"type": "forward", "target_group_arn": "b",
			"forward": []}]}`, true},
		{"db_instance", "", `{"AllocatedStorage": 30, "MaxAllocatedStorage": 50}`,
			`{"allocated_storage": 20, "max_allocated_storage": 50}`, false},
		{"db_instance", "", `{"AllocatedStorage": 30}`, `{"allocated_storage": 20}`, true},
		{"instance", "", `{"UserData": "hi"}`, `{"user_data_base64": "aGk="}`, false},
		{"instance", "", `{"UserData": "ho"}`, `{"user_data_base64": "aGk="}`, true},
	} {
		catalog, item := convert(t, c.typeName, c.parent, c.body)
		var state model.Object
		if err := state.UnmarshalJSON([]byte(c.state)); err != nil {
			t.Fatal(err)
		}
		if found, err := catalog.Compare(mappings.Expected{Attributes: state}, item); err != nil ||
			(len(found.Changes) > 0) != c.drifts {
			t.Errorf("%s %s against %s: changes %v, error %v", c.typeName, c.state, c.body, found.Changes, err)
		}
	}
}

func TestWhatAWSMovesOrLeavesOutIsIgnoredByName(t *testing.T) {
	const forward = `{"DefaultActions": [{"Type": "forward", "ForwardConfig": {"TargetGroups": [{"TargetGroupArn": "a"`
	const groups = "default_action[0].forward[0].target_group"
	for _, c := range []struct {
		typeName, parent, body, path string
		ignored                      bool
	}{
		{"db_instance", "", `{"EngineVersion": "16.3", "AutoMinorVersionUpgrade": true}`, "engine_version", true},
		{"db_instance", "", `{"EngineVersion": "16.3", "AutoMinorVersionUpgrade": false}`, "engine_version", false},
		{"lb_listener", `{}`, forward + `}]}}]}`, groups, true},
		{"lb_listener", `{}`, forward + `, "Weight": 0}]}}]}`, groups, false},
	} {
		_, item := convert(t, c.typeName, c.parent, c.body)
		isPath := func(ignored model.Ignored) bool { return ignored.Path.String() == c.path }
		if slices.ContainsFunc(item.Lifecycle.Ignored, isPath) != c.ignored {
			t.Errorf("%s %s ignores %v", c.typeName, c.body, item.Lifecycle.Ignored)
		}
	}
}

func TestARealNameBeatsTheNameTag(t *testing.T) {
	const body = `{"Tags": {"Name": "label"}, "GroupName": "x", "LoadBalancerName": "x", "TargetGroupName": "x",
		"Aliases": [{"AliasName": "alias/x"}]}`
	for typeName := range strings.FieldsSeq(`security_group lb lb_target_group s3_bucket db_instance db_subnet_group
		dynamodb_table sqs_queue sns_topic cloudwatch_log_group ecr_repository kms_key`) {
		if _, item := convert(t, typeName, "", body); item.Identity != "x" {
			t.Errorf("%s has the key %q", typeName, item.Identity)
		}
	}
}
