package mappings

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// RootOf returns the kind and the id of the root that a resource's attributes
// place it in, or the zero Root. A root is named by the attribute that the type
// sets from it, or by one called after its kind, such as zone_id or region.
func (c *Catalog) RootOf(t *Type, attributes model.Object) discover.Root {
	for _, kind := range t.Roots {
		if id := c.Common[kind]; id != "" {
			return discover.Root{Kind: kind, ID: id}
		}
		names := []string{kind + "_id", kind}
		if c.IsRoot(t, kind) {
			names = append(names, "id")
		}
		for name, template := range t.Set {
			if template == "{root:"+kind+"}" || (template == "{root}" && len(t.Roots) == 1) {
				names = append([]string{name}, names...)
			}
		}
		for _, name := range names {
			if id := attributes.Text(name); id != "" {
				return discover.Root{Kind: kind, ID: id}
			}
		}
	}
	return discover.Root{}
}

// IsRoot reports whether the objects of a type are themselves the roots of a kind.
func (c *Catalog) IsRoot(t *Type, kind string) bool { return c.Short(t.Name) == kind }
