# What fill's warnings name as lacking, for the rebuild from its configuration.
resource "aws_s3_object" "code" {
  content_base64 = "UEsDBBQAAAAAAAAAIQAAAAAAAAAAAAAAAAAIAAAAaW5kZXgucHlQSwECFAMUAAAAAAAAACEAAAAAAAAAAAAAAAAACAAAAAAAAAAAAAAAgAEAAAAAaW5kZXgucHlQSwUGAAAAAAEAAQA2AAAAJgAAAAAA"
}

resource "aws_lambda_function" "resize" {
  image_uri = null
  s3_bucket = aws_s3_object.code.bucket
  s3_key    = aws_s3_object.code.key
}

resource "aws_lambda_layer_version" "shared" {
  s3_bucket = aws_s3_object.code.bucket
  s3_key    = aws_s3_object.code.key
}

resource "aws_rds_cluster" "orders" {
  master_password = "seed-secret-cluster"
}

resource "aws_api_gateway_deployment" "first" {
  rest_api_id = aws_api_gateway_integration.get.rest_api_id
}

resource "aws_vpc_peering_connection" "peer" {
  auto_accept = true
  peer_region = null # the provider takes only one of the two
}
