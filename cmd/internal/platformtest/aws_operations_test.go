package platformtest_test

import (
	sdk "github.com/aws/aws-sdk-go-v2/aws"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// awsOperations are those that the tests call. Finding them by reflection would link every one that the SDK has.
func awsOperations(config sdk.Config) map[string]awsOperation {
	dynamodbAPI := dynamodb.NewFromConfig(config)
	ec2API := ec2.NewFromConfig(config)
	ecrAPI := ecr.NewFromConfig(config)
	elbAPI := elb.NewFromConfig(config)
	iamAPI := iam.NewFromConfig(config)
	kmsAPI := kms.NewFromConfig(config)
	logsAPI := logs.NewFromConfig(config)
	rdsAPI := rds.NewFromConfig(config)
	route53API := route53.NewFromConfig(config)
	s3API := s3.NewFromConfig(config, func(o *s3.Options) { o.UsePathStyle = true })
	snsAPI := sns.NewFromConfig(config)
	sqsAPI := sqs.NewFromConfig(config)
	return map[string]awsOperation{
		"dynamodb.CreateTable":               asJSON(dynamodbAPI.CreateTable),
		"dynamodb.UpdateContinuousBackups":   asJSON(dynamodbAPI.UpdateContinuousBackups),
		"dynamodb.UpdateTimeToLive":          asJSON(dynamodbAPI.UpdateTimeToLive),
		"ec2.AllocateAddress":                asJSON(ec2API.AllocateAddress),
		"ec2.AssociateAddress":               asJSON(ec2API.AssociateAddress),
		"ec2.AssociateRouteTable":            asJSON(ec2API.AssociateRouteTable),
		"ec2.AssociateVpcCidrBlock":          asJSON(ec2API.AssociateVpcCidrBlock),
		"ec2.AttachInternetGateway":          asJSON(ec2API.AttachInternetGateway),
		"ec2.AttachVolume":                   asJSON(ec2API.AttachVolume),
		"ec2.AuthorizeSecurityGroupIngress":  asJSON(ec2API.AuthorizeSecurityGroupIngress),
		"ec2.CreateInternetGateway":          asJSON(ec2API.CreateInternetGateway),
		"ec2.CreateLaunchTemplate":           asJSON(ec2API.CreateLaunchTemplate),
		"ec2.CreateNatGateway":               asJSON(ec2API.CreateNatGateway),
		"ec2.CreateNetworkAcl":               asJSON(ec2API.CreateNetworkAcl),
		"ec2.CreateNetworkAclEntry":          asJSON(ec2API.CreateNetworkAclEntry),
		"ec2.CreateRoute":                    asJSON(ec2API.CreateRoute),
		"ec2.CreateRouteTable":               asJSON(ec2API.CreateRouteTable),
		"ec2.CreateSecurityGroup":            asJSON(ec2API.CreateSecurityGroup),
		"ec2.CreateSubnet":                   asJSON(ec2API.CreateSubnet),
		"ec2.CreateTags":                     asJSON(ec2API.CreateTags),
		"ec2.CreateVolume":                   asJSON(ec2API.CreateVolume),
		"ec2.CreateVpc":                      asJSON(ec2API.CreateVpc),
		"ec2.CreateVpcEndpoint":              asJSON(ec2API.CreateVpcEndpoint),
		"ec2.DeleteNetworkAclEntry":          asJSON(ec2API.DeleteNetworkAclEntry),
		"ec2.DeleteRoute":                    asJSON(ec2API.DeleteRoute),
		"ec2.DeleteTags":                     asJSON(ec2API.DeleteTags),
		"ec2.DescribeImages":                 asJSON(ec2API.DescribeImages),
		"ec2.DescribeRouteTables":            asJSON(ec2API.DescribeRouteTables),
		"ec2.DescribeSecurityGroups":         asJSON(ec2API.DescribeSecurityGroups),
		"ec2.ModifySubnetAttribute":          asJSON(ec2API.ModifySubnetAttribute),
		"ec2.ModifyVpcAttribute":             asJSON(ec2API.ModifyVpcAttribute),
		"ec2.RevokeSecurityGroupIngress":     asJSON(ec2API.RevokeSecurityGroupIngress),
		"ec2.RunInstances":                   asJSON(ec2API.RunInstances),
		"ec2.StopInstances":                  asJSON(ec2API.StopInstances),
		"ec2.TerminateInstances":             asJSON(ec2API.TerminateInstances),
		"ecr.CreateRepository":               asJSON(ecrAPI.CreateRepository),
		"ecr.PutLifecyclePolicy":             asJSON(ecrAPI.PutLifecyclePolicy),
		"ecr.SetRepositoryPolicy":            asJSON(ecrAPI.SetRepositoryPolicy),
		"elb.CreateListener":                 asJSON(elbAPI.CreateListener),
		"elb.CreateLoadBalancer":             asJSON(elbAPI.CreateLoadBalancer),
		"elb.CreateRule":                     asJSON(elbAPI.CreateRule),
		"elb.CreateTargetGroup":              asJSON(elbAPI.CreateTargetGroup),
		"elb.ModifyLoadBalancerAttributes":   asJSON(elbAPI.ModifyLoadBalancerAttributes),
		"elb.ModifyTargetGroupAttributes":    asJSON(elbAPI.ModifyTargetGroupAttributes),
		"elb.RegisterTargets":                asJSON(elbAPI.RegisterTargets),
		"iam.AddRoleToInstanceProfile":       asJSON(iamAPI.AddRoleToInstanceProfile),
		"iam.AttachRolePolicy":               asJSON(iamAPI.AttachRolePolicy),
		"iam.CreateInstanceProfile":          asJSON(iamAPI.CreateInstanceProfile),
		"iam.CreateUser":                     asJSON(iamAPI.CreateUser),
		"iam.CreatePolicy":                   asJSON(iamAPI.CreatePolicy),
		"iam.CreateRole":                     asJSON(iamAPI.CreateRole),
		"iam.DetachRolePolicy":               asJSON(iamAPI.DetachRolePolicy),
		"iam.PutRolePolicy":                  asJSON(iamAPI.PutRolePolicy),
		"kms.CreateAlias":                    asJSON(kmsAPI.CreateAlias),
		"kms.CreateKey":                      asJSON(kmsAPI.CreateKey),
		"kms.EnableKeyRotation":              asJSON(kmsAPI.EnableKeyRotation),
		"kms.ScheduleKeyDeletion":            asJSON(kmsAPI.ScheduleKeyDeletion),
		"logs.CreateLogGroup":                asJSON(logsAPI.CreateLogGroup),
		"logs.PutRetentionPolicy":            asJSON(logsAPI.PutRetentionPolicy),
		"rds.CreateDBInstance":               asJSON(rdsAPI.CreateDBInstance),
		"rds.CreateDBInstanceReadReplica":    asJSON(rdsAPI.CreateDBInstanceReadReplica),
		"rds.CreateDBSubnetGroup":            asJSON(rdsAPI.CreateDBSubnetGroup),
		"route53.ChangeResourceRecordSets":   asJSON(route53API.ChangeResourceRecordSets),
		"route53.CreateHostedZone":           asJSON(route53API.CreateHostedZone),
		"s3.CreateBucket":                    asJSON(s3API.CreateBucket),
		"s3.DeleteBucketPolicy":              asJSON(s3API.DeleteBucketPolicy),
		"s3.PutBucketCors":                   asJSON(s3API.PutBucketCors),
		"s3.PutBucketEncryption":             asJSON(s3API.PutBucketEncryption),
		"s3.PutBucketLifecycleConfiguration": asJSON(s3API.PutBucketLifecycleConfiguration),
		"s3.PutBucketPolicy":                 asJSON(s3API.PutBucketPolicy),
		"s3.PutBucketTagging":                asJSON(s3API.PutBucketTagging),
		"s3.PutBucketVersioning":             asJSON(s3API.PutBucketVersioning),
		"s3.PutPublicAccessBlock":            asJSON(s3API.PutPublicAccessBlock),
		"sns.CreateTopic":                    asJSON(snsAPI.CreateTopic),
		"sns.SetTopicAttributes":             asJSON(snsAPI.SetTopicAttributes),
		"sns.Subscribe":                      asJSON(snsAPI.Subscribe),
		"sqs.CreateQueue":                    asJSON(sqsAPI.CreateQueue),
		"sqs.DeleteQueue":                    asJSON(sqsAPI.DeleteQueue),
		"sqs.SetQueueAttributes":             asJSON(sqsAPI.SetQueueAttributes),
	}
}
