resource "aws_lambda_function" "resize" {
  memory_size = 512
}

resource "aws_cloudwatch_event_rule" "placed" {
  state = "DISABLED"
}

resource "aws_s3_bucket_acl" "site" {
  acl = "public-read"
}
