resource "aws_db_subnet_group" "main" {
  name       = "works"
  subnet_ids = local.subnets
}

resource "aws_db_parameter_group" "postgres" {
  name   = "works-postgres"
  family = "postgres16"

  parameter {
    name  = "log_connections"
    value = "1"
  }
}

resource "aws_rds_cluster_parameter_group" "aurora" {
  name        = "works-aurora"
  family      = "aurora-postgresql16"
  description = "Aurora"
}

resource "aws_rds_cluster" "orders" {
  cluster_identifier   = "orders"
  engine               = "aurora-postgresql"
  database_name        = "orders"
  master_username      = "app"
  master_password      = "seed-secret-cluster"
  db_subnet_group_name = aws_db_subnet_group.main.name
  storage_encrypted    = true
  skip_final_snapshot  = true
}

resource "aws_elasticache_subnet_group" "main" {
  name       = "works"
  subnet_ids = local.subnets
}

resource "aws_efs_file_system" "shared" {
  creation_token = "works-shared"
  encrypted      = true
  tags           = { Name = "shared" }
}

resource "aws_efs_mount_target" "a" {
  file_system_id  = aws_efs_file_system.shared.id
  subnet_id       = aws_subnet.a.id
  security_groups = [aws_security_group.app.id]
}

resource "aws_efs_access_point" "app" {
  file_system_id = aws_efs_file_system.shared.id

  posix_user {
    uid = 0
    gid = 0
  }

  root_directory {
    path = "/app"
  }
}

resource "aws_s3_bucket_ownership_controls" "site" {
  bucket = aws_s3_bucket.site.id

  rule {
    object_ownership = "BucketOwnerPreferred"
  }
}

resource "aws_s3_bucket_acl" "site" {
  bucket = aws_s3_bucket_ownership_controls.site.bucket
  acl    = "private"
}

resource "aws_s3_bucket_website_configuration" "site" {
  bucket = aws_s3_bucket.site.id

  index_document {
    suffix = "index.html"
  }
}

resource "aws_s3_bucket_notification" "site" {
  bucket = aws_s3_bucket.site.id

  queue {
    queue_arn     = aws_sqs_queue.jobs.arn
    events        = ["s3:ObjectCreated:*"]
    filter_suffix = ".png"
  }
}

resource "aws_s3_bucket_accelerate_configuration" "site" {
  bucket = aws_s3_bucket.site.id
  status = "Enabled"
}

resource "aws_backup_vault" "main" {
  name = "works"
}

resource "aws_backup_plan" "daily" {
  name = "daily"

  rule {
    rule_name         = "daily"
    target_vault_name = aws_backup_vault.main.name
    schedule          = "cron(0 3 * * ? *)"
  }
}

resource "aws_glue_catalog_database" "clicks" {
  name = "clicks"
}

resource "aws_glue_catalog_table" "views" {
  name          = "views"
  database_name = aws_glue_catalog_database.clicks.name

  storage_descriptor {
    location = "s3://works-logs/clicks/"

    columns {
      name = "page"
      type = "string"
    }
  }
}
