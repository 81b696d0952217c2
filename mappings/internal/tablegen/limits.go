package main

import (
	"go/ast"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings/schema"
)

// addLimits records the validators that can refuse a value which the API
// returns. Others are passed over: a real plan is what finds those.
func (p *goPackage) addLimits(limits *schema.Limits, at string, validators []ast.Expr) {
	for _, validator := range validators {
		name, arguments := called(validator)
		switch name {
		case "All", "ValueStringsAre", "ValueInt64sAre":
			p.addLimits(limits, at, arguments)
		case "OneOf", "OneOfCaseInsensitive", "Equals":
			limits.OneOf = p.constants(arguments)
		case "Between":
			limits.Min, limits.Max = p.number(arguments[0]), p.number(arguments[1])
		case "AtLeast":
			limits.Min = p.number(arguments[0])
		case "AtMost":
			limits.Max = p.number(arguments[0])
		case "LengthAtLeast", "LengthBetween", "SizeAtLeast", "SizeBetween":
			if size := p.number(arguments[0]); size != nil {
				limits.MinSize = int(*size)
			}
		case "RegexMatches":
			if _, pattern := called(p.resolve(arguments[0])); len(pattern) == 1 {
				limits.Pattern, _ = p.constant(pattern[0])
			}
		case "RequiresOtherStringAttributeToBe", "RequiresOtherStringAttributeToBeOneOf":
			limits.OnlyWith = p.condition(at, arguments)
		case "RequiresOtherStringAttributeToNullOrBeOneOf":
			limits.OnlyWith = p.condition(at, arguments, "")
		}
	}
}

func (p *goPackage) number(expr ast.Expr) *float64 {
	text, _ := p.constant(expr)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return &number
	}
	return nil
}

func (p *goPackage) condition(at string, arguments []ast.Expr, more ...string) *schema.Condition {
	path, values := p.path(at, arguments[0]), p.constants(arguments[1:])
	if path == nil || values == nil {
		return nil
	}
	return &schema.Condition{Path: strings.Join(path, "."), Values: append(values, more...)}
}

// path evaluates a framework path expression to attribute names, or to nil.
func (p *goPackage) path(at string, expr ast.Expr) []string {
	name, arguments := called(expr)
	switch name {
	case "MatchRoot":
		return p.constants(arguments)
	case "MatchRelative":
		return strings.Split(at, ".")
	case "AtParent", "AtName":
		before := p.path(at, receiver(expr))
		if before != nil && name == "AtName" {
			return append(before, p.constants(arguments)...)
		}
		if len(before) > 0 {
			return before[:len(before)-1]
		}
	}
	return nil
}

func receiver(expr ast.Expr) ast.Expr {
	if call, ok := expr.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.X
		}
	}
	return nil
}
