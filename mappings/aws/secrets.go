package aws

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// secretsArea has no aws_secretsmanager_secret_version, so that a secret's value is never asked for.
func secretsArea() solvedArea {
	return solvedArea{file: "secrets", root: InRegion, types: []solved{
		{
			name: "aws_secretsmanager_secret", list: secretsAPI.call("ListSecrets", "SecretList"),
			id: "{ARN}", key: "{Name}", holdsData: true,
			skip:  skips(unowned("{OwningService}", ".", "managed by an AWS service"), removed("{DeletedDate}")),
			reads: "DescribeSecret GetResourcePolicy", rules: mappings.Rules{"policy": policy()},
			uncompared: "force_overwrite_replica_secret recovery_window_in_days",
		},
		{
			name: "aws_secretsmanager_secret_rotation", parent: "aws_secretsmanager_secret",
			when: matching("{^RotationEnabled}", "true"),
			list: secretsAPI.call("DescribeSecret", "", "SecretId", "{^ARN}"),
			id:   "{^ARN}", uncompared: "rotate_immediately",
		},
	}}
}

func ssmArea() solvedArea {
	ofWindow := func(action, items string) listing { return ssmAPI.call(action, items, "WindowId", "{^WindowId}") }
	return solvedArea{file: "ssm", root: InRegion, types: []solved{
		{
			name: "aws_ssm_parameter", list: ssmAPI.call("DescribeParameters", "Parameters").with("MaxResults", "50"),
			id: "{Name}", key: "{Name}",
			reads: "GetParameter ListTagsForResource kms:Decrypt", public: plainParameter,
			rules:      mappings.Rules{"value": {mappings.SecretIf(mappings.SecretByName)}, "key_id": refersToKey()},
			uncompared: "overwrite insecure_value",
			adjust:     adjust(unwritten(always, "arn")),
		},
		{
			name: "aws_ssm_document",
			list: ssmAPI.call("ListDocuments", "DocumentIdentifiers").
				with("Filters", `[{"Key": "Owner", "Values": ["Self"]}]`),
			id: "{Name}", key: "{Name}", reads: "DescribeDocument GetDocument DescribeDocumentPermission",
		},
		{
			name: "aws_ssm_association", list: ssmAPI.call("ListAssociations", "Associations").rare(),
			id: "{AssociationId}", key: "{AssociationName|Name}", reads: "DescribeAssociation ListTagsForResource",
			skip: skips(unowned("{AssociationName}", "^(AWS-QuickSetup-|Inspector|InvokeInspector)",
				"managed by an AWS service")),
		},
		{
			name: "aws_ssm_patch_baseline",
			list: ssmAPI.call("DescribePatchBaselines", "BaselineIdentities").
				with("Filters", `[{"Key": "OWNER", "Values": ["Self"]}]`),
			id: "{BaselineId#/}", key: "{BaselineName}", reads: "GetPatchBaseline ListTagsForResource",
		},
		{
			name: "aws_ssm_maintenance_window", list: ssmAPI.call("DescribeMaintenanceWindows", "WindowIdentities"),
			id: "{WindowId}", key: "{Name}", reads: "GetMaintenanceWindow ListTagsForResource",
		},
		{
			name: "aws_ssm_maintenance_window_target", parent: "aws_ssm_maintenance_window",
			list: ofWindow("DescribeMaintenanceWindowTargets", "Targets"),
			id:   "{^WindowId}/{WindowTargetId}", stateID: "{window_id}/{id}", key: "{Name|WindowTargetId}",
		},
		{
			name: "aws_ssm_maintenance_window_task", parent: "aws_ssm_maintenance_window",
			list: ofWindow("DescribeMaintenanceWindowTasks", "Tasks"),
			id:   "{^WindowId}/{WindowTaskId}", stateID: "{window_id}/{id}", key: "{Name|TaskArn}",
			reads: "GetMaintenanceWindowTask",
		},
	}}
}

// plainParameter lets a value stand in the code unless it is encrypted, or is named or spelt like a credential.
func plainParameter(values model.Object) []string {
	if values.Text("type") == "SecureString" || mappings.HoldsSecret(values.Text("name"), values.Text("value")) {
		return nil
	}
	return []string{"value"}
}

func acmArea() solvedArea {
	const everyKey = `{"keyTypes": ["RSA_1024", "RSA_2048", "RSA_3072", "RSA_4096",
		"EC_prime256v1", "EC_secp384r1", "EC_secp521r1"]}`
	return solvedArea{file: "acm", root: InRegion, types: []solved{{
		name: "aws_acm_certificate",
		list: acmAPI.call("ListCertificates", "CertificateSummaryList").with("Includes", everyKey),
		id:   "{CertificateArn}", key: "{DomainName}",
		skip: skips(
			unowned("{ManagedBy}", ".", "managed by an AWS service"),
			unimportable("{Type}", "^IMPORTED$", "it was imported into ACM, which does not give its private key back"),
		),
		reads: "DescribeCertificate ListTagsForCertificate", adjust: adjust(noWarningOn("private_key")),
	}}}
}
