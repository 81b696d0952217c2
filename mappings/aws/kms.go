package aws

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
)

func kmsArea() area {
	return area{file: "kms", root: InRegion, types: []*mappings.Type{
		{
			Name: "aws_kms_key",
			Permissions: allow("kms", "ListKeys", "ListAliases", "DescribeKey", "GetKeyPolicy",
				"GetKeyRotationStatus", "ListResourceTags"),
			Plain:          true,
			PreventDestroy: true,
			Key: func(live *mappings.Live) string {
				return strings.TrimPrefix(firstSet("Aliases/0/AliasName", "Tags/Name", "Description")(live), "alias/")
			},
			Skip: mappings.FirstOf(
				skipKey,
				skipIf(is("Origin", "EXTERNAL"), mappings.Unimportable,
					"its material was imported, which takes aws_kms_external_key"),
				skipIf(is("MultiRegionConfiguration/MultiRegionKeyType", "REPLICA"), mappings.Unimportable,
					"a replica, which takes aws_kms_replica_key"),
			),
			Reshape: shape(
				copied("key_id", "arn", "description", "policy", "key_usage", "multi_region", "custom_key_store_id",
					"xks_key_id=XksKeyConfiguration/Id", "customer_master_key_spec", "customer_master_key_spec=KeySpec",
					"is_enabled=Enabled", "enable_key_rotation=KeyRotationEnabled"),
				when(is("KeyRotationEnabled"), copied("rotation_period_in_days")),
			),
			Adjust: adjust(unreported(always, "key_usage", "customer_master_key_spec")),
			Rules: mappings.Rules{
				"policy": policy(), "key_usage": defaultText("ENCRYPT_DECRYPT"),
				"customer_master_key_spec": defaultText("SYMMETRIC_DEFAULT"),
				"is_enabled":               defaultTrue(), "multi_region": {mappings.OmitEmpty},
				"rotation_period_in_days": defaultNumber(365),
			},
		},
		{
			Name:    "aws_kms_alias",
			Drift:   spellings(sameBy(lastPart, "target_key_id")),
			Parent:  "aws_kms_key",
			Set:     map[string]string{"target_key_id": "{parent}"},
			Key:     byID,
			Skip:    likeParent(skipKey),
			Reshape: shape(copied("name=AliasName", "arn=AliasArn")),
			// An alias can be pointed at another key, so its own key leaves its parent's out.
			Adjust: func(item *mappings.Item, _ *mappings.Live) {
				item.Identity = strings.TrimPrefix(item.ObjectID, "alias/")
			},
			Rules: mappings.Rules{"target_key_id": {mappings.RefersBy("aws_kms_key", "key_id")}},
		},
	}}
}

func skipKey(live *mappings.Live) mappings.Skip {
	return mappings.FirstOf(
		skipIf(is("KeyManager", "AWS"), mappings.Unowned, "managed by AWS"),
		skipIf(begins("Aliases/0/AliasName", "alias/aws/"), mappings.Unowned, "managed by AWS"),
		skipDeleted("KeyState", "PendingDeletion", "PendingReplicaDeletion"),
	)(live)
}
