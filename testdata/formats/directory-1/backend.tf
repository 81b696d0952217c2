# Keep the state in a remote backend with locking before the first apply. For example:
#
# terraform {
#   backend "s3" {
#     bucket       = "example-terraform-state"
#     key          = "cloudflare/terraform.tfstate"
#     region       = "eu-west-1"
#     use_lockfile = true
#   }
# }
