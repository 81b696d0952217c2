<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<storage_domains>
  <storage_domain id="0000005d-0000-4000-8000-000000000000"><name>data-1</name></storage_domain>
</storage_domains>
