<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<clusters>
  <cluster id="000000c1-0000-4000-8000-000000000000"><name>Default</name></cluster>
  <cluster id="000000c2-0000-4000-8000-000000000000"><name>lab</name></cluster>
</clusters>
