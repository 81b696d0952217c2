# An estate for moto, of types that have no declaration, on a few that have one (at the top).
# It is applied to seed the server. import_ids lists each import id that is not the state's id.

output "import_ids" {
  value = {
    "aws_api_gateway_method.orders"           = "${local.orders}/GET"
    "aws_api_gateway_model.order"             = "${aws_api_gateway_rest_api.shop.id}/Order"
    "aws_api_gateway_request_validator.body"  = "${aws_api_gateway_rest_api.shop.id}/${aws_api_gateway_request_validator.body.id}"
    "aws_api_gateway_resource.orders"         = local.orders
    "aws_apigatewayv2_authorizer.jwt"         = "${aws_apigatewayv2_api.web.id}/${aws_apigatewayv2_authorizer.jwt.id}"
    "aws_apigatewayv2_integration.web"        = "${aws_apigatewayv2_api.web.id}/${aws_apigatewayv2_integration.web.id}"
    "aws_apigatewayv2_route.web"              = "${aws_apigatewayv2_api.web.id}/${aws_apigatewayv2_route.web.id}"
    "aws_autoscaling_policy.cpu"              = "workers/cpu"
    "aws_cloudwatch_event_rule.orders"        = "orders/placed"
    "aws_cloudwatch_event_target.orders"      = "orders/placed/queue"
    "aws_cloudwatch_log_metric_filter.errors" = "/app/web:errors"
    "aws_cloudwatch_log_stream.boot"          = "/app/web:boot"
    "aws_cognito_resource_server.api"         = "${aws_cognito_user_pool.users.id}|https://api.example.com"
    "aws_cognito_user_group.admins"           = "${aws_cognito_user_pool.users.id}/admins"
    "aws_cognito_user_pool_client.web"        = "${aws_cognito_user_pool.users.id}/${aws_cognito_user_pool_client.web.id}"
    "aws_ecs_cluster.app"                     = "app"
    "aws_ecs_task_definition.web"             = aws_ecs_task_definition.web.arn
    "aws_iam_group_policy_attachment.readers" = "readers/${aws_iam_policy.read.arn}"
    "aws_iam_user_group_membership.deploy"    = "deploy/readers"
    "aws_iam_user_policy_attachment.deploy"   = "deploy/${aws_iam_policy.read.arn}"
    "aws_kinesis_stream.clicks"               = "clicks"
    "aws_lambda_alias.live"                   = "resize/live"
    "aws_lambda_permission.events"            = "resize/events"
    "aws_wafv2_ip_set.office"                 = "${aws_wafv2_ip_set.office.id}/office/REGIONAL"
    "aws_wafv2_web_acl.edge"                  = "${aws_wafv2_web_acl.edge.id}/edge/REGIONAL"
  }
}

locals {
  orders = "${aws_api_gateway_rest_api.shop.id}/${aws_api_gateway_resource.orders.id}"
  read = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["s3:ListBucket"], Resource = aws_s3_bucket.assets.arn }]
  })
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc" "other" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "eu-west-1a"
}

resource "aws_iam_role" "app" {
  name = "app"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_policy" "read" {
  name   = "read"
  policy = local.read
}

resource "aws_s3_bucket" "assets" {
  bucket = "assets"
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_cloudwatch_log_group" "web" {
  name = "/app/web"
}

# Identity

resource "aws_iam_user" "deploy" {
  name = "deploy"
  path = "/ci/"
  tags = { Team = "platform" }
}

resource "aws_iam_group" "readers" {
  name = "readers"
}

resource "aws_iam_user_group_membership" "deploy" {
  user   = aws_iam_user.deploy.name
  groups = [aws_iam_group.readers.name]
}

resource "aws_iam_user_policy" "deploy" {
  name   = "list"
  user   = aws_iam_user.deploy.name
  policy = local.read
}

resource "aws_iam_group_policy" "readers" {
  name   = "list"
  group  = aws_iam_group.readers.name
  policy = local.read
}

resource "aws_iam_user_policy_attachment" "deploy" {
  user       = aws_iam_user.deploy.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_group_policy_attachment" "readers" {
  group      = aws_iam_group.readers.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_openid_connect_provider" "ci" {
  url             = "https://token.example.com"
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = ["0123456789abcdef0123456789abcdef01234567"]
}

resource "aws_iam_account_password_policy" "strict" {
  minimum_password_length        = 14
  require_symbols                = true
  allow_users_to_change_password = false
}

resource "aws_iam_account_alias" "main" {
  account_alias = "example-corp"
}

resource "aws_cognito_user_pool" "users" {
  name                     = "users"
  auto_verified_attributes = ["email"]

  password_policy {
    minimum_length                   = 12
    require_numbers                  = true
    temporary_password_validity_days = 3
  }
}

resource "aws_cognito_user_pool_client" "web" {
  name                = "web"
  user_pool_id        = aws_cognito_user_pool.users.id
  explicit_auth_flows = ["ALLOW_REFRESH_TOKEN_AUTH", "ALLOW_USER_SRP_AUTH"]
}

resource "aws_cognito_user_group" "admins" {
  name         = "admins"
  user_pool_id = aws_cognito_user_pool.users.id
  precedence   = 1
}

resource "aws_cognito_resource_server" "api" {
  name         = "api"
  identifier   = "https://api.example.com"
  user_pool_id = aws_cognito_user_pool.users.id

  scope {
    scope_name        = "read"
    scope_description = "Read orders"
  }
}

resource "aws_cognito_identity_pool" "guests" {
  identity_pool_name               = "guests"
  allow_unauthenticated_identities = true
}

# Secrets and parameters

resource "aws_secretsmanager_secret" "database" {
  name        = "database"
  description = "The shop's database"
}

resource "aws_secretsmanager_secret_version" "database" {
  secret_id     = aws_secretsmanager_secret.database.id
  secret_string = "seed-secret-database"
}

resource "aws_ssm_parameter" "licence" {
  name  = "/app/licence"
  type  = "SecureString"
  value = "seed-secret-licence"
}

resource "aws_ssm_document" "greet" {
  name            = "greet"
  document_type   = "Command"
  document_format = "YAML"
  content         = <<-YAML
    schemaVersion: "2.2"
    description: Greets
    mainSteps:
      - action: aws:runShellScript
        name: greet
        inputs:
          runCommand: ["echo $${HOME}"]
  YAML
}

resource "aws_ssm_maintenance_window" "nightly" {
  name     = "nightly"
  schedule = "cron(0 2 ? * * *)"
  duration = 3
  cutoff   = 0
}

# Functions and containers

resource "aws_lambda_function" "resize" {
  function_name = "resize"
  role          = aws_iam_role.app.arn
  runtime       = "python3.12"
  handler       = "main.handle"
  filename      = "code.zip"
  memory_size   = 256

  environment {
    variables = {
      STAGE        = "prod"
      API_TOKEN    = "seed-secret-token"
      DATABASE_URL = "postgres://shop:seed-secret-url@db.example.com/shop"
    }
  }
}

resource "aws_lambda_alias" "live" {
  name             = "live"
  function_name    = aws_lambda_function.resize.function_name
  function_version = "$LATEST"
}

resource "aws_lambda_permission" "events" {
  statement_id  = "events"
  action        = "lambda:InvokeFunction"
  function_name = aws_lambda_function.resize.function_name
  principal     = "events.amazonaws.com"
  source_arn    = aws_cloudwatch_event_rule.orders.arn
}

resource "aws_ecs_cluster" "app" {
  name = "app"

  setting {
    name  = "containerInsights"
    value = "enabled"
  }
}

resource "aws_ecs_task_definition" "web" {
  family = "web"
  container_definitions = jsonencode([{
    name        = "web"
    image       = "nginx:1.27"
    memory      = 128
    environment = [{ name = "DB_PASSWORD", value = "seed-secret-container" }, { name = "PORT", value = "80" }]
  }])

  volume {
    name      = "cache"
    host_path = "/var/cache/web"
  }
}

resource "aws_launch_template" "worker" {
  name          = "worker"
  image_id      = "ami-12c6146b"
  instance_type = "t3.small"

  metadata_options {
    http_tokens = "required"
  }

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_size = 30
      encrypted   = true
    }
  }
}

resource "aws_autoscaling_group" "workers" {
  name                      = "workers"
  min_size                  = 0
  max_size                  = 3
  vpc_zone_identifier       = [aws_subnet.a.id]
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.worker.id
    version = "$Latest"
  }

  tag {
    key                 = "Role"
    value               = "worker"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_policy" "cpu" {
  name                   = "cpu"
  autoscaling_group_name = aws_autoscaling_group.workers.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
  cooldown               = 120
}

resource "aws_key_pair" "operator" {
  key_name   = "operator"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g operator"
}

# APIs

resource "aws_api_gateway_rest_api" "shop" {
  name               = "shop"
  binary_media_types = ["image/png"]

  endpoint_configuration {
    types = ["REGIONAL"]
  }
}

resource "aws_api_gateway_resource" "orders" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  parent_id   = aws_api_gateway_rest_api.shop.root_resource_id
  path_part   = "orders"
}

resource "aws_api_gateway_method" "orders" {
  rest_api_id        = aws_api_gateway_rest_api.shop.id
  resource_id        = aws_api_gateway_resource.orders.id
  http_method        = "GET"
  authorization      = "NONE"
  request_parameters = { "method.request.querystring.page" = false }
}

resource "aws_api_gateway_model" "order" {
  rest_api_id  = aws_api_gateway_rest_api.shop.id
  name         = "Order"
  content_type = "application/json"
  schema       = jsonencode({ type = "object", required = ["id"] })
}

resource "aws_api_gateway_request_validator" "body" {
  rest_api_id           = aws_api_gateway_rest_api.shop.id
  name                  = "body"
  validate_request_body = true
}

resource "aws_api_gateway_api_key" "partner" {
  name    = "partner"
  value   = "seed-secret-partner-0123456789"
  enabled = false
}

resource "aws_api_gateway_usage_plan" "basic" {
  name = "basic"

  quota_settings {
    limit  = 1000
    period = "DAY"
  }
}

resource "aws_apigatewayv2_api" "web" {
  name          = "web"
  protocol_type = "HTTP"

  cors_configuration {
    allow_origins = ["https://example.com"]
    max_age       = 300
  }
}

resource "aws_apigatewayv2_integration" "web" {
  api_id             = aws_apigatewayv2_api.web.id
  integration_type   = "HTTP_PROXY"
  integration_method = "ANY"
  integration_uri    = "https://origin.example.com"
}

resource "aws_apigatewayv2_route" "web" {
  api_id    = aws_apigatewayv2_api.web.id
  route_key = "GET /items"
  target    = "integrations/${aws_apigatewayv2_integration.web.id}"
}

resource "aws_apigatewayv2_authorizer" "jwt" {
  api_id           = aws_apigatewayv2_api.web.id
  name             = "jwt"
  authorizer_type  = "JWT"
  identity_sources = ["$request.header.Authorization"]

  jwt_configuration {
    audience = ["web"]
    issuer   = "https://login.example.com"
  }
}

# Events and monitoring

resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}

resource "aws_cloudwatch_event_rule" "orders" {
  name           = "placed"
  event_bus_name = aws_cloudwatch_event_bus.orders.name
  event_pattern  = jsonencode({ source = ["shop"] })
  state          = "DISABLED"
}

resource "aws_cloudwatch_event_target" "orders" {
  rule           = aws_cloudwatch_event_rule.orders.name
  event_bus_name = aws_cloudwatch_event_bus.orders.name
  target_id      = "queue"
  arn            = aws_sns_topic.alerts.arn
  input_path     = "$.detail"
}

resource "aws_cloudwatch_event_archive" "orders" {
  name             = "orders"
  event_source_arn = aws_cloudwatch_event_bus.orders.arn
  retention_days   = 30
}

resource "aws_scheduler_schedule_group" "reports" {
  name = "reports"
}

resource "aws_scheduler_schedule" "daily" {
  name                = "daily"
  group_name          = aws_scheduler_schedule_group.reports.name
  schedule_expression = "rate(1 day)"

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = aws_sns_topic.alerts.arn
    role_arn = aws_iam_role.app.arn
  }
}

resource "aws_cloudwatch_log_metric_filter" "errors" {
  name           = "errors"
  log_group_name = aws_cloudwatch_log_group.web.name
  pattern        = ""

  metric_transformation {
    name      = "Errors"
    namespace = "App"
    value     = "1"
  }
}

resource "aws_cloudwatch_log_stream" "boot" {
  name           = "boot"
  log_group_name = aws_cloudwatch_log_group.web.name
}

resource "aws_sfn_activity" "review" {
  name = "review"
}

resource "aws_kinesis_stream" "clicks" {
  name             = "clicks"
  shard_count      = 2
  retention_period = 48
}

resource "aws_sns_topic_policy" "alerts" {
  arn = aws_sns_topic.alerts.arn
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sns:Publish"
      Principal = { Service = "events.amazonaws.com" }
      Resource  = aws_sns_topic.alerts.arn
    }]
  })
}

resource "aws_ses_email_identity" "shop" {
  email = "shop@example.com"
}

resource "aws_ses_template" "receipt" {
  name    = "receipt"
  subject = "Your order {{id}}"
  text    = "Thank you.\nThe shop\n"
}

# Storage and data

resource "aws_s3_bucket_website_configuration" "assets" {
  bucket = aws_s3_bucket.assets.id

  index_document {
    suffix = "index.html"
  }
}

resource "aws_s3_bucket_ownership_controls" "assets" {
  bucket = aws_s3_bucket.assets.id

  rule {
    object_ownership = "BucketOwnerEnforced"
  }
}

resource "aws_s3_bucket_notification" "assets" {
  bucket      = aws_s3_bucket.assets.id
  eventbridge = true
}

resource "aws_efs_file_system" "shared" {
  creation_token = "shared"
  encrypted      = true
}

resource "aws_efs_access_point" "uploads" {
  file_system_id = aws_efs_file_system.shared.id

  posix_user {
    uid = 0
    gid = 1000
  }
}

resource "aws_db_parameter_group" "tuned" {
  name   = "tuned"
  family = "postgres16"

  parameter {
    name  = "log_min_duration_statement"
    value = "500"
  }
}

resource "aws_elasticache_subnet_group" "cache" {
  name       = "cache"
  subnet_ids = [aws_subnet.a.id]
}

resource "aws_glue_catalog_database" "sales" {
  name        = "sales"
  description = "Orders by day"
}

resource "aws_backup_vault" "main" {
  name = "main"
}

# Networks

resource "aws_vpc_dhcp_options" "main" {
  domain_name         = "corp.example.com"
  domain_name_servers = ["10.0.0.2"]
}

resource "aws_vpc_peering_connection" "other" {
  vpc_id      = aws_vpc.main.id
  peer_vpc_id = aws_vpc.other.id
}

resource "aws_egress_only_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_ec2_managed_prefix_list" "offices" {
  name           = "offices"
  address_family = "IPv4"
  max_entries    = 5

  entry {
    cidr        = "192.0.2.0/24"
    description = "Berlin"
  }

  entry {
    cidr = "198.51.100.0/24"
  }
}

resource "aws_network_interface" "fixed" {
  subnet_id   = aws_subnet.a.id
  private_ips = ["10.0.1.50"]
}

resource "aws_flow_log" "main" {
  vpc_id               = aws_vpc.main.id
  traffic_type         = "REJECT"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.assets.arn
}

resource "aws_route53_health_check" "web" {
  type              = "HTTPS"
  fqdn              = "example.com"
  port              = 443
  resource_path     = "/health"
  failure_threshold = 2
  request_interval  = 30
}

resource "aws_wafv2_ip_set" "office" {
  name               = "office"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["192.0.2.0/24"]
}

resource "aws_wafv2_web_acl" "edge" {
  name  = "edge"
  scope = "REGIONAL"

  default_action {
    allow {}
  }

  rule {
    name     = "office"
    priority = 0

    action {
      count {}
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
    metric_name                = "edge"
    sampled_requests_enabled   = false
  }
}

resource "aws_cloudfront_origin_access_control" "assets" {
  name                              = "assets"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}

resource "aws_resourcegroups_group" "shop" {
  name = "shop"

  resource_query {
    query = jsonencode({ ResourceTypeFilters = ["AWS::AllSupported"], TagFilters = [{ Key = "Team", Values = ["shop"] }] })
  }
}
