package aws

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func s3Listers() map[string]lister {
	return map[string]lister{
		"aws_s3_bucket":                                      listBuckets,
		"aws_s3_bucket_versioning":                           getBucketVersioning,
		"aws_s3_bucket_policy":                               getBucketPolicy,
		"aws_s3_bucket_lifecycle_configuration":              getBucketLifecycle,
		"aws_s3_bucket_server_side_encryption_configuration": getBucketEncryption,
		"aws_s3_bucket_public_access_block":                  getPublicAccessBlock,
		"aws_s3_bucket_cors_configuration":                   getBucketCORS,
	}
}

// s3 puts the bucket in the path at a custom endpoint, which seldom has a host name for each.
func (r *region) s3() *s3.Client {
	return client(r, s3.NewFromConfig, func(o *s3.Options) { o.UsePathStyle = o.BaseEndpoint != nil })
}

// placedBucket is a bucket with its region, or with the reason why that is not known.
type placedBucket struct {
	types.Bucket
	err error
}

// buckets lists the account's buckets, once for all regions.
func (r *region) buckets(ctx context.Context) ([]placedBucket, error) {
	return remember(&r.everywhere, func() ([]placedBucket, error) {
		// Only a request with a page size is answered with each bucket's region.
		listed, err := collect(ctx,
			s3.NewListBucketsPaginator(r.s3(), &s3.ListBucketsInput{MaxBuckets: aws.Int32(1000)}),
			func(page *s3.ListBucketsOutput) []types.Bucket { return page.Buckets })
		placed := make([]placedBucket, len(listed))
		for i, bucket := range listed {
			placed[i].Bucket = bucket
			if aws.ToString(bucket.BucketRegion) == "" {
				placed[i].BucketRegion, placed[i].err = r.locate(ctx, bucket.Name)
			}
		}
		return placed, err
	})
}

func (r *region) locate(ctx context.Context, bucket *string) (*string, error) {
	location, err := r.s3().GetBucketLocation(ctx, &s3.GetBucketLocationInput{Bucket: bucket})
	switch {
	case err != nil:
		return nil, err
	case location.LocationConstraint == types.BucketLocationConstraintEu:
		return aws.String("eu-west-1"), nil
	}
	return aws.String(cmp.Or(string(location.LocationConstraint), "us-east-1")), nil
}

func listBuckets(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	buckets, err := r.buckets(ctx)
	buckets = where(buckets, func(bucket placedBucket) bool {
		return bucket.err != nil || aws.ToString(bucket.BucketRegion) == r.name
	})
	return describe(buckets, err, func(bucket placedBucket, b *body) {
		b.identify(bucket.Name)
		if b.fail(bucket.err) {
			return
		}
		b.mergeIfAny(r.s3().GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: bucket.Name}))
		b.mergeIfAny(r.s3().GetObjectLockConfiguration(ctx, &s3.GetObjectLockConfigurationInput{Bucket: bucket.Name}))
	})
}

func getBucketVersioning(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: text(bucket, "Name")})
	if err == nil && output.Status == "" { // it has never been on
		return nil, nil
	}
	return only(text(bucket, "Name"), output, err)
}

func getBucketPolicy(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: text(bucket, "Name")})
	return only(text(bucket, "Name"), output, err)
}

func getBucketLifecycle(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetBucketLifecycleConfiguration(ctx,
		&s3.GetBucketLifecycleConfigurationInput{Bucket: text(bucket, "Name")})
	return only(text(bucket, "Name"), output, err)
}

func getBucketEncryption(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: text(bucket, "Name")})
	return only(text(bucket, "Name"), output, err)
}

func getPublicAccessBlock(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetPublicAccessBlock(ctx, &s3.GetPublicAccessBlockInput{Bucket: text(bucket, "Name")})
	return only(text(bucket, "Name"), output, err)
}

func getBucketCORS(ctx context.Context, r *region, bucket gjson.Result) ([]*discover.Object, error) {
	output, err := r.s3().GetBucketCors(ctx, &s3.GetBucketCorsInput{Bucket: text(bucket, "Name")})
	return only(text(bucket, "Name"), output, err)
}
