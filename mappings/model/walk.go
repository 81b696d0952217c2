package model

import (
	"iter"
	"slices"
)

// MapLeaves returns a copy of v in which each value that holds no others has
// been replaced by what change makes of it. Leaves are visited in a fixed order.
func MapLeaves(v Value, at Path, change func(Path, Value) Value) Value {
	switch v := v.(type) {
	case Object:
		mapped := make(Object, len(v))
		for _, key := range v.Keys() {
			mapped[key] = MapLeaves(v[key], at.Attribute(key), change)
		}
		return mapped
	case List:
		return mapElements(v, at.Index, change)
	case Blocks:
		return Blocks(mapElements(v, at.Index, change))
	case Template:
		return Join(mapElements(v, func(int) Path { return at }, change)...)
	case Call:
		return Call{Function: v.Function, Arguments: mapElements(v.Arguments, func(int) Path { return at }, change)}
	}
	return change(at, v)
}

func mapElements(elements []Value, at func(int) Path, change func(Path, Value) Value) List {
	mapped := make(List, len(elements))
	for i, element := range elements {
		mapped[i] = MapLeaves(element, at(i), change)
	}
	return mapped
}

// Find yields each value of type T within v, v included, in no fixed order.
func Find[T Value](v Value) iter.Seq[T] {
	return func(yield func(T) bool) { find(v, yield) }
}

// Holds reports whether there is a value of type T within v.
func Holds[T Value](v Value) bool {
	return !find(v, func(T) bool { return false })
}

func find[T Value](v Value, yield func(T) bool) bool {
	if found, ok := v.(T); ok && !yield(found) {
		return false
	}
	var elements []Value
	switch v := v.(type) {
	case Object:
		for _, inner := range v {
			if !find(inner, yield) {
				return false
			}
		}
	case List:
		elements = v
	case Blocks:
		elements = v
	case Template:
		elements = v
	case Call:
		elements = v.Arguments
	}
	return !slices.ContainsFunc(elements, func(element Value) bool { return !find(element, yield) })
}

// MapMembers returns a copy of a list or an object with each member changed. Any other value is returned as it is.
func MapMembers(v Value, change func(Value) Value) Value {
	switch v := v.(type) {
	case List:
		list := make(List, len(v))
		for i, element := range v {
			list[i] = change(element)
		}
		return list
	case Object:
		object := make(Object, len(v))
		for key, member := range v {
			object[key] = change(member)
		}
		return object
	}
	return v
}
