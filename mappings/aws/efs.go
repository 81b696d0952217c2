package aws

import "github.com/import-infra/import-infra/mappings"

func efsArea() solvedArea {
	const system = "aws_efs_file_system"
	const ofSystem = "/2015-02-01/file-systems/{^FileSystemId}"
	gone := skips(deleted("{LifeCycleState}"))
	return solvedArea{file: "efs", root: InRegion, types: []solved{
		{
			name: system, list: efsAPI.get("DescribeFileSystems", "/2015-02-01/file-systems", "FileSystems"),
			id: "{FileSystemId}", key: "{Name|FileSystemId}", skip: gone, holdsData: true,
			reads: "DescribeLifecycleConfiguration ListTagsForResource",
		},
		{
			name: "aws_efs_mount_target", parent: system,
			list: efsAPI.get("DescribeMountTargets", "/2015-02-01/mount-targets", "MountTargets",
				"FileSystemId", "{^FileSystemId}"),
			id: "{MountTargetId}", key: "{AvailabilityZoneName|SubnetId}", skip: gone,
			reads: "DescribeMountTargetSecurityGroups ec2:DescribeSubnets ec2:DescribeNetworkInterfaceAttribute",
			rules: mappings.Rules{"security_groups": refersToSecurityGroup()},
		},
		{
			name: "aws_efs_access_point", parent: system,
			list: efsAPI.get("DescribeAccessPoints", "/2015-02-01/access-points", "AccessPoints",
				"FileSystemId", "{^FileSystemId}").paged("NextToken", ""),
			id: "{AccessPointId}", key: "{Name|RootDirectory/Path|AccessPointId}", skip: gone,
		},
		{
			name: "aws_efs_file_system_policy", parent: system,
			list: efsAPI.get("DescribeFileSystemPolicy", ofSystem+"/policy", ""), id: "{^FileSystemId}",
			rules: mappings.Rules{"policy": policy()},
		},
		{
			name: "aws_efs_backup_policy", parent: system,
			list: efsAPI.get("DescribeBackupPolicy", ofSystem+"/backup-policy", "BackupPolicy"), id: "{^FileSystemId}",
			skip: skips(unowned("{Status}", "^DISABL", reasonOff)),
		},
	}}
}

func backupArea() solvedArea {
	const automatic = "AWS made it for the automatic backups of EFS"
	return solvedArea{file: "backup", root: InRegion, types: []solved{
		{
			name: "aws_backup_vault", list: backupAPI.get("ListBackupVaults", "/backup-vaults/", "BackupVaultList"),
			id: "{BackupVaultName}", key: "{BackupVaultName}", reads: "DescribeBackupVault ListTags", holdsData: true,
			skip: skips(unowned("{BackupVaultName}", "^aws/", automatic),
				unowned("{BackupVaultName}", "^Default$", "the default vault, which AWS made")),
		},
		{
			name: "aws_backup_plan", list: backupAPI.get("ListBackupPlans", "/backup/plans/", "BackupPlansList"),
			id: "{BackupPlanId}", key: "{BackupPlanName}", reads: "GetBackupPlan ListTags",
			skip: skips(unowned("{BackupPlanName}", "^aws/", automatic), removed("{DeletionDate}")),
		},
		{
			name: "aws_backup_selection", parent: "aws_backup_plan",
			list: backupAPI.get("ListBackupSelections", "/backup/plans/{^BackupPlanId}/selections/",
				"BackupSelectionsList").rare(),
			id: "{^BackupPlanId}|{SelectionId}", stateID: "{plan_id}|{id}", key: "{SelectionName}",
			reads: "GetBackupSelection",
		},
	}}
}
