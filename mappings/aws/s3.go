package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func s3Area() area {
	return area{file: "s3", root: InRegion, types: []*mappings.Type{
		{
			Name: "aws_s3_bucket",
			Permissions: allow("s3", "ListAllMyBuckets", "GetBucketLocation", "GetBucketTagging",
				"GetBucketObjectLockConfiguration"),
			Set:            map[string]string{"bucket": "{id}"},
			PreventDestroy: true,
			Key:            byID,
			Reshape: func(live *mappings.Live) {
				shape(flagged("Enabled", "object_lock_enabled=ObjectLockConfiguration/"),
					fixed("arn", model.String("arn:"+live.Root.Mode+":s3:::"+live.ID)))(live)
			},
			Rules: mappings.Rules{"object_lock_enabled": {mappings.OmitEmpty}},
		},
		bucketSetting("versioning", "GetBucketVersioning", &mappings.Type{
			Reshape: shape(nested("versioning_configuration=.", copied("status", "mfa_delete"))),
			Rules:   mappings.Rules{"versioning_configuration.mfa_delete": defaultText("Disabled")},
		}),
		bucketSetting("policy", "GetBucketPolicy", &mappings.Type{
			Plain: true, Reshape: shape(copied("policy")), Rules: mappings.Rules{"policy": policy()},
		}),
		bucketSetting("lifecycle_configuration", "GetLifecycleConfiguration", &mappings.Type{
			Reshape: shape(copied("transition_default_minimum_object_size"), nested("rule=Rules", lifecycleRule()...)),
			Drift:   spellings(inBlocks("rule", switchedOff("filter", not(is("."))))),
			Order:   []string{"id", "status"},
			Rules: with(mappings.Rules{
				"transition_default_minimum_object_size": defaultText("all_storage_classes_128K"),
				"rule.prefix":                            {mappings.Keep},
			},
				mappings.OmitEmpty, "rule.expiration.days", "rule.expiration.expired_object_delete_marker"),
		}),
		bucketSetting("server_side_encryption_configuration", "GetEncryptionConfiguration", &mappings.Type{
			Reshape: shape(nested("rule=ServerSideEncryptionConfiguration/Rules",
				copied("bucket_key_enabled", "blocked_encryption_types=BlockedEncryptionTypes/EncryptionType"),
				nested("apply_server_side_encryption_by_default", copied("sse_algorithm", "kms_master_key_id")))),
			Rules: mappings.Rules{"rule.apply_server_side_encryption_by_default.kms_master_key_id": refersToKey()},
		}),
		bucketSetting("public_access_block", "GetBucketPublicAccessBlock", &mappings.Type{
			Reshape: shape(copied("block_public_acls=PublicAccessBlockConfiguration/",
				"block_public_policy=PublicAccessBlockConfiguration/",
				"ignore_public_acls=PublicAccessBlockConfiguration/",
				"restrict_public_buckets=PublicAccessBlockConfiguration/")),
			Rules: with(mappings.Rules{}, mappings.Keep, "block_public_acls", "block_public_policy",
				"ignore_public_acls", "restrict_public_buckets"),
		}),
		bucketSetting("cors_configuration", "GetBucketCORS", &mappings.Type{
			Reshape: shape(nested("cors_rule=CORSRules",
				copied("id", "allowed_headers", "allowed_methods", "allowed_origins", "expose_headers",
					"max_age_seconds"))),
		}),
	}}
}

// bucketSetting completes the declaration of what a bucket has one of.
func bucketSetting(name, action string, t *mappings.Type) *mappings.Type {
	t.Name = "aws_s3_bucket_" + name
	t.Parent = "aws_s3_bucket"
	t.Permissions = allow("s3", action)
	t.Set = map[string]string{"bucket": "{parent}"}
	t.ImportID = importID("{bucket}")
	return t
}

func lifecycleRule() []part {
	selection := copied("prefix", "object_size_greater_than", "object_size_less_than")
	return []part{
		copied("id", "status"),
		when(not(func(rule model.Object) bool { return rule["Filter"] != nil }), verbatim("prefix")),
		// The provider imports a filter that holds nothing, not even an empty prefix, as none.
		when(func(rule model.Object) bool { return len(rule.Object("Filter")) > 0 },
			nested("filter", selection, nested("tag", verbatim("key", "value")),
				nested("and", selection, copied("tags")))),
		nested("expiration", copied("date", "days", "expired_object_delete_marker")),
		nested("transition=Transitions", copied("date", "days", "storage_class")),
		nested("noncurrent_version_expiration", copied("noncurrent_days", "newer_noncurrent_versions")),
		nested("noncurrent_version_transition=NoncurrentVersionTransitions",
			copied("noncurrent_days", "newer_noncurrent_versions", "storage_class")),
		nested("abort_incomplete_multipart_upload", copied("days_after_initiation")),
	}
}
