package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// FromHCL returns the document of a file that has been parsed. body is nil for a file that does not exist yet.
func FromHCL(name, text string, body *hclsyntax.Body) *Document {
	d := newDocument(name, text, HCL)
	whole := span{0, len(d.text)}
	d.Root = &Node{Document: d, Kind: Body, span: whole, item: whole, inner: whole, isBare: true}
	if body != nil {
		d.Root.expand = func() { d.Root.addBody(body) }
	}
	return d
}

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

func (n *Node) addBody(body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		item := n.add(name)
		item.setExpression(attribute.Expr)
		item.key = spanOf(attribute.NameRange)
		item.item.start = item.key.start
	}
	for _, block := range body.Blocks {
		item := n.add(block.Type)
		item.Kind = Body
		item.Labels = block.Labels
		item.span = spanOf(block.Range())
		item.item = item.span
		item.inner = span{block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte}
		if labels := block.LabelRanges; len(labels) > 0 {
			item.key = spanOf(labels[len(labels)-1])
		}
		item.expand = func() { item.addBody(block.Body) }
	}
	slices.SortFunc(n.items, func(a, b *Node) int { return cmp.Compare(a.item.start, b.item.start) })
	for i, item := range n.items {
		item.Index = i
	}
}

// unparsed is the plain data of a large file, whose syntax is made only when it is asked for.
type unparsed interface{ UnwrapExpression() hcl.Expression }

func (n *Node) setExpression(expr hcl.Expression) {
	n.span = spanOf(expr.Range())
	n.item = n.span
	n.inner = span{n.span.start + 1, n.span.end - 1}
	if _, isUnparsed := expr.(unparsed); isUnparsed && strings.HasPrefix(n.Source(), "{") {
		n.Kind = Object
		n.expand = func() { n.addMembers(expr) }
		return
	}
	expr = hcl.UnwrapExpression(expr)
	n.Kind = Expression
	n.expand = func() {
		for _, operand := range operands(expr) {
			n.add("").setExpression(operand)
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		n.Kind = Object
		n.expand = func() { n.addMembers(e) }
	case *hclsyntax.TupleConsExpr:
		n.Kind = List
	case *hclsyntax.ForExpr:
		n.Kind = Loop
	case *hclsyntax.FunctionCallExpr:
		if !e.ExpandFinal {
			n.Kind = Call
			n.Function = e.Name
		}
	case *hclsyntax.TemplateExpr:
		n.Kind = Template
		if isQuoted := strings.HasPrefix(n.Source(), `"`); (isQuoted || n.isHeredoc()) && hasOnlyText(e) {
			n.setScalar(e)
		}
	case *hclsyntax.LiteralValueExpr:
		n.setScalar(e)
		n.isPart = e.Val.Type() == cty.String
	case *hclsyntax.UnaryOpExpr:
		if _, isLiteral := e.Val.(*hclsyntax.LiteralValueExpr); isLiteral && e.Op == hclsyntax.OpNegate {
			n.setScalar(e)
		}
	}
}

// hasOnlyText reports whether a template interpolates nothing but plain strings, as emit's heredocs may.
func hasOnlyText(template *hclsyntax.TemplateExpr) bool {
	return !slices.ContainsFunc(template.Parts, func(part hclsyntax.Expression) bool {
		text, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		inner, isTemplate := part.(*hclsyntax.TemplateExpr)
		return (!isLiteral || text.Val.Type() != cty.String) && (!isTemplate || !inner.IsStringLiteral())
	})
}

func (n *Node) setScalar(expr hcl.Expression) {
	n.Kind = Scalar
	n.expand = nil
	n.scalar = func() model.Value {
		value, _ := expr.Value(nil) // with an error it is unknown
		return model.FromCty(value)
	}
}

func (n *Node) addMembers(object hcl.Expression) {
	members, _ := hcl.ExprMap(object) // it is one
	for _, member := range members {
		key, _ := member.Key.Value(nil) // a computed key is unknown, and gives no name
		item := n.add(model.Text(model.FromCty(key)))
		item.setExpression(member.Value)
		item.key = spanOf(member.Key.Range())
		item.item.start = item.key.start
	}
}

// operands returns the expressions directly within one, in the order in which they are written.
func operands(expr hcl.Expression) []hclsyntax.Expression {
	var all []hclsyntax.Expression
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		all = e.Exprs
	case *hclsyntax.FunctionCallExpr:
		all = e.Args
	case *hclsyntax.TemplateExpr:
		all = e.Parts
	case *hclsyntax.TemplateWrapExpr:
		all = append(all, e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		all = append(all, e.Tuple)
	case *hclsyntax.ParenthesesExpr:
		all = append(all, e.Expression)
	case *hclsyntax.UnaryOpExpr:
		all = append(all, e.Val)
	case *hclsyntax.BinaryOpExpr:
		all = append(all, e.LHS, e.RHS)
	case *hclsyntax.ConditionalExpr:
		all = append(all, e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.IndexExpr:
		all = append(all, e.Collection, e.Key)
	case *hclsyntax.RelativeTraversalExpr:
		all = append(all, e.Source)
	case *hclsyntax.SplatExpr:
		all = append(all, e.Source)
	case *hclsyntax.ForExpr:
		all = append(all, e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr)
		all = slices.DeleteFunc(all, func(operand hclsyntax.Expression) bool { return operand == nil })
	}
	return all
}

func (n *Node) isHeredoc() bool { return !n.isPart && strings.HasPrefix(n.Source(), "<<") }

func (r *rewriter) replaceHCL(edit Edit) {
	n := edit.Node
	text, isText := edit.Value.(model.String)
	switch {
	case n.Kind == Body, n.isPart && !isText:
		r.fail(ErrValue)
	case n.isPart:
		r.replacePart(n, string(text))
	case isText && n.isHeredoc() && r.replaceHeredoc(n, string(text)):
	case n.Parent.Kind != Body && !n.Parent.isTall():
		r.put(n.span, emit.Inline(edit.Value, edit.orderLike(n)))
	default:
		r.put(n.span, indented(hclValue(edit.Value, n, edit.orderLike(n)), r.indentAt(n.span.start)))
	}
}

// replacePart changes only what differs, as the lines of a heredoc's part have an indent that its value lacks.
func (r *rewriter) replacePart(n *Node, text string) {
	escape := emit.QuotedText
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		if outer.Kind == Template && outer.isHeredoc() {
			escape = emit.HeredocText
		}
		if outer.Kind == Template && (outer.isHeredoc() || strings.HasPrefix(outer.Source(), `"`)) {
			break
		}
	}
	before := escape(model.Text(n.Value()))
	if before == n.Source() {
		r.putExactly(n.span, escape(text))
		return
	}
	source, found := Substitute(n.Source(), before, escape(text))
	if !found {
		r.fail(ErrLayout)
	}
	r.putExactly(n.span, source)
}

// replaceHeredoc reports whether the heredoc can hold the text. Its lines end as the text's do, since
// they are part of the value. Where functions may be called, chomp takes off a last line end.
func (r *rewriter) replaceHeredoc(n *Node, text string) bool {
	opening := r.text[n.span.start:r.nextLine(n.span.start)]
	closing := r.text[r.lineStart(n.span.end):n.span.end]
	indent := ""
	if strings.HasPrefix(opening, "<<-") {
		first, _, _ := strings.Cut(model.Text(n.Value()), "\n")
		own := len(first) - len(strings.TrimLeft(first, " \t"))
		indent = r.indentAt(r.nextLine(n.span.start))
		indent = indent[:max(len(indent)-own, 0)]
	}
	if strings.HasSuffix(text, "\n") {
		code, fits := emit.Heredoc(opening, indent, text, closing)
		if fits {
			r.putExactly(n.span, code)
		}
		return fits
	}
	code, fits := emit.Heredoc(opening, indent, text+r.lineEnd, closing)
	if !fits || !n.MayCall() {
		return false
	}
	r.putExactly(n.span, "chomp("+code+r.lineEnd+r.indentAt(n.span.start)+")")
	return true
}

// MayCall reports whether the node stands where code can call functions and refer to things.
func (n *Node) MayCall() bool {
	top := n.Top()
	isVariable := top.Kind == Body && top.Key == "variable"
	return n.Document.Format == HCL && !isVariable && !strings.HasSuffix(n.Document.Name, ".tfvars")
}

// Top returns the item of the document's root that holds the node, or the root itself.
func (n *Node) Top() *Node {
	for n.Parent != nil && n.Parent.Parent != nil {
		n = n.Parent
	}
	return n
}

// hclValue spells a value as tall as another, which may be nil.
func hclValue(value model.Value, like *Node, order []string) string {
	value = withoutBlocks(value)
	_, isObject := value.(model.Object)
	switch {
	case like == nil || like.Kind != Object || !isObject || len(like.Items()) == 0:
		return emit.Expression(value, order)
	case like.isTall():
		return emit.Tall(value, order)
	}
	return emit.Inline(value, order)
}

// hclKey quotes a key if the key of another item, which may be nil, is quoted.
func hclKey(key string, like *Node) string {
	if like != nil && like.Document.text[like.key.start] == '"' {
		return model.Quote(key)
	}
	return emit.Key(key)
}

func (e Edit) isBlocks() bool {
	_, isBlocks := e.Value.(model.Blocks)
	return e.blocks != "" || (isBlocks && e.Node.Kind == Body)
}

func hclItem(edit Edit) string {
	c := edit.Node
	order := edit.orderLike(edit.Like)
	switch {
	case edit.blocks != "":
		return edit.blocks
	case edit.isBlocks():
		_, blocks := emit.Arguments(model.Object{edit.key: edit.Value}, order)
		return strings.TrimSuffix(string(emit.HCL.Document("", blocks)), "\n")
	case c.Kind == Body:
		return edit.key + " = " + hclValue(edit.Value, nil, order)
	case c.Kind == List && len(c.items) > 0 && !c.isTall():
		return emit.Inline(edit.Value, order)
	case c.Kind == List:
		return hclValue(edit.Value, edit.Like, order)
	case len(c.items) > 0 && !c.isTall():
		return hclKey(edit.key, c.items[0]) + " = " + emit.Inline(edit.Value, order)
	case !edit.isEntry:
		return emit.Key(edit.key) + " = " + hclValue(edit.Value, nil, order)
	}
	entry := emit.Argument{Name: edit.key, Value: withoutBlocks(edit.Value), Order: order, Comments: edit.Comments}
	entry.Tall = edit.Like != nil && edit.Like.isTall() && !slices.ContainsFunc(c.items, func(item *Node) bool {
		return !item.isTall()
	})
	return emit.Entry(entry, edit.Like != nil && hclKey("a", edit.Like) == "a")
}
