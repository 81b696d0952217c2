package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// json evaluates an expression of a .tf.json or .tfvars.json file.
func (s scope) json(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	if elements, _ := hcl.ExprList(expr); len(elements) > 0 {
		return s.tuple(elements)
	}
	if pairs, _ := hcl.ExprMap(expr); len(pairs) > 0 {
		return s.object(pairs)
	}
	value, diags := expr.Value(nil) // without a context, a string is not a template
	text, _ := asString(value)
	if s.plainJSON || (!strings.Contains(text, "${") && !strings.Contains(text, "%{")) {
		return s.markLiteral(value, expr), diags
	}
	place := expr.Range()
	if s.module.templates[place] == nil {
		s.module.templates[place] = parseTemplate([]byte(text), place)
	}
	return s.eval(s.module.templates[place])
}

// parseTemplate returns an expression that is unknown if the text does not parse.
func parseTemplate(text []byte, quoted hcl.Range) hcl.Expression {
	start := quoted.Start
	start.Byte++
	start.Column++
	if nesting.CheckTemplate(text) != nil {
		return evaluated(cty.DynamicVal)
	}
	template, diags := hclsyntax.ParseTemplate(text, quoted.Filename, start)
	if diags.HasErrors() {
		return evaluated(cty.DynamicVal)
	}
	return template
}
