types  = ["zone", "dns_record"]
layout = "for_each"
strict = true

keys {
  dns_record = "{name}/{type}"
}

ignore {
  type    = "dns_record"
  key     = "_acme-challenge*"
  reason  = "certificates are renewed outside Terraform"
  expires = "2099-01-01"
}
