package aws

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
)

func kmsListers() map[string]lister {
	return map[string]lister{"aws_kms_key": listKeys, "aws_kms_alias": listAliases}
}

func (r *region) kms() *kms.Client { return client(r, kms.NewFromConfig) }

func listKeys(ctx context.Context, r *region, _ gjson.Result) ([]*discover.Object, error) {
	aliases, err := collect(ctx, kms.NewListAliasesPaginator(r.kms(), nil),
		func(page *kms.ListAliasesOutput) []types.AliasListEntry { return page.Aliases })
	if err != nil {
		return nil, err
	}
	slices.SortFunc(aliases, func(a, b types.AliasListEntry) int {
		return cmp.Compare(aws.ToString(a.AliasName), aws.ToString(b.AliasName))
	})
	keys, err := collect(ctx, kms.NewListKeysPaginator(r.kms(), nil),
		func(page *kms.ListKeysOutput) []types.KeyListEntry { return page.Keys })
	return describe(keys, err, func(key types.KeyListEntry, b *body) {
		b.identify(key.KeyId)
		b.set("Aliases", where(aliases, func(alias types.AliasListEntry) bool {
			return aws.ToString(alias.TargetKeyId) == b.id
		}))
		described, err := r.kms().DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: key.KeyId})
		if b.fail(err) || !b.expect(described.KeyMetadata != nil) {
			return
		}
		metadata := described.KeyMetadata
		b.merge(metadata, nil)
		if metadata.KeyManager != types.KeyManagerTypeAws && metadata.KeyState != types.KeyStatePendingDeletion {
			addKeySettings(ctx, r, metadata, b)
		}
	})
}

func addKeySettings(ctx context.Context, r *region, key *types.KeyMetadata, b *body) {
	b.merge(r.kms().GetKeyPolicy(ctx, &kms.GetKeyPolicyInput{KeyId: key.KeyId, PolicyName: aws.String("default")}))
	if key.Origin == types.OriginTypeAwsKms {
		if rotation, err := r.kms().GetKeyRotationStatus(ctx,
			&kms.GetKeyRotationStatusInput{KeyId: key.KeyId}); !b.fail(err) {
			b.set("KeyRotationEnabled", rotation.KeyRotationEnabled)
			b.set("RotationPeriodInDays", rotation.RotationPeriodInDays)
		}
	}
	tags, err := collect(ctx, kms.NewListResourceTagsPaginator(r.kms(), &kms.ListResourceTagsInput{KeyId: key.KeyId}),
		func(page *kms.ListResourceTagsOutput) []types.Tag { return page.Tags })
	b.fail(err)
	b.set("Tags", tags)
}

func listAliases(_ context.Context, _ *region, key gjson.Result) ([]*discover.Object, error) {
	return within(key.Get("Aliases"), func(alias gjson.Result, b *body) { b.identify(text(alias, "AliasName")) })
}
