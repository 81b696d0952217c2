<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<templates>
  <template id="00000000-0000-0000-0000-000000000000"><name>Blank</name><description>Blank template</description><status>ok</status><cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu><version><version_number>0</version_number></version></template>
  <template id="00000071-0000-4000-8000-000000000000"><name>debian</name><description>Base image</description><status>ok</status><cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu><version><version_number>1</version_number></version><cluster id="000000c1-0000-4000-8000-000000000000"/></template>
  <template id="00000072-0000-4000-8000-000000000000"><name>debian</name><description></description><status>ok</status><cpu><topology><cores>2</cores><sockets>1</sockets><threads>1</threads></topology></cpu><version><version_number>2</version_number></version><cluster id="000000c1-0000-4000-8000-000000000000"/></template>
</templates>
