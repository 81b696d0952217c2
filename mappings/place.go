package mappings

import (
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// RootOf returns the root that a resource's attributes place it in. A root is
// named by the attribute that the type sets from it, or by one called after its
// kind, such as zone_id or region. If none does, only the Kind may be known.
func (c *Catalog) RootOf(t *Type, attributes model.Object) discover.Root {
	for _, kind := range t.Roots {
		if id := c.Common[kind]; id != "" {
			return discover.Root{Kind: kind, ID: id, Name: id}
		}
		names := append(t.rootAttributes(kind), kind+"_id", kind)
		if c.IsRoot(t, kind) {
			names = append(names, "id")
		}
		for _, name := range names {
			if id := attributes.Text(name); id != "" {
				return discover.Root{Kind: kind, ID: id, Name: id}
			}
		}
	}
	if len(t.Roots) == 1 {
		return discover.Root{Kind: t.Roots[0]}
	}
	return discover.Root{}
}

// NamesRoot reports whether the type has an attribute for its root. A type
// without one lives in a root of which a platform has only one, such as an engine.
func (t *Type) NamesRoot() bool {
	return slices.ContainsFunc(t.Roots, func(kind string) bool { return len(t.rootAttributes(kind)) > 0 })
}

func (t *Type) rootAttributes(kind string) (names []string) {
	for name, template := range t.Set {
		if template == "{root:"+kind+"}" || (template == "{root}" && len(t.Roots) == 1) {
			names = append(names, name)
		}
	}
	return names
}

// IsRoot reports whether the objects of a type are themselves the roots of a kind.
func (c *Catalog) IsRoot(t *Type, kind string) bool { return c.Short(t.Name) == kind }
