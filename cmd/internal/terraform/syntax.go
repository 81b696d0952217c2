package terraform

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

func blocksOf(body hcl.Body, headers []hcl.BlockHeaderSchema) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: headers})
	return content.Blocks
}

// Argument returns an argument's expression, which is null if it is not set.
func Argument(body hcl.Body, name string) hcl.Expression {
	if expr := ArgumentIfSet(body, name); expr != nil {
		return expr
	}
	return hcl.StaticExpr(cty.NullVal(cty.String), hcl.Range{})
}

// ArgumentIfSet returns an argument's expression, or nil.
func ArgumentIfSet(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// LiteralText returns the string that an expression is without any variable, or "".
func LiteralText(expr hcl.Expression) string {
	if value, diags := expr.Value(&hcl.EvalContext{}); !diags.HasErrors() && value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// PathOf returns a traversal as a path.
func PathOf(steps hcl.Traversal) (path model.Path) {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = path.Attribute(step.Name)
		case hcl.TraverseAttr:
			path = path.Attribute(step.Name)
		case hcl.TraverseIndex:
			path = withIndex(path, step.Key)
		}
	}
	return path
}

func withIndex(path model.Path, key cty.Value) model.Path {
	switch {
	case !key.IsKnown() || key.IsNull():
	case key.Type() == cty.Number:
		index, _ := key.AsBigFloat().Int64()
		return path.Index(int(index))
	case key.Type() == cty.String:
		return path.Key(key.AsString())
	case key.Type() == cty.Bool:
		return path.Key(model.Text(model.Bool(key.True())))
	}
	return path.Key("")
}
