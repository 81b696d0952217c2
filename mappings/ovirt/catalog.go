// Package ovirt declares the resource types of the ovirt/ovirt provider.
package ovirt

import (
	"cmp"
	_ "embed"
	"net/url"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// table was written from the provider's source, not generated: what an import
// reads back stands only in its code.
//
//go:embed table.json
var table []byte

// Catalog returns the declarations, joined with the provider's schema table.
func Catalog() (*mappings.Catalog, error) {
	parsed, err := schema.Parse(table)
	if err != nil {
		return nil, err
	}
	types := []*mappings.Type{virtualMachine(), vmStart(), nic(), diskAttachment(), disk(), template()}
	for _, t := range types {
		t.Roots = []string{"engine"}
		t.Permissions = []string{"ReadOnlyAdmin"}
		if t.ImportID == nil {
			t.ImportID = func(attributes model.Object) string { return attributes.Text("id") }
		}
	}
	return &mappings.Catalog{
		Table: parsed, Prefix: "ovirt", Types: types, ZeroIsAbsent: true,
		Unsupported: map[string]string{
			"ovirt_disk_attachments": "its importer reads no attachment; ovirt_disk_attachment owns them",
		},
		Label: func(discover.Root) string { return "" },
		ProviderComment: "The provider reads no environment variable of its own: " +
			"give the password as TF_VAR_ovirt_password.",
		Configure: configure,
		Drift:     mappings.PlatformDrift{Page: page},
	}, nil
}

// page links to an object in the Administration Portal. What belongs to a VM links to the list of VMs.
func page(t *mappings.Type, engine discover.Root, attributes model.Object) string {
	link := url.URL{Scheme: "https", Host: engine.ID, Path: "/ovirt-engine/webadmin/", Fragment: "vms"}
	switch t.Name {
	case "ovirt_vm":
		link.Fragment = "vms-general;name=" + attributes.Text("name")
	case "ovirt_template":
		link.Fragment = "templates-general;name=" + attributes.Text("name")
	case "ovirt_disk":
		link.Fragment = "disks-general;id=" + attributes.Text("id")
	}
	return link.String()
}

func configure(inventory *discover.Inventory) model.Object {
	connection := inventory.Connection
	arguments := model.Object{
		"url": model.String(connection["url"]), "username": model.String(connection["username"]),
		"password": model.Variable{Name: "ovirt_password", Description: "The password for the oVirt engine"},
	}
	switch {
	case connection["insecure"] != "":
		arguments["tls_insecure"] = model.Bool(true)
	case connection["authorities"] != "":
		arguments["tls_ca_bundle"] = model.File{Path: "files/ovirt-ca.pem", Content: connection["authorities"]}
	default:
		arguments["tls_system"] = model.Bool(true)
	}
	return arguments
}

// underVM is the import id of something that belongs to a VM.
func underVM(attributes model.Object) string {
	return attributes.Text("vm_id") + "/" + attributes.Text("id")
}

// nameLocal keeps an attribute's id in a local value named after what it points at.
func nameLocal(item *mappings.Item, attribute, kind string, target model.Object) {
	name := mappings.Slug(cmp.Or(target.Text("name"), mappings.Digest(target.Text("id"))))
	if item.Locals == nil {
		item.Locals = map[string]string{}
	}
	item.Locals[attribute] = kind + "_" + strings.ReplaceAll(name, "-", "_")
}

// outsideClusters skips what --cluster leaves out, given the clusters that an object is in.
func outsideClusters(live *mappings.Live, clusters ...model.Object) mappings.Skip {
	wanted := live.Scope["cluster"]
	for _, typed := range wanted {
		for _, cluster := range clusters {
			if cluster.Text("id") == typed || strings.EqualFold(cluster.Text("name"), typed) {
				return mappings.Skip{}
			}
		}
	}
	if len(wanted) == 0 {
		return mappings.Skip{}
	}
	return mappings.Filtered.Because("outside --cluster")
}

func outsideCluster(live *mappings.Live) mappings.Skip {
	return outsideClusters(live, live.Body.Object("cluster"))
}
