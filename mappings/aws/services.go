package aws

// The services whose lists are declared, with the usual names of their paging tokens.
var (
	acmAPI         = jsonAPI("ACM", "acm", "CertificateManager", "NextToken")
	autoScalingAPI = queryAPI("Auto Scaling", "autoscaling", "2011-01-01", "NextToken")
	backupAPI      = restAPI("Backup", "backup", "NextToken", "nextToken")
	cacheAPI       = queryAPI("ElastiCache", "elasticache", "2015-02-02", "Marker")
	cloudFrontAPI  = xmlAPI("CloudFront", "cloudfront", "NextMarker", "Marker")
	cloudTrailAPI  = jsonAPI("CloudTrail", "cloudtrail", "CloudTrail_20131101", "NextToken")
	cloudWatchAPI  = queryAPI("CloudWatch", "monitoring", "2010-08-01", "NextToken")
	codeBuildAPI   = jsonAPI("CodeBuild", "codebuild", "CodeBuild_20161006", "nextToken")
	discoveryAPI   = jsonAPI("ServiceDiscovery", "servicediscovery", "Route53AutoNaming_v20170314", "NextToken")
	ec2API         = api{queryAPI("EC2", "ec2", "2016-11-15", "").Service, "nextToken", "NextToken"}
	ecsAPI         = jsonAPI("ECS", "ecs", "AmazonEC2ContainerServiceV20141113", "nextToken")
	efsAPI         = restAPI("EFS", "elasticfilesystem", "NextMarker", "Marker")
	eksAPI         = restAPI("EKS", "eks", "nextToken", "")
	elbAPI         = queryAPI("Elastic Load Balancing v2", "elasticloadbalancing", "2015-12-01", "")
	emailAPI       = api{Service{ID: "SESv2", Name: "ses", Host: "email", Protocol: RESTJSON}, "NextToken", ""}
	eventsAPI      = jsonAPI("EventBridge", "events", "AWSEvents", "NextToken")
	firehoseAPI    = jsonAPI("Firehose", "firehose", "Firehose_20150804", "")
	httpGatewayAPI = restAPI("ApiGatewayV2", "apigateway", "nextToken", "")
	iamAPI         = queryAPI("IAM", "iam", "2010-05-08", "Marker")
	identityAPI    = jsonAPI("Cognito Identity", "cognito-identity", "AWSCognitoIdentityService", "NextToken")
	kinesisAPI     = jsonAPI("Kinesis", "kinesis", "Kinesis_20131202", "NextToken")
	kmsAPI         = jsonAPI("KMS", "kms", "TrentService", "")
	lambdaAPI      = restAPI("Lambda", "lambda", "NextMarker", "Marker")
	logsAPI        = jsonAPI("CloudWatch Logs", "logs", "Logs_20140328", "nextToken")
	pipelineAPI    = jsonAPI("CodePipeline", "codepipeline", "CodePipeline_20150709", "nextToken")
	pipesAPI       = restAPI("Pipes", "pipes", "NextToken", "")
	ramAPI         = restAPI("RAM", "ram", "nextToken", "")
	rdsAPI         = queryAPI("RDS", "rds", "2014-10-31", "Marker")
	restGatewayAPI = restAPI("API Gateway", "apigateway", "position", "")
	route53API     = xmlAPI("Route 53", "route53", "NextMarker", "marker")
	s3API          = xmlAPI("S3", "s3", "NextContinuationToken", "continuation-token")
	scalingAPI     = jsonAPI("Application Auto Scaling", "application-autoscaling",
		"AnyScaleFrontendService", "NextToken")
	schedulerAPI = restAPI("Scheduler", "scheduler", "NextToken", "")
	secretsAPI   = jsonAPI("Secrets Manager", "secretsmanager", "secretsmanager", "NextToken")
	ssmAPI       = jsonAPI("SSM", "ssm", "AmazonSSM", "NextToken")
	statesAPI    = api{Service{ID: "SFN", Name: "states", Protocol: JSON10, Version: "AWSStepFunctions"},
		"nextToken", ""}
	userPoolsAPI = jsonAPI("Cognito Identity Provider", "cognito-idp",
		"AWSCognitoIdentityProviderService", "NextToken")
	wafAPI = jsonAPI("WAFV2", "wafv2", "AWSWAF_20190729", "NextMarker")
)

func jsonAPI(id, name, target, next string) api {
	return api{Service: Service{ID: id, Name: name, Protocol: JSON11, Version: target}, next: next}
}

func queryAPI(id, name, version, next string) api {
	return api{Service: Service{ID: id, Name: name, Protocol: Query, Version: version}, next: next}
}

func restAPI(id, name, next, token string) api {
	return api{Service: Service{ID: id, Name: name, Protocol: RESTJSON}, next: next, token: token}
}

func xmlAPI(id, name, next, token string) api {
	return api{Service: Service{ID: id, Name: name, Protocol: RESTXML}, next: next, token: token}
}
