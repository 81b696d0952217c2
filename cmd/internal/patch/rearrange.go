package patch

import (
	"cmp"
	"slices"
	"strings"
)

// rewriting turns one file's operations into edits.
type rewriting struct {
	file  *file
	edits []edit
	// sound is cleared by operations that overlap, or that would lose a comment.
	sound bool
}

func (r *rewriting) put(at span, text string) {
	if strings.Contains(text, "\n") {
		text = withLineEnds(text, r.file.raw)
	}
	r.edits = append(r.edits, edit{at, text})
}

// take returns a part of the file with the edits within it applied, and uses
// those up. With edges, that includes the insertions at either end.
func (r *rewriting) take(part span, edges bool) string {
	var within []edit
	r.edits = slices.DeleteFunc(r.edits, func(e edit) bool {
		taken := part.holds(e.span) && (edges || (e.end > part.start && e.start < part.end))
		if taken {
			within = append(within, e)
		}
		return taken
	})
	text, sound := r.file.splice(part, within)
	r.sound = r.sound && sound
	return text
}

func (r *rewriting) rearrange(c *container, operations []operation) {
	slices.SortStableFunc(operations, func(a, b operation) int {
		return cmp.Or(cmp.Compare(a.after, b.after), cmp.Compare(a.rank, b.rank))
	})
	if c.isLined() {
		r.rearrangeLines(c, operations)
	} else {
		r.rearrangeInline(c, operations)
	}
}

// rearrangeLines works in whole lines. A comment above an item moves with it, and outlives it.
func (r *rewriting) rearrangeLines(c *container, operations []operation) {
	last := c.last()
	if c.kind == tupleKind && last >= 0 && !c.hasComma(last) && slices.ContainsFunc(operations, func(o operation) bool {
		return (o.verb != removing && o.after == last) || (o.verb == moving && o.item == last)
	}) && !slices.Contains(operations, c.remove(last)) {
		r.put(span{c.items[last].end, c.items[last].end}, ",")
	}
	for _, o := range operations {
		if o.verb == removing {
			r.put(c.withGap(o.item, c.lines(o.item)), "")
			continue
		}
		text := c.indent() + indented(o.text, c.indent()) + c.comma() + "\n"
		if o.verb == moving {
			lines := c.above(c.lines(o.item), isComment)
			text, o.isBlock = r.take(lines, false), c.items[o.item].block != nil
			r.put(c.withGap(o.item, lines), "")
		}
		at := c.placeAfter(o.after)
		if o.isBlock && (o.after >= 0 || at > 0) {
			text = "\n" + text
		}
		r.put(span{at, at}, text)
	}
}

func (c *container) placeAfter(i int) int {
	switch {
	case c.kind == fileKind && i == c.last():
		return c.end
	case i >= 0:
		return c.lines(i).end
	}
	return c.file.nextLine(c.start)
}

// withGap extends the lines of an item that leaves over the blank lines that only set it apart.
func (c *container) withGap(i int, lines span) span {
	next := c.file.text[lines.end:]
	if line, _, _ := strings.Cut(next, "\n"); i == c.last() || isBlank(strings.TrimSpace(line)) {
		return c.above(lines, isBlank)
	}
	return lines
}

func (c *container) comma() string {
	if c.kind == tupleKind || (len(c.items) > 0 && c.hasComma(0)) {
		return ","
	}
	return ""
}

// rearrangeInline rebuilds a container whose items share lines.
func (r *rewriting) rearrangeInline(c *container, operations []operation) {
	texts, leaves, between := make([]string, len(c.items)), map[int]bool{}, c.start
	for i, it := range c.items {
		r.sound = r.sound && !strings.ContainsAny(c.file.text[between:it.start], "#/")
		texts[i], between = r.take(it.span, true), it.end
	}
	r.sound = r.sound && !strings.ContainsAny(c.file.text[between:c.end], "#/") && c.kind != fileKind
	arrivals := map[int][]string{}
	for _, o := range operations {
		if o.verb != inserting {
			leaves[o.item] = true
		}
		switch o.verb {
		case inserting:
			arrivals[o.after] = append(arrivals[o.after], indented(o.text, c.indent()))
		case moving:
			arrivals[o.after] = append(arrivals[o.after], texts[o.item])
		}
	}
	parts := arrivals[-1]
	opening, separator, closing := c.padding(parts)
	for i, text := range texts {
		if !leaves[i] {
			parts = append(parts, text)
		}
		parts = append(parts, arrivals[i]...)
	}
	if len(parts) == 0 {
		r.put(c.span, "")
		return
	}
	r.put(c.span, opening+strings.Join(parts, separator)+closing)
}

// padding returns what comes before, between and after the items of an inline container.
func (c *container) padding(first []string) (opening, separator, closing string) {
	text, line := c.file.text, "\n"+c.indent()
	switch outer := "\n" + c.file.indentAt(c.start); {
	case c.kind == bodyKind, c.kind == objectKind && len(c.items) == 0:
		return line, line, outer
	case len(c.items) == 0 && strings.Contains(strings.Join(first, ""), "\n"):
		return line, "," + line, "," + outer
	case len(c.items) == 0:
		return "", ", ", ""
	case len(c.items) > 1:
		separator = text[c.items[0].end:c.items[1].start]
	}
	return text[c.start:c.items[0].start], cmp.Or(separator, ", "), text[c.items[c.last()].end:c.end]
}
