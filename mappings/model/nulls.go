package model

import "maps"

// WithoutNulls returns a deep copy of a value in which no object has a null member.
func WithoutNulls(v Value) Value {
	copied := MapMembers(v, WithoutNulls)
	if object, ok := copied.(Object); ok {
		maps.DeleteFunc(object, func(_ string, member Value) bool { return member == nil })
	}
	return copied
}
