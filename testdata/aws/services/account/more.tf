# More objects for the account of the directory above, of types that generate lists.

resource "aws_api_gateway_authorizer" "token" {
  rest_api_id    = aws_api_gateway_rest_api.shop.id
  name           = "token"
  authorizer_uri = aws_lambda_function.resize.invoke_arn
}

resource "aws_api_gateway_gateway_response" "denied" {
  rest_api_id   = aws_api_gateway_rest_api.shop.id
  response_type = "ACCESS_DENIED"
  status_code   = "404"
}

resource "aws_api_gateway_method_response" "ok" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  resource_id = aws_api_gateway_resource.items.id
  http_method = aws_api_gateway_integration.get.http_method
  status_code = "200"
}

resource "aws_api_gateway_integration_response" "ok" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  resource_id = aws_api_gateway_resource.items.id
  http_method = aws_api_gateway_integration.get.http_method
  status_code = aws_api_gateway_method_response.ok.status_code
}

resource "aws_api_gateway_method_settings" "all" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  stage_name  = aws_api_gateway_stage.live.stage_name
  method_path = "*/*"

  settings {
    metrics_enabled = true
  }
}

resource "aws_api_gateway_model" "item" {
  rest_api_id  = aws_api_gateway_rest_api.shop.id
  name         = "Item"
  content_type = "application/json"
  schema       = jsonencode({ type = "object" })
}

resource "aws_api_gateway_request_validator" "body" {
  rest_api_id           = aws_api_gateway_rest_api.shop.id
  name                  = "body"
  validate_request_body = true
}

resource "aws_api_gateway_usage_plan_key" "partner" {
  key_id        = aws_api_gateway_api_key.partner.id
  key_type      = "API_KEY"
  usage_plan_id = aws_api_gateway_usage_plan.basic.id
}

resource "aws_api_gateway_domain_name" "edge" {
  domain_name     = "edge.example.com"
  certificate_arn = aws_acm_certificate.site.arn
}

resource "aws_api_gateway_base_path_mapping" "shop" {
  api_id      = aws_api_gateway_rest_api.shop.id
  stage_name  = aws_api_gateway_stage.live.stage_name
  domain_name = aws_api_gateway_domain_name.edge.domain_name
  base_path   = "shop"
}

resource "aws_lb" "inner" {
  name               = "works-inner"
  internal           = true
  load_balancer_type = "network"
  subnets            = local.subnets
}

resource "aws_api_gateway_vpc_link" "inner" {
  name        = "inner"
  target_arns = [aws_lb.inner.arn]
}

resource "aws_apigatewayv2_vpc_link" "inner" {
  name               = "inner"
  security_group_ids = [aws_security_group.app.id]
  subnet_ids         = local.subnets
}

resource "aws_autoscaling_schedule" "night" {
  autoscaling_group_name = aws_autoscaling_group.workers.name
  scheduled_action_name  = "night"
  recurrence             = "0 22 * * *"
  min_size               = 0
  max_size               = 1
  desired_capacity       = 0
}

resource "aws_cloudfront_public_key" "signing" {
  name        = "signing"
  encoded_key = <<-EOT
-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAwgAUyTicCXtXhYc32Uvy
uHRW+I9pd7W0fTFXjqeDXd1Lzqye2yTAjEGxZMr51prBqX0dS4dr40gxEooZjBgT
8Ekxa2zEAOUVUaRzY6HCbdNiEHoocKjM9wQfPlwjn20cIXY70NLYTmtr7scmu6aG
Z3RDk2h5tdKIVr0vtCqZYXntbo6vdriJMggDwhDzy+yO+DVyq4Zp1P/DrR03sTWz
rM6TdChHkW3V6pkVRXf09omsOzlzaOiQl4dbNMGN7M0G1jq43FF1ZZhXswQTJNVp
RWohdHl/Ke6UN4mFFV+i/MUaFr4jBVr/GTSfYBKCjSXYe5XZ2GzvB23mLZ2F0IJB
BwIDAQAB
-----END PUBLIC KEY-----
EOT
}

resource "aws_cloudfront_key_group" "signing" {
  name  = "signing"
  items = [aws_cloudfront_public_key.signing.id]
}

resource "aws_cloudwatch_event_connection" "partner" {
  name               = "partner"
  authorization_type = "API_KEY"

  auth_parameters {
    api_key {
      key   = "X-Key"
      value = "seed-secret-connection"
    }
  }
}

resource "aws_cloudwatch_event_api_destination" "partner" {
  name                = "partner"
  connection_arn      = aws_cloudwatch_event_connection.partner.arn
  http_method         = "POST"
  invocation_endpoint = "https://partner.example.com/in"
}

resource "aws_cloudwatch_event_bus_policy" "orders" {
  event_bus_name = aws_cloudwatch_event_bus.orders.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Allow"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::222222222222:root" }
      Action    = "events:PutEvents"
      Resource  = aws_cloudwatch_event_bus.orders.arn
    }]
  })
}

resource "aws_cloudwatch_log_destination" "clicks" {
  name       = "clicks"
  role_arn   = aws_iam_role.service.arn
  target_arn = aws_kinesis_stream.clicks.arn
}

resource "aws_cloudwatch_log_resource_policy" "dns" {
  policy_name = "dns"

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Allow"
      Effect    = "Allow"
      Principal = { Service = "route53.amazonaws.com" }
      Action    = "logs:PutLogEvents"
      Resource  = "*"
    }]
  })
}

resource "aws_codebuild_project" "site" {
  name         = "site"
  service_role = aws_iam_role.service.arn

  artifacts {
    type = "NO_ARTIFACTS"
  }

  environment {
    compute_type = "BUILD_GENERAL1_SMALL"
    image        = "aws/codebuild/standard:7.0"
    type         = "LINUX_CONTAINER"
  }

  source {
    type     = "S3"
    location = "works-site/code.zip"
  }
}

resource "aws_cognito_identity_provider" "partner" {
  user_pool_id     = aws_cognito_user_pool.people.id
  provider_name    = "Google"
  provider_type    = "Google"
  provider_details = { client_id = "works", client_secret = "seed-secret-google", authorize_scopes = "email" }
}

resource "aws_db_event_subscription" "failures" {
  name      = "failures"
  sns_topic = aws_sns_topic.alerts.arn
}

resource "aws_db_proxy" "orders" {
  name           = "orders"
  engine_family  = "POSTGRESQL"
  role_arn       = aws_iam_role.service.arn
  vpc_subnet_ids = local.subnets

  auth {
    secret_arn = aws_secretsmanager_secret.db.arn
  }
}

resource "aws_db_proxy_default_target_group" "orders" {
  db_proxy_name = aws_db_proxy.orders.name
}

resource "aws_db_proxy_target" "orders" {
  db_proxy_name         = aws_db_proxy.orders.name
  target_group_name     = aws_db_proxy_default_target_group.orders.name
  db_cluster_identifier = aws_rds_cluster.orders.id
}

resource "aws_rds_cluster_instance" "writer" {
  identifier         = "orders-1"
  cluster_identifier = aws_rds_cluster.orders.id
  engine             = aws_rds_cluster.orders.engine
  instance_class     = "db.t4g.medium"
}

resource "aws_rds_global_cluster" "world" {
  global_cluster_identifier = "world"
  engine                    = "aurora-postgresql"
}

resource "aws_ec2_transit_gateway_route" "office" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.spokes.id
  transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.main.id
  destination_cidr_block         = "192.0.2.0/24"
}

resource "aws_ec2_transit_gateway_route_table_association" "main" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.spokes.id
  transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.main.id
}

resource "aws_ec2_transit_gateway_route_table_propagation" "main" {
  transit_gateway_route_table_id = aws_ec2_transit_gateway_route_table.spokes.id
  transit_gateway_attachment_id  = aws_ec2_transit_gateway_vpc_attachment.main.id
}

resource "aws_ecs_cluster_capacity_providers" "main" {
  cluster_name       = aws_ecs_cluster.main.name
  capacity_providers = ["FARGATE"]
}

resource "aws_efs_file_system_policy" "shared" {
  file_system_id = aws_efs_file_system.shared.id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Allow"
      Effect    = "Allow"
      Principal = { AWS = aws_iam_role.service.arn }
      Action    = "elasticfilesystem:ClientMount"
      Resource  = aws_efs_file_system.shared.arn
    }]
  })
}

resource "aws_elasticache_cluster" "pages" {
  cluster_id      = "pages"
  engine          = "memcached"
  engine_version  = "1.6.22"
  node_type       = "cache.t4g.micro"
  num_cache_nodes = 1
}

resource "aws_elasticache_user" "app" {
  user_id              = "app"
  user_name            = "app"
  engine               = "redis"
  access_string        = "on ~* +@read"
  no_password_required = true
}

resource "aws_iam_saml_provider" "staff" {
  name                   = "staff"
  saml_metadata_document = "<EntityDescriptor>${join("", [for i in range(200) : "<x/>\n"])}</EntityDescriptor>"
}

resource "aws_key_pair" "deploy" {
  key_name   = "deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOyErVhsElDPTT7YxKmByzk9xjiN27SkouQ2WmWNK0WW works"
}

resource "aws_lambda_function_event_invoke_config" "resize" {
  function_name          = aws_lambda_function.resize.function_name
  maximum_retry_attempts = 1
}

resource "aws_launch_configuration" "old" {
  name          = "old"
  image_id      = "ami-03cf127a"
  instance_type = "t3.micro"
}

resource "aws_pipes_pipe" "jobs" {
  name     = "jobs"
  role_arn = aws_iam_role.service.arn
  source   = aws_sqs_queue.jobs.arn
  target   = aws_lambda_function.resize.arn
}

resource "aws_s3_bucket_logging" "site" {
  bucket        = aws_s3_bucket.site.id
  target_bucket = aws_s3_bucket_acl.logs.bucket
  target_prefix = "site/"
}

resource "aws_s3_bucket_acl" "logs" {
  bucket = aws_s3_bucket.logs.id
  acl    = "log-delivery-write"
}

resource "aws_s3_bucket_inventory" "weekly" {
  bucket                   = aws_s3_bucket.logs.id
  name                     = "weekly"
  included_object_versions = "All"

  schedule {
    frequency = "Weekly"
  }

  destination {
    bucket {
      format     = "CSV"
      bucket_arn = aws_s3_bucket.site.arn
    }
  }
}

resource "aws_s3_bucket" "vault" {
  bucket              = "works-vault"
  object_lock_enabled = true
}

resource "aws_s3_bucket_object_lock_configuration" "vault" {
  bucket = aws_s3_bucket.vault.id

  rule {
    default_retention {
      mode = "GOVERNANCE"
      days = 7
    }
  }
}

resource "aws_s3_bucket_replication_configuration" "vault" {
  bucket = aws_s3_bucket.vault.id
  role   = aws_iam_role.service.arn

  rule {
    id     = "all"
    status = "Enabled"

    destination {
      bucket = aws_s3_bucket.logs.arn
    }
  }
}

resource "aws_service_discovery_public_dns_namespace" "main" {
  name = "services.example.com"
}

resource "aws_service_discovery_service" "web" {
  name         = "web"
  namespace_id = aws_service_discovery_http_namespace.main.id
}

resource "aws_vpc_endpoint_service" "inner" {
  acceptance_required        = true
  network_load_balancer_arns = [aws_lb.inner.arn]
}

resource "aws_vpn_connection" "office" {
  customer_gateway_id = aws_customer_gateway.office.id
  vpn_gateway_id      = aws_vpn_gateway.main.id
  type                = "ipsec.1"
}

resource "aws_wafv2_rule_group" "shared" {
  name     = "shared"
  scope    = "REGIONAL"
  capacity = 10

  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "shared"
    sampled_requests_enabled   = false
  }
}

resource "aws_wafv2_web_acl_logging_configuration" "site" {
  resource_arn            = aws_wafv2_web_acl.site.arn
  log_destination_configs = [aws_s3_bucket.logs.arn]
}

resource "aws_lb_target_group" "inner" {
  name     = "works-inner"
  port     = 443
  protocol = "TCP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb_listener" "inner" {
  load_balancer_arn = aws_lb.inner.arn
  port              = 443
  protocol          = "TLS"
  certificate_arn   = aws_acm_certificate.site.arn

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.inner.arn
  }
}

resource "aws_acm_certificate" "other" {
  domain_name       = "example.org"
  validation_method = "DNS"
}

resource "aws_lb_listener_certificate" "other" {
  listener_arn    = aws_lb_listener.inner.arn
  certificate_arn = aws_acm_certificate.other.arn
}

resource "aws_kms_key" "orders" {
  description = "Orders"
}

resource "aws_kms_grant" "service" {
  name              = "service"
  key_id            = aws_kms_key.orders.key_id
  grantee_principal = aws_iam_role.service.arn
  operations        = ["Decrypt"]
}
