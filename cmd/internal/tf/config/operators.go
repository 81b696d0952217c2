package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (s scope) binary(e *hclsyntax.BinaryOpExpr) (cty.Value, hcl.Diagnostics) {
	operation := &hclsyntax.BinaryOpExpr{LHS: s.operand(e.LHS), Op: e.Op, RHS: s.operand(e.RHS)}
	if e.Op != hclsyntax.OpEqual && e.Op != hclsyntax.OpNotEqual {
		return operation.Value(s.ctx)
	}
	sides, diags := evalAll(s, []hcl.Expression{e.LHS, e.RHS})
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	// A test for null need not look through a large collection, as cty does for its marks.
	for i, side := range sides {
		if sides[1-i].IsNull() && !isLeaf(side) {
			return cty.BoolVal(e.Op == hclsyntax.OpNotEqual), nil
		}
	}
	operation.LHS = evaluated(s.unmarkDeep(sides[0]))
	operation.RHS = evaluated(s.unmarkDeep(sides[1]))
	value, diags := operation.Value(s.ctx)
	return value.WithMarks(s.marksOf(sides...)), diags
}

// conditional gives the result the origins of the chosen branch. Those of the condition become clues.
func (s scope) conditional(e *hclsyntax.ConditionalExpr) (cty.Value, hcl.Diagnostics) {
	condition, diags := s.eval(e.Condition)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	condition, err := convertValue(condition, cty.Bool)
	if err != nil || condition.IsNull() {
		return failure("the condition is not true or false")
	}
	chosen, chosenDiags := s.eval(e.TrueResult)
	other, otherDiags := s.eval(e.FalseResult)
	if !condition.IsKnown() {
		return cty.DynamicVal.WithMarks(s.marksOf(condition, chosen, other)), nil
	}
	if withoutMarks(condition).False() {
		chosen, other = other, chosen
		chosenDiags = otherDiags
	}
	if chosenDiags.HasErrors() {
		return cty.DynamicVal, chosenDiags
	}
	value, diags := s.unified(chosen, other)
	if s.hasOrigins() && isLeaf(value) {
		value = withClues(value, conditions(condition, other)...)
	}
	return value, diags
}

// unified converts the chosen branch to the type that it shares with the other.
func (s scope) unified(chosen, other cty.Value) (cty.Value, hcl.Diagnostics) {
	chosenType, otherType := chosen.Type(), other.Type()
	switch {
	case chosenType.Equals(otherType), otherType == cty.DynamicPseudoType:
		return chosen, nil
	// HCL compares the type of each element with that of every other: `enabled ? local.all : {}` would take n² steps.
	case chosenType == cty.DynamicPseudoType:
	case isLarge(otherType) && isLeaf(chosen):
		return chosen, nil
	case isLarge(chosenType) && isLeaf(other) && !otherType.IsCollectionType():
		if uniform, err := convertValue(chosen, collectionLike(chosenType)); err == nil {
			return uniform, nil
		}
		return chosen, nil
	}
	choice := &hclsyntax.ConditionalExpr{
		Condition:   evaluated(cty.True),
		TrueResult:  evaluated(chosen),
		FalseResult: evaluated(cty.UnknownVal(otherType)),
	}
	value, diags := choice.Value(s.ctx)
	return s.tidy(value, chosen), diags
}

func isLarge(ty cty.Type) bool {
	const large = 100
	return (ty.IsObjectType() && len(ty.AttributeTypes()) > large) || (ty.IsTupleType() && ty.Length() > large)
}

func collectionLike(ty cty.Type) cty.Type {
	if ty.IsObjectType() {
		return cty.Map(cty.DynamicPseudoType)
	}
	return cty.List(cty.DynamicPseudoType)
}

func (s scope) loop(e *hclsyntax.ForExpr) (cty.Value, hcl.Diagnostics) {
	collection, diags := s.eval(e.CollExpr)
	if diags.HasErrors() || isOpen(collection) {
		return cty.DynamicVal, diags
	}
	loop := *e
	loop.CollExpr = evaluated(collection)
	loop.KeyExpr = s.key(e.KeyExpr)
	loop.ValExpr = s.operand(e.ValExpr)
	loop.CondExpr = s.key(e.CondExpr)
	if set := withoutMarks(collection); set.Type().IsSetType() && !isLeaf(set) {
		if !set.IsWhollyKnown() {
			return cty.DynamicVal.WithMarks(s.marksOf(collection)), nil
		}
		overMembers(&loop, membersOf(collection))
	}
	return loop.Value(s.ctx)
}

// overMembers turns a loop over a set into one over its elements with their origins.
// A set's key is the element, so the key's symbol is bound to that and not to a position.
func overMembers(loop *hclsyntax.ForExpr, members []cty.Value) {
	loop.CollExpr = evaluated(cty.TupleVal(members))
	if loop.KeyVar == "" {
		return
	}
	for _, expr := range []*hclsyntax.Expression{&loop.KeyExpr, &loop.ValExpr, &loop.CondExpr} {
		if inner, ok := (*expr).(*operand); ok {
			*expr = &aliasing{operand: inner, alias: loop.KeyVar, name: loop.ValVar}
		}
	}
	loop.KeyVar = ""
}

// aliasing is an operand in which a second name stands for the same value as a loop's symbol.
type aliasing struct {
	*operand
	alias, name string
}

func (a *aliasing) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	ctx.Variables[a.alias] = ctx.Variables[a.name]
	return a.operand.Value(ctx)
}

func (s scope) splat(e *hclsyntax.SplatExpr) (cty.Value, hcl.Diagnostics) {
	source, diags := s.eval(e.Source)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	if source.Type().IsSetType() && !isLeaf(source) {
		source = cty.ListVal(membersOf(source))
	}
	return (&hclsyntax.SplatExpr{Source: evaluated(source), Each: s.operand(e.Each), Item: e.Item}).Value(s.ctx)
}
