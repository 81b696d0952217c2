package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// plainFile is a file in which some values are plainData.
type plainFile struct {
	name string
	text plainText
	// lines holds the offset at which each line starts.
	lines []int
}

func newPlainFile(name, text string) *plainFile {
	f := &plainFile{name: name, text: plainText(text), lines: []int{0}}
	for line := range strings.Lines(text) {
		f.lines = append(f.lines, f.lines[len(f.lines)-1]+len(line))
	}
	if !strings.HasSuffix(text, "\n") {
		f.lines = f.lines[:len(f.lines)-1]
	}
	return f
}

// rangeOf counts columns in bytes.
func (f *plainFile) rangeOf(at span) hcl.Range {
	position := func(offset int) hcl.Pos {
		line, _ := slices.BinarySearch(f.lines, offset+1)
		return hcl.Pos{Line: line, Column: offset - f.lines[line-1] + 1, Byte: offset}
	}
	return hcl.Range{Filename: f.name, Start: position(at.start), End: position(at.end)}
}

// keyAt returns a member's key, which may be quoted.
func (f *plainFile) keyAt(at span) string {
	return cty.NormalizeString(strings.Trim(string(f.text[at.start:at.end]), `"`))
}

// valueOf evaluates plain data. Each leaf is passed through a function, with its place.
func (f *plainFile) valueOf(at span, leaf func(cty.Value, span) cty.Value) cty.Value {
	text := string(f.text[at.start:at.end])
	var value cty.Value
	switch char := text[0]; {
	case char == '{':
		members := map[string]cty.Value{}
		f.text.eachItem(at.start, func(key, member span) { members[f.keyAt(key)] = f.valueOf(member, leaf) })
		value = cty.ObjectVal(members)
	case char == '[':
		var elements []cty.Value
		f.text.eachItem(at.start, func(_, element span) { elements = append(elements, f.valueOf(element, leaf)) })
		value = cty.TupleVal(elements)
	case char == '"':
		value = cty.StringVal(text[1 : len(text)-1])
	case isDigit(char):
		value = cty.MustParseNumberVal(text)
	default:
		value = keywords[text]
	}
	if isLeaf(value) {
		return leaf(value, at)
	}
	return value
}

// plainData stands in a syntax tree for a value that is plain data. It keeps only its place, and is read from
// the text when it is evaluated. hcl.UnwrapExpression gives its syntax, one level at a time.
type plainData struct {
	// The embedded node is nil. It supplies the method of hclsyntax.Expression that is not exported.
	*hclsyntax.LiteralValueExpr
	file *plainFile
	at   span
}

func (d *plainData) Range() hcl.Range           { return d.file.rangeOf(d.at) }
func (d *plainData) StartRange() hcl.Range      { return d.Range() }
func (d *plainData) Variables() []hcl.Traversal { return nil }

// AsTraversal hides that of the embedded node.
func (d *plainData) AsTraversal() hcl.Traversal { return nil }

func (d *plainData) Value(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return d.file.valueOf(d.at, func(leaf cty.Value, _ span) cty.Value { return leaf }), nil
}

// marked is Value with each leaf passed through a function, as the literal that it is.
func (d *plainData) marked(mark func(cty.Value, hcl.Expression) cty.Value) cty.Value {
	return d.file.valueOf(d.at, func(leaf cty.Value, at span) cty.Value { return mark(leaf, d.part(at)) })
}

func (d *plainData) part(at span) *plainData { return &plainData{file: d.file, at: at} }

func (d *plainData) UnwrapExpression() hcl.Expression {
	text := d.file.text
	opening := d.file.rangeOf(span{d.at.start, d.at.start + 1})
	switch text[d.at.start] {
	case '{':
		object := &hclsyntax.ObjectConsExpr{OpenRange: opening, SrcRange: d.Range()}
		text.eachItem(d.at.start, func(key, value span) {
			name := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(d.file.keyAt(key)), SrcRange: d.file.rangeOf(key)}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: name, ValueExpr: d.part(value)})
		})
		return object
	case '[':
		list := &hclsyntax.TupleConsExpr{OpenRange: opening, SrcRange: d.Range()}
		text.eachItem(d.at.start, func(_, value span) { list.Exprs = append(list.Exprs, d.part(value)) })
		return list
	}
	scalar, _ := hclsyntax.ParseExpression([]byte(text[d.at.start:d.at.end]), d.file.name, opening.Start) // it is plain
	return scalar
}
