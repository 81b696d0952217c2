resource "aws_vpc" "peer" {
  cidr_block = "10.31.0.0/16"
  tags       = { Name = "peer" }
}

resource "aws_vpc_peering_connection" "peer" {
  vpc_id      = aws_vpc.main.id
  peer_vpc_id = aws_vpc.peer.id
  auto_accept = true
}

resource "aws_vpc_dhcp_options" "main" {
  domain_name         = "works.internal"
  domain_name_servers = ["10.30.0.2"]
}

resource "aws_vpc_dhcp_options_association" "peer" {
  vpc_id          = aws_vpc.peer.id
  dhcp_options_id = aws_vpc_dhcp_options.main.id
}

resource "aws_flow_log" "main" {
  vpc_id               = aws_vpc.main.id
  traffic_type         = "REJECT"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.logs.arn
}

resource "aws_ec2_transit_gateway" "hub" {
  description = "hub"
  dns_support = "disable"
}

resource "aws_ec2_transit_gateway_route_table" "spokes" {
  transit_gateway_id = aws_ec2_transit_gateway.hub.id
}

resource "aws_ec2_transit_gateway_vpc_attachment" "main" {
  transit_gateway_id = aws_ec2_transit_gateway.hub.id
  vpc_id             = aws_vpc.main.id
  subnet_ids         = local.subnets
}

resource "aws_customer_gateway" "office" {
  bgp_asn    = 65001
  ip_address = "198.51.100.7"
  type       = "ipsec.1"
}

resource "aws_vpn_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_egress_only_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_network_interface" "fixed" {
  subnet_id       = aws_subnet.a.id
  private_ips     = ["10.30.1.50"]
  security_groups = [aws_security_group.app.id]
}

resource "aws_ec2_managed_prefix_list" "offices" {
  name           = "offices"
  address_family = "IPv4"
  max_entries    = 5

  entry {
    cidr        = "192.0.2.0/24"
    description = "north"
  }
}

resource "aws_route53_health_check" "site" {
  type              = "HTTPS"
  fqdn              = "example.com"
  port              = 443
  resource_path     = "/health"
  failure_threshold = 2
  request_interval  = 30
}

resource "aws_route53_delegation_set" "main" {
  reference_name = "works"
}

resource "aws_service_discovery_http_namespace" "main" {
  name = "works"
}

resource "aws_cloudfront_origin_access_control" "site" {
  name                              = "site"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}

resource "aws_cloudfront_distribution" "site" {
  enabled             = true
  default_root_object = "index.html"
  wait_for_deployment = false

  origin {
    origin_id   = "web"
    domain_name = "origin.example.com"

    custom_header {
      name  = "X-Origin-Token"
      value = "seed-secret-header"
    }

    custom_origin_config {
      http_port              = 80
      https_port             = 443
      origin_protocol_policy = "https-only"
      origin_ssl_protocols   = ["TLSv1.2"]
    }
  }

  default_cache_behavior {
    target_origin_id       = "web"
    viewer_protocol_policy = "redirect-to-https"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]

    forwarded_values {
      query_string = false

      cookies {
        forward = "none"
      }
    }
  }

  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }

  viewer_certificate {
    cloudfront_default_certificate = true
  }
}
