resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}

resource "aws_cloudwatch_event_rule" "placed" {
  name           = "placed"
  event_bus_name = aws_cloudwatch_event_bus.orders.name
  event_pattern  = jsonencode({ source = ["works.shop"] })
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  schedule_expression = "rate(1 day)"
  state               = "DISABLED"
}

resource "aws_cloudwatch_event_target" "jobs" {
  rule           = aws_cloudwatch_event_rule.placed.name
  event_bus_name = aws_cloudwatch_event_bus.orders.name
  target_id      = "jobs"
  arn            = aws_sqs_queue.jobs.arn
}

resource "aws_cloudwatch_event_archive" "orders" {
  name             = "orders"
  event_source_arn = aws_cloudwatch_event_bus.orders.arn
  retention_days   = 7
}

resource "aws_scheduler_schedule_group" "reports" {
  name = "reports"
}

resource "aws_scheduler_schedule" "hourly" {
  name                = "hourly"
  group_name          = aws_scheduler_schedule_group.reports.name
  schedule_expression = "rate(1 hour)"

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = aws_sqs_queue.jobs.arn
    role_arn = aws_iam_role.service.arn
  }
}

resource "aws_cloudwatch_log_stream" "boot" {
  name           = "boot"
  log_group_name = aws_cloudwatch_log_group.app.name
}

resource "aws_cloudwatch_log_metric_filter" "errors" {
  name           = "errors"
  log_group_name = aws_cloudwatch_log_group.app.name
  pattern        = "ERROR"

  metric_transformation {
    name      = "Errors"
    namespace = "Works"
    value     = "1"
  }
}

resource "aws_cloudwatch_log_subscription_filter" "clicks" {
  name            = "clicks"
  log_group_name  = aws_cloudwatch_log_group.app.name
  filter_pattern  = ""
  destination_arn = aws_kinesis_stream.clicks.arn
  role_arn        = aws_iam_role.service.arn
}

resource "aws_kinesis_stream" "clicks" {
  name             = "clicks"
  shard_count      = 2
  retention_period = 48
}

resource "aws_kinesis_firehose_delivery_stream" "archive" {
  name        = "archive"
  destination = "extended_s3"

  extended_s3_configuration {
    role_arn   = aws_iam_role.service.arn
    bucket_arn = aws_s3_bucket.logs.arn
    prefix     = "clicks/"
  }
}

resource "aws_ses_email_identity" "sender" {
  email = "shop@example.com"
}

resource "aws_ses_configuration_set" "main" {
  name = "works"
}

resource "aws_ses_template" "welcome" {
  name    = "welcome"
  subject = "Welcome, {{name}}"
  text    = "Hello.\nYour code is $${code}.\n"
  html    = "<p>Hello.</p>"
}

resource "aws_api_gateway_rest_api" "shop" {
  name        = "shop"
  description = "The shop"

  endpoint_configuration {
    types = ["REGIONAL"]
  }
}

resource "aws_api_gateway_resource" "items" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  parent_id   = aws_api_gateway_rest_api.shop.root_resource_id
  path_part   = "items"
}

resource "aws_api_gateway_method" "get" {
  rest_api_id   = aws_api_gateway_rest_api.shop.id
  resource_id   = aws_api_gateway_resource.items.id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_api_gateway_integration" "get" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  resource_id = aws_api_gateway_resource.items.id
  http_method = aws_api_gateway_method.get.http_method
  type        = "MOCK"
}

resource "aws_api_gateway_deployment" "first" {
  rest_api_id = aws_api_gateway_integration.get.rest_api_id
}

resource "aws_api_gateway_stage" "live" {
  rest_api_id   = aws_api_gateway_rest_api.shop.id
  deployment_id = aws_api_gateway_deployment.first.id
  stage_name    = "live"
}

resource "aws_api_gateway_api_key" "partner" {
  name  = "partner"
  value = "seed-secret-api-key-0123456789"
}

resource "aws_api_gateway_usage_plan" "basic" {
  name = "basic"

  throttle_settings {
    burst_limit = 5
    rate_limit  = 10
  }
}

resource "aws_apigatewayv2_api" "hooks" {
  name          = "hooks"
  protocol_type = "HTTP"
}

resource "aws_apigatewayv2_integration" "origin" {
  api_id             = aws_apigatewayv2_api.hooks.id
  integration_type   = "HTTP_PROXY"
  integration_method = "ANY"
  integration_uri    = "https://origin.example.com/hooks"
}

resource "aws_apigatewayv2_route" "post" {
  api_id    = aws_apigatewayv2_api.hooks.id
  route_key = "POST /hooks"
  target    = "integrations/${aws_apigatewayv2_integration.origin.id}"
}

resource "aws_apigatewayv2_stage" "live" {
  api_id      = aws_apigatewayv2_api.hooks.id
  name        = "live"
  auto_deploy = true
}
