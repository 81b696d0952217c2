package compare

import (
	"maps"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Copy returns a deep copy of the attributes that the fields know. It shares those that are Bulk.
func Copy(attributes model.Object, all fields.List) model.Object {
	return copyObject(attributes, all, false)
}

// FromState is Copy for a state's attributes. It takes dynamic values out of
// the {"type", "value"} in which a state file wraps them.
func FromState(attributes model.Object, all fields.List) model.Object {
	return copyObject(attributes, all, true)
}

func copyObject(attributes model.Object, all fields.List, unwrap bool) model.Object {
	object := make(model.Object, len(attributes))
	for name, v := range attributes {
		switch f := all.Named(name); {
		case f == nil:
		case f.Bulk:
			object[name] = v
		default:
			object[name] = copyValue(v, f, f.Type, unwrap)
		}
	}
	return object
}

func copyValue(v model.Value, f *fields.Field, t schema.Type, unwrap bool) model.Value {
	switch v := v.(type) {
	case model.List:
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = copyValue(element, f, elementType(t), unwrap)
		}
		return list
	case model.Object:
		if t.Kind() == schema.Object {
			return copyObject(v, f.Children, unwrap)
		}
		if unwrap && t.Kind() == schema.Dynamic && isWrapped(v) {
			return copyValue(v["value"], f, t, false)
		}
		members := make(model.Object, len(v))
		for key, member := range v {
			members[key] = copyValue(member, f, elementType(t), unwrap && t.Kind() != schema.Dynamic)
		}
		return members
	}
	return v
}

func isWrapped(object model.Object) bool {
	_, hasValue := object["value"]
	if !hasValue || len(object) != 2 || object["type"] == nil {
		return false
	}
	_, err := ctyjson.UnmarshalType([]byte(model.JSON(object["type"])))
	return err == nil
}

// Fits reports whether a state's settable attributes have the shapes that the fields give them.
func Fits(attributes model.Object, all fields.List) bool {
	return !slices.ContainsFunc(all, func(f *fields.Field) bool {
		return f.Settable() && !fits(attributes[f.Name], f, f.Type)
	})
}

func fits(v model.Value, f *fields.Field, t schema.Type) bool {
	object, isObject := v.(model.Object)
	list, isList := v.(model.List)
	switch t.Kind() {
	case schema.Object:
		return v == nil || (isObject && Fits(object, f.Children))
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		misfit := func(element model.Value) bool { return !fits(element, f, t.Element()) }
		return v == nil || (isList && !slices.ContainsFunc(list, misfit))
	}
	return !isList || t.Kind() == schema.Dynamic
}

// Proposed returns configuration as a plan sees it: the state fills in each computed
// attribute that the code leaves out, and stands in for each Unknown.
func Proposed(code model.Object, state Live) model.Object {
	return newComparer(Expected{}, state).proposeObject(code, state.Values, state.Fields)
}

func (c *comparer) proposeObject(code, state model.Object, all fields.List) model.Object {
	proposed := model.Object{}
	for _, f := range all {
		recorded, known := state[f.Name]
		switch {
		case code[f.Name] != nil:
			proposed[f.Name] = c.propose(code[f.Name], recorded, f, f.Type)
		case known && f.Computed && f.DefaultValue == nil:
			proposed[f.Name] = recorded
		}
	}
	return proposed
}

func (c *comparer) propose(code, state model.Value, f *fields.Field, t schema.Type) model.Value {
	switch code := code.(type) {
	case model.Keyword:
		return state
	case model.Object:
		recorded, _ := state.(model.Object)
		if t.Kind() == schema.Object {
			return c.proposeObject(code, recorded, f.Children)
		}
		proposed := maps.Clone(code)
		for key, member := range code {
			proposed[key] = c.propose(member, recorded[key], f, elementType(t))
		}
		return proposed
	case model.List:
		recorded, _ := state.(model.List)
		proposed := slices.Clone(code)
		for i, j := range c.pair(code, recorded, f, t, position{}).partner {
			if j != unpaired {
				proposed[i] = c.propose(code[i], recorded[j], f, elementType(t))
			}
		}
		return proposed
	}
	return code
}
