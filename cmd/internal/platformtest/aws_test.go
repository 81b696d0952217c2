package platformtest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

func generateAWSTypes(out, types string, flags ...string) []string {
	return append(
		[]string{"generate", "--platform", "aws", "--region", "eu-west-1", "--out", out, "--type", types},
		flags...)
}

func TestAWSListingsAreReadToTheirLastPageThroughThrottling(t *testing.T) {
	f := serveAWS(t)
	out := clitest.NewOut(t)
	var throttled atomic.Bool
	f.on("DescribeSubnets", func(r awsRequest) (int, string) {
		if r.Form.Get("NextToken") == "200" && !throttled.Swap(true) {
			return ec2Error(http.StatusServiceUnavailable, "RequestLimitExceeded")(r)
		}
		return subnetPages(250)(r)
	})
	f.on("ListQueues", func(r awsRequest) (int, string) {
		switch {
		case !gjson.Get(r.Body, "MaxResults").Exists(): // SQS then gives no token
			return http.StatusOK, `{"QueueUrls": ["https://q/1/first"]}`
		case !gjson.Get(r.Body, "NextToken").Exists():
			return http.StatusOK, `{"QueueUrls": ["https://q/1/first", "https://q/1/vanished"], "NextToken": "more"}`
		}
		return http.StatusOK, `{"QueueUrls": ["https://q/1/second"]}`
	})
	f.on("GetQueueAttributes", func(r awsRequest) (int, string) {
		if name := filepath.Base(gjson.Get(r.Body, "QueueUrl").Str); name != "vanished" {
			return http.StatusOK, `{"Attributes": {"QueueArn": "arn:aws:sqs:eu-west-1:111111111111:` + name + `"}}`
		}
		return http.StatusBadRequest, `{"__type": "com.amazonaws.sqs#QueueDoesNotExist"}`
	})
	f.on("ListQueueTags", answering(`{}`))
	clitest.Run(t, f.env, generateAWSTypes(out, "subnet,sqs_queue")...).Want(t, 0, "250 subnet", "2 sqs_queue")
	if !throttled.Load() {
		t.Error("the last page was never throttled")
	}
}

func TestAWSRecordsAreReadAcrossPagesAndPoliciesAreDecoded(t *testing.T) {
	f := serveAWS(t)
	out := clitest.NewOut(t)
	const zone, record = "/2013-04-01/hostedzone", `<ResourceRecordSets><ResourceRecordSet>
		<Name>a.example.test.</Name><Type>A</Type>
		<SetIdentifier>%s</SetIdentifier><Weight>1</Weight><TTL>1</TTL></ResourceRecordSet></ResourceRecordSets>`
	f.on(zone,
		answering(`<r><HostedZones><HostedZone><Id>/hostedzone/Z1</Id><Name>example.test.</Name>
			</HostedZone></HostedZones></r>`))
	f.on(zone+"/Z1", answering(`<r/>`))
	f.on("/2013-04-01/tags/hostedzone/Z1", answering(`<r/>`))
	f.on(zone+"/Z1/rrset", func(r awsRequest) (int, string) {
		if r.Form.Get("identifier") == "green" {
			return http.StatusOK, fmt.Sprintf("<r>"+record+"</r>", "green")
		}
		return http.StatusOK, fmt.Sprintf(
			"<r>"+record+`<IsTruncated>true</IsTruncated><NextRecordName>a.example.test.</NextRecordName>
			<NextRecordType>A</NextRecordType><NextRecordIdentifier>green</NextRecordIdentifier></r>`,
			"blue",
		)
	})
	role := `<RoleName>app</RoleName>
		<AssumeRolePolicyDocument>%7B%22Id%22%3A%22a%2Bb%20100%25%22%7D</AssumeRolePolicyDocument>`
	f.on("ListRoles", answering(`<r><ListRolesResult><Roles><member>`+role+`</member></Roles></ListRolesResult></r>`))
	f.on("GetRole", answering(`<r><GetRoleResult><Role>`+role+`</Role></GetRoleResult></r>`))
	clitest.Run(t, f.env, generateAWSTypes(out, "route53_record,iam_role")...).Want(t, 0)
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), "Z1_a.example.test_A_blue",
		"Z1_a.example.test_A_green", `Id = "a+b 100%"`)
}

func TestAWSInstanceTypeIsAskedForOnce(t *testing.T) {
	f := serveAWS(t)
	instances := ""
	for i, size := range []string{"m5.large", "m5.large", "c5.large", "m5.large"} {
		instances += fmt.Sprintf(`<item><instanceId>i-%d</instanceId><imageId>ami-1</imageId>
			<instanceType>%s</instanceType></item>`, i, size)
	}
	f.on("DescribeInstances",
		answering("<r><reservationSet><item><instancesSet>"+instances+"</instancesSet></item></reservationSet></r>"))
	for _, call := range []string{
		"DescribeInstanceAttribute", "DescribeInstanceTypes", "DescribeSubnets", "DescribeVolumes",
	} {
		f.on(call, answering("<r></r>"))
	}
	trace := clitest.Run(t, f.env, generateAWSTypes(clitest.NewOut(t), "instance", "--verbose")...).
		Want(t, 0, "4 instance").
		Stderr
	if calls := strings.Count(trace, "DescribeInstanceTypes in"); calls != 2 {
		t.Errorf("%d calls for two instance types", calls)
	}
}

func TestAWSListingThatFailsMidwayOrIsDeniedLosesNothing(t *testing.T) {
	f := serveAWS(t)
	out := clitest.NewOut(t)
	f.on("DescribeSubnets", subnetPages(150))
	f.on("ListTopics", queryError("AuthorizationError"))
	clitest.Run(t, f.env, generateAWSTypes(out, "subnet*,sns_topic*")...).
		Want(t, 0, "150 subnet", "may not call SNS ListTopics")
	before := clitest.ConfigText(t, out)

	f.on("DescribeSubnets", func(r awsRequest) (int, string) {
		if r.Form.Get("NextToken") != "" {
			return ec2Error(http.StatusServiceUnavailable, "RequestLimitExceeded")(r)
		}
		return subnetPages(150)(r)
	})
	clitest.Run(t, f.env.With(map[string]string{"AWS_MAX_ATTEMPTS": "1"}), "generate", "--out", out).
		Want(t, 3, "RequestLimitExceeded")
	f.on("DescribeSubnets", ec2Error(http.StatusForbidden, "UnauthorizedOperation"))
	clitest.Run(t, f.env, "generate", "--out", out).Want(t, 3, "may not call EC2 DescribeSubnets")
	f.on("DescribeSubnets", subnetPages(0))
	f.on("GetCallerIdentity", callerIn("222222222222"))
	clitest.Run(t, f.env, "generate", "--out", out).Want(t, 1, "111111111111", "222222222222")
	if len(clitest.ConfigText(t, out)) != len(before) || len(clitest.ReadLock(t, out).Objects) != 150 {
		t.Error("the configuration changed")
	}
}

func TestAWSBadInputNamesItsCause(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home) // the SDK looks there for the SSO token
	// The file is named by the SHA-1 of the start URL.
	clitest.WriteFile(t, home, ".aws/sso/cache/aea6ff75ac2068bc331b09c2aeb41f3851f2f2a8.json",
		`{"accessToken": "old", "expiresAt": "2020-01-01T00:00:00Z"}`)
	profiles := clitest.WriteFile(t, home, "profiles", `[profile work]
sso_start_url = https://sso.example.test/start
sso_region = eu-west-1
sso_account_id = 111111111111
sso_role_name = Reader
`)
	noKeys := map[string]string{"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_CONFIG_FILE": profiles}
	for name := range noKeys {
		t.Setenv(name, "")
	}
	disabled := func(r awsRequest) (int, string) {
		if r.Region == "af-south-1" {
			return queryError("InvalidClientTokenId")(r)
		}
		return callerIn("111111111111")(r)
	}
	for name, c := range map[string]struct {
		flags, want string
		env         map[string]string
		answers     map[string]awsAnswer
	}{
		"no region":      {want: "say which region"},
		"no credentials": {flags: "--region eu-west-1", env: noKeys, want: "no AWS credentials"},
		"expired SSO": {flags: "--region eu-west-1 --profile work", env: noKeys,
			want: "aws sso login --profile work"},
		"unknown profile": {flags: "--region eu-west-1 --profile home", want: `no AWS profile "home"`},
		"misspelt region": {flags: "--region ireland", want: `unknown region "ireland"`},
		"unknown region":  {flags: "--region eu-west-9", want: `unknown region "eu-west-9"`},
		"type not in a VPC": {
			flags: "--region eu-west-1 --vpc vpc-1 --type sqs_queue", want: "takes in no aws_sqs_queue",
		},
		"disabled region": {flags: "--region af-south-1",
			answers: map[string]awsAnswer{"GetCallerIdentity": disabled}, want: "af-south-1 is disabled"},
		"disabled region, unlisted": {
			flags: "--region af-south-1", want: "af-south-1 is unknown, or is disabled",
			answers: map[string]awsAnswer{
				"GetCallerIdentity": disabled,
				"DescribeRegions":   ec2Error(http.StatusForbidden, "UnauthorizedOperation"),
			},
		},
		"expired keys": {
			flags: "--region eu-west-1", answers: map[string]awsAnswer{"GetCallerIdentity": queryError("ExpiredToken")},
			want: "ExpiredToken",
		},
		"unknown VPC": {flags: "--region eu-west-1 --vpc vpc-9",
			answers: map[string]awsAnswer{"DescribeVpcs": answering("<r></r>")}, want: `no VPC "vpc-9"`},
		"unknown zone": {
			flags: "--zone example.org", answers: map[string]awsAnswer{"/2013-04-01/hostedzone": answering("<r/>")},
			want: `no hosted zone "example.org"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := serveAWS(t)
			for call, answer := range c.answers {
				f.on(call, answer)
			}
			clitest.Run(t, f.env.With(c.env),
				append([]string{"generate", "--platform", "aws", "--out", clitest.NewOut(t)},
					strings.Fields(c.flags)...)...).
				Want(t, 1, c.want)
		})
	}
}

func TestAWSProfileGivesTheKeysAndTheRegionAndReachesTheProvider(t *testing.T) {
	f := serveAWS(t)
	out := clitest.NewOut(t)
	f.on("DescribeSubnets", func(r awsRequest) (int, string) {
		if r.Key != "workkey" || r.Region != "eu-west-1" {
			t.Errorf("signed by %q for %q", r.Key, r.Region)
		}
		return subnetPages(1)(r)
	})
	profiles := clitest.WriteFile(t, t.TempDir(), "config",
		"[profile work]\nregion = eu-west-1\naws_access_key_id = workkey\naws_secret_access_key = worksecret\n")
	env := f.env.With(map[string]string{"AWS_CONFIG_FILE": profiles})
	r := clitest.Run(t, env, "generate", "--platform", "aws", "--profile", "work", "--type", "subnet", "--out", out,
		"--verbose").
		Want(t, 0, "DescribeSubnets")
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out), `profile = "work"`, `"subnet-0@eu-west-1"`)
	clitest.WantNoText(t, "the output", r.Output()+clitest.ConfigText(t, out), "workkey", "worksecret")
}

// awsActions returns what the policy for some flags allows.
func awsActions(t *testing.T, flags ...string) []string {
	t.Helper()
	var policy struct{ Statement []struct{ Action []string } }
	printed := clitest.Run(t, nil, append([]string{"permissions", "--platform", "aws"}, flags...)...).
		Want(t, 0, `"Version": "2012-10-17"`)
	if err := json.Unmarshal([]byte(printed.Stdout), &policy); err != nil {
		t.Fatal(err)
	}
	return policy.Statement[0].Action
}

func TestAWSPermissionsAreAPolicyForTheScope(t *testing.T) {
	want := []string{
		"cloudformation:GetTemplate",
		"cloudformation:ListStackResources",
		"cloudformation:ListStacks",
		"ec2:DescribeRegions",
		"route53:GetHostedZone",
		"route53:ListHostedZones",
		"route53:ListResourceRecordSets",
		"route53:ListTagsForResource",
	}
	if got := awsActions(t, "--zone", "example.test"); !slices.Equal(got, want) {
		t.Errorf("a zone needs %q, want %q", got, want)
	}
	if got := awsActions(t, "--region", "eu-west-1"); !slices.Contains(got, "iam:ListRoles") ||
		!slices.Contains(got, "ec2:DescribeVpcs") || !slices.Contains(got, "tag:GetResources") {
		t.Errorf("a region and the global services need %q", got)
	}
	clitest.Run(t, nil, "permissions", "--platform", "aws").
		Want(t, 0, "ImportInfraReadSecretValues", "over the 6144 characters")
}
