package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// splice replaces a span of text.
type splice struct {
	span
	text string
}

// rewriter turns the edits of one document into splices. Its first error stands.
type rewriter struct {
	*Document
	splices []splice
	// renamed holds the keys whose length changes, and with it the alignment of their neighbours.
	renamed []span
	err     error
}

func (d *Document) edited(edits []Edit) (string, error) {
	edits, err := combined(edits)
	if err != nil {
		return "", err
	}
	r := &rewriter{Document: d}
	byCollection := map[*Node][]Edit{}
	for _, edit := range edits {
		switch n := edit.Node; {
		case edit.verb == replacing:
			r.replace(edit)
		case edit.verb == renaming:
			r.rename(edit)
		case edit.verb == inserting:
			byCollection[n] = append(byCollection[n], edit)
		case n.Parent == nil:
			r.fail(ErrLayout)
		default:
			byCollection[n.Parent] = append(byCollection[n.Parent], edit)
		}
	}
	// Inner collections come first, so that an item moves with what has changed in it.
	for _, collection := range slices.SortedFunc(maps.Keys(byCollection), innerFirst) {
		r.rearrange(collection, byCollection[collection])
	}
	if d.Format == HCL {
		r.realign()
	}
	text := r.take(span{0, len(d.text)}, true)
	if d.isCut {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	}
	return text, r.err
}

func innerFirst(a, b *Node) int {
	return cmp.Or(cmp.Compare(b.level(), a.level()), cmp.Compare(a.span.start, b.span.start))
}

func (n *Node) level() int {
	if n.Parent == nil {
		return 0
	}
	return 1 + n.Parent.level()
}

func (r *rewriter) fail(err error) { r.err = cmp.Or(r.err, err) }

// put replaces a span with text that takes the document's line ends.
func (r *rewriter) put(at span, text string) { r.putExactly(at, WithLineEnd(text, r.lineEnd)) }

func (r *rewriter) putExactly(at span, text string) { r.splices = append(r.splices, splice{at, text}) }

// take returns a part of the text with the splices within it made, and uses those up. With
// edges, that includes the insertions at either end.
func (r *rewriter) take(part span, edges bool) string {
	var within []splice
	r.splices = slices.DeleteFunc(r.splices, func(s splice) bool {
		isWithin := part.holds(s.span) && (edges || (s.end > part.start && s.start < part.end))
		if isWithin {
			within = append(within, s)
		}
		return isWithin
	})
	slices.SortStableFunc(within, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var text strings.Builder
	done := part.start
	for _, s := range within {
		if s.start < done {
			r.fail(ErrOverlap)
			return ""
		}
		text.WriteString(r.text[done:s.start])
		text.WriteString(s.text)
		done = s.end
	}
	text.WriteString(r.text[done:part.end])
	return text.String()
}

func (r *rewriter) replace(edit Edit) {
	n := edit.Node
	if r.Format != HCL && !r.canHold(edit.Value) {
		r.fail(ErrValue)
		return
	}
	switch r.Format {
	case HCL:
		r.replaceHCL(edit)
	case YAML:
		r.replaceYAML(edit)
	case CSV:
		r.putExactly(n.span, r.csvField(edit.Value, n))
	case Text:
		text, isText := edit.Value.(model.String)
		if !isText {
			r.fail(ErrValue)
		}
		r.putExactly(n.span, string(text))
	default:
		r.put(n.span, indented(r.jsonValue(edit.Value, n, edit.orderLike(n)), r.indentAt(n.span.start)))
	}
}

func (r *rewriter) rename(edit Edit) {
	n := edit.Node
	switch {
	case n.key.start == n.key.end:
		r.fail(ErrLayout)
	case r.Format == HCL:
		r.put(n.key, hclKey(edit.key, n))
		r.renamed = append(r.renamed, n.key)
	case r.Format == YAML:
		r.put(n.key, yamlString(edit.key, r.text[n.key.start], n.Parent.isBare))
	default:
		r.put(n.key, r.jsonString(edit.key))
	}
}

// canHold reports whether a value has no code, but for the aliases of YAML.
func (r *rewriter) canHold(value model.Value) bool {
	for code := range model.Find[model.Code](value) {
		if r.Format != YAML || !strings.HasPrefix(string(code), "*") {
			return false
		}
	}
	return !model.Holds[model.Reference](value) && !model.Holds[model.Call](value) && !model.Holds[model.File](value) &&
		!model.Holds[model.Template](value) && !model.Holds[model.Variable](value) && !model.Holds[model.Keyword](value)
}

// withoutBlocks returns a value with lists in place of its nested blocks.
func withoutBlocks(value model.Value) model.Value {
	if blocks, ok := value.(model.Blocks); ok {
		value = model.List(blocks)
	}
	return model.MapMembers(value, withoutBlocks)
}

// orderLike returns the order of a new value's keys: the edit's own, unless a neighbour has another.
func (e Edit) orderLike(like *Node) []string {
	if like == nil || like.Kind == Scalar {
		return e.Order
	}
	if object, isObject := like.Value().(model.Object); isObject {
		written := make([]string, len(like.items))
		for i, member := range like.items {
			written[i] = member.Key
		}
		if slices.Equal(written, emit.Sorted(object, e.Order)) {
			return e.Order
		}
	}
	return slices.Concat(like.keys(), e.Order)
}

// realign formats each top-level block that was formatted, and in which a splice may have upset that.
// A file of attributes counts as one block.
func (r *rewriter) realign() {
	upset := map[span]bool{}
	places := slices.Clone(r.renamed)
	for _, s := range r.splices {
		rest := r.text[s.end:r.nextLine(s.end)]
		hasComment := strings.Contains(rest, "#") || strings.Contains(rest, "//")
		if hasComment || strings.Contains(s.text+r.slice(s.span), "\n") {
			places = append(places, s.span)
		}
	}
	isBlocks := !slices.ContainsFunc(r.Root.Items(), func(item *Node) bool { return item.Kind != Body })
	for _, place := range places {
		if block := r.Root.itemAround(place); !isBlocks {
			upset[r.Root.span] = true
		} else if block != nil && place.start > block.span.start && place.end < block.span.end {
			upset[block.span] = true
		}
	}
	for part := range upset {
		text := r.take(part, !isBlocks)
		formatted := emit.Format(text)
		if formatted != text && emit.Format(r.slice(part)) == r.slice(part) {
			text = formatted
		}
		r.putExactly(part, text)
	}
}
