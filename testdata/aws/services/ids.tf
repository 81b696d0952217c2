# The import id of each object whose id in the state is another.
output "import_ids" {
  value = {
    for address, parts in {
      "aws_api_gateway_deployment.first"              = [local.rest_api, aws_api_gateway_deployment.first.id]
      "aws_api_gateway_integration.get"               = [local.rest_api, aws_api_gateway_resource.items.id, "GET"]
      "aws_api_gateway_method.get"                    = [local.rest_api, aws_api_gateway_resource.items.id, "GET"]
      "aws_api_gateway_resource.items"                = [local.rest_api, aws_api_gateway_resource.items.id]
      "aws_api_gateway_stage.live"                    = [local.rest_api, "live"]
      "aws_apigatewayv2_integration.origin"           = [local.http_api, aws_apigatewayv2_integration.origin.id]
      "aws_apigatewayv2_route.post"                   = [local.http_api, aws_apigatewayv2_route.post.id]
      "aws_apigatewayv2_stage.live"                   = [local.http_api, "live"]
      "aws_autoscaling_policy.out"                    = ["works-workers/out"]
      "aws_cloudwatch_event_target.jobs"              = ["orders/placed/jobs"]
      "aws_cloudwatch_log_metric_filter.errors"       = ["/works/app:errors"]
      "aws_cloudwatch_log_stream.boot"                = ["/works/app:boot"]
      "aws_cloudwatch_log_subscription_filter.clicks" = ["/works/app|clicks"]
      "aws_cognito_user_pool_client.web"              = [aws_cognito_user_pool.people.id, aws_cognito_user_pool_client.web.id]
      "aws_ecs_cluster.main"                          = ["works"]
      "aws_ecs_service.web"                           = ["works/web"]
      "aws_ecs_task_definition.web"                   = [aws_ecs_task_definition.web.arn]
      "aws_iam_group_policy_attachment.editors"       = ["editors", aws_iam_policy.read.arn]
      "aws_iam_user_group_membership.ada"             = ["ada/editors"]
      "aws_iam_user_policy_attachment.ada"            = ["ada", aws_iam_policy.read.arn]
      "aws_kinesis_stream.clicks"                     = ["clicks"]
      "aws_lambda_alias.live"                         = ["works-resize/live"]
      "aws_lambda_permission.alerts"                  = ["works-resize/FromAlerts"]
      "aws_s3_bucket_acl.site"                        = ["works-site"]
      "aws_sqs_queue.jobs"                            = ["https://sqs.eu-west-1.amazonaws.com/123456789012/works-jobs"]
      "aws_vpc_dhcp_options_association.peer"         = [aws_vpc.peer.id]
      "aws_wafv2_ip_set.office"                       = [aws_wafv2_ip_set.office.id, "office/REGIONAL"]
      "aws_wafv2_regex_pattern_set.bots"              = [aws_wafv2_regex_pattern_set.bots.id, "bots/REGIONAL"]
      "aws_wafv2_web_acl.site"                        = [aws_wafv2_web_acl.site.id, "site/REGIONAL"]
    } : address => join("/", parts)
  }
}

locals {
  rest_api = aws_api_gateway_rest_api.shop.id
  http_api = aws_apigatewayv2_api.hooks.id
}
