package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// Parse parses text in the syntax that its name implies. With an error, it returns as much as it could parse.
func Parse(text []byte, name string) (hcl.Body, error) { return parse(text, name, name) }

// parse puts name into ranges, and path into errors.
func parse(text []byte, name, path string) (hcl.Body, error) {
	isJSON := strings.HasSuffix(name, ".json")
	check := nesting.CheckHCL
	if isJSON {
		check = nesting.CheckJSONConfig
	}
	if err := check(text); err != nil {
		return hcl.EmptyBody(), fmt.Errorf("cannot read %s: %w; flatten it", path, err)
	}
	var file *hcl.File
	var diags hcl.Diagnostics
	if isJSON {
		file, diags = hcljson.Parse(text, name)
	} else {
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if !diags.HasErrors() {
		return file.Body, nil
	}
	if diags[0].Subject != nil {
		place := *diags[0].Subject
		place.Filename = path
		diags[0].Subject = &place
	}
	return file.Body, fmt.Errorf("%w Mend the file and run again", diags[0]) // the others mostly follow from it
}

// parseExpression parses an expression that was given as a string, and returns nil if it is none.
func parseExpression(text string) hcl.Expression {
	if nesting.CheckHCL([]byte(text)) != nil {
		return nil
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return expr
}

// LiteralText returns the string that an expression is without any variable, or "". expr may be nil.
func LiteralText(expr hcl.Expression) string {
	text, _ := asString(constant(expr))
	return text
}

// literalFlag returns the boolean that an expression is without any variable, or else unset.
func literalFlag(expr hcl.Expression, unset bool) bool {
	value, err := convertValue(constant(expr), cty.Bool)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return unset
	}
	return value.True()
}

// constant evaluates an expression without variables or functions. expr may be nil.
func constant(expr hcl.Expression) (value cty.Value) {
	if expr == nil {
		return cty.DynamicVal
	}
	defer unknownOnPanic(&value)
	value, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// asString returns the text of a known string, whatever its marks.
func asString(value cty.Value) (string, bool) {
	value, _ = value.Unmark()
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// unquoted returns the expression that a string spells, as references are written in JSON
// and were in Terraform 0.11. Any other expression is returned as it is.
func unquoted(expr hcl.Expression) hcl.Expression {
	if expr == nil {
		return nil
	}
	text := LiteralText(expr)
	if _, native := expr.(hclsyntax.Expression); !native {
		raw, _ := expr.Value(nil) // without a context, a JSON string is not a template
		text, _ = asString(raw)
	}
	if inner := parseExpression(text); inner != nil {
		return inner
	}
	return expr
}

// traversalOf returns the reference that an expression literally is, or nil. expr may be nil.
func traversalOf(expr hcl.Expression) hcl.Traversal {
	if expr == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(unquoted(expr))
	return traversal
}
