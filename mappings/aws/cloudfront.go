package aws

import (
	"regexp"

	"github.com/import-infra/import-infra/mappings"
)

var bucketHost = regexp.MustCompile(`^(.+)\.s3[.-][a-z0-9.-]*amazonaws\.com`)

func cloudFrontArea() solvedArea {
	list := func(action, path, item string) listing {
		return cloudFrontAPI.get(action, "/2020-05-31/"+path, "Items."+item)
	}
	// ownPolicy declares a kind of policy, of which AWS has managed ones too.
	ownPolicy := func(name, kind, action, path string) solved {
		return solved{
			name: name, list: list(action, path+"?Type=custom", kind+"Summary").rare(),
			id: "{" + kind + "/Id}", key: "{" + kind + "/" + kind + "Config/Name}", reads: "Get" + kind,
		}
	}
	return solvedArea{file: "cloudfront", root: InGlobal, types: []solved{
		{
			name: "aws_cloudfront_distribution", list: list("ListDistributions", "distribution", "DistributionSummary"),
			id: "{Id}", key: "{Aliases/Items/CNAME|Aliases/Items/CNAME/0|Comment|Id}",
			reads: "GetDistribution ListTagsForResource", uncompared: "retain_on_delete wait_for_deployment",
			rules: mappings.Rules{"origin.domain_name": {mappings.RefersWithin(bucketHost, "aws_s3_bucket", "id")}},
		},
		{
			name: "aws_cloudfront_origin_access_control",
			list: list("ListOriginAccessControls", "origin-access-control", "OriginAccessControlSummary"),
			id:   "{Id}", key: "{Name}", reads: "GetOriginAccessControl",
		},
		{
			name: "aws_cloudfront_origin_access_identity",
			list: list("ListCloudFrontOriginAccessIdentities", "origin-access-identity/cloudfront",
				"CloudFrontOriginAccessIdentitySummary").rare(),
			id: "{Id}", key: "{Comment|Id}", reads: "GetCloudFrontOriginAccessIdentity",
		},
		ownPolicy("aws_cloudfront_cache_policy", "CachePolicy", "ListCachePolicies", "cache-policy"),
		ownPolicy("aws_cloudfront_origin_request_policy", "OriginRequestPolicy", "ListOriginRequestPolicies",
			"origin-request-policy"),
		ownPolicy("aws_cloudfront_response_headers_policy", "ResponseHeadersPolicy", "ListResponseHeadersPolicies",
			"response-headers-policy"),
		{
			name: "aws_cloudfront_function", list: list("ListFunctions", "function", "FunctionSummary").rare(),
			id: "{Name}", key: "{Name}", reads: "DescribeFunction GetFunction ListTagsForResource",
			uncompared: "publish", rules: mappings.Rules{"code": {mappings.InFile(".js")}},
		},
		{
			name: "aws_cloudfront_public_key", list: list("ListPublicKeys", "public-key", "PublicKeySummary"),
			id: "{Id}", key: "{Name}", reads: "GetPublicKey",
			rules: mappings.Rules{"encoded_key": {mappings.InFile(".pem")}},
		},
		{
			name: "aws_cloudfront_key_group", list: list("ListKeyGroups", "key-group", "KeyGroupSummary"),
			id: "{KeyGroup/Id}", key: "{KeyGroup/KeyGroupConfig/Name}", reads: "GetKeyGroup",
		},
	}}
}
