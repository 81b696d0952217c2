package terraform

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// IsConfigFile reports whether a name has one of the extensions of configuration.
func IsConfigFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// IsLocalSource reports whether a module's source is a directory relative to its caller.
func IsLocalSource(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// Parse parses text in the syntax that its name implies. With an error, it returns as much as it could parse.
func Parse(text []byte, name string) (hcl.Body, error) {
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		file, diags = hcljson.Parse(text, name)
	} else {
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return file.Body, fmt.Errorf("%w Mend the file and run again", diags)
	}
	return file.Body, nil
}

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

// AddressIn returns the address that an expression literally is, or nil.
func AddressIn(expr hcl.Expression) model.Path {
	steps, _ := hcl.AbsTraversalForExpr(expr)
	return PathOf(steps)
}

// ParsePath returns as much of an address, or of an attribute's path, as is well formed.
func ParsePath(text string) model.Path {
	steps, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	return PathOf(steps)
}

// NamesIn returns the names in an address, without its instance keys.
func NamesIn(address model.Path) (names []string) {
	for _, step := range address {
		if !step.Key && !step.IsIndex() {
			names = append(names, step.Name)
		}
	}
	return names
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
