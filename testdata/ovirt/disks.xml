<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<disks>
  <disk id="000000d1-0000-4000-8000-000000000000"><alias>system</alias><content_type>data</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status><total_size>4096</total_size>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d2-0000-4000-8000-000000000000"><alias>system</alias><content_type>data</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>false</sparse><status>ok</status><total_size>4096</total_size>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d3-0000-4000-8000-000000000000"><alias>spare</alias><content_type>data</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status><total_size>4096</total_size>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d4-0000-4000-8000-000000000000"><alias>lun</alias><content_type>data</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status><total_size>4096</total_size></disk>
  <disk id="000000d5-0000-4000-8000-000000000000"><alias>unsized</alias><content_type>data</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d6-0000-4000-8000-000000000000"><alias>OVF_STORE</alias><content_type>ovf_store</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d7-0000-4000-8000-000000000000"><alias>web_memory</alias><content_type>memory_dump_volume</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status><total_size>4096</total_size>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
  <disk id="000000d8-0000-4000-8000-000000000000"><alias>he_virtio_disk</alias><content_type>hosted_engine</content_type><format>cow</format><provisioned_size>10737418240</provisioned_size><sparse>true</sparse><status>ok</status><total_size>4096</total_size>
    <storage_domains><storage_domain id="0000005d-0000-4000-8000-000000000000"/></storage_domains></disk>
</disks>
