package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file adds, removes and moves the items of a collection.

func (r *rewriter) rearrange(c *Node, edits []Edit) {
	if c.Kind != List && !c.IsKeyed() {
		r.fail(ErrLayout)
		return
	}
	if r.Format == CSV && c.Kind == Object {
		r.clearFields(edits)
		return
	}
	if r.Format == YAML && r.fillEmptyYAML(c, edits) {
		return
	}
	isSorted := slices.IsSortedFunc(c.Items(), func(a, b *Node) int { return cmp.Compare(a.Key, b.Key) })
	for i := range edits {
		if edits[i].after == byKey {
			edits[i].place(isSorted)
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.after, b.after), cmp.Compare(a.rank, b.rank), cmp.Compare(a.key, b.key))
	})
	onlyInserts := !slices.ContainsFunc(edits, func(edit Edit) bool { return edit.verb != inserting })
	switch {
	case c.isLined():
		r.rearrangeLines(c, edits)
	case onlyInserts && len(c.items) > 0 && c.Kind != Body:
		r.insertInline(c, edits)
	default:
		r.rebuild(c, edits)
	}
}

// place works out which item a new member follows.
func (e *Edit) place(isSorted bool) {
	c := e.Node
	items := c.Items()
	e.after = len(items) - 1
	if e.isEntry {
		if isSorted && len(items) > 1 {
			next, _ := slices.BinarySearchFunc(items, e.key, func(n *Node, key string) int {
				return cmp.Compare(n.Key, key)
			})
			e.after = next - 1
		}
		return
	}
	e.rank = len(e.Order)
	if rank := slices.Index(e.Order, e.key); rank >= 0 {
		e.rank = rank
	}
	if c.Kind == Body && c.Parent != nil {
		e.after = e.lastInBlock()
	}
	next := slices.IndexFunc(items, func(n *Node) bool { return slices.Index(e.Order, n.Key) > e.rank })
	if next > 0 && !e.isBlocks() {
		e.after = min(e.after, next-1)
	}
}

// lastInBlock returns the last item that comes before a new one: short attributes, then long ones, then blocks.
func (e *Edit) lastInBlock() int {
	last := First
	isLong := strings.Contains(hclValue(e.Value, nil, nil), "\n")
	for i, item := range e.Node.Items() {
		switch {
		case item.Key == "lifecycle" || item.Key == "depends_on":
		case e.isBlocks(), item.Kind != Body && (isLong || !item.isTall() || item.Key == "for_each"):
			last = i
		}
	}
	if e.isBlocks() {
		e.rank++
	}
	return last
}

// restOfLine matches what may follow an item that has its lines to itself.
var restOfLine = regexp.MustCompile(`^[ \t]*,?[ \t]*(/\*.*\*/[ \t]*)?((#|//).*)?\r?\n$`)

// isLined reports whether a collection's brackets and each of its items have their lines to themselves.
func (n *Node) isLined() bool {
	d := n.Document
	endsLine := func(offset int) bool { return restOfLine.MatchString(d.text[offset:d.nextLine(offset)]) }
	sharesLine := func(item *Node) bool { return !d.beginsLine(item.item.start) || !endsLine(item.item.end) }
	bracketsStandAlone := !n.isBare && endsLine(n.inner.start) && d.beginsLine(n.inner.end)
	return n.isBare || (bracketsStandAlone && !slices.ContainsFunc(n.items, sharesLine))
}

// lines returns the whole lines of an item.
func (n *Node) lines() span {
	return span{n.Document.lineStart(n.item.start), n.Document.nextLine(n.item.end)}
}

// above extends some of a collection's lines over those just above them for which a test holds.
func (n *Node) above(lines span, test func(line string) bool) span {
	d := n.Document
	for lines.start > n.inner.start {
		start := d.lineStart(lines.start - 1)
		if start < n.inner.start || !test(strings.TrimSpace(d.text[start:lines.start])) {
			break
		}
		lines.start = start
	}
	return lines
}

func isBlank(line string) bool { return line == "" }

func isComment(line string) bool {
	isEnclosed := strings.HasPrefix(line, "/*") && strings.HasSuffix(line, "*/")
	return isEnclosed || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// comma returns the comma that follows an item on its line, and false if there is none.
func (n *Node) comma() (span, bool) {
	text := n.Document.text
	at := len(text) - len(strings.TrimLeft(text[n.item.end:], " \t"))
	return span{at, at + 1}, strings.HasPrefix(text[at:], ",")
}

// takesCommas reports whether a comma follows each item of a lined collection but the last.
func (n *Node) takesCommas() bool {
	if n.isBare || n.Kind == Body {
		return false
	}
	if n.Document.Format != HCL || n.Kind == List {
		return true
	}
	if len(n.items) == 0 {
		return false
	}
	_, hasComma := n.items[0].comma()
	return hasComma
}

// itemIndent returns what stands before a new item on a line of its own.
func (n *Node) itemIndent() string {
	d := n.Document
	switch {
	case len(n.items) == 0 && n.isBare:
		return ""
	case len(n.items) == 0:
	case n.isBare && !d.beginsLine(n.items[0].item.start):
		return strings.Repeat(" ", n.items[0].item.start-d.lineStart(n.items[0].item.start))
	case d.beginsLine(n.items[0].item.start) || n.Kind == List:
		return d.indentAt(n.items[0].item.start)
	}
	return d.indentAt(n.inner.start) + "  "
}

// slot is an item of a rearranged collection. It has an item, or an edit that inserts one, or both if it moves.
type slot struct {
	item *Node
	edit *Edit
}

// arrangement returns a collection's items after some edits, which are in the order of their places.
func arrangement(c *Node, edits []Edit) []slot {
	leaves := map[*Node]bool{}
	arrivals := map[int][]slot{}
	for i, edit := range edits {
		switch edit.verb {
		case inserting:
			arrivals[edit.after] = append(arrivals[edit.after], slot{edit: &edits[i]})
		case moving:
			arrivals[edit.after] = append(arrivals[edit.after], slot{item: edit.Node, edit: &edits[i]})
		}
		leaves[edit.Node] = true
	}
	slots := arrivals[First]
	for i, item := range c.items {
		if !leaves[item] {
			slots = append(slots, slot{item: item})
		}
		slots = append(slots, arrivals[i]...)
	}
	return slots
}

// rearrangeLines works in whole lines. A comment above an item moves with it, and outlives it.
func (r *rewriter) rearrangeLines(c *Node, edits []Edit) {
	slots := arrangement(c, edits)
	if len(slots) == 0 && r.Format == YAML && c.isBare {
		r.emptyYAML(c)
		return
	}
	var leaving []span
	for _, edit := range edits {
		if edit.verb == removing {
			leaving = append(leaving, r.linesToRemove(edit.Node))
		}
	}
	for i, s := range slots {
		comma := c.takesCommas() && (i < len(slots)-1 || r.Format == HCL)
		if s.item != nil {
			r.setComma(s.item, comma, i == len(slots)-1 && s.edit == nil)
		}
		if s.edit != nil && s.item == nil {
			r.insertLines(*s.edit, comma)
		} else if s.edit != nil {
			leaving = append(leaving, r.moveLines(*s.edit))
		}
	}
	r.removeLines(c, leaving)
}

// setComma adds or drops the comma after an item. One that stays last need not gain one.
func (r *rewriter) setComma(item *Node, wanted, staysLast bool) {
	comma, hasComma := item.comma()
	switch {
	case wanted && !hasComma && !staysLast && (r.Format != HCL || item.Parent.Kind == List):
		r.put(span{item.item.end, item.item.end}, ",")
	case !wanted && hasComma && r.Format != HCL && !item.Parent.isBare:
		r.put(comma, "")
	}
}

func (r *rewriter) linesToRemove(item *Node) span {
	if r.beginsLine(item.item.start) {
		return item.lines()
	}
	// The first item of a YAML collection may follow a dash. The next one takes its place there.
	next := item.Parent.items[min(1, len(item.Parent.items)-1)]
	if item.Index != 0 || next == item || strings.Contains(r.text[item.lines().end:next.item.start], "#") {
		r.fail(ErrLayout)
		return item.item
	}
	return span{item.item.start, next.item.start}
}

// removeLines also removes the blank lines that only set the leaving ones apart.
func (r *rewriter) removeLines(c *Node, leaving []span) {
	slices.SortFunc(leaving, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var runs []span
	for _, lines := range leaving {
		last := len(runs) - 1
		if last >= 0 && runs[last].end <= lines.start &&
			isBlank(strings.TrimSpace(r.text[runs[last].end:lines.start])) &&
			!r.hasSpliceIn(span{runs[last].end, lines.start}) {
			runs[last].end = lines.end
		} else {
			runs = append(runs, lines)
		}
	}
	for _, run := range runs {
		following := span{run.end, r.nextLine(run.end)}
		isLast := run.end >= c.items[len(c.items)-1].item.end
		isSetApart := isBlank(strings.TrimSpace(r.slice(following))) && r.beginsLine(run.start)
		widened := c.above(run, isBlank)
		switch {
		case (isLast || isSetApart) && widened != run:
			run = widened
		case isSetApart && !isLast && run.start <= r.nextLine(c.inner.start) && run.start <= c.items[0].item.start:
			run.end = following.end
		}
		r.put(run, "")
	}
}

func (r *rewriter) hasSpliceIn(part span) bool {
	return slices.ContainsFunc(r.splices, func(s splice) bool { return part.holds(s.span) })
}

func (r *rewriter) insertLines(edit Edit, comma bool) {
	c := edit.Node
	text := r.itemText(edit)
	isLong := c.Kind == Body && strings.Contains(text, "\n")
	if r.Format != CSV {
		text = WithLineEnd(c.itemIndent()+indented(text, c.itemIndent()), r.lineEnd)
	}
	if comma {
		text += ","
	}
	standsApart := isLong || edit.isBlocks() || (c.isSpaced() && (edit.isEntry || c.Kind == List))
	r.arrive(c, edit.after, text+r.lineEnd, standsApart)
}

// isSpaced reports whether blank lines set a collection's first items apart.
func (n *Node) isSpaced() bool {
	const sample = 3
	for i := 1; i < min(len(n.items), sample); i++ {
		lines := n.above(n.items[i].lines(), isComment)
		if n.above(lines, isBlank) == lines {
			return false
		}
	}
	return len(n.items) > 1
}

// moveLines returns the lines that the item leaves.
func (r *rewriter) moveLines(edit Edit) span {
	c := edit.Node.Parent
	if !r.beginsLine(edit.Node.item.start) {
		r.fail(ErrLayout)
	}
	lines := c.above(edit.Node.lines(), isComment)
	r.arrive(c, edit.after, r.take(lines, false), edit.Node.Kind == Body || c.isSpaced())
	return lines
}

// arrive puts whole lines after an item. spaced sets them apart from their neighbour by a blank line.
func (r *rewriter) arrive(c *Node, after int, lines string, spaced bool) {
	var at int
	switch {
	case r.Format == HCL && c.isBare && after == len(c.items)-1:
		at = len(r.text)
	case after != First:
		at = c.items[after].lines().end
	case !c.isBare:
		at = r.nextLine(c.inner.start)
	case len(c.items) == 0:
		at = c.inner.end
	case r.beginsLine(c.items[0].item.start):
		at = c.items[0].lines().start
	default:
		r.fail(ErrLayout)
	}
	switch {
	case spaced && after == First && len(c.items) > 0:
		lines += r.lineEnd
	case spaced && (after != First || (c.isBare && (at > 0 || len(r.splices) > 0))):
		lines = r.lineEnd + lines
	}
	r.putExactly(span{at, at}, lines)
}

// separator returns what stands between the items of a collection that is not lined.
func (n *Node) separator() string {
	if len(n.items) > 1 {
		between := n.Document.text[n.items[0].item.end:n.items[1].item.start]
		if strings.Trim(between, ", \t\r\n") == "" {
			return between
		}
	}
	return ", "
}

// insertInline adds items to a collection whose items share lines, and touches nothing else.
func (r *rewriter) insertInline(c *Node, edits []Edit) {
	for _, edit := range edits {
		text := indented(r.itemText(edit), c.itemIndent())
		if edit.after == First {
			at := c.items[0].item.start
			r.put(span{at, at}, text+c.separator())
		} else {
			at := c.items[edit.after].item.end
			r.put(span{at, at}, c.separator()+text)
		}
	}
}

// rebuild writes anew the inside of a collection whose items share lines, unless there is a comment between them.
func (r *rewriter) rebuild(c *Node, edits []Edit) {
	texts := map[*Node]string{}
	between := ""
	done := c.inner.start
	for _, item := range c.items {
		between += r.text[done:item.item.start]
		texts[item] = r.take(item.item, true)
		done = item.item.end
	}
	if strings.ContainsAny(between+r.text[done:c.inner.end], "#/") {
		r.fail(ErrLayout)
	}
	var parts []string
	for _, s := range arrangement(c, edits) {
		if s.item != nil {
			parts = append(parts, texts[s.item])
		} else {
			parts = append(parts, WithLineEnd(indented(r.itemText(*s.edit), c.itemIndent()), r.lineEnd))
		}
	}
	if len(parts) == 0 {
		r.put(c.inner, "")
		return
	}
	opening, separator, closing := c.padding(parts)
	r.putExactly(c.inner, opening+strings.Join(parts, separator)+closing)
}

// padding returns what comes before, between and after the parts of a collection that is rebuilt.
func (n *Node) padding(parts []string) (opening, separator, closing string) {
	d := n.Document
	line := d.lineEnd + n.itemIndent()
	outer := d.lineEnd + d.indentAt(n.inner.start)
	if n.Kind != Body && len(n.items) > 0 {
		last := n.items[len(n.items)-1]
		return d.text[n.inner.start:n.items[0].item.start], n.separator(), d.text[last.item.end:n.inner.end]
	}
	isShort := !strings.ContainsAny(strings.Join(parts, ""), "\n{")
	switch {
	case n.Kind == Body, n.Kind == Object && d.Format == HCL && !isShort:
		return line, line, outer
	case n.Kind == Object && d.Format == HCL:
		return " ", ", ", " "
	case isShort || d.Format == YAML:
		return "", ", ", ""
	case d.Format == HCL:
		return line, "," + line, "," + outer
	}
	return line, "," + line, outer
}

// itemText spells a new item, indented as if it began at the left margin.
func (r *rewriter) itemText(edit Edit) string {
	if items := edit.Node.items; edit.Like == nil && len(items) > 0 && (edit.isEntry || edit.Node.Kind == List) {
		edit.Like = items[max(edit.after, 0)]
	}
	if r.Format == HCL {
		return hclItem(edit)
	}
	if !r.canHold(edit.Value) {
		r.fail(ErrValue)
		return ""
	}
	switch r.Format {
	case YAML:
		return yamlItem(edit)
	case CSV:
		return r.csvRow(edit)
	}
	return r.jsonItem(edit)
}
