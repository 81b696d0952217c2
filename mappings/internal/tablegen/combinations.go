package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// addCombination records a validator that names other attributes, and reports whether it could.
func (p *goPackage) addCombination(into *schema.Limits, at, name string, arguments []ast.Expr) bool {
	switch name {
	case "ConflictsWith":
		return p.addPaths(&into.ConflictsWith, at, arguments)
	case "AlsoRequires":
		return p.addPaths(&into.AlsoRequires, at, arguments)
	case "ExactlyOneOf":
		return into.ExactlyOneOf == nil && p.addPaths(&into.ExactlyOneOf, at, arguments)
	case "AtLeastOneOf":
		return into.AtLeastOneOf == nil && p.addPaths(&into.AtLeastOneOf, at, arguments)
	case "RequiresOtherStringAttributeToBe", "RequiresOtherStringAttributeToBeOneOf":
		if into.OnlyWith != nil {
			into.AlsoOnlyWith = append(into.AlsoOnlyWith, *into.OnlyWith)
			into.OnlyWith = nil
		}
		return p.setCondition(&into.OnlyWith, at, arguments)
	case "RequiresOtherStringAttributeToNullOrBeOneOf":
		return p.setCondition(&into.OnlyWith, at, arguments, "")
	case "RequiresOtherStringAttributeToNotBeOneOf":
		return p.setCondition(&into.NotWith, at, arguments)
	case "RequiredWhenOtherStringIsOneOf":
		return p.setCondition(&into.RequiredWith, at, arguments)
	}
	return false
}

// addResourceLimits records each validator of a whole resource on the first attribute that it names.
func (p *goPackage) addResourceLimits(all attributes) error {
	if p.functions["ValidateConfig"] != nil {
		return fmt.Errorf("ValidateConfig: %w", errUnknownValidator)
	}
	method := p.functions["ConfigValidators"]
	if method == nil {
		return nil
	}
	for _, validator := range p.elements(returned(method)) {
		name, arguments := called(validator)
		if knownGaps[name] != "" {
			continue
		}
		if name == "Conflicting" && len(arguments) == 2 {
			name = "ConflictsWith"
		}
		at := ""
		if len(arguments) > 1 {
			at = p.path("", arguments[0]).Dotted()
		}
		if all[at] == nil || !p.addCombination(&all[at].Limits, at, name, arguments[1:]) {
			return fmt.Errorf("%s: %w", types.ExprString(validator), errUnknownValidator)
		}
	}
	return nil
}

// addPaths adds the attributes that path expressions name, with slices spread out, except the one at hand.
func (p *goPackage) addPaths(into *[]string, at string, exprs []ast.Expr) bool {
	for _, expr := range exprs {
		other := p.path(at, expr).Dotted()
		if other == "" && (len(p.elements(expr)) == 0 || !p.addPaths(into, at, p.elements(expr))) {
			return false
		}
		if other != "" && other != at && !slices.Contains(*into, other) {
			*into = append(*into, other)
		}
	}
	return true
}

func (p *goPackage) setCondition(into **schema.Condition, at string, arguments []ast.Expr, more ...string) bool {
	path := p.path(at, arguments[0])
	values := p.constants(arguments[1:])
	if *into != nil || len(path) == 0 || values == nil {
		return false
	}
	*into = &schema.Condition{Path: path.Dotted(), Values: append(values, more...)}
	return true
}

// path evaluates one of the framework's path expressions, or returns nil.
func (p *goPackage) path(at string, expr ast.Expr) model.Path {
	name, arguments := called(expr)
	names := p.constants(arguments)
	switch {
	case name == "MatchRoot" && len(names) == 1:
		return model.PathTo(names[0])
	case name == "MatchRelative":
		return model.PathTo(at)
	case name == "AtName" && len(names) == 1:
		if before := p.path(at, receiver(expr)); before != nil {
			return before.Attribute(names[0])
		}
	case name == "AtParent":
		if before := p.path(at, receiver(expr)); len(before) > 0 {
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
