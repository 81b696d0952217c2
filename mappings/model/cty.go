package model

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
)

// Unknown is what FromCty makes of a value that is not known until an apply.
const Unknown = Code("(known after apply)")

// FromCty returns a value as literals, without its marks. A set becomes a List, in cty's order.
func FromCty(v cty.Value) Value {
	v, _ = v.Unmark()
	switch ty := v.Type(); {
	case !v.IsKnown():
		return Unknown
	case v.IsNull():
		return nil
	case ty == cty.String:
		return String(v.AsString())
	case ty == cty.Bool:
		return Bool(v.True())
	case ty == cty.Number:
		return numberOf(v.AsBigFloat())
	case ty.IsObjectType() || ty.IsMapType():
		object := make(Object, v.LengthInt())
		for key, member := range v.Elements() {
			object[key.AsString()] = FromCty(member)
		}
		return object
	}
	list := List{}
	for _, element := range v.Elements() {
		list = append(list, FromCty(element))
	}
	return list
}

// ToCty returns what HCL makes of a literal: a List or Blocks is a tuple, an Object
// an object, and null has no type. An expression is unknown.
func ToCty(v Value) cty.Value {
	switch v := v.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType)
	case String:
		return cty.StringVal(string(v))
	case Bool:
		return cty.BoolVal(bool(v))
	case Number:
		if number, err := cty.ParseNumberVal(string(v)); err == nil {
			return number
		}
	case Blocks:
		return ToCty(List(v))
	case List:
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			elements[i] = ToCty(element)
		}
		return cty.TupleVal(elements)
	case Object:
		members := make(map[string]cty.Value, len(v))
		for key, member := range v {
			members[key] = ToCty(member)
		}
		return cty.ObjectVal(members)
	}
	return cty.DynamicVal
}

// numberOf spares a whole number the search for its shortest decimal form, which is slow at cty's precision.
func numberOf(number *big.Float) Number {
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return Int(whole)
	}
	return Number(number.Text('f', -1))
}
