package platformtest_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// addStack gives one region a stack, and a deleted one. A resource is "TYPE LOGICAL PHYSICAL".
func (f *fakeAWS) addStack(region, template string, resources ...string) {
	f.on("ListStacks", func(r awsRequest) (int, string) {
		if r.Region != region {
			return http.StatusOK, "<r><ListStacksResult/></r>"
		}
		return http.StatusOK, `<r><ListStacksResult><StackSummaries>
			<member><StackName>live</StackName><StackId>live-id</StackId></member>
			<member><StackId>gone-id</StackId><StackStatus>DELETE_COMPLETE</StackStatus></member>
			</StackSummaries></ListStacksResult></r>`
	})
	f.on("ListStackResources", func(r awsRequest) (int, string) {
		if r.Form.Get("StackName") != "live-id" {
			return http.StatusInternalServerError, ""
		}
		var members string
		for _, resource := range resources {
			fields := strings.Fields(resource)
			members += fmt.Sprintf(`<member><ResourceType>AWS::%s</ResourceType>
				<LogicalResourceId>%s</LogicalResourceId><PhysicalResourceId>%s</PhysicalResourceId></member>`,
				fields[0], fields[1], fields[2])
		}
		return http.StatusOK, "<r><ListStackResourcesResult><StackResourceSummaries>" + members +
			"</StackResourceSummaries></ListStackResourcesResult></r>"
	})
	f.on("GetTemplate", answering("<r><GetTemplateResult><TemplateBody>"+template+
		"</TemplateBody></GetTemplateResult></r>"))
}

func wantImportIDs(t *testing.T, dir string, want ...string) {
	t.Helper()
	got := slices.Sorted(maps.Keys(addressesByID(t, dir)))
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
		t.Errorf("the objects differ (-want +got):\n%s", diff)
	}
}

func TestWhatAStackListsIsSkippedAndItsNamesakesAreNot(t *testing.T) {
	a := serveAccount(t)
	a.addStack("eu-west-1", `{"Resources": {"Open": {"Properties": {"Bucket": "bucket-b"}}}}`,
		"S3::Bucket Assets bucket-a",
		"S3::BucketPolicy Open live-Open-1A2B",
		"SQS::Queue Jobs https://sqs.eu-west-1.amazonaws.com/111111111111/queue-a",
		"DynamoDB::Table Namesake queue-b",
	)
	out := clitest.NewOut(t)
	clitest.Run(t, a.env, generateAWSTypes(out, "s3_bucket,s3_bucket_policy,sqs_queue")...).
		Want(t, 0, "1 s3_bucket: managed by CloudFormation")
	const queues = "aws_sqs_queue https://sqs.eu-west-1.amazonaws.com/111111111111/"
	wantImportIDs(t, out, "aws_s3_bucket bucket-b@eu-west-1", "aws_s3_bucket bucket-c@eu-west-1",
		"aws_s3_bucket_policy bucket-c@eu-west-1", queues+"queue-b@eu-west-1", queues+"queue-c@eu-west-1")
}

func TestAStackInAnotherRegionOwnsRolesPoliciesAndRecords(t *testing.T) {
	a := serveAccount(t)
	const zone = "/2013-04-01/hostedzone"
	a.on(zone, answering(`<r><HostedZones><HostedZone><Id>/hostedzone/Z1</Id><Name>example.test.</Name>
		</HostedZone></HostedZones></r>`))
	a.on(zone+"/Z1", answering(`<r/>`))
	a.on("/2013-04-01/tags/hostedzone/Z1", answering(`<r/>`))
	var records string
	for _, record := range []string{"www A", "www TXT", "api CNAME", "mine A"} {
		name, recordType, _ := strings.Cut(record, " ")
		records += fmt.Sprintf(`<ResourceRecordSet><Name>%s.example.test.</Name><Type>%s</Type><TTL>1</TTL>
			</ResourceRecordSet>`, name, recordType)
	}
	a.on(zone+"/Z1/rrset", answering("<r><ResourceRecordSets>"+records+"</ResourceRecordSets></r>"))
	a.addStack("us-east-1", `
Resources:
  Zone: {Properties: {Name: !Sub "${Domain}"}}
  Web: {Properties: {HostedZoneId: !Ref Zone, Name: !Sub "www.${Domain}", Type: A}}
  More: {Properties: {HostedZoneId: {Ref: Zone}, RecordSets: [{Name: API.example.test., Type: CNAME}]}}
  Grant: {Properties: {PolicyName: inline, Roles: [!Ref Role, role-b]}}
`,
		"IAM::Role Role role-a", "IAM::Policy Grant live-Grant-1A2B", "Route53::HostedZone Zone Z1",
		"Route53::RecordSet Web www.example.test", "Route53::RecordSetGroup More live-More-1A2B")
	out := clitest.NewOut(t)
	clitest.Run(t, a.env, generateAWSTypes(out, "iam_role,iam_role_policy,route53_zone,route53_record")...).Want(t, 0)
	wantImportIDs(t, out, "aws_iam_role role-b", "aws_iam_role role-c", "aws_iam_role_policy role-c:inline",
		"aws_route53_record Z1_www.example.test_TXT", "aws_route53_record Z1_mine.example.test_A")
}

func TestStacksThatCannotBeListedCostNoObject(t *testing.T) {
	a := serveAccount(t)
	env := a.env.With(map[string]string{"AWS_MAX_ATTEMPTS": "1"})
	out := clitest.NewOut(t)
	args := generateAWSTypes(out, "iam_role")
	a.on("ListStacks", func(r awsRequest) (int, string) {
		if r.Region == "us-east-1" {
			return queryError("AccessDenied")(r)
		}
		return http.StatusOK, "<r><ListStacksResult/></r>"
	})
	clitest.Run(t, env, append(args, "--strict")...).Want(t, 0, "3 iam_role")

	const caveat = "stacks in eu-west-1 were not read"
	a.on("ListStacks", queryError("AccessDenied"))
	clitest.Run(t, env, args...).Want(t, 0, "3 iam_role", caveat)
	clitest.WantText(t, "the README", clitest.ReadFile(t, out, "README.md"), caveat)
	clitest.Run(t, env, append(args, "--strict")...).Want(t, 3, caveat)
	a.on("ListStacks", queryError("Throttling"))
	clitest.Run(t, env, args...).Want(t, 3, "3 iam_role", caveat, "Throttling")
}

func TestWhatAScalerMovesIsIgnoredAndIsNoDrift(t *testing.T) {
	a := serveAccount(t)
	withCapacity := func(read, write int) awsAnswer {
		return answering(fmt.Sprintf(`{"Table": {"TableName": "table-a", "TableArn": "arn",
			"ProvisionedThroughput": {"ReadCapacityUnits": %d, "WriteCapacityUnits": %d},
			"GlobalSecondaryIndexes": [{"IndexName": "i", "ProvisionedThroughput": {"WriteCapacityUnits": %[1]d}}]}}`,
			read, write))
	}
	a.on("ListTables", answering(`{"TableNames": ["table-a"]}`))
	a.on("DescribeTable", withCapacity(5, 5))
	a.on("DescribeScalableTargets", answering(`{"ScalableTargets": [
		{"ResourceId": "table/table-a", "ScalableDimension": "dynamodb:table:ReadCapacityUnits"},
		{"ResourceId": "table/table-a/index/i", "ScalableDimension": "dynamodb:index:WriteCapacityUnits"},
		{"ResourceId": "table/table-b", "ScalableDimension": "dynamodb:table:WriteCapacityUnits"}]}`))
	out := clitest.NewOut(t)
	clitest.Run(t, a.env, generateAWSTypes(out, "dynamodb_table")...).Want(t, 0)
	_, ignored, _ := strings.Cut(clitest.ConfigText(t, out), "ignore_changes")
	clitest.WantText(t, "ignore_changes", ignored, "read_capacity,", "global_secondary_index,")
	clitest.WantNoText(t, "ignore_changes", ignored, "write_capacity")

	snapshot := clitest.Run(t, a.env, "snapshot", "--platform", "aws", "--region", "eu-west-1",
		"--type", "dynamodb_table", "--output", "-").Want(t, 0)
	drift := []string{"drift", "--type", "dynamodb_table", "--baseline",
		clitest.WriteFile(t, t.TempDir(), "snapshot.json", snapshot.Stdout)}
	a.on("DescribeTable", withCapacity(40, 5))
	clitest.Run(t, a.env, drift...).Want(t, 0)
	a.on("DescribeTable", withCapacity(40, 6))
	clitest.Run(t, a.env, drift...).Want(t, 2, "write_capacity: 5 -> 6")
}

func TestASubscriptionToAnotherAccountsTopicIsWritten(t *testing.T) {
	f := serveAWS(t)
	const topic = "arn:aws:sns:eu-west-1:222222222222:prices"
	f.on("ListTopics", answering("<r><ListTopicsResult/></r>"))
	f.on("ListSubscriptions", answering(`<r><ListSubscriptionsResult><Subscriptions><member>
		<SubscriptionArn>`+topic+`:1</SubscriptionArn><TopicArn>`+topic+`</TopicArn><Owner>111111111111</Owner>
		<Protocol>sqs</Protocol><Endpoint>arn:aws:sqs:eu-west-1:111111111111:inbox</Endpoint>
		</member></Subscriptions></ListSubscriptionsResult></r>`))
	f.on("GetSubscriptionAttributes", answering(`<r><GetSubscriptionAttributesResult><Attributes>
		<entry><key>RawMessageDelivery</key><value>true</value></entry>
		</Attributes></GetSubscriptionAttributesResult></r>`))
	out := clitest.NewOut(t)
	clitest.Run(t, f.env, generateAWSTypes(out, "sns_topic,sns_topic_subscription")...).
		Want(t, 0, "1 sns_topic: another account's topic")
	wantImportIDs(t, out, "aws_sns_topic_subscription "+topic+":1@eu-west-1")
	clitest.WantText(t, "the configuration", clitest.ConfigText(t, out),
		`topic_arn = "`+topic+`"`, "raw_message_delivery = true")
}

func TestAFargateVolumeIsSkippedAndHasNoAttachment(t *testing.T) {
	f := serveAWS(t)
	f.on("DescribeInstances", answering("<r></r>"))
	f.on("DescribeVolumes", answering(`<r><volumeSet>
		<item><volumeId>vol-task</volumeId><attachmentSet><item><status>attached</status>
			<associatedResource>arn:aws:ecs:eu-west-1:111111111111:task/a/1</associatedResource>
			</item></attachmentSet></item>
		<item><volumeId>vol-mine</volumeId><attachmentSet><item><status>attached</status>
			<instanceId>i-1</instanceId><device>/dev/sdf</device></item></attachmentSet></item></volumeSet></r>`))
	out := clitest.NewOut(t)
	clitest.Run(t, f.env, generateAWSTypes(out, "ebs_volume,volume_attachment")...).Want(t, 0, "Fargate")
	wantImportIDs(t, out, "aws_ebs_volume vol-mine@eu-west-1", "aws_volume_attachment /dev/sdf:vol-mine:i-1@eu-west-1")
}
