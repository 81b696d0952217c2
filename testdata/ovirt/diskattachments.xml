<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<disk_attachments>
  <disk_attachment id="000000d1-0000-4000-8000-000000000000"><active>true</active><bootable>true</bootable><interface>virtio_scsi</interface><disk id="000000d1-0000-4000-8000-000000000000"/><vm id="00000001-0000-4000-8000-000000000000"/></disk_attachment>
  <disk_attachment id="000000d2-0000-4000-8000-000000000000"><active>true</active><bootable>false</bootable><interface>virtio_scsi</interface><disk id="000000d2-0000-4000-8000-000000000000"/><vm id="00000002-0000-4000-8000-000000000000"/></disk_attachment>
  <disk_attachment id="000000d8-0000-4000-8000-000000000000"><active>true</active><bootable>true</bootable><interface>virtio_scsi</interface><disk id="000000d8-0000-4000-8000-000000000000"/><vm id="00000004-0000-4000-8000-000000000000"/></disk_attachment>
</disk_attachments>
