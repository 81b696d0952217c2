terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  region            = "eu-west-1"
  s3_use_path_style = true
  max_retries       = 3 # on a busy machine, the SDK now and then loses an answer of moto
}
