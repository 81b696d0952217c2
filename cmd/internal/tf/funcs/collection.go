package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// quantifier returns anytrue, which one true element decides, or alltrue, which a false one does.
func quantifier(decisive bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		for _, element := range args[0].Elements() {
			if element.RawEquals(cty.True) == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return cty.BoolVal(!decisive), nil
	}, cty.List(cty.Bool))
}

// coalesce passes over empty strings as well as null, and keeps the marks of what it returns.
var coalesce = function.New(&function.Spec{
	VarParam: &function.Parameter{
		Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	},
	Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		types := make([]cty.Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type()
		}
		shared, _ := convert.UnifyUnsafe(types)
		if shared == cty.NilType {
			return cty.DynamicVal, errors.New("the arguments have no type in common")
		}
		for _, arg := range args {
			if plain, _ := arg.Unmark(); !plain.IsNull() && !plain.RawEquals(cty.StringVal("")) {
				return convert.Convert(arg, shared)
			}
		}
		return cty.DynamicVal, errors.New("every argument is null or empty")
	},
})

// one keeps the marks of what it returns.
var one = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowMarked: true}},
	Type:   function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		collection, _ := args[0].Unmark()
		switch {
		case collection.Type().IsSetType() && !collection.IsWhollyKnown():
			return cty.DynamicVal, nil
		case !isSequence(collection.Type()) || collection.LengthInt() > 1:
			return cty.DynamicVal, errors.New("the argument is not a list or set of at most one element")
		case collection.LengthInt() == 0:
			return cty.NullVal(cty.DynamicPseudoType), nil
		}
		return collection.AsValueSlice()[0], nil
	},
})

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() || ty.IsTupleType() }

// distinct finds equal elements by hash. cty's own compares each with every other.
var distinct = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	seen := cty.NewValueSet(args[0].Type().ElementType())
	var kept []cty.Value
	for _, element := range args[0].Elements() {
		if !seen.Has(element) {
			seen.Add(element)
			kept = append(kept, element)
		}
	}
	if len(kept) == 0 {
		return args[0], nil
	}
	return cty.ListVal(kept), nil
}, cty.List(cty.DynamicPseudoType))

var index = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.DynamicVal, errors.New("the first argument is not a list")
	}
	position := slices.IndexFunc(args[0].AsValueSlice(), func(element cty.Value) bool {
		return element.Equals(args[1]).True()
	})
	if position < 0 {
		return cty.DynamicVal, errors.New("the list has no such element")
	}
	return cty.NumberIntVal(int64(position)), nil
}, cty.DynamicPseudoType, cty.DynamicPseudoType)

var length = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	if !args[0].CanIterateElements() {
		return cty.DynamicVal, errors.New("the argument is not a string or a collection")
	}
	return cty.NumberIntVal(int64(args[0].LengthInt())), nil
}, cty.DynamicPseudoType)

var sum = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.DynamicVal, errors.New("the list is empty")
	}
	total := cty.Zero
	for _, element := range args[0].Elements() {
		total = total.Add(element)
	}
	return total, nil
}, cty.List(cty.Number))

var transpose = define(cty.Map(cty.List(cty.String)), func(args []cty.Value) (cty.Value, error) {
	keys := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		for _, element := range list.Elements() {
			keys[element.AsString()] = append(keys[element.AsString()], key)
		}
	}
	if len(keys) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keys))
	for element, holders := range keys {
		lists[element] = cty.ListVal(holders)
	}
	return cty.MapVal(lists), nil
}, cty.Map(cty.List(cty.String)))
