package config

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// pick answers the calls that take one thing from a collection. A cty function looks through
// all of its arguments first, so that such a call in each of n instances would take n² steps.
// It returns false for any other call, and for one that is in error.
func (s scope) pick(name string, args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 || !args[0].IsKnown() || args[0].IsNull() {
		return cty.DynamicVal, false
	}
	collection := withoutMarks(args[0])
	ty := collection.Type()
	isSequence := ty.IsListType() || ty.IsTupleType()
	hasKeys := ty.IsMapType() || ty.IsObjectType()
	switch {
	case name == "length" && len(args) == 1 && (isSequence || hasKeys) && !isOpen(collection):
		return cty.NumberIntVal(int64(collection.LengthInt())), true
	case name == "lookup" && (len(args) == 2 || len(args) == 3) && hasKeys:
		return s.lookup(args[0], args[1], args[2:])
	case name == "element" && len(args) == 2 && isSequence && !isLeaf(collection):
		index, ok := asInt(args[1])
		if ok && index >= 0 {
			return collection.Index(cty.NumberIntVal(int64(index % collection.LengthInt()))), true
		}
	case name == "coalescelist":
		return firstNotEmpty(args)
	}
	return cty.DynamicVal, false
}

// lookup takes a fallback of none or one value.
func (s scope) lookup(marked, key cty.Value, fallback []cty.Value) (cty.Value, bool) {
	collection := withoutMarks(marked)
	key, err := convertValue(key, cty.String)
	if err != nil || key.IsNull() {
		return cty.DynamicVal, false
	}
	name, known := asString(key)
	ty := collection.Type()
	switch {
	case !known:
		return cty.DynamicVal.WithMarks(s.marksOf(key)), true
	case ty.IsObjectType() && ty.HasAttribute(name):
		return collection.GetAttr(name), true
	case ty.IsMapType() && collection.HasIndex(cty.StringVal(name)).True():
		return collection.Index(cty.StringVal(name)), true
	case isOpen(collection):
		return cty.DynamicVal, true
	case len(fallback) == 0:
		return cty.DynamicVal, false
	}
	value := fallback[0]
	if ty.IsMapType() {
		value, err = convertValue(value, ty.ElementType())
	}
	if s.marksMissing() {
		value = withClues(value, missing(marked, model.Path{}.Key(name)))
	}
	return value, err == nil
}

func firstNotEmpty(lists []cty.Value) (cty.Value, bool) {
	first := slices.IndexFunc(lists, func(list cty.Value) bool { return !list.IsKnown() || !isLeaf(list) })
	if first < 0 {
		return cty.DynamicVal, false
	}
	ty := lists[first].Type()
	return lists[first], ty.IsListType() || ty.IsTupleType()
}
