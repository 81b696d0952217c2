package config

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// maxEvaluationDepth bounds a chain of references, so that it cannot overflow the stack.
const maxEvaluationDepth = 20_000

// operand stands in for a child of one of HCL's own nodes. HCL then does that node's
// operation, and comes back here for the child: that is how references are looked up only
// when they are read, and how literals get their origins.
type operand struct {
	// The embedded node is nil. It supplies the method of hclsyntax.Expression that is not exported.
	*hclsyntax.LiteralValueExpr
	expr  hcl.Expression
	scope scope
	// isKey drops the origins, which HCL would pass from a key or a condition to the whole collection.
	isKey bool
}

func (o *operand) Range() hcl.Range      { return o.expr.Range() }
func (o *operand) StartRange() hcl.Range { return o.expr.StartRange() }

func (o *operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	s := o.scope
	s.ctx = ctx
	value, diags := s.eval(o.expr)
	if o.isKey {
		value = withoutMarks(value)
	}
	return value, diags
}

func (s scope) operand(expr hcl.Expression) hclsyntax.Expression {
	return &operand{expr: expr, scope: s}
}

func (s scope) key(expr hcl.Expression) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	return &operand{expr: expr, scope: s, isKey: true}
}

// evaluated stands in for a child whose value is already known.
func evaluated(value cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: value} }

// eval evaluates an expression. With an error the value is unknown.
func (s scope) eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	if s.module.depth > maxEvaluationDepth {
		return cty.DynamicVal, nil
	}
	s.module.depth++
	defer func() { s.module.depth-- }()
	value, diags := s.evalNode(expr)
	if diags.HasErrors() {
		return cty.DynamicVal, diags[:1:1]
	}
	return value, nil
}

func (s scope) evalNode(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	if isLiteral(expr) {
		return s.literal(expr), nil
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return s.traverse(e)
	case *plainData:
		return s.plainData(e), nil
	case *hclsyntax.ParenthesesExpr:
		return s.eval(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return s.template(e)
	case *hclsyntax.TemplateJoinExpr:
		return (&hclsyntax.TemplateJoinExpr{Tuple: s.operand(e.Tuple)}).Value(s.ctx)
	case *hclsyntax.TupleConsExpr:
		return s.tuple(e.ExprList())
	case *hclsyntax.ObjectConsExpr:
		return s.object(e.ExprMap())
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return cty.StringVal(name), nil
		}
		return s.eval(e.Wrapped)
	case *hclsyntax.UnaryOpExpr:
		return (&hclsyntax.UnaryOpExpr{Op: e.Op, Val: s.operand(e.Val)}).Value(s.ctx)
	case *hclsyntax.BinaryOpExpr:
		return hoisted(s, e, scope.binary)
	case *hclsyntax.ConditionalExpr:
		return hoisted(s, e, scope.conditional)
	case *hclsyntax.ForExpr:
		return hoisted(s, e, scope.loop)
	case *hclsyntax.SplatExpr:
		return hoisted(s, e, scope.splat)
	case *hclsyntax.FunctionCallExpr:
		return hoisted(s, e, scope.call)
	case hclsyntax.Expression:
		return e.Value(s.ctx)
	}
	return s.json(expr)
}

// isLiteral reports whether an expression is one leaf, written out in native syntax.
func isLiteral(expr hcl.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.UnaryOpExpr:
		number, ok := e.Val.(*hclsyntax.LiteralValueExpr)
		return ok && e.Op == hclsyntax.OpNegate && number.Val.Type() == cty.Number
	case *hclsyntax.TupleConsExpr:
		return len(e.Exprs) == 0
	case *hclsyntax.ObjectConsExpr:
		return len(e.Items) == 0
	case *hclsyntax.TemplateExpr:
		for _, part := range e.Parts {
			if text, ok := part.(*hclsyntax.LiteralValueExpr); !ok || text.Val.Type() != cty.String {
				return false
			}
		}
		return true
	}
	return false
}

func (s scope) literal(expr hcl.Expression) cty.Value {
	if marked, found := s.module.literals[expr]; found {
		return marked
	}
	plain := expr
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) == 1 {
		plain = template.Parts[0]
	}
	value, _ := plain.Value(nil) // a literal cannot fail
	if !s.marksLiterals() {
		return value
	}
	s.module.literals[expr] = s.markLiteral(value, expr)
	return s.module.literals[expr]
}

func (s scope) plainData(data *plainData) cty.Value {
	if !s.marksLiterals() {
		return constant(data)
	}
	return s.module.literals.get(data, func() cty.Value { return data.marked(s.markLiteral) })
}

func (s scope) marksLiterals() bool { return s.hasOrigins() && !s.inTemplate }

func (s scope) markLiteral(value cty.Value, expr hcl.Expression) cty.Value {
	if !s.marksLiterals() {
		return value
	}
	return value.Mark(&Origin{File: expr.Range().Filename, Expr: expr, Default: s.defaultOf})
}

func (s scope) template(e *hclsyntax.TemplateExpr) (cty.Value, hcl.Diagnostics) {
	parts := make([]hclsyntax.Expression, len(e.Parts))
	for i, part := range e.Parts {
		parts[i] = s.operand(part)
	}
	value, diags := (&hclsyntax.TemplateExpr{Parts: parts, SrcRange: e.SrcRange}).Value(s.ctx)
	if text, _ := asString(value); len(text) > textfile.MaxTerraformSize {
		return cty.DynamicVal, diags // a few lines can double a string until memory ends
	}
	return value, diags
}

func (s scope) tuple(exprs []hcl.Expression) (cty.Value, hcl.Diagnostics) {
	values, diags := evalAll(s, exprs)
	return cty.TupleVal(values), diags
}

// evalAll stops at the first error.
func evalAll[E hcl.Expression](s scope, exprs []E) ([]cty.Value, hcl.Diagnostics) {
	values := make([]cty.Value, len(exprs))
	for i, expr := range exprs {
		value, diags := s.eval(expr)
		if diags.HasErrors() {
			return nil, diags
		}
		values[i] = value
	}
	return values, nil
}

func (s scope) object(pairs []hcl.KeyValuePair) (cty.Value, hcl.Diagnostics) {
	items := make([]hclsyntax.ObjectConsItem, len(pairs))
	for i, pair := range pairs {
		items[i] = hclsyntax.ObjectConsItem{KeyExpr: s.key(pair.Key), ValueExpr: s.operand(pair.Value)}
	}
	return (&hclsyntax.ObjectConsExpr{Items: items}).Value(s.ctx)
}

// failure returns an error that try and can may catch.
func failure(format string, args ...any) (cty.Value, hcl.Diagnostics) {
	return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: fmt.Sprintf(format, args...)}}
}
