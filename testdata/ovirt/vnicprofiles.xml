<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<vnic_profiles>
  <vnic_profile id="000000b1-0000-4000-8000-000000000000"><name>ovirtmgmt</name></vnic_profile>
  <vnic_profile id="000000b2-0000-4000-8000-000000000000"><name>ovirtmgmt</name></vnic_profile>
</vnic_profiles>
