package mappings

import (
	"github.com/import-infra/import-infra/mappings/model"
)

// Translation says what the resources of another type expect of the objects of a Type. It
// is how drift compares an Alias, an earlier release's schema, or a resource for one attribute.
type Translation struct {
	// Type is the resource type. If it is the declared type's own, the
	// translation applies to the resources of an earlier major release only.
	Type string
	// Parts returns one for each object that a resource speaks of.
	Parts func(resource model.Object) []Part
	// Partial resources manage some attributes of an object, which are then not
	// compared on the object's own resource. They do not make the object managed.
	Partial bool

	// Inline is the attribute in which the resource lists the objects, if it does. A
	// difference in one of them is then a change to the resource.
	Inline string
	// Element spells a live child of the resource as an element of Inline, or returns nil
	// for one that the provider leaves out. Without it, Inline need not list every child.
	Element func(*Item) model.Value
}

// Part is what one resource expects of one object.
type Part struct {
	// ImportID is the object's import id, or its Signature.
	ImportID string
	// Values are all that is compared, beside the object being there.
	Values []PartValue
	// Optional objects may be absent without having been deleted.
	Optional bool
	// At is where an Inline attribute lists the object, and Element is what it has there.
	At      model.Path
	Element model.Value
}

// PartValue is one expected value.
type PartValue struct {
	// Path is an attribute of the declared type, or a key of such an attribute.
	Path model.Path
	// From is where the resource has the value.
	From  model.Path
	Value model.Value
	// Member says that Value is only one element of the set at Path.
	Member bool
}

// PartOf returns the part of a resource whose attributes have the names of the declared type's.
func PartOf(importID string, attributes model.Object) Part {
	part := Part{ImportID: importID}
	for _, name := range attributes.Keys() {
		path := model.PathTo(name)
		part.Values = append(part.Values, PartValue{Path: path, From: path, Value: attributes[name]})
	}
	return part
}
