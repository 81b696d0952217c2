package mappings

import "github.com/import-infra/import-infra/mappings/model"

// Drift is what telling real drift from noise needs to know of a type, beyond its schema.
type Drift struct {
	// Respell rewrites, in place, each expected value that means the same as the
	// live one to the live spelling. It must leave the item as it is.
	Respell func(expected model.Object, live *Item)
	// Unordered names, by dotted path, the lists whose order means nothing.
	Unordered []string
	// Untouched reports whether an object is still as the platform made it. If
	// nil, that holds for a singleton whose attributes are all zero.
	Untouched func(*Item) bool
}

// Untouched reports whether the object exists without anyone having made or changed it.
func (item *Item) Untouched() bool {
	if untouched := item.Type.Drift.Untouched; untouched != nil {
		return untouched(item)
	}
	return item.Type.Key == nil && model.IsZero(item.Chosen())
}

// Chosen returns the item's attributes without those that only say where it is.
func (item *Item) Chosen() model.Object {
	chosen := model.Object{}
	for name, value := range item.Attributes {
		if _, placed := item.Type.Set[name]; !placed {
			chosen[name] = value
		}
	}
	return chosen
}
