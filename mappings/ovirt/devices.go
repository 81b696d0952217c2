package ovirt

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func skipWithVM(live *mappings.Live) mappings.Skip { return skipForeignVM(live.Parent) }

func nic() *mappings.Type {
	return &mappings.Type{
		Name:     "ovirt_nic",
		File:     "nics",
		Parent:   "ovirt_vm",
		Key:      mappings.Fields("name"),
		ImportID: underVM,
		Set:      map[string]string{"vm_id": "{parent}", "vnic_profile_id": "{vnic_profile.id}"},
		Rules:    mappings.Rules{"vm_id": {mappings.Refers("ovirt_vm")}},
		Order:    []string{"name"},
		Skip:     mappings.FirstOf(skipWithVM, skipUnreadableNIC),
		Adjust: func(item *mappings.Item, live *mappings.Live) {
			nameLocal(item, "vnic_profile_id", "vnic_profile", live.Body.Object("vnic_profile"))
		},
	}
}

func skipUnreadableNIC(live *mappings.Live) mappings.Skip {
	if live.Body.Text("vnic_profile.id") == "" || live.Body.Text("mac") == "" {
		return mappings.Unimportable.Because("the provider cannot read a NIC without a vNIC profile or a MAC address")
	}
	return mappings.Skip{}
}

func diskAttachment() *mappings.Type {
	return &mappings.Type{
		Name:     "ovirt_disk_attachment",
		File:     "disks",
		Parent:   "ovirt_vm",
		Key:      mappings.Fields("disk.name"),
		ImportID: underVM,
		Aliases: []mappings.Alias{{
			Type:     "ovirt_disk_attachments",
			ImportID: func(attributes model.Object) string { return attributes.Text("vm_id") + "/*" },
		}},
		Set:  map[string]string{"vm_id": "{parent}", "disk_id": "{disk.id}"},
		Skip: skipWithVM,
		Rules: mappings.Rules{
			"active":         {mappings.Offer},
			"bootable":       {mappings.Offer},
			"disk_id":        {mappings.Refers("ovirt_disk")},
			"disk_interface": {mappings.From("interface")},
			"vm_id":          {mappings.Refers("ovirt_vm")},
		},
	}
}
