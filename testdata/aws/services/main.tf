# An account with many services in it, for moto. The tests apply it, and then import what it made.
# Each secret in it starts with "seed-secret". Nothing here ever ran against AWS.

resource "aws_vpc" "main" {
  cidr_block = "10.30.0.0/16"
  tags       = { Name = "works" }
}

resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.30.1.0/24"
  availability_zone = "eu-west-1a"
}

resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.30.2.0/24"
  availability_zone = "eu-west-1b"
}

resource "aws_security_group" "app" {
  name   = "works-app"
  vpc_id = aws_vpc.main.id
}

resource "aws_iam_role" "service" {
  name = "works-service"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = ["lambda.amazonaws.com", "states.amazonaws.com"] }
    }]
  })
}

resource "aws_iam_policy" "read" {
  name   = "works-read"
  policy = local.read_policy
}

resource "aws_s3_bucket" "logs" {
  bucket = "works-logs"
}

resource "aws_s3_bucket" "site" {
  bucket = "works-site"
}

resource "aws_sqs_queue" "jobs" {
  name = "works-jobs"
}

resource "aws_sns_topic" "alerts" {
  name = "works-alerts"
}

resource "aws_cloudwatch_log_group" "app" {
  name = "/works/app"
}

locals {
  subnets = [aws_subnet.a.id, aws_subnet.b.id]

  read_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["s3:GetObject"], Resource = "arn:aws:s3:::works-site/*" }]
  })
}
