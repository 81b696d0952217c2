package document

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

func (d *Document) textRoot() *Node {
	whole := span{0, len(d.text)}
	return &Node{Document: d, span: whole, item: whole, scalar: func() model.Value { return model.String(d.text) }}
}

func (d *Document) parseJSON() error {
	if err := nesting.CheckJSON([]byte(d.text)); err != nil {
		return err
	}
	expr, diags := hcljson.ParseExpression([]byte(d.text), d.Name)
	if diags.HasErrors() {
		return diags
	}
	d.Root = &Node{Document: d}
	d.Root.setJSON(expr)
	return nil
}

func (n *Node) setJSON(expr hcl.Expression) {
	n.span = spanOf(expr.Range())
	n.item = n.span
	n.inner = span{n.span.start + 1, n.span.end - 1}
	switch source := n.Source(); {
	case source[0] == '[':
		n.Kind = List
		n.expand = func() {
			elements, _ := hcl.ExprList(expr)
			for _, element := range elements {
				n.add("").setJSON(element)
			}
		}
	case source[0] == '{':
		n.Kind = Object
		n.expand = func() { n.addJSONMembers(expr) }
	case n.Document.Format == JSONConfig && emit.TemplateText(source) != source:
		n.Kind = Expression
	default:
		n.setScalar(expr)
	}
}

func (n *Node) addJSONMembers(object hcl.Expression) {
	members, _ := hcl.ExprMap(object)
	for _, member := range members {
		key, _ := member.Key.Value(nil) // a key is a string
		item := n.add(model.Text(model.FromCty(key)))
		item.setJSON(member.Value)
		item.key = spanOf(member.Key.Range())
		item.item.start = item.key.start
	}
}

// jsonString escapes the characters that do not print.
func (r *rewriter) jsonString(text string) string {
	if r.Format == JSONConfig {
		text = emit.TemplateText(text)
	}
	var escaped strings.Builder
	for _, char := range model.JSON(model.String(text)) {
		// HCL's scanner of JSON would take a mark for part of the quote before it.
		if unicode.IsGraphic(char) && !unicode.IsMark(char) {
			escaped.WriteRune(char)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, char) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

func (r *rewriter) jsonItem(edit Edit) string {
	like := edit.Like
	if like == nil {
		like = edit.Node
	}
	value := r.jsonValue(edit.Value, like, edit.orderLike(edit.Like))
	if edit.Node.Kind == List {
		return value
	}
	return r.jsonString(edit.key) + ": " + value
}

// jsonValue spells a value on several lines if another is on several. A list of scalars stays on one.
func (r *rewriter) jsonValue(value model.Value, like *Node, order []string) string {
	var parts []string
	opening, closing := "[", "]"
	switch value := withoutBlocks(value).(type) {
	case model.String:
		return r.jsonString(string(value))
	case model.List:
		for _, element := range value {
			parts = append(parts, r.jsonValue(element, like, order))
		}
	case model.Object:
		opening, closing = "{", "}"
		for _, key := range emit.Sorted(value, order) {
			parts = append(parts, r.jsonString(key)+": "+r.jsonValue(value[key], like, order))
		}
	default:
		return model.JSON(value)
	}
	if len(parts) == 0 || !like.isTall() || !model.Holds[model.Object](value) {
		return opening + strings.Join(parts, ", ") + closing
	}
	unit := "  "
	if items := r.Root.Items(); len(items) > 0 && r.beginsLine(items[0].item.start) {
		unit = r.indentAt(items[0].item.start)
	}
	return indented(opening+"\n"+strings.Join(parts, ",\n"), unit) + "\n" + closing
}
