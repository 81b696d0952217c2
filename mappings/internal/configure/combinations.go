package configure

import (
	"slices"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/limits"
	"github.com/import-infra/import-infra/mappings/model"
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
		if len(f.Children) == 0 || attributes[f.Name] == nil {
			continue
		}
		check := func(found *[]Hold, part model.Value, _ fields.Place) model.Value {
			if object, ok := part.(model.Object); ok {
				*found = append(*found, combinationsIn(object, f.Children, owners.Enter(f.Path, object))...)
			}
			return part
		}
		_, parts := fields.RewriteInParts(fields.Place{}, attributes[f.Name], f, nil, check)
		holds = append(holds, slices.Concat(parts...)...)
	}
	return holds
}
