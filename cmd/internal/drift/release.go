package drift

import (
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// releases tells which resources were written by another major release of the provider than the table's.
type releases struct {
	catalog *mappings.Catalog
	// schemas holds the table's types as they are asked for, and nil for one that it lacks.
	schemas map[string]*schema.Resource
	// earlier holds the states and plans that show signs of such a release.
	earlier map[string]bool
}

func findReleases(catalog *mappings.Catalog, resources []Resource) *releases {
	r := &releases{catalog: catalog, schemas: map[string]*schema.Resource{}, earlier: map[string]bool{}}
	if !catalog.Drift.Rewritten {
		return r
	}
	for i := range resources {
		resource := &resources[i]
		if !r.earlier[resource.Source] && r.showsEarlierRelease(resource) {
			r.earlier[resource.Source] = true
		}
	}
	return r
}

func (r *releases) showsEarlierRelease(resource *Resource) bool {
	table := r.catalog.Table
	if locked := resource.code.lockedMajor(table.Source); locked != "" && locked != majorOf(table.Version) {
		return true
	}
	if r.schemaOf(resource.Type) == nil { // a former name, or else a type that is newer than the table
		return len(r.catalog.Claims(resource.Type, resource.Attributes)) > 0
	}
	return !r.fits(resource) || (r.hasUnknownAttribute(resource) && r.lacksRequiredAttribute(resource))
}

// isEarlier reports whether a resource cannot be read by the table.
func (r *releases) isEarlier(resource *Resource) bool {
	if !r.earlier[resource.Source] {
		return !r.fits(resource)
	}
	return r.catalog.Type(resource.Type) == nil || !r.fits(resource) || r.hasUnknownAttribute(resource)
}

func (r *releases) fits(resource *Resource) bool {
	t := r.catalog.Type(resource.Type)
	return t == nil || r.catalog.Fits(t, resource.values())
}

func (r *releases) hasUnknownAttribute(resource *Resource) bool {
	return len(r.unknownAttributes(resource)) > 0
}

// unknownAttributes names the attributes of a declared type that have a value, and that the table lacks.
func (r *releases) unknownAttributes(resource *Resource) []string {
	if r.catalog.Type(resource.Type) == nil {
		return nil
	}
	known := r.schemaOf(resource.Type).Attributes
	var names []string
	for name, value := range resource.Attributes {
		if known[name] == nil && name != "id" && name != "timeouts" && !model.IsZero(value) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r *releases) lacksRequiredAttribute(resource *Resource) bool {
	for path, attribute := range r.schemaOf(resource.Type).Attributes {
		_, recorded := resource.Attributes[path]
		if attribute.Required && !recorded && len(model.PathTo(path)) == 1 {
			return true
		}
	}
	return false
}

func (r *releases) schemaOf(typeName string) *schema.Resource {
	resource, asked := r.schemas[typeName]
	if !asked {
		resource, _ = r.catalog.Table.Resource(typeName) // nil for a type that the table lacks
		r.schemas[typeName] = resource
	}
	return resource
}
