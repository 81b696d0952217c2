package patch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

type containerKind int

const (
	objectKind containerKind = iota
	tupleKind
	bodyKind
	fileKind
)

// container is the inside of a pair of brackets, or a whole file: items that can be removed, added and moved.
type container struct {
	span
	file  *file
	kind  containerKind
	items []item
	// named holds the position of each attribute or key.
	named map[string]int
	// computedKey says that some key is not a literal.
	computedKey bool
}

// item is an attribute, a member, an element or a block.
type item struct {
	span
	name  string
	expr  hclsyntax.Expression
	block *hclsyntax.Block
}

func newContainer(f *file, syntax hclsyntax.Node) *container {
	outer := spanOf(syntax.Range())
	c := &container{file: f, span: span{outer.start + 1, outer.end - 1}, named: map[string]int{}}
	switch syntax := syntax.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, member := range syntax.Items {
			c.addMember(member)
		}
	case *hclsyntax.TupleConsExpr:
		c.kind = tupleKind
		for _, element := range syntax.Exprs {
			c.items = append(c.items, item{span: spanOf(element.Range()), expr: element})
		}
	case *hclsyntax.Block:
		c.kind, c.span = bodyKind, span{syntax.OpenBraceRange.End.Byte, syntax.CloseBraceRange.Start.Byte}
		c.addBody(syntax.Body)
	case *hclsyntax.Body:
		c.kind, c.span = fileKind, span{0, len(f.text)}
		c.addBody(syntax)
	}
	for i, it := range c.items {
		if it.block == nil {
			c.named[it.name] = i
		}
	}
	return c
}

func (c *container) addMember(member hclsyntax.ObjectConsItem) {
	it := item{span: span{member.KeyExpr.Range().Start.Byte, member.ValueExpr.Range().End.Byte}, expr: member.ValueExpr}
	if key, diags := member.KeyExpr.Value(nil); diags.HasErrors() || key.Type() != cty.String || key.IsNull() {
		c.computedKey = true
	} else {
		it.name = key.AsString()
	}
	c.items = append(c.items, it)
}

func (c *container) addBody(body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		c.items = append(c.items, item{span: spanOf(attribute.SrcRange), name: name, expr: attribute.Expr})
	}
	for _, block := range body.Blocks {
		c.items = append(c.items, item{span: spanOf(block.Range()), name: block.Type, block: block})
	}
	slices.SortFunc(c.items, func(a, b item) int { return cmp.Compare(a.start, b.start) })
}

func (c *container) last() int { return len(c.items) - 1 }

func (c *container) isOneLine() bool { return !strings.Contains(c.file.slice(c.span), "\n") }

// isTable reports whether a list keeps each element on a line, where generate would have broken one.
func (c *container) isTable() bool {
	const long = 80
	return c.kind == tupleKind && !slices.ContainsFunc(c.items, c.isTall) &&
		slices.ContainsFunc(c.items, func(it item) bool { return it.end-it.start > long })
}

func (c *container) isTall(it item) bool { return strings.Contains(c.file.slice(it.span), "\n") }

// restOfLine matches what may follow an item that has its lines to itself.
var restOfLine = regexp.MustCompile(`^[ \t]*,?[ \t]*(/\*.*\*/[ \t]*)?((#|//).*)?\r?\n$`)

// isLined reports whether the brackets and each item have their lines to themselves.
func (c *container) isLined() bool {
	f := c.file
	endsLine := func(offset int) bool { return restOfLine.MatchString(f.text[offset:f.nextLine(offset)]) }
	beginsLine := func(offset int) bool { return strings.TrimSpace(f.text[f.lineStart(offset):offset]) == "" }
	return (c.kind == fileKind || (endsLine(c.start) && beginsLine(c.end))) &&
		!slices.ContainsFunc(c.items, func(it item) bool { return !beginsLine(it.start) || !endsLine(it.end) })
}

// lines returns the whole lines of an item in a lined container.
func (c *container) lines(i int) span {
	return span{c.file.lineStart(c.items[i].start), c.file.nextLine(c.items[i].end)}
}

// above extends a span of whole lines over the lines just above it for which a test holds.
func (c *container) above(lines span, test func(line string) bool) span {
	for lines.start > c.start {
		start := c.file.lineStart(lines.start - 1)
		if start < c.start || !test(strings.TrimSpace(c.file.text[start:lines.start])) {
			break
		}
		lines.start = start
	}
	return lines
}

func isBlank(line string) bool { return line == "" }

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || (strings.HasPrefix(line, "/*") && strings.HasSuffix(line, "*/"))
}

func (c *container) hasComma(i int) bool {
	return strings.HasPrefix(strings.TrimLeft(c.file.text[c.items[i].end:], " \t"), ",")
}

func (c *container) indent() string {
	switch {
	case c.kind == fileKind:
		return ""
	case len(c.items) > 0 && c.file.lineStart(c.items[0].start) > c.start:
		return c.file.indentAt(c.items[0].start)
	case len(c.items) > 0 && c.kind == tupleKind:
		return c.file.indentAt(c.start)
	}
	return c.file.indentAt(c.start) + "  "
}

type verb int

const (
	replacing verb = iota
	removing
	inserting
	moving
)

// operation is one change to a file: the replacement of a span, or a change to a container's items.
type operation struct {
	verb verb
	file *file
	span span
	in   *container
	// item is what is removed or moved. What is inserted or moved comes after the item at after, or first for -1.
	item, after int
	// text is new code, indented as if at the left margin if it is inserted.
	text string
	// rank orders the items that come to one place.
	rank string
	// isBlock sets the text apart by a blank line.
	isBlock bool
}

func (c *container) remove(i int) operation {
	return operation{verb: removing, file: c.file, in: c, item: i, span: c.items[i].span}
}

func (c *container) insert(after int, rank, text string) operation {
	o := operation{verb: inserting, file: c.file, in: c, after: after, rank: rank, text: text, span: span{c.start, c.start}}
	if after >= 0 {
		o.span = span{c.items[after].end, c.items[after].end}
	}
	return o
}

func (c *container) insertBlock(after int, rank, text string) operation {
	o := c.insert(after, rank, strings.TrimSuffix(text, "\n"))
	o.isBlock = true
	return o
}
