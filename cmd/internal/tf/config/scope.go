package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// scope is where an expression is evaluated.
type scope struct {
	module *ModuleInstance
	// ctx binds each, count, iterators and the symbols of for expressions. Every other name
	// is looked up in module when it is read.
	ctx *hcl.EvalContext
	// defaultOf is the variable whose default is being evaluated, if any.
	defaultOf *Variable
	// plainJSON says that JSON strings are not templates.
	plainJSON bool
	// inTemplate says that only ctx is visible, as in a file of templatefile.
	inTemplate bool
	// sparesClues says that nothing keeps the value, or reads its Missing clues.
	sparesClues bool
}

// result is a value with the errors that try and can may catch.
type result struct {
	value cty.Value
	diags hcl.Diagnostics
}

func (m *ModuleInstance) scope() scope { return scope{module: m, ctx: &hcl.EvalContext{}} }

func (s scope) with(name string, value cty.Value) scope {
	s.ctx = s.ctx.NewChild()
	s.ctx.Variables = map[string]cty.Value{name: value}
	return s
}

func (s scope) repeated(each repetition) scope {
	if each.key == addrs.NoKey {
		return s
	}
	if _, isText := each.key.Text(); isText {
		return s.with("each", each.object())
	}
	return s.with("count", cty.ObjectVal(map[string]cty.Value{"index": each.keyValue}))
}

// object is what `each`, or a dynamic block's iterator, stands for.
func (r repetition) object() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": r.keyValue, "value": r.value})
}

func (s scope) bound(name string) (cty.Value, bool) {
	for ctx := s.ctx; ctx != nil; ctx = ctx.Parent() {
		if value, found := ctx.Variables[name]; found {
			return value, true
		}
	}
	return cty.DynamicVal, false
}

// value evaluates a whole expression, which may be nil. An error makes it unknown.
func (s scope) value(expr hcl.Expression) (value cty.Value) {
	if expr == nil {
		return cty.DynamicVal
	}
	defer unknownOnPanic(&value)
	value, diags := s.eval(expr)
	for _, diag := range diags {
		if failure, ok := diag.Extra.(*dataError); ok {
			s.module.fail(failure)
		}
	}
	return value
}

// unknownOnPanic is deferred where the user's values reach cty, which panics at what it cannot represent.
func unknownOnPanic(value *cty.Value) {
	if recover() != nil {
		*value = cty.DynamicVal
	}
}

func (e *evaluation) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// hoisted evaluates an expression that may be costly. Inside a loop it is evaluated once if
// it reads nothing of the loop, or keys(local.all) in each of n instances would take n² steps.
func hoisted[E hclsyntax.Expression](
	s scope, expr E, evaluate func(scope, E) (cty.Value, hcl.Diagnostics),
) (cty.Value, hcl.Diagnostics) {
	if s.ctx.Parent() == nil || s.inTemplate || !s.isInvariant(expr) {
		return evaluate(s, expr)
	}
	known, found := s.module.invariants[expr]
	if !found {
		s.sparesClues = false
		known.value, known.diags = evaluate(s, expr)
		s.module.invariants[expr] = known
	}
	return known.value, known.diags
}

// splatItem is the name under which isInvariant counts the element of an enclosing splat.
const splatItem = "*"

func (s scope) isInvariant(expr hclsyntax.Expression) bool {
	names, found := s.module.names[expr]
	if !found {
		names = namesReadBy(expr)
		s.module.names[expr] = names
	}
	for _, name := range names {
		if _, isBound := s.bound(name); isBound || name == splatItem {
			return false
		}
	}
	return true
}

func namesReadBy(expr hclsyntax.Expression) []string {
	var names []string
	for _, traversal := range expr.Variables() {
		names = append(names, traversal.RootName())
	}
	own := map[*hclsyntax.AnonSymbolExpr]bool{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // the callback reports nothing
		switch node := node.(type) {
		case *hclsyntax.SplatExpr:
			own[node.Item] = true
		case *hclsyntax.AnonSymbolExpr:
			if !own[node] {
				names = append(names, splatItem)
			}
		}
		return nil
	})
	return names
}
