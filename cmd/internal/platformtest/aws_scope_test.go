package platformtest_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// The subtests share one moto, and only the last two change it.
func TestAWSAgainstMoto(t *testing.T) {
	t.Parallel()
	m := seededMoto(t)
	m.call(t, clitest.ReadFile(t, clitest.RepositoryPath("testdata/aws"), "oddities.txt"))
	out := generateAWS(t, m)
	snapshot := clitest.Run(t, m.env, awsScope("snapshot", "--verbose", "--output", "-")...).Want(t, 0)
	saved := clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot.Stdout)

	t.Run("what is written and skipped", func(t *testing.T) { wantAWSConfiguration(t, out) })
	t.Run("URLs and headers keep their secrets", func(t *testing.T) { wantAWSSecretsKept(t, m, out, saved) })
	t.Run("the policy allows each call", func(t *testing.T) { wantCallsAllowed(t, snapshot.Stderr) })
	t.Run("a snapshot gives the same files", func(t *testing.T) {
		offline := clitest.NewOut(t)
		clitest.Run(t, nil, "generate", "--snapshot", saved, "--out", offline, "--no-secrets", excluding(isSolved)).
			Want(t, 0)
		live := generateAWS(t, m, "--no-secrets")
		if diff := cmp.Diff(clitest.ReadTree(t, live), clitest.ReadTree(t, offline)); diff != "" {
			t.Errorf("the snapshot generates other files (-live +snapshot):\n%s", diff)
		}
		clitest.Run(t, m.env, "drift", "--baseline", saved, excluding(isSolved)).Want(t, 0)
	})
	t.Run("flags narrow the scope and move nothing", func(t *testing.T) { wantNarrowed(t, saved, out) })
	t.Run("a hand-written state keeps its rules", func(t *testing.T) { wantOlderRulesClaimed(t, m) })
	t.Run("a narrower run drops nothing, and a full one what is gone", func(t *testing.T) {
		before := addressesByID(t, out)
		for _, flags := range [][]string{
			{"--zone", "inner.test"}, {"--region", "eu-west-1", "--tag", "team=none"},
			{"--region", "us-east-1", "--global", "no"},
		} {
			args := append([]string{"generate", "--out", out, excluding(isSolved)}, flags...)
			clitest.Run(t, m.env, args...).Want(t, 0)
			if diff := cmp.Diff(before, addressesByID(t, out)); diff != "" {
				t.Errorf("%q changed the objects:\n%s", flags, diff)
			}
		}
		m.call(t, `sqs.DeleteQueue {"QueueUrl": "<<dead.QueueUrl>>"}`)
		clitest.Run(t, m.env, awsScope("generate", "--out", out)...).Want(t, 0)
		clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), "eu_west_1_orders-dead")
	})
	t.Run("each object is found by its id until it is deleted", func(t *testing.T) { wantAWSFoundUntilReset(t, m) })
}

// addressesByID returns the address of each object that a directory manages.
func addressesByID(t *testing.T, dir string) map[string]string {
	t.Helper()
	addresses := map[string]string{}
	for _, entry := range clitest.ReadLock(t, dir).Objects {
		if entry.Status == "" {
			addresses[entry.Type+" "+entry.ImportID] = entry.Address
		}
	}
	return addresses
}

func wantAWSConfiguration(t *testing.T, out string) {
	text := clitest.ConfigText(t, out)
	clitest.WantText(t, "the configuration", text,
		`Resource = "${aws_s3_bucket.eu_west_1["shop-assets"].arn}/home/$${aws:username}/*"`,
		`deadLetterTargetArn = aws_sqs_queue.eu_west_1_orders-dead.arn`,
		`route_table_id = aws_vpc.eu_west_1["main"].main_route_table_id`,
		`security_group_id = aws_vpc.eu_west_1["main"].default_security_group_id`,
		`referenced_security_group_id = aws_security_group.eu_west_1["web"].id`,
		`name = "dualstack.${aws_lb.eu_west_1_shop.dns_name}"`,
		`user_data = file("${path.module}/files/instance/eu_west_1_web-1.txt")`, `"example.test/*/CNAME"`,
		`"example.test/_dmarc/TXT"`, `records = ["v=DKIM1; p=abc\" \"def$${x}"]`, `weight = 0`, `ttl = 0`,
		`visibility_timeout_seconds = 0`, `enable_http2 = false`, `enable_dns_support = false`, `query = ""`,
		`resource "aws_s3_bucket" "us_east_1"`, `resource "aws_instance" "eu_west_1_packed"`)
	clitest.WantNoText(t, "the configuration", text, "aws:made-up", "tags_all", "ebs_block_device", "correct-horse",
		`"scaled"`, `"stacked"`, "Retired", "SOA")
	if script := clitest.ReadFile(t, out,
		"files/instance/eu_west_1_web-1.txt"); script != "#!/bin/sh\necho \"${HOME}\" > /tmp/home\n" {
		t.Errorf("the user data is %q", script)
	}
	clitest.WantText(t, "the README", clitest.ReadFile(t, out, "README.md"), "the default VPC", "service-linked role",
		"Auto Scaling group", "CloudFormation", "NS or SOA", "root volume", "deleted")
}

func wantAWSSecretsKept(t *testing.T, m *moto, out, snapshot string) {
	secrets := []string{"path-secret", "query-secret", "first-secret", "second-secret", "parameter-secret"}
	files := clitest.ReadTree(t, out)
	clitest.WantText(t, "the secrets", files["secrets.auto.tfvars"], secrets...)
	delete(files, "secrets.auto.tfvars")
	files["the snapshot"] = clitest.ReadFile(t, "", snapshot)
	earlier := strings.NewReplacer("canary", "stable", "X-Stage", "X-Lane", "Authorization", "Cookie")
	baseline := clitest.WriteFile(t, t.TempDir(), "earlier.json", earlier.Replace(files["the snapshot"]))
	files["the drift report"] = clitest.Run(t, m.env, "drift", "--baseline", baseline, "--type", "lb_listener_rule").
		Want(t, 2, "canary", "Authorization").Output()
	for name, content := range files {
		clitest.WantNoText(t, name, content, secrets...)
	}
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out),
		`endpoint = "https://pager.example.test/${nonsensitive(var.`, `values = ["canary"]`)
}

func wantCallsAllowed(t *testing.T, trace string) {
	services := map[string]string{
		"Elastic Load Balancing v2":   "elasticloadbalancing",
		"CloudWatch Logs":             "logs",
		"Route 53":                    "route53",
		"Application Auto Scaling":    "application-autoscaling",
		"Resource Explorer 2":         "resource-explorer-2",
		"Resource Groups Tagging API": "tag",
	}
	// S3 names some actions apart from their calls. Anyone may ask who they are.
	actions := map[string]string{
		"s3:ListBuckets":                     "s3:ListAllMyBuckets",
		"s3:GetObjectLockConfiguration":      "s3:GetBucketObjectLockConfiguration",
		"s3:GetBucketLifecycleConfiguration": "s3:GetLifecycleConfiguration",
		"s3:GetBucketEncryption":             "s3:GetEncryptionConfiguration",
		"s3:GetPublicAccessBlock":            "s3:GetBucketPublicAccessBlock",
		"s3:GetBucketCors":                   "s3:GetBucketCORS",
		"sts:GetCallerIdentity":              "",
	}
	called := map[string]bool{}
	for _, call := range regexp.MustCompile(`(?m)([A-Z][\w ]*): (\w+) in [a-z0-9-]+$`).FindAllStringSubmatch(trace,
		-1) {
		service, named := services[call[1]]
		if !named {
			service = strings.ToLower(call[1])
		}
		action, renamed := actions[service+":"+call[2]]
		if !renamed {
			action = service + ":" + call[2]
		}
		called[action] = true
	}
	delete(called, "")
	// Only some accounts need these.
	for action := range strings.FieldsSeq(`ec2:DescribeSpotInstanceRequests s3:GetBucketLocation
		cloudformation:GetTemplate cloudformation:ListStackResources resource-explorer-2:Search`) {
		called[action] = true
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(called)), awsActions(t, excluding(isSolved))); diff != "" {
		t.Errorf("the policy is not the calls (-called +allowed):\n%s", diff)
	}
}

func wantNarrowed(t *testing.T, snapshot, whole string) {
	all := addressesByID(t, whole)
	vpc := regexp.MustCompile(`"main"\]\s+id = "(vpc-\w+)@`).FindStringSubmatch(clitest.ReadFile(t, whole,
		"imports.tf"))[1]
	for flags, c := range map[string]struct{ has, lacks []string }{
		"--region us-east-1": {[]string{"aws_s3_bucket.us_east_1", "aws_iam_role.app"},
			[]string{"eu_west_1"}},
		"--region eu-west-1 --global no": {[]string{"aws_vpc.eu_west_1"},
			[]string{"us_east_1", "aws_iam", "aws_route53"}},
		"--region eu-west-1 --tag team=shop": {[]string{"aws_s3_bucket_policy", "aws_iam_role_policy.", "web-1"},
			[]string{"aws_subnet", "deploy"}},
		"--region eu-west-1 --vpc " +
			vpc: {[]string{"aws_subnet", "aws_lb_listener", "aws_ebs_volume", "aws_db_instance"},
			[]string{"aws_s3", "aws_iam", "packed", "10.6."}},
		"--region eu-west-1 --zone Example.Test.": {
			[]string{"example.test/www/A", "aws_vpc"}, []string{"inner.test", "inner_test"},
		},
	} {
		out := clitest.NewOut(t)
		clitest.Run(t, nil, append([]string{"generate", "--snapshot", snapshot, "--out", out, excluding(isSolved)},
			strings.Fields(flags)...)...).
			Want(t, 0)
		part := addressesByID(t, out)
		for id, address := range part {
			if all[id] != address {
				t.Errorf("%s puts %s at %s, and the whole scope at %q", flags, id, address, all[id])
			}
		}
		addresses := strings.Join(slices.Collect(maps.Values(part)), "\n")
		clitest.WantText(t, flags, addresses, c.has...)
		clitest.WantNoText(t, flags, addresses, c.lacks...)
	}
}

func wantOlderRulesClaimed(t *testing.T, m *moto) {
	state := clitest.WriteFile(t, t.TempDir(), "theirs.tfstate", m.fill(`{"version": 4, "resources": [
		{"mode": "managed", "type": "aws_security_group", "name": "web", "instances": [{"attributes": {
			"id": "<<web.GroupId>>", "arn": "arn:aws:ec2:eu-west-1:123456789012:security-group/<<web.GroupId>>",
			"name": "web", "description": "Web servers", "vpc_id": "<<vpc.Vpc.VpcId>>",
			"egress": [{"protocol": "-1", "from_port": 0, "to_port": 0, "cidr_blocks": ["0.0.0.0/0"]}],
			"ingress": [{"protocol": "tcp", "from_port": 443, "to_port": 443, "cidr_blocks": ["0.0.0.0/0"],
				"ipv6_cidr_blocks": ["::/0"]},
				{"protocol": "udp", "from_port": 0, "to_port": 65535, "security_groups": ["<<db.GroupId>>"]}]}}]},
		{"mode": "managed", "type": "aws_security_group_rule", "name": "db",
			"instances": [{"attributes": {"type": "ingress",
			"security_group_id": "<<db.GroupId>>", "protocol": "6", "from_port": 5432, "to_port": 5432,
				"source_security_group_id": "<<web.GroupId>>"}}]}]}`))
	scope := []string{"--type", "*security_group*", "--state", state}
	out := filepath.Join(t.TempDir(), "rest")
	clitest.Run(t, m.env, awsScope("generate", append(scope, "--out", out)...)...).Want(t, 0)
	code := clitest.ConfigText(t, out)
	clitest.WantText(t, "the configuration", code, "web_icmp", "db/all/0.0.0.0/0")
	report := clitest.Run(t, m.env, awsScope("drift", scope...)...).
		Want(t, 2, `ingress[2] added: {"cidr_blocks":["10.0.0.0/8"],"from_port":8,"protocol":"icmp"`,
			"db/all/0.0.0.0/0")
	clitest.WantNoText(t, "the code and the report", code+report.Stdout,
		"web/tcp/443", "web/udp", "web/all", "db/tcp/5432")
}
