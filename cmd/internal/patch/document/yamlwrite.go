package document

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

var plainStart = regexp.MustCompile(`^[\pL\pN_/(]`)

// yamlString spells text in the style of the scalar that begins with a character, if that keeps it the same
// text for Terraform and for other readers of YAML, and else in double quotes. inBlock is false within brackets.
func yamlString(text string, like byte, inBlock bool) string {
	switch {
	case like == '"' || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
	case like == '\'':
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case isPlain(text) && (inBlock || !strings.ContainsAny(text, ",[]{}:?")):
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}

// yamlKey leaves a merge key bare.
func yamlKey(key string, value model.Value, inBlock bool) string {
	if key == "<<" && model.Holds[model.Code](value) {
		return key
	}
	return yamlString(key, 0, inBlock)
}

func isPlain(text string) bool {
	written, err := yaml.Marshal(text)
	return err == nil && string(written) == text+"\n" && plainStart.MatchString(text) &&
		plainYAML(text) == model.String(text)
}

// style returns the first character of a node, which may be nil.
func style(n *Node) byte {
	if n == nil || n.span.start == n.span.end {
		return 0
	}
	return n.Document.text[n.span.start]
}

// within returns the part of a node that another's part under a key resembles, or nil. n may be nil.
func (n *Node) within(key string) *Node {
	switch {
	case n == nil || len(n.Items()) == 0:
		return nil
	case n.Kind == List:
		return n.items[0]
	}
	return n.Member(key)
}

// yamlFlow spells a value on one line, quoted as another is, which may be nil.
func yamlFlow(value model.Value, like *Node, order []string, inBlock bool) string {
	var parts []string
	switch value := withoutBlocks(value).(type) {
	case model.String:
		return yamlString(string(value), style(like), inBlock)
	case model.Code:
		return string(value)
	case model.List:
		for _, element := range value {
			parts = append(parts, yamlFlow(element, like.within(""), order, false))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case model.Object:
		for _, key := range emit.Sorted(value, order) {
			member := yamlFlow(value[key], like.within(key), order, false)
			parts = append(parts, yamlKey(key, value[key], false)+": "+member)
		}
		if len(parts) == 0 || (style(like) == '{' && !strings.HasPrefix(like.Source(), "{ ")) {
			return "{" + strings.Join(parts, ", ") + "}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return model.JSON(value)
}

// yamlBlock spells a collection with an item on each line, unless it is empty or another, which may be
// nil, is in brackets. It reports whether it did.
func yamlBlock(value model.Value, like *Node, order []string) (text string, isBlock bool) {
	inBrackets := like != nil && len(like.Items()) > 0 && !like.isBare
	var lines []string
	switch value := withoutBlocks(value).(type) {
	case model.List:
		for _, element := range value {
			lines = append(lines, yamlElement(element, like.within(""), order))
		}
	case model.Object:
		for _, key := range emit.Sorted(value, order) {
			lines = append(lines, yamlKey(key, value[key], true)+":"+afterColon(value[key], like.within(key), order))
		}
	}
	if len(lines) == 0 || inBrackets {
		return yamlFlow(value, like, order, true), false
	}
	return strings.Join(lines, "\n"), true
}

func yamlElement(value model.Value, like *Node, order []string) string {
	text, _ := yamlBlock(value, like, order)
	return "- " + indented(text, "  ")
}

// afterColon spells what follows the colon of a key at the left margin.
func afterColon(value model.Value, like *Node, order []string) string {
	text, isBlock := yamlBlock(value, like, order)
	if !isBlock {
		return " " + text
	}
	indent := "  "
	if like != nil && like.isBare && like.Parent != nil && like.Parent.isBare {
		indent = strings.TrimPrefix(like.itemIndent(), like.Parent.itemIndent())
	}
	if _, isObject := value.(model.Object); isObject && indent == "" {
		indent = "  "
	}
	return indented("\n"+text, indent)
}

func yamlItem(edit Edit) string {
	c := edit.Node
	order := edit.orderLike(edit.Like)
	keyStyle := byte(0)
	if len(c.items) > 0 {
		keyStyle = c.Document.text[c.items[0].item.start]
	}
	switch {
	case c.Kind == List && c.isBare:
		return yamlElement(edit.Value, edit.Like, order)
	case c.Kind == List:
		return yamlFlow(edit.Value, edit.Like, order, false)
	case c.isBare:
		return yamlString(edit.key, keyStyle, true) + ":" + afterColon(edit.Value, edit.Like, order)
	}
	return yamlString(edit.key, keyStyle, false) + ": " + yamlFlow(edit.Value, edit.Like, order, false)
}

func (r *rewriter) replaceYAML(edit Edit) {
	n := edit.Node
	order := edit.orderLike(n)
	inBlock := n.Parent == nil || n.Parent.isBare
	text, isBlock := yamlBlock(edit.Value, n, order)
	switch {
	case n.Kind == Scalar && (style(n) == '|' || style(n) == '>'):
		r.replaceBlockScalar(n, edit.Value)
	case !inBlock || (!isBlock && !n.isBare):
		text = yamlFlow(edit.Value, n, order, inBlock)
		if n.span.start == n.span.end {
			text = " " + text
		}
		r.put(n.span, text)
	case n.Parent == nil:
		r.put(n.span, text)
	case n.Parent.Kind == List:
		r.put(n.item, indented(yamlElement(edit.Value, n, order), n.Parent.itemIndent()))
	default:
		r.replaceAfterColon(n, indented(afterColon(edit.Value, n, order), n.Parent.itemIndent()))
	}
}

// replaceAfterColon replaces a member's value. A comment on the key's line stays there.
func (r *rewriter) replaceAfterColon(n *Node, text string) {
	colon := n.key.end + strings.IndexByte(r.text[n.key.end:], ':') + 1
	lineEnd := colon + strings.IndexAny(r.text[colon:], "\r\n")
	between := strings.TrimSpace(r.text[colon:max(colon, min(n.span.start, lineEnd))])
	switch {
	case colon <= n.key.end || colon > n.span.start || (between != "" && between[0] != '#'):
		r.fail(ErrLayout) // an anchor or a tag would be lost
	case !strings.HasPrefix(text, "\n") && n.span.start > lineEnd:
		r.put(span{colon, colon}, text)
		r.put(span{lineEnd, n.span.end}, "")
	case n.span.end <= lineEnd && strings.HasPrefix(text, "\n"):
		r.put(span{colon, n.span.end}, "")
		r.put(span{lineEnd, lineEnd}, text)
	case n.span.start > lineEnd:
		r.put(span{lineEnd, n.span.end}, text)
	default:
		r.put(span{colon, n.span.end}, text)
	}
}

// replaceBlockScalar keeps the scalar a block where that can hold the value, and the comment on its first line.
func (r *rewriter) replaceBlockScalar(n *Node, value model.Value) {
	header := span{n.span.start, n.span.start + strings.IndexAny(r.text[n.span.start:], yamlSpace)}
	lineEnd := header.start + strings.IndexAny(r.text[header.start:], "\r\n")
	content := span{lineEnd, max(lineEnd, n.span.end+strings.IndexAny(r.text[n.span.end:], "\r\n"))}
	text, _ := value.(model.String)
	body := strings.TrimSuffix(string(text), "\n")
	isUnfit := strings.ContainsFunc(body, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' })
	if body == "" || isUnfit || body != strings.TrimSpace(body) || content.start == content.end {
		r.put(header, yamlFlow(value, nil, nil, true))
		r.put(content, "")
		return
	}
	indicator := "|"
	if style(n) == '>' && !strings.Contains(body, "\n") {
		indicator = ">"
	}
	if body == string(text) {
		indicator += "-"
	}
	first := len(r.text) - len(strings.TrimLeft(r.text[content.start:], yamlSpace))
	r.put(header, indicator)
	r.put(content, indented("\n"+body, r.indentAt(first)))
}

// fillEmptyYAML writes a block in place of empty brackets that gain collections. It reports whether it did.
func (r *rewriter) fillEmptyYAML(c *Node, edits []Edit) bool {
	if len(c.items) > 0 || (c.Parent != nil && !c.Parent.isBare) {
		return false
	}
	list, object := model.List{}, model.Object{}
	for _, edit := range edits {
		list = append(list, edit.Value)
		object[edit.key] = edit.Value
	}
	filled := Edit{Node: c, Value: object, Order: edits[0].Order}
	if c.Kind == List {
		filled.Value = list
	}
	r.replace(filled)
	return true
}

// emptyYAML writes brackets for a block that has lost all of its items, which would otherwise be null.
func (r *rewriter) emptyYAML(c *Node) {
	var empty model.Value = model.Object{}
	if c.Kind == List {
		empty = model.List{}
	}
	r.replaceYAML(c.Replace(empty))
}
