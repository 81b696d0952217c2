resource "aws_iam_user" "ada" {
  name = "ada"
  path = "/people/"
  tags = { Team = "media" }
}

resource "aws_iam_group" "editors" {
  name = "editors"
}

resource "aws_iam_user_policy" "ada" {
  name   = "read"
  user   = aws_iam_user.ada.name
  policy = local.read_policy
}

resource "aws_iam_group_policy" "editors" {
  name   = "read"
  group  = aws_iam_group.editors.name
  policy = local.read_policy
}

resource "aws_iam_user_policy_attachment" "ada" {
  user       = aws_iam_user.ada.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_group_policy_attachment" "editors" {
  group      = aws_iam_group.editors.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_user_group_membership" "ada" {
  user   = aws_iam_user.ada.name
  groups = [aws_iam_group.editors.name]
}

resource "aws_iam_openid_connect_provider" "ci" {
  url             = "https://ci.example.com"
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = ["1111111111111111111111111111111111111111"]
}

resource "aws_iam_account_password_policy" "main" {
  minimum_password_length        = 14
  require_numbers                = true
  allow_users_to_change_password = false
}

resource "aws_iam_account_alias" "main" {
  account_alias = "works"
}

resource "aws_secretsmanager_secret" "db" {
  name        = "works/db"
  description = "The database's password"
}

resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = "seed-secret-db"
}

resource "aws_ssm_parameter" "stage" {
  name  = "/works/stage"
  type  = "String"
  value = "production"
}

resource "aws_ssm_parameter" "key" {
  name  = "/works/key"
  type  = "SecureString"
  value = "seed-secret-parameter"
}

resource "aws_ssm_document" "uptime" {
  name          = "works-uptime"
  document_type = "Command"

  content = jsonencode({
    schemaVersion = "2.2"
    description   = "Uptime"
    mainSteps     = [{ action = "aws:runShellScript", name = "run", inputs = { runCommand = ["uptime"] } }]
  })
}

resource "aws_ssm_maintenance_window" "sunday" {
  name     = "sunday"
  schedule = "cron(0 4 ? * SUN *)"
  duration = 3
  cutoff   = 1
}

resource "aws_acm_certificate" "site" {
  domain_name               = "example.com"
  subject_alternative_names = ["www.example.com"]
  validation_method         = "DNS"
}

resource "aws_cognito_user_pool" "people" {
  name                     = "works-people"
  auto_verified_attributes = ["email"]

  password_policy {
    minimum_length                   = 12
    require_numbers                  = true
    temporary_password_validity_days = 3
  }
}

resource "aws_cognito_user_pool_client" "web" {
  name                = "web"
  user_pool_id        = aws_cognito_user_pool.people.id
  explicit_auth_flows = ["ALLOW_USER_SRP_AUTH"]
  generate_secret     = true
}

resource "aws_cognito_user_group" "staff" {
  name         = "staff"
  user_pool_id = aws_cognito_user_pool.people.id
  precedence   = 1
}

resource "aws_cognito_user_pool_domain" "people" {
  domain       = "works-people"
  user_pool_id = aws_cognito_user_pool.people.id
}

resource "aws_cognito_resource_server" "api" {
  identifier   = "https://api.example.com"
  name         = "api"
  user_pool_id = aws_cognito_user_pool.people.id

  scope {
    scope_name        = "read"
    scope_description = "Read"
  }
}

resource "aws_cognito_identity_pool" "guests" {
  identity_pool_name               = "guests"
  allow_unauthenticated_identities = true
}

resource "aws_wafv2_ip_set" "office" {
  name               = "office"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["192.0.2.0/24"]
}

resource "aws_wafv2_regex_pattern_set" "bots" {
  name  = "bots"
  scope = "REGIONAL"

  regular_expression {
    regex_string = "^crawler"
  }
}

resource "aws_wafv2_web_acl" "site" {
  name  = "site"
  scope = "REGIONAL"

  default_action {
    allow {}
  }

  rule {
    name     = "office"
    priority = 0

    action {
      block {}
    }

    statement {
      ip_set_reference_statement {
        arn = aws_wafv2_ip_set.office.arn
      }
    }

    visibility_config {
      cloudwatch_metrics_enabled = false
      metric_name                = "office"
      sampled_requests_enabled   = false
    }
  }

  visibility_config {
    cloudwatch_metrics_enabled = true
    metric_name                = "site"
    sampled_requests_enabled   = false
  }
}

resource "aws_guardduty_detector" "main" {
  finding_publishing_frequency = "ONE_HOUR"
}
