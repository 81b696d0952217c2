# Written as people and the public modules write it. Each resource's name is unique, so that a change can name it.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  region = "eu-west-1"

  default_tags {
    tags = { Cost = "shop", Tier = "live" }
  }

  ignore_tags {
    key_prefixes = ["scanner:"]
  }
}

locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "ec2.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })
  read = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "Read", Effect = "Allow", Action = ["s3:GetObject"], Resource = "arn:aws:s3:::shop/*" }]
  })
}

resource "aws_vpc" "vpc" {
  cidr_block = "10.20.0.0/16"
}

resource "aws_subnet" "subnet" {
  vpc_id     = aws_vpc.vpc.id
  cidr_block = "10.20.1.0/24"
  tags       = { Name = "front" }
}

resource "aws_internet_gateway" "gateway" {
  vpc_id = aws_vpc.vpc.id
}

resource "aws_route_table" "loses_route" {
  vpc_id = aws_vpc.vpc.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.gateway.id
  }
}

resource "aws_route_table" "gains_route" {
  vpc_id = aws_vpc.vpc.id
  route  = []
}

resource "aws_default_route_table" "default_table" {
  default_route_table_id = aws_vpc.vpc.default_route_table_id

  route {
    cidr_block = "192.0.2.0/24"
    gateway_id = aws_internet_gateway.gateway.id
  }
}

resource "aws_default_security_group" "default_group" {
  vpc_id = aws_vpc.vpc.id
}

resource "aws_network_acl" "acl" {
  vpc_id = aws_vpc.vpc.id

  ingress {
    rule_no    = 10
    action     = "deny"
    protocol   = "tcp"
    cidr_block = "198.51.100.0/24"
    from_port  = 25
    to_port    = 25
  }
}

resource "aws_security_group" "loses_rule" {
  name   = "loses-rule"
  vpc_id = aws_vpc.vpc.id

  ingress {
    protocol    = "tcp"
    from_port   = 8080
    to_port     = 8080
    cidr_blocks = ["10.20.0.0/16", "10.30.0.0/16"]
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group" "gains_rule" {
  name   = "gains-rule"
  vpc_id = aws_vpc.vpc.id

  dynamic "ingress" {
    for_each = [5432]

    content {
      protocol        = "tcp"
      from_port       = ingress.value
      to_port         = ingress.value
      security_groups = [aws_security_group.loses_rule.id]
    }
  }
}

resource "aws_security_group" "bare" {
  name   = "bare"
  vpc_id = aws_vpc.vpc.id
}

resource "aws_security_group_rule" "revoked" {
  security_group_id = aws_security_group.bare.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = 53
  to_port           = 53
  cidr_blocks       = ["10.20.0.0/16"]
}

resource "aws_security_group_rule" "kept" {
  security_group_id = aws_security_group.bare.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 7000
  to_port           = 7001
  self              = true
}

resource "aws_iam_policy" "policy" {
  name   = "read"
  policy = local.read
}

resource "aws_iam_role" "inline_role" {
  name                = "inline"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.policy.arn]

  inline_policy {
    name   = "read"
    policy = local.read
  }
}

resource "aws_iam_role" "role" {
  name               = "apart"
  assume_role_policy = local.trust
}

resource "aws_iam_policy_attachment" "attachment" {
  name       = "read"
  roles      = [aws_iam_role.role.name, aws_iam_role.inline_role.name]
  policy_arn = aws_iam_policy.policy.arn
}

resource "aws_sns_topic" "topic" {
  name = "orders"
}

resource "aws_sns_topic_policy" "topic_policy" {
  arn = aws_sns_topic.topic.arn
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Bucket"
      Effect    = "Allow"
      Principal = { Service = "s3.amazonaws.com" }
      Action    = "sns:Publish"
      Resource  = aws_sns_topic.topic.arn
    }]
  })
}

resource "aws_sqs_queue" "queue" {
  name = "orders"
}

resource "aws_sqs_queue_policy" "queue_policy" {
  queue_url = aws_sqs_queue.queue.url
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "Topic"
      Effect    = "Allow"
      Principal = { Service = "sns.amazonaws.com" }
      Action    = "sqs:SendMessage"
      Resource  = aws_sqs_queue.queue.arn
    }]
  })
}
