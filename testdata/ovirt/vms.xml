<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<vms>
  <vm id="00000001-0000-4000-8000-000000000000">
    <name>web</name><description/><comment>Front &amp; ${back}</comment><origin>ovirt</origin><status>up</status><type>server</type><os><type>debian_7</type></os>
    <cpu><mode>host_passthrough</mode><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu>
    <memory>2147483648</memory><memory_policy><ballooning>false</ballooning><max>8589934592</max></memory_policy>
    <placement_policy><affinity>pinned</affinity><hosts><host id="00000040-0000-4000-8000-000000000000"/></hosts></placement_policy>
    <cluster id="000000c1-0000-4000-8000-000000000000"/><template id="00000071-0000-4000-8000-000000000000"/>
    <console><enabled>true</enabled></console><soundcard_enabled>false</soundcard_enabled>
    <custom_properties><custom_property><name>hugepages</name><value>2048</value></custom_property></custom_properties>
    <initialization><host_name>web.example.com</host_name><root_password>root-pass-77aa</root_password><custom_script>#cloud-config
packages: [nginx]
</custom_script>
      <nic_configurations><nic_configuration><name>eth0</name><ip><address>192.0.2.5</address><gateway>192.0.2.1</gateway><netmask>255.255.255.0</netmask></ip></nic_configuration></nic_configurations>
    </initialization>
  </vm>
  <vm id="00000002-0000-4000-8000-000000000000">
    <name>db</name><description/><comment></comment><origin>ovirt</origin><status>down</status><type>server</type><os><type>other</type></os>
    <cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu>
    <memory>2147483648</memory><memory_policy><ballooning>false</ballooning><max>8589934592</max></memory_policy>
    <placement_policy><affinity>migratable</affinity></placement_policy>
    <cluster id="000000c2-0000-4000-8000-000000000000"/><template id="00000000-0000-0000-0000-000000000000"/>
    <initialization><custom_script>password: script-pass-31c9</custom_script></initialization>
  </vm>
  <vm id="00000003-0000-4000-8000-000000000000">
    <name>cached</name><description/><comment></comment><origin>ovirt</origin><status>down</status><type>server</type><os><type>other</type></os>
    <cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu>
    <memory>2147483648</memory><memory_policy><ballooning>false</ballooning><max>8589934592</max></memory_policy>
    <placement_policy><affinity>migratable</affinity></placement_policy>
    <cluster id="000000c1-0000-4000-8000-000000000000"/><template id="00000000-0000-0000-0000-000000000000"/>
    <custom_properties><custom_property><name>viodiskcache</name><value>writethrough</value></custom_property></custom_properties>
  </vm>
  <vm id="00000004-0000-4000-8000-000000000000">
    <name>HostedEngine</name><description/><comment></comment><origin>managed_hosted_engine</origin><status>up</status><type>server</type><os><type>other</type></os>
    <cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu>
    <memory>2147483648</memory><memory_policy><ballooning>false</ballooning><max>8589934592</max></memory_policy>
    <placement_policy><affinity>migratable</affinity></placement_policy>
    <cluster id="000000c1-0000-4000-8000-000000000000"/><template id="00000000-0000-0000-0000-000000000000"/>
  </vm>
  <vm id="00000005-0000-4000-8000-000000000000">
    <name>dhcp</name><description/><comment></comment><origin>ovirt</origin><status>down</status><type>server</type><os><type>other</type></os>
    <cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu>
    <memory>2147483648</memory><memory_policy><ballooning>false</ballooning><max>8589934592</max></memory_policy>
    <placement_policy><affinity>migratable</affinity></placement_policy>
    <cluster id="000000c1-0000-4000-8000-000000000000"/><template id="00000000-0000-0000-0000-000000000000"/>
    <initialization><nic_configurations><nic_configuration><name>eth0</name><boot_protocol>dhcp</boot_protocol></nic_configuration></nic_configurations></initialization>
  </vm>
</vms>
