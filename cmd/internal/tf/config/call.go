package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/import-infra/import-infra/cmd/internal/tf/funcs"
)

// rearranging names the functions that move values without computing with them, and keep the
// marks of each. The number counts the leading arguments whose values reach the result; 0 is all.
var rearranging = map[string]int{
	"chunklist": 1, "coalesce": 0, "concat": 0, "flatten": 0, "merge": 0, "one": 0, "reverse": 0,
	"slice": 1, "values": 0, "zipmap": 0,
}

var conversions = map[string]cty.Type{
	"tobool": cty.Bool, "tonumber": cty.Number, "tostring": cty.String,
	"tolist": cty.List(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType),
	"toset": cty.Set(cty.DynamicPseudoType),
	// Sensitivity is not tracked.
	"sensitive": cty.DynamicPseudoType, "nonsensitive": cty.DynamicPseudoType,
}

func (s scope) call(e *hclsyntax.FunctionCallExpr) (cty.Value, hcl.Diagnostics) {
	name := strings.TrimPrefix(e.Name, "core::")
	exprs := e.Args
	switch {
	case name == "try" && !e.ExpandFinal:
		return s.try(exprs)
	case name == "can" && len(exprs) == 1:
		return s.can(exprs[0]), nil
	}
	args, diags := evalAll(s, exprs)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	if e.ExpandFinal && len(args) > 0 {
		last := args[len(args)-1]
		if !last.IsKnown() || last.IsNull() || !last.CanIterateElements() {
			return cty.DynamicVal.WithMarks(s.marksOf(args...)), nil
		}
		args = append(args[:len(args)-1], membersOf(last)...)
	}
	value, err := s.apply(name, args)
	if err == nil {
		return s.markCall(value, name, args), nil
	}
	value, diags = failure("%s: %s", name, err)
	if data, ok := errors.AsType[*dataError](err); ok {
		diags[0].Extra = data
	}
	return value, diags
}

// try is HCL's tryfunc.TryFunc, except that it evaluates each argument once, and takes a
// reference to a value that is known only in part: such a reference cannot fail later.
func (s scope) try(exprs []hclsyntax.Expression) (cty.Value, hcl.Diagnostics) {
	var lacking []*Origin
	for _, expr := range exprs {
		value, diags := s.eval(expr)
		switch {
		case diags.HasErrors():
			if origin, isMissing := diags[0].Extra.(*Origin); isMissing {
				lacking = append(lacking, origin)
			}
		case isCertain(expr, value):
			return withClues(value, lacking...), nil
		default:
			return cty.DynamicVal.WithMarks(s.marksOf(value)), nil
		}
	}
	return failure("no argument of try succeeded")
}

func (s scope) can(expr hcl.Expression) cty.Value {
	value, diags := s.eval(expr)
	if diags.HasErrors() {
		if origin, isMissing := diags[0].Extra.(*Origin); isMissing {
			return withClues(cty.False, origin)
		}
		return cty.False
	}
	if isCertain(expr, value) {
		return cty.True
	}
	return cty.UnknownVal(cty.Bool)
}

// isCertain reports whether an expression that gave value would succeed whatever its unknown parts turn out to be.
func isCertain(expr hcl.Expression, value cty.Value) bool {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return value.IsKnown()
	}
	return value.IsWhollyKnown()
}

func (s scope) apply(name string, args []cty.Value) (cty.Value, error) {
	if wanted, converts := conversions[name]; converts && len(args) == 1 {
		return convertValue(args[0], wanted)
	}
	if value, found := s.pick(name, args); found {
		return value, nil
	}
	if value, found := s.applyTerragrunt(name, args); found {
		return value, nil
	}
	// What an open object lacks would change the result. coalesce and merge keep it open.
	if slices.ContainsFunc(args, isOpen) && name != "coalesce" && name != "merge" {
		return cty.DynamicVal.WithMarks(s.marksOf(args...)), nil
	}
	if format, decodes := strings.CutSuffix(name, "decode"); decodes && decoders[format] != nil && len(args) == 1 {
		return s.decode(format, args[0])
	}
	if len(args) > 0 && len(args) == arityOf(name) {
		return s.applyToFiles(name, args)
	}
	f, known := funcs.Lookup(name)
	if !known { // a provider's function, or one such as timestamp that differs from run to run
		return cty.DynamicVal.WithMarks(s.marksOf(args...)), nil
	}
	args, err := convertArguments(f, args)
	if err != nil {
		return cty.DynamicVal, err
	}
	if !s.hasOrigins() {
		return f.Call(args)
	}
	if name == "keys" && len(args) == 1 { // keys have no origins
		return f.Call([]cty.Value{s.unmarkDeep(args[0])})
	}
	if len(args) == 1 && (name == "flatten" || name == "one") {
		args[0] = setsAsTuples(args[0], name == "flatten")
	}
	if carrying, rearranges := rearranging[name]; rearranges {
		return s.rearrange(f, args, carrying)
	}
	return compute(f, args)
}

func convertArguments(f function.Function, args []cty.Value) ([]cty.Value, error) {
	params := f.Params()
	converted := slices.Clone(args)
	for i, arg := range args {
		param := f.VarParam()
		if i < len(params) {
			param = &params[i]
		}
		if param == nil {
			break // the call reports that there are too many
		}
		value, err := convertValue(arg, param.Type)
		if err != nil {
			return nil, err
		}
		converted[i] = value
	}
	return converted, nil
}

// setsAsTuples puts the elements of a set, with their origins, where a function can reach them.
// With deep it does so too within lists and tuples.
func setsAsTuples(value cty.Value, deep bool) cty.Value {
	ty := value.Type()
	switch {
	case isLeaf(value), ty.IsObjectType(), ty.IsMapType(), ty.IsSetType() && !value.IsWhollyKnown():
		return value
	case !deep:
		return cty.TupleVal(membersOf(value))
	}
	elements := slices.Clone(membersOf(value))
	for i, element := range elements {
		elements[i] = setsAsTuples(element, true)
	}
	return cty.TupleVal(elements)
}

// rearrange calls a function that keeps the marks of its arguments' elements.
func (s scope) rearrange(f function.Function, args []cty.Value, carrying int) (cty.Value, error) {
	passed := slices.Clone(args)
	for i, arg := range args {
		if carrying > 0 && i >= carrying {
			passed[i] = s.unmarkDeep(arg)
		}
	}
	value, err := f.Call(passed)
	if err != nil {
		return cty.DynamicVal, err
	}
	if !value.IsKnown() {
		return withoutMarks(value).WithMarks(leafMarks(args...)), nil
	}
	return s.tidy(value, args...), nil
}

// compute calls a function without marks. A leaf that results has the origins of all the
// arguments. In a collection, each element that was an argument's gets its own back.
func compute(f function.Function, args []cty.Value) (cty.Value, error) {
	plain := make([]cty.Value, len(args))
	for i, arg := range args {
		plain[i], _ = arg.UnmarkDeep()
	}
	value, err := f.Call(plain)
	if err != nil {
		return cty.DynamicVal, err
	}
	if isLeaf(value) {
		return value.WithMarks(leafMarks(args...)), nil
	}
	restored := poolOf(elementsIn(args)).restore(value)
	if marks := leafMarks(args...); len(marks) <= fewOrigins && len(leafMarks(restored)) == 0 {
		return markLeaves(value, marks), nil // as for split, whose parts are all new
	}
	return restored, nil
}
