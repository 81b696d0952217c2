package mappings

import (
	"maps"
	"slices"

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

	// Write, if set, returns the attributes with which an earlier release imports an object without a change.
	Write func(*Item) model.Object
	// Synonyms gives, by an attribute of the resource, another that code may set in its place.
	Synonyms map[string]string
	// Unrefreshed names the attributes that the provider never reads back, and changes by replacing the object.
	Unrefreshed []string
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

// Over returns a copy of some attributes with the part's values in place of theirs.
func (part Part) Over(attributes model.Object) model.Object {
	merged := model.Object{}
	maps.Copy(merged, attributes)
	for _, value := range part.Values {
		name := value.Path[0].Name
		switch {
		case value.Member:
			merged[name] = model.List{value.Value}
		case len(value.Path) > 1:
			members := model.Object{}
			maps.Copy(members, merged.Object(name))
			members[value.Path[1].Name] = value.Value
			merged[name] = members
		default:
			merged[name] = value.Value
		}
	}
	return merged
}

// OwnPath returns where the part's resource has a place of the declared type, or nil if it does not speak of it.
// The attributes of an element are the resource's own.
func (part Part) OwnPath(path model.Path) model.Path {
	for _, value := range part.Values {
		element := len(value.Path) + 1
		switch {
		case !path.Overlaps(value.Path):
		case value.Member && len(path) > element:
			return slices.Concat(part.At, path[element:])
		case value.Member || len(path) < len(value.Path):
			return slices.Concat(part.At, value.From)
		default:
			return slices.Concat(part.At, value.From, path[len(value.Path):])
		}
	}
	return nil
}
