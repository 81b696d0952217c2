resource "aws_s3_object" "code" {
  bucket = aws_s3_bucket.site.id
  key    = "code.zip"
  # A zip file that holds an empty index.py.
  content_base64 = "UEsDBBQAAAAAAAAAIQAAAAAAAAAAAAAAAAAIAAAAaW5kZXgucHlQSwECFAMUAAAAAAAAACEAAAAAAAAAAAAAAAAACAAAAAAAAAAAAAAAgAEAAAAAaW5kZXgucHlQSwUGAAAAAAEAAQA2AAAAJgAAAAAA"
}

resource "aws_lambda_function" "resize" {
  function_name = "works-resize"
  role          = aws_iam_role.service.arn
  runtime       = "python3.12"
  handler       = "index.handler"
  memory_size   = 256
  s3_bucket     = aws_s3_object.code.bucket
  s3_key        = aws_s3_object.code.key
  tags          = { Team = "media" }

  environment {
    variables = { STAGE = "live", API_TOKEN = "seed-secret-token", DB_URL = "postgres://app:seed-secret-url@db/app" }
  }
}

resource "aws_lambda_alias" "live" {
  name             = "live"
  function_name    = aws_lambda_function.resize.function_name
  function_version = "$LATEST"
}

resource "aws_lambda_permission" "alerts" {
  statement_id  = "FromAlerts"
  action        = "lambda:InvokeFunction"
  function_name = aws_lambda_function.resize.function_name
  principal     = "sns.amazonaws.com"
  source_arn    = aws_sns_topic.alerts.arn
}

resource "aws_lambda_event_source_mapping" "jobs" {
  event_source_arn = aws_sqs_queue.jobs.arn
  function_name    = aws_lambda_function.resize.arn
  batch_size       = 5
}

resource "aws_lambda_layer_version" "shared" {
  layer_name          = "works-shared"
  compatible_runtimes = ["python3.12"]
  s3_bucket           = aws_s3_object.code.bucket
  s3_key              = aws_s3_object.code.key
}

resource "aws_lambda_function_url" "resize" {
  function_name      = aws_lambda_function.resize.function_name
  authorization_type = "AWS_IAM"
}

resource "aws_ecs_cluster" "main" {
  name = "works"

  setting {
    name  = "containerInsights"
    value = "enabled"
  }
}

resource "aws_ecs_task_definition" "web" {
  family                   = "works-web"
  network_mode             = "awsvpc"
  requires_compatibilities = ["FARGATE"]
  cpu                      = "256"
  memory                   = "512"
  execution_role_arn       = aws_iam_role.service.arn

  container_definitions = jsonencode([{
    name         = "web"
    image        = "nginx:1.27"
    memory       = 512
    essential    = true
    portMappings = [{ containerPort = 80, hostPort = 80, protocol = "tcp" }]
    environment  = [{ name = "DB_PASSWORD", value = "seed-secret-task" }]
  }])
}

resource "aws_ecs_service" "web" {
  name            = "web"
  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.web.arn
  desired_count   = 2
  launch_type     = "FARGATE"

  network_configuration {
    subnets         = local.subnets
    security_groups = [aws_security_group.app.id]
  }
}

resource "aws_eks_cluster" "main" {
  name     = "works"
  role_arn = aws_iam_role.service.arn

  vpc_config {
    subnet_ids = local.subnets
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "general"
  node_role_arn   = aws_iam_role.service.arn
  subnet_ids      = local.subnets

  scaling_config {
    min_size     = 0
    desired_size = 0
    max_size     = 2
  }
}

resource "aws_eks_fargate_profile" "jobs" {
  cluster_name           = aws_eks_cluster.main.name
  fargate_profile_name   = "jobs"
  pod_execution_role_arn = aws_iam_role.service.arn
  subnet_ids             = local.subnets

  selector {
    namespace = "jobs"
  }
}

resource "aws_launch_template" "worker" {
  name                   = "works-worker"
  image_id               = "ami-12c6146b"
  instance_type          = "t3.small"
  vpc_security_group_ids = [aws_security_group.app.id]

  metadata_options {
    http_tokens = "required"
  }
}

resource "aws_autoscaling_group" "workers" {
  name                      = "works-workers"
  min_size                  = 0
  max_size                  = 3
  vpc_zone_identifier       = local.subnets
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.worker.id
    version = "$Latest"
  }

  tag {
    key                 = "Team"
    value               = "media"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_policy" "out" {
  name                   = "out"
  autoscaling_group_name = aws_autoscaling_group.workers.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
  cooldown               = 120
}

resource "aws_sfn_activity" "review" {
  name = "works-review"
}
