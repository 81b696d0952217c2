package aws

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/import-infra/import-infra/discover"
)

func serviceFinders() map[string]finder {
	return map[string]finder{
		"aws_lb":                         findLoadBalancer,
		"aws_lb_listener":                findListener,
		"aws_lb_listener_rule":           findListenerRule,
		"aws_lb_target_group":            findTargetGroup,
		"aws_lb_target_group_attachment": findTarget,

		"aws_s3_bucket":                                      findBucket,
		"aws_s3_bucket_versioning":                           settingFinder(getBucketVersioning, "Name"),
		"aws_s3_bucket_policy":                               settingFinder(getBucketPolicy, "Name"),
		"aws_s3_bucket_lifecycle_configuration":              settingFinder(getBucketLifecycle, "Name"),
		"aws_s3_bucket_server_side_encryption_configuration": settingFinder(getBucketEncryption, "Name"),
		"aws_s3_bucket_public_access_block":                  settingFinder(getPublicAccessBlock, "Name"),
		"aws_s3_bucket_cors_configuration":                   settingFinder(getBucketCORS, "Name"),

		"aws_iam_role":                   findRole,
		"aws_iam_role_policy":            findRolePolicy,
		"aws_iam_role_policy_attachment": findRoleAttachment,
		"aws_iam_policy":                 findPolicy,
		"aws_iam_instance_profile":       findInstanceProfile,

		"aws_route53_zone":           findHostedZone,
		"aws_route53_record":         findRecord,
		"aws_sqs_queue":              findQueue,
		"aws_sns_topic":              findTopic,
		"aws_sns_topic_subscription": findSubscription,
		"aws_dynamodb_table":         findTable,
		"aws_cloudwatch_log_group":   findLogGroup,
		"aws_ecr_repository":         findRepository,
		"aws_ecr_lifecycle_policy":   settingFinder(getRepositoryLifecycle, "RepositoryName"),
		"aws_ecr_repository_policy":  settingFinder(getRepositoryPolicy, "RepositoryName"),
		"aws_kms_key":                findKey,
		"aws_kms_alias":              findKey,
		"aws_db_instance":            findDatabase,
		"aws_db_subnet_group":        findDatabaseSubnetGroup,
	}
}

func findLoadBalancer(ctx context.Context, r *region, arn string) (bool, error) {
	input := &elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{arn}}
	return succeeded(r.elb().DescribeLoadBalancers(ctx, input))
}

func findListener(ctx context.Context, r *region, arn string) (bool, error) {
	return succeeded(r.elb().DescribeListeners(ctx, &elb.DescribeListenersInput{ListenerArns: []string{arn}}))
}

func findListenerRule(ctx context.Context, r *region, arn string) (bool, error) {
	return succeeded(r.elb().DescribeRules(ctx, &elb.DescribeRulesInput{RuleArns: []string{arn}}))
}

func findTargetGroup(ctx context.Context, r *region, arn string) (bool, error) {
	input := &elb.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}}
	return succeeded(r.elb().DescribeTargetGroups(ctx, input))
}

// findTarget takes GROUP,TARGET or GROUP,TARGET,PORT.
func findTarget(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, ",", 2)
	if err != nil {
		return false, err
	}
	found, err := r.elb().DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: &parts[0]})
	if err != nil {
		return false, err
	}
	return among(found.TargetHealthDescriptions, func(health elbtypes.TargetHealthDescription) bool {
		if !isRegistered(health) {
			return false
		}
		target := aws.ToString(health.Target.Id)
		return parts[1] == target || parts[1] == fmt.Sprintf("%s,%d", target, aws.ToInt32(health.Target.Port))
	})
}

// findBucket takes a bucket of the same name in another region for another bucket.
func findBucket(ctx context.Context, r *region, name string) (bool, error) {
	location, err := r.locate(ctx, &name)
	if err != nil || aws.ToString(location) == r.name {
		return err == nil, err
	}
	// An answer that has lost its content reads as us-east-1, so the listing must agree.
	buckets, err := r.buckets(ctx)
	moved := slices.ContainsFunc(buckets, func(bucket placedBucket) bool {
		return aws.ToString(bucket.Name) == name && aws.ToString(bucket.BucketRegion) == aws.ToString(location)
	})
	return !moved, err
}

func findRole(ctx context.Context, r *region, name string) (bool, error) {
	return succeeded(r.iam().GetRole(ctx, &iam.GetRoleInput{RoleName: &name}))
}

// findRolePolicy takes ROLE:NAME.
func findRolePolicy(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, ":", 2)
	if err != nil {
		return false, err
	}
	return succeeded(r.iam().GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &parts[0], PolicyName: &parts[1]}))
}

// findRoleAttachment takes ROLE/ARN. IAM cannot read one attachment, so it lists the role's again.
func findRoleAttachment(ctx context.Context, r *region, id string) (bool, error) {
	parts, err := split(id, "/", 2)
	if err != nil {
		return false, err
	}
	attached, err := listRoleAttachments(ctx, r, parentWith("RoleName", parts[0]))
	return slices.ContainsFunc(attached, func(policy *discover.Object) bool { return policy.ID == parts[1] }), err
}

func findPolicy(ctx context.Context, r *region, arn string) (bool, error) {
	return succeeded(r.iam().GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: &arn}))
}

func findInstanceProfile(ctx context.Context, r *region, name string) (bool, error) {
	return succeeded(r.iam().GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name}))
}

func findHostedZone(ctx context.Context, r *region, id string) (bool, error) {
	return succeeded(r.route53().GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &id}))
}

// recordID is ZONE_name_TYPE, with _SET after it if there is one. The name is in lower case.
var recordID = regexp.MustCompile(`^([^_]+)_([^A-Z]+)_([A-Z]+)(?:_(.+))?$`)

// findRecord lists the zone from the record's place on, which is how Route 53 reads one.
func findRecord(ctx context.Context, r *region, id string) (bool, error) {
	parts := recordID.FindStringSubmatch(id)
	if parts == nil {
		return false, fmt.Errorf("%q does not name one record", id)
	}
	name := escapeWildcard(parts[2]) + "."
	recordType := route53types.RRType(parts[3])
	isAlike := func(record route53types.ResourceRecordSet) bool {
		return strings.EqualFold(escapeWildcard(aws.ToString(record.Name)), name) && record.Type == recordType
	}
	// One name and type has at most 100 sets, and a page holds 300.
	found, err := r.route53().ListResourceRecordSets(ctx, &route53.ListResourceRecordSetsInput{
		HostedZoneId: &parts[1], StartRecordName: &name, StartRecordType: recordType,
	})
	if err != nil {
		return false, err
	}
	records := found.ResourceRecordSets
	exists, err := among(records, func(record route53types.ResourceRecordSet) bool {
		return isAlike(record) && aws.ToString(record.SetIdentifier) == parts[4]
	})
	if !exists && found.IsTruncated && (len(records) == 0 || isAlike(records[len(records)-1])) {
		return false, errors.New("the answer ends before the record's place")
	}
	return exists, err
}

func escapeWildcard(name string) string {
	if rest, isWildcard := strings.CutPrefix(name, "*."); isWildcard {
		return `\052.` + rest
	}
	return name
}

// findQueue takes a URL or a name.
func findQueue(ctx context.Context, r *region, url string) (bool, error) {
	if !strings.Contains(url, "://") {
		url = fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", r.name, r.id, url)
	}
	return succeeded(client(r, sqs.NewFromConfig).GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: &url, AttributeNames: []sqstypes.QueueAttributeName{sqstypes.QueueAttributeNameQueueArn},
	}))
}

func findTopic(ctx context.Context, r *region, arn string) (bool, error) {
	return succeeded(r.sns().GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: &arn}))
}

func findSubscription(ctx context.Context, r *region, arn string) (bool, error) {
	if !strings.HasPrefix(arn, "arn:") { // one that is not confirmed has no id
		return false, errors.ErrUnsupported
	}
	input := &sns.GetSubscriptionAttributesInput{SubscriptionArn: &arn}
	return succeeded(r.sns().GetSubscriptionAttributes(ctx, input))
}

func findTable(ctx context.Context, r *region, name string) (bool, error) {
	input := &dynamodb.DescribeTableInput{TableName: &name}
	return succeeded(client(r, dynamodb.NewFromConfig).DescribeTable(ctx, input))
}

// findLogGroup asks for the groups that begin with the name, of which it would be the first.
func findLogGroup(ctx context.Context, r *region, name string) (bool, error) {
	input := &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name}
	found, err := client(r, cloudwatchlogs.NewFromConfig).DescribeLogGroups(ctx, input)
	if err != nil {
		return false, err
	}
	return among(found.LogGroups, func(group logtypes.LogGroup) bool {
		return aws.ToString(group.LogGroupName) == name
	})
}

func findRepository(ctx context.Context, r *region, name string) (bool, error) {
	input := &ecr.DescribeRepositoriesInput{RepositoryNames: []string{name}}
	return succeeded(r.ecr().DescribeRepositories(ctx, input))
}

// findKey takes a key's id, or an alias.
func findKey(ctx context.Context, r *region, id string) (bool, error) {
	return succeeded(r.kms().DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &id}))
}

func findDatabase(ctx context.Context, r *region, name string) (bool, error) {
	return succeeded(r.rds().DescribeDBInstances(ctx, &rds.DescribeDBInstancesInput{DBInstanceIdentifier: &name}))
}

func findDatabaseSubnetGroup(ctx context.Context, r *region, name string) (bool, error) {
	return succeeded(r.rds().DescribeDBSubnetGroups(ctx, &rds.DescribeDBSubnetGroupsInput{DBSubnetGroupName: &name}))
}
