package configure

import (
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/limits"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Combinations returns a hold for each attribute that the provider's validators refuse,
// or miss, beside the others. It takes finished attributes, as a type's Adjust may settle a conflict.
func Combinations(attributes model.Object, all fields.List) []Hold {
	return combinationsIn(attributes, all, limits.Owners{{Values: attributes}})
}

func combinationsIn(attributes model.Object, all fields.List, owners limits.Owners) []Hold {
	var holds []Hold
	for _, f := range all {
		if reason := f.Validator.Combination(attributes[f.Name], owners); reason != "" {
			holds = append(holds, Hold{Attribute: f.Path, Reason: reason})
		}
		for _, object := range objectsIn(attributes[f.Name], f.Type) {
			holds = append(holds, combinationsIn(object, f.Children, owners.Enter(f.Path, object))...)
		}
	}
	return holds
}

// objectsIn returns the objects of an attribute, out of whatever collections hold them.
func objectsIn(v model.Value, t schema.Type) []model.Object {
	elements, _ := v.(model.List)
	switch v := v.(type) {
	case model.Blocks:
		elements = model.List(v)
	case model.Object:
		if t.Kind() == schema.Object {
			return []model.Object{v}
		}
		for _, key := range v.Keys() {
			elements = append(elements, v[key])
		}
	}
	var objects []model.Object
	for _, element := range elements {
		objects = append(objects, objectsIn(element, t.Element())...)
	}
	return objects
}
