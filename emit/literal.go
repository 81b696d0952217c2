package emit

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// The functions of this file write text into code that someone else has laid out.

// Format indents and aligns code as fmt does.
func Format(code string) string { return string(hclwrite.Format([]byte(code))) }

// Tall is Expression with a line for each member of a collection, even if all would fit on one.
func Tall(v model.Value, order []string) string {
	return string(format(appendValue(nil, Argument{Value: v, Order: order, Tall: true}, lineWidth)))
}

// QuotedText returns text as it stands between the quotes of a string.
func QuotedText(text string) string { return quotedText(text) }

var templateMarkers = strings.NewReplacer("${", "$${", "%{", "%%{")

// TemplateText returns text as it stands in a template that has no other escapes than those of its markers.
func TemplateText(text string) string { return templateMarkers.Replace(text) }

// HeredocText returns text as it stands in a heredoc. That has no escapes, so a character which
// does not print becomes an interpolated string.
func HeredocText(text string) string {
	var written strings.Builder
	for _, r := range TemplateText(text) {
		if unicode.IsGraphic(r) || r == '\n' || r == '\r' || r == '\t' {
			written.WriteRune(r)
		} else {
			written.WriteString("${" + model.Quote(string(r)) + "}")
		}
	}
	return written.String()
}

// Heredoc returns text between the first and the last line of a heredoc, the first with its line end.
// It returns false if that does not give the text back.
func Heredoc(opening, indent, text, closing string) (string, bool) {
	var code strings.Builder
	code.WriteString(opening)
	for line := range strings.Lines(HeredocText(text)) {
		if strings.TrimSpace(line) != "" {
			code.WriteString(indent)
		}
		code.WriteString(line)
	}
	code.WriteString(closing)
	expr, diags := hclsyntax.ParseExpression([]byte(code.String()+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", false
	}
	value, diags := expr.Value(nil)
	return code.String(), !diags.HasErrors() && value.RawEquals(cty.StringVal(text))
}
