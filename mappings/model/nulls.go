package model

// WithoutNulls returns a deep copy of a value in which no object has a null member.
func WithoutNulls(v Value) Value {
	switch v := v.(type) {
	case List:
		list := make(List, len(v))
		for i, element := range v {
			list[i] = WithoutNulls(element)
		}
		return list
	case Object:
		object := make(Object, len(v))
		for name, member := range v {
			if member != nil {
				object[name] = WithoutNulls(member)
			}
		}
		return object
	}
	return v
}
