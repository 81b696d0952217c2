package platformtest_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

// accountTypes are those that a fakeAccount holds.
const accountTypes = "subnet,iam_role,iam_role_policy,sqs_queue,dynamodb_table,s3_bucket,s3_bucket_policy,kms_key"

// fakeAccount has three objects of each of its types, called TYPE-a, TYPE-b and TYPE-c.
type fakeAccount struct {
	*fakeAWS
	// states holds what is special about an object, by name.
	states sync.Map
}

const (
	deleted = "deleted"
	// ghost objects are deleted, and still listed.
	ghost  = "ghost"
	denied = "denied"
)

func (a *fakeAccount) delete(name string) { a.states.Store(name, deleted) }

// listed formats the name of each listed object of a type, and joins the results.
func (a *fakeAccount) listed(kind, format, separator string) string {
	var entries []string
	for _, name := range []string{kind + "-a", kind + "-b", kind + "-c"} {
		if state, _ := a.states.Load(name); state != deleted {
			entries = append(entries, fmt.Sprintf(format, name))
		}
	}
	return strings.Join(entries, separator)
}

// one answers a read of one object. failure formats an error code.
func (a *fakeAccount) one(name, format, failure, absent string) (int, string) {
	switch state, _ := a.states.Load(name); state {
	case deleted, ghost:
		return http.StatusNotFound, fmt.Sprintf(failure, absent)
	case denied:
		return http.StatusForbidden, fmt.Sprintf(failure, "AccessDenied")
	}
	return http.StatusOK, strings.ReplaceAll(format, "NAME", name)
}

const (
	ec2Failure   = `<Response><Errors><Error><Code>%s</Code></Error></Errors></Response>`
	queryFailure = `<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>`
	s3Failure    = `<Error><Code>%s</Code></Error>`
	jsonFailure  = `{"__type": %q}`
)

func serveAccount(t *testing.T, wrappers ...wrapper) *fakeAccount {
	t.Helper()
	a := &fakeAccount{fakeAWS: serveAWS(t, wrappers...)}
	a.addSubnets()
	a.addRoles()
	a.addBuckets()
	a.addJSONServices()
	return a
}

func (a *fakeAccount) addSubnets() {
	const subnet = "<item><subnetId>%s</subnetId><vpcId>vpc-1</vpcId><cidrBlock>10.0.0.0/24</cidrBlock></item>"
	a.on("DescribeSubnets", func(r awsRequest) (int, string) {
		if id := r.Form.Get("SubnetId.1"); id != "" {
			found := "<r><subnetSet>" + fmt.Sprintf(subnet, id) + "</subnetSet></r>"
			return a.one(id, found, ec2Failure, "InvalidSubnetID.NotFound")
		}
		if r.Form.Get("NextToken") == "" {
			return http.StatusOK, "<r><subnetSet/><nextToken>more</nextToken></r>"
		}
		return http.StatusOK, "<r><subnetSet>" + a.listed("subnet", subnet, "") + "</subnetSet></r>"
	})
}

func (a *fakeAccount) addRoles() {
	const role = "<RoleName>%s</RoleName><AssumeRolePolicyDocument>{}</AssumeRolePolicyDocument>"
	a.on("ListRoles", func(awsRequest) (int, string) {
		return http.StatusOK, "<r><ListRolesResult><IsTruncated>false</IsTruncated><Roles>" +
			a.listed("role", "<member>"+role+"</member>", "") + "</Roles></ListRolesResult></r>"
	})
	for action, result := range map[string]string{
		"GetRole":          "<Role>" + fmt.Sprintf(role, "NAME") + "</Role>",
		"ListRolePolicies": "<PolicyNames><member>inline</member></PolicyNames>",
		"GetRolePolicy": `<RoleName>NAME</RoleName><PolicyName>inline</PolicyName>
			<PolicyDocument>{}</PolicyDocument>`,
	} {
		a.on(action, func(r awsRequest) (int, string) {
			found := fmt.Sprintf("<r><%sResult>%s</%[1]sResult></r>", action, result)
			return a.one(r.Form.Get("RoleName"), found, queryFailure, "NoSuchEntity")
		})
	}
}

func (a *fakeAccount) addBuckets() {
	a.on("/", func(awsRequest) (int, string) {
		const bucket = "<Bucket><Name>%s</Name><BucketRegion>eu-west-1</BucketRegion></Bucket>"
		return http.StatusOK, "<r><Buckets>" + a.listed("bucket", bucket, "") + "</Buckets></r>"
	})
	for _, name := range []string{"bucket-a", "bucket-b", "bucket-c"} {
		a.on("/"+name, func(r awsRequest) (int, string) {
			found := "<r/>"
			if r.Form.Has("policy") {
				found = `{"Id": "NAME"}`
			} else if r.Form.Has("location") {
				found = "<LocationConstraint>eu-west-1</LocationConstraint>"
			}
			return a.one(name, found, s3Failure, "NoSuchBucket")
		})
	}
}

func (a *fakeAccount) addJSONServices() {
	list := func(action, field, kind, format string) {
		a.on(action, func(awsRequest) (int, string) {
			return http.StatusOK, fmt.Sprintf("{%q: [%s]}", field, a.listed(kind, format, ","))
		})
	}
	read := func(action, field, found, absent string) {
		a.on(action, func(r awsRequest) (int, string) {
			return a.one(path.Base(gjson.Get(r.Body, field).Str), found, jsonFailure, absent)
		})
	}
	list("ListQueues", "QueueUrls", "queue", `"https://sqs.eu-west-1.amazonaws.com/111111111111/%s"`)
	read("GetQueueAttributes", "QueueUrl",
		`{"Attributes": {"QueueArn": "arn:aws:sqs:eu-west-1:111111111111:NAME"}}`, "QueueDoesNotExist")
	list("ListTables", "TableNames", "table", "%q")
	read("DescribeTable", "TableName",
		`{"Table": {"TableName": "NAME", "TableArn": "table/NAME",
			"TableStatus": "ACTIVE"}}`, "ResourceNotFoundException")
	list("ListKeys", "Keys", "key", `{"KeyId": %q}`)
	read("DescribeKey", "KeyId", `{"KeyMetadata": {"KeyId": "NAME", "Enabled": true}}`, "NotFoundException")
	for _, action := range []string{
		"ListQueueTags", "DescribeTimeToLive", "DescribeContinuousBackups", "ListTagsOfResource",
		"ListAliases", "GetKeyPolicy", "ListResourceTags",
	} {
		a.on(action, answering("{}"))
	}
}

func (a *fakeAccount) generate(t *testing.T, out string) clitest.Result {
	t.Helper()
	return clitest.Run(t, a.env, generateAWSTypes(out, accountTypes)...)
}

func TestOneRefusedBucketOrKeyDoesNotHideTheDeletionOfAnother(t *testing.T) {
	a := serveAccount(t)
	out := clitest.NewOut(t)
	a.generate(t, out).Want(t, 0, "3 s3_bucket", "3 kms_key")
	baseline := clitest.Run(t, a.env, "snapshot", "--platform", "aws", "--region", "eu-west-1", "--type", accountTypes,
		"--output", "-").Want(t, 0).Stdout
	for _, kind := range []string{"bucket", "key"} {
		a.states.Store(kind+"-a", denied)
		a.delete(kind + "-b")
	}
	a.generate(t, out).Want(t, 3, "3 dropped", "AccessDenied")
	imports := clitest.ReadFile(t, out, "imports.tf")
	clitest.WantText(t, "imports.tf", imports, "bucket-a@", "bucket-c@", "key-a@", "key-c@")
	clitest.WantNoText(t, "imports.tf", imports, "bucket-b@", "key-b@")
	clitest.Run(t, a.env, "drift", "--baseline", clitest.WriteFile(t, t.TempDir(), "s.json", baseline)).
		Want(t, 2, "3 missing", "3 unknown")
}

func TestADeletedBucketThatIsStillListedIsNotWritten(t *testing.T) {
	a := serveAccount(t)
	out := clitest.NewOut(t)
	a.states.Store("bucket-a", ghost)
	a.generate(t, out).Want(t, 0, "2 s3_bucket")
	clitest.WantNoText(t, "the configuration", clitest.ConfigText(t, out), "bucket-a")
}

func TestOnlyAPrimaryReadDeclaresAnObjectAbsent(t *testing.T) {
	a := serveAccount(t)
	out := clitest.NewOut(t)
	a.generate(t, out).Want(t, 0, "3 dynamodb_table")
	a.on("ListTagsOfResource", func(awsRequest) (int, string) {
		return http.StatusBadRequest, fmt.Sprintf(jsonFailure, "ResourceNotFoundException")
	})
	a.generate(t, out).Want(t, 3, "3 dynamodb_table", "ListTagsOfResource: ResourceNotFoundException")

	a.on("DescribeContinuousBackups", func(awsRequest) (int, string) {
		return http.StatusBadRequest, fmt.Sprintf(jsonFailure, "TableNotFoundException")
	})
	a.on("DescribeTable", func(r awsRequest) (int, string) {
		const archived = `{"Table": {"TableName": %s, "TableArn": "arn", "TableStatus": "ARCHIVED"}}`
		return http.StatusOK, fmt.Sprintf(archived, gjson.Get(r.Body, "TableName").Raw)
	})
	a.generate(t, out).Want(t, 0, "3 dynamodb_table")
}

func TestAnAWSAnswerThatContradictsItselfIsAFailedListing(t *testing.T) {
	const zone = `<HostedZone><Id>/hostedzone/Z1</Id><Name>example.test.</Name>
		<ResourceRecordSetCount>3</ResourceRecordSetCount></HostedZone>`
	for name, c := range map[string]struct {
		typeName, want string
		answers        map[string]string
	}{
		"no body": {"subnet", "is empty", map[string]string{"DescribeSubnets": ""}},
		"no id": {"subnet", "has no id", map[string]string{
			"DescribeSubnets": "<r><subnetSet><item/></subnetSet></r>",
		}},
		"one token for ever": {"subnet", "in a circle", map[string]string{
			"DescribeSubnets": "<r><subnetSet/><nextToken>a</nextToken></r>",
		}},
		"truncated without a marker": {"iam_role", "not where to go on", map[string]string{
			"ListRoles": "<r><ListRolesResult><IsTruncated>true</IsTruncated></ListRolesResult></r>",
		}},
		"fewer records than the zone counts": {"route53_record", "has 3 records", map[string]string{
			"/2013-04-01/hostedzone":          "<r><HostedZones>" + zone + "</HostedZones></r>",
			"/2013-04-01/hostedzone/Z1":       "<r>" + zone + "</r>",
			"/2013-04-01/tags/hostedzone/Z1":  "<r/>",
			"/2013-04-01/hostedzone/Z1/rrset": "<r><ResourceRecordSets/></r>",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := serveAWS(t)
			for call, body := range c.answers {
				f.on(call, answering(body))
			}
			clitest.Run(t, f.env, generateAWSTypes(clitest.NewOut(t), c.typeName)...).Want(t, 3, c.want)
		})
	}
}
