package platformtest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/mappings"
)

// wholeRegion reads only subnets, and has no flag that rules out a census.
func wholeRegion(command string, flags ...string) []string {
	others := excluding(func(declared *mappings.Type) bool { return declared.Name != "aws_subnet" })
	return append([]string{command, "--platform", "aws", "--region", "eu-west-1", others}, flags...)
}

// serveCensus has one subnet, no index, and these tagged objects, one to a page. An ARN may end in a tag's key.
func serveCensus(t *testing.T, arns ...string) *fakeAWS {
	f := serveAWS(t)
	f.on("DescribeSubnets", subnetPages(1))
	f.on("GetResources", func(r awsRequest) (int, string) {
		i := int(gjson.Get(r.Body, "PaginationToken").Int())
		if i == len(arns) {
			return http.StatusOK, `{"ResourceTagMappingList": [], "PaginationToken": ""}`
		}
		arn, key, _ := strings.Cut(arns[i], " ")
		return http.StatusOK, fmt.Sprintf(`{"PaginationToken": "%d", "ResourceTagMappingList": [
			{"ResourceARN": "arn:aws:%s", "Tags": [{"Key": %q, "Value": "x"}]}]}`, i+1, arn, key)
	})
	return f
}

func TestTheCensusIsInTheSummaryTheREADMEAndTheDriftReport(t *testing.T) {
	f := serveCensus(t,
		"ec2:eu-west-1:111111111111:subnet/subnet-0", "ec2:eu-west-1:111111111111:subnet/subnet-deleted",
		"athena:eu-west-1:111111111111:workgroup/reports", "athena:eu-west-1:111111111111:workgroup/ad|hoc",
		"athena:eu-west-1:111111111111:workgroup/primary",
		"elasticloadbalancing:eu-west-1:111111111111:loadbalancer/old",
		"glue:eu-west-1:111111111111:job/nightly aws:cloudformation:stack-name",
		"ec2:eu-west-1:111111111111:snapshot/snap-1")
	out := clitest.NewOut(t)
	const counts = "Seen but not supported: 3 objects (see README.md) 2 athena, 1 elasticloadbalancing"
	const limit = "cannot see what has never had a tag"
	clitest.Run(t, f.env, wholeRegion("generate", "--out", out)...).Want(t, 0, counts, limit)
	readme := clitest.ReadFile(t, out, "README.md")
	clitest.WantText(t, "the README", readme, "| athena | 2 |", "workgroup/reports", limit,
		"| glue | managed by CloudFormation |", "| athena | made by AWS in every account |", "| ec2 | a backup")
	clitest.WantNoText(t, "the README", readme, "subnet-deleted", "ad|hoc")
	clitest.Run(t, f.env, "generate", "--out", out, "--strict").Want(t, 3, counts)

	snapshot := clitest.Run(t, f.env, wholeRegion("snapshot", "--output", "-", "--strict")...).Want(t, 3, "2 athena")
	saved := clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot.Stdout)
	clitest.Run(t, nil, wholeRegion("generate", "--snapshot", saved, "--dry-run")...).Want(t, 0, counts)
	for format, want := range map[string]string{
		"text":       "Seen but not supported: athena (2 objects)",
		"markdown":   "athena",
		"html":       "athena (2 objects)",
		"slack":      "athena (2 objects)",
		"json":       `"service": "athena", "count": 2`,
		"prometheus": `unsupported_objects{platform="aws",service="athena"} 2`,
	} {
		clitest.Run(t, f.env, wholeRegion("drift", "--baseline", saved, "--format", format)...).Want(t, 0, want)
	}
}

func TestAnEmptyCensusSaysWhatItCannotSeeAndANarrowRunTakesNone(t *testing.T) {
	f := serveCensus(t)
	clitest.Run(t, f.env, wholeRegion("generate", "--dry-run", "--strict")...).
		Want(t, 0, "The census saw nothing else", "never had a tag")

	f.on("GetResources", jsonError("AccessDeniedException"))
	clitest.Run(t, f.env, wholeRegion("generate", "--dry-run")...).Want(t, 0, "no census was taken", "GetResources")
	strict := clitest.Run(t, f.env, wholeRegion("generate", "--dry-run", "--strict")...).Want(t, 3)
	clitest.WantNoText(t, "the summary", strict.Stdout, "saw nothing")
	for _, flag := range []string{"--type=subnet", "--tag=team"} {
		narrow := clitest.Run(t, f.env, wholeRegion("generate", "--dry-run", "--strict", flag)...).Want(t, 0)
		clitest.WantNoText(t, flag, narrow.Output(), "census")
	}
}

func TestACensusOfOneRegionSaysNothingOfAnother(t *testing.T) {
	f := serveCensus(t)
	f.on("GetResources", func(r awsRequest) (int, string) {
		if r.Region == "eu-west-1" {
			return jsonError("AccessDeniedException")(r)
		}
		return http.StatusOK, `{"ResourceTagMappingList": []}`
	})
	result := clitest.Run(t, f.env, wholeRegion("generate", "--dry-run", "--region", "us-east-1")...).
		Want(t, 0, "eu-west-1: no census was taken", "The census is incomplete")
	clitest.WantNoText(t, "the summary", result.Stdout, "saw nothing")
}

func TestResourceExplorerIsAskedOnlyWhereItHasAnIndex(t *testing.T) {
	f := serveCensus(t, "glue:eu-west-1:111111111111:job/tagged")
	f.on("/ListIndexes", answering(`{"Indexes": [{"Region": "us-east-1", "Type": "AGGREGATOR"}]}`))
	clitest.Run(t, f.env, wholeRegion("generate", "--dry-run")...).Want(t, 0, "1 glue", "tagging API's")

	f.on("/ListIndexes", answering(`{"Indexes": [
		{"Region": "eu-west-1", "Type": "LOCAL"}, {"Region": "us-east-1", "Type": "AGGREGATOR"}]}`))
	f.on("/ListResources", func(r awsRequest) (int, string) {
		if r.Region != "us-east-1" || gjson.Get(r.Body, "Filters.FilterString").Str != "region:eu-west-1" {
			t.Errorf("asked %s for %s", r.Region, r.Body)
		}
		return http.StatusOK, `{"Resources": [
			{"Arn": "arn:aws:mq:eu-west-1:111111111111:broker:b", "OwningAccountId": "111111111111"},
			{"Arn": "arn:aws:mq:eu-west-1:222222222222:broker:b", "OwningAccountId": "222222222222"},
			{"Arn": "arn:aws:ec2:eu-west-1:111111111111:network-interface/eni-first"},
			{"Arn": "arn:aws:ec2:eu-west-1:111111111111:network-interface/eni-spare"}]}`
	})
	f.on("DescribeNetworkInterfaces", answering(`<r><networkInterfaceSet>
		<item><networkInterfaceId>eni-spare</networkInterfaceId><interfaceType>interface</interfaceType></item>
		<item><networkInterfaceId>eni-first</networkInterfaceId><interfaceType>interface</interfaceType>
			<attachment><deviceIndex>0</deviceIndex></attachment></item></networkInterfaceSet></r>`))
	clitest.Run(t, f.env, wholeRegion("generate", "--dry-run")...).
		Want(t, 0, "2 objects (see README.md) 1 ec2, 1 mq", "Resource Explorer's")

	f.on("/ListResources", jsonError("UnauthorizedException")) // there is no default view
	clitest.Run(t, f.env, wholeRegion("generate", "--dry-run")...).Want(t, 0, "1 glue", "tagging API's")
}

func TestARegionThatIsOffCostsOnlyItsOwnListings(t *testing.T) {
	f := serveCensus(t)
	out := clitest.NewOut(t)
	const reason = "subnet: region af-south-1 is disabled"
	args := wholeRegion("generate", "--region", "af-south-1", "--out", out)
	clitest.Run(t, f.env, args...).Want(t, 0, "1 subnet", reason)
	clitest.WantText(t, "the provider", clitest.ReadFile(t, out, "providers.tf"), `region = "eu-west-1"`)

	f.on("DescribeRegions", ec2Error(http.StatusForbidden, "UnauthorizedOperation"))
	f.on("GetCallerIdentity", func(r awsRequest) (int, string) {
		if r.Region == "af-south-1" {
			return queryError("InvalidClientTokenId")(r)
		}
		return callerIn("111111111111")(r)
	})
	clitest.Run(t, f.env, append(args, "--strict")...).Want(t, 3, "1 subnet", reason)
}
