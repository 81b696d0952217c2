package ovirt

import (
	"github.com/import-infra/import-infra/mappings"
)

// blankTemplate is the id of the template that every engine has.
const blankTemplate = "00000000-0000-0000-0000-000000000000"

func disk() *mappings.Type {
	return &mappings.Type{
		Name:           "ovirt_disk",
		File:           "disks",
		Plain:          true,
		PreventDestroy: true,
		Key:            mappings.Fields("alias"),
		Set:            map[string]string{"storage_domain_id": "{storage_domains.0.id}"},
		Rules:          mappings.Rules{"size": {mappings.From("provisioned_size")}, "sparse": {mappings.Keep}},
		Order:          []string{"alias"},
		Skip:           skipDisk,
		Adjust: func(item *mappings.Item, live *mappings.Live) {
			if domains := live.Body.Objects("storage_domains"); len(domains) > 0 {
				nameLocal(item, "storage_domain_id", "storage_domain", domains[0])
			}
		},
	}
}

func skipDisk(live *mappings.Live) mappings.Skip {
	switch content := live.Body.Text("content_type"); content {
	case "", "data":
	case "ovf_store":
		return mappings.Unowned.Because("an OVF store, in which the engine keeps its own records")
	case "memory_dump_volume", "memory_metadata_volume":
		return mappings.Unowned.Because("a memory volume of a snapshot")
	case "iso":
		return mappings.Unimportable.Because("an ISO image, whose content the provider's disks cannot express")
	default:
		return mappings.Unowned.Because("the engine's own disk, of content type " + content)
	}
	if skip := outsideClusters(live, live.Body.Objects("clusters")...); skip.Class != mappings.NotSkipped {
		return skip
	}
	switch {
	case len(live.Body.List("storage_domains")) == 0:
		return mappings.Unimportable.Because("the provider cannot read a disk without a storage domain, " +
			"such as a direct LUN")
	case !live.Body.Flag("has_total_size") || len(live.Body.Pick("alias", "format", "provisioned_size", "sparse")) < 4:
		return mappings.Unimportable.Because("the provider cannot read a disk for which the engine gives no total " +
			"size, alias or format")
	}
	return mappings.Skip{}
}

func template() *mappings.Type {
	return &mappings.Type{
		Name:  "ovirt_template",
		File:  "templates",
		Plain: true,
		Key:   templateKey,
		Skip: mappings.FirstOf(mappings.Unowned.Because("the Blank template is built in").When("id", blankTemplate),
			outsideCluster),
		// The engine does not remember which VM a template was made from.
		Rules: mappings.Rules{"vm_id": {mappings.StandIn("ffffffff-ffff-ffff-ffff-ffffffffffff")}},
	}
}

// templateKey tells the versions of a template apart, as they share its name.
func templateKey(live *mappings.Live) string {
	if version := live.Body.Text("version"); version != "" && version != "1" {
		return live.Body.Text("name") + "/v" + version
	}
	return live.Body.Text("name")
}
