package platformtest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
)

// ec2Items answers with a set. An entry is its fields and then its tags: "vpcId=vpc-1 :Name=main".
func ec2Items(set string, entries ...string) awsAnswer {
	body := "<r><" + set + ">"
	for _, entry := range entries {
		var fields, tags string
		for field := range strings.FieldsSeq(entry) {
			name, value, _ := strings.Cut(field, "=")
			if key, isTag := strings.CutPrefix(name, ":"); isTag {
				tags += fmt.Sprintf("<item><key>%s</key><value>%s</value></item>", key, value)
			} else {
				fields += fmt.Sprintf("<%s>%s</%[1]s>", name, value)
			}
		}
		body += "<item>" + fields + "<tagSet>" + tags + "</tagSet></item>"
	}
	return answering(body + "</" + set + "></r>")
}

func TestAWSTwinsAreToldApartByWhatAPersonWouldSay(t *testing.T) {
	f := serveAWS(t)
	f.on("DescribeVpcs", ec2Items("vpcSet", "vpcId=vpc-1 :Name=prod", "vpcId=vpc-2 :Name=test"))
	subnets := []string{
		"subnetId=s1 vpcId=vpc-1 cidrBlock=10.0.1.0/24 :Name=private",
		"subnetId=s2 vpcId=vpc-1 cidrBlock=10.0.2.0/24 :Name=private",
		"subnetId=s3 vpcId=vpc-2 cidrBlock=10.0.2.0/24 :Name=private",
		"subnetId=s4 vpcId=vpc-1 cidrBlock=10.0.4.0/24 :Name=public",
	}
	f.on("DescribeSubnets", ec2Items("subnetSet", subnets...))
	f.on("DescribeSecurityGroups", ec2Items("securityGroupInfo",
		"groupId=sg-1 vpcId=vpc-1 groupName=web :Name=shop", "groupId=sg-2 vpcId=vpc-2 groupName=web :Name=shop",
		"groupId=sg-3 vpcId=vpc-1 groupName=db :Name=shop"))
	const rule = " isEgress=false ipProtocol=-1 cidrIpv4=10.0.0.0/8"
	f.on("DescribeSecurityGroupRules", ec2Items("securityGroupRuleSet",
		"securityGroupRuleId=r1 groupId=sg-1"+rule, "securityGroupRuleId=r2 groupId=sg-2"+rule))
	out := clitest.NewOut(t)
	want := map[string]string{
		"s1": "private/10.0.1.0/24", "s2": "private/10.0.2.0/24/prod", "s3": "private/test", "s4": "public",
		"sg-1": "web/prod", "sg-2": "web/test", "sg-3": "db",
		"r1": "web/prod/all/10.0.0.0/8", "r2": "web/test/all/10.0.0.0/8",
	}
	wantKeys := func() {
		t.Helper()
		const types = "subnet,security_group,vpc_security_group_ingress_rule"
		clitest.Run(t, f.env, generateAWSTypes(out, types)...).Want(t, 0)
		entries := clitest.ReadLock(t, out).Objects
		for _, entry := range entries {
			if key := want[strings.TrimSuffix(entry.ImportID, "@eu-west-1")]; entry.Name.Key != key {
				t.Errorf("%s is at %s, want the key %q", entry.ImportID, entry.Address, key)
			}
		}
		if len(entries) != len(want) {
			t.Errorf("%d objects, want %d", len(entries), len(want))
		}
	}
	wantKeys()

	subnets = append(subnets, "subnetId=s5 vpcId=vpc-1 cidrBlock=10.0.5.0/24 :Name=public")
	f.on("DescribeSubnets", ec2Items("subnetSet", subnets...))
	want["s5"] = "public/10.0.5.0/24"
	wantKeys()
}

const defaultTags = `variable "stage" {
  type = string
}

provider "aws" {
  region = "eu-west-1"
  default_tags {
    tags = { Team = "web", Stage = var.stage }
  }
  ignore_tags {
    key_prefixes = ["scan:"]
  }
}
`

func TestAReusedProvidersDefaultTagsAreLeftOutOrHoldTheObject(t *testing.T) {
	f := serveAWS(t)
	f.on("DescribeSubnets", ec2Items("subnetSet",
		"subnetId=s1 cidrBlock=10.0.1.0/24 :Team=web :Stage=prod :scan:last=today",
		"subnetId=s2 cidrBlock=10.0.2.0/24 :Team=data :Stage=prod :Owner=ann",
		"subnetId=s3 cidrBlock=10.0.3.0/24 :Stage=prod"))
	out := t.TempDir()
	clitest.WriteFile(t, out, "main.tf", defaultTags)
	args := generateAWSTypes(out, "subnet", "--no-state")
	const hold = "1 subnet: tags_all: it lacks Team of the provider's default_tags"
	clitest.Run(t, f.env, append(args, "--dry-run")...).Want(t, 0, hold, "default_tags cannot be worked out")

	clitest.Run(t, f.env.With(map[string]string{"TF_VAR_stage": "prod"}), args...).Want(t, 0, hold, "Wrote 2 objects")
	network := clitest.ReadFile(t, out, "network.tf")
	clitest.WantText(t, "network.tf", network, `Owner = "ann"`, `Team = "data"`)
	clitest.WantNoText(t, "network.tf", network, "Stage", `"web"`, "scan:")
}

func TestDefaultTagsThatAreAddedToTheGeneratedProviderCountToo(t *testing.T) {
	f := serveAWS(t)
	f.on("DescribeSubnets", ec2Items("subnetSet", "subnetId=s1 cidrBlock=10.0.1.0/24 :Team=web :Owner=ann"))
	out := clitest.NewOut(t)
	clitest.Run(t, f.env, generateAWSTypes(out, "subnet")...).Want(t, 0)
	edited := regexp.MustCompile(`(?m)^}`).
		ReplaceAllString(clitest.ReadFile(t, out, "providers.tf"), "default_tags { tags = { Team = \"web\" } }\n}")
	clitest.WriteFile(t, out, "providers.tf", edited)
	clitest.Run(t, f.env, "generate", "--out", out).Want(t, 0)
	clitest.WantText(t, "network.tf", clitest.ReadFile(t, out, "network.tf"), "Owner")
	clitest.WantNoText(t, "network.tf", clitest.ReadFile(t, out, "network.tf"), "Team")
}

func wantDefaultTagsPlannedClean(t *testing.T, m *moto) {
	tool := plantest.Need(t, "tofu", awsProvider())
	m.call(t, `images = ec2.DescribeImages {"Owners": ["amazon"]}
logs.CreateLogGroup {"LogGroupName": "same", "Tags": {"Team": "web", "Stage": "prod", "scan:last": "today"}}
logs.CreateLogGroup {"LogGroupName": "other", "Tags": {"Team": "data", "Stage": "prod", "Owner": "ann"}}
logs.CreateLogGroup {"LogGroupName": "bare"}
ec2.RunInstances {"ImageId": "<<images.Images.0.ImageId>>", "InstanceType": "m5.large", "MinCount": 1, "MaxCount": 1,
  "TagSpecifications": [
  {"ResourceType": "instance", "Tags": [{"Key": "Team", "Value": "web"}, {"Key": "Stage", "Value": "prod"}]},
  {"ResourceType": "volume", "Tags": [{"Key": "Team", "Value": "web"}, {"Key": "Stage", "Value": "prod"}]}]}`)
	out := t.TempDir()
	clitest.WriteFile(t, out, "main.tf", defaultTags)
	clitest.WriteFile(t, out, "terraform.tfvars", `stage = "prod"`)
	clitest.Run(t, m.env, generateAWSTypes(out, "cloudwatch_log_group,instance", "--no-state")...).
		Want(t, 0, "it lacks Stage, Team")
	tool.With(m.variables).Plan(t, out).WantImports(t, 3)
}
