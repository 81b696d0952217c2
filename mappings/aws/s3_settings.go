package aws

import "github.com/import-infra/import-infra/mappings"

const reasonOff = "a setting that is as AWS made it"

func bucketSettingsArea() solvedArea {
	// setting declares what a bucket has one of, if the answer to a call has something at a path.
	setting := func(name, query, call, action, path string) solved {
		return solved{
			name: "aws_s3_bucket_" + name, parent: "aws_s3_bucket", id: "{^Name}", stateID: "{bucket}",
			list:  s3API.get(call, "/{^Name}?"+query, path).needs(action),
			rules: mappings.Rules{"bucket": refers("aws_s3_bucket")},
		}
	}
	// unless makes a setting that every bucket has count only where someone has changed it.
	unless := func(s solved, template, pattern string) solved {
		s.skip = skips(unowned(template, pattern, reasonOff))
		return s
	}
	several := func(name, query, kind string) solved {
		s := setting(name, query, "ListBucket"+kind+"Configurations", "Get"+kind+"Configuration", kind+"Configuration")
		s.id, s.stateID, s.key = "{^Name}:{Id}", "{bucket}:{name}", "{Id}"
		return s
	}
	const grant = "AccessControlList/Grant/"
	acl := setting("acl", "acl", "GetBucketAcl", "GetBucketAcl", "")
	acl.uncompared = "acl access_control_policy.owner.display_name"
	return solvedArea{file: "s3", root: InRegion, types: []solved{
		// Only the owner's own grant is there unless a second one is, or the first is to a group.
		unless(acl, "{"+grant+"1/Grantee/ID|"+grant+"1/Grantee/URI|"+grant+"1/Permission|"+grant+"Grantee/URI}", "^$"),
		setting("ownership_controls", "ownershipControls", "GetBucketOwnershipControls", "GetBucketOwnershipControls",
			"Rule"),
		setting("website_configuration", "website", "GetBucketWebsite", "GetBucketWebsite", ""),
		setting("logging", "logging", "GetBucketLogging", "GetBucketLogging", "LoggingEnabled"),
		setting("notification", "notification", "GetBucketNotificationConfiguration", "GetBucketNotification",
			"[QueueConfiguration,TopicConfiguration,CloudFunctionConfiguration,EventBridgeConfiguration].0"),
		setting("replication_configuration", "replication", "GetBucketReplication", "GetReplicationConfiguration", ""),
		setting("accelerate_configuration", "accelerate", "GetBucketAccelerateConfiguration",
			"GetAccelerateConfiguration", "Status"),
		unless(setting("request_payment_configuration", "requestPayment", "GetBucketRequestPayment",
			"GetBucketRequestPayment", "Payer"), "{Item}", "^BucketOwner$"),
		unless(setting("object_lock_configuration", "object-lock", "GetObjectLockConfiguration",
			"GetBucketObjectLockConfiguration", ""), "{Rule/DefaultRetention/Mode}", "^$"),
		several("inventory", "inventory", "Inventory"),
		several("metric", "metrics", "Metrics"),
		several("analytics_configuration", "analytics", "Analytics"),
		several("intelligent_tiering_configuration", "intelligent-tiering", "IntelligentTiering"),
	}}
}
