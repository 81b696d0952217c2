package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/import-infra/import-infra/mappings/model"
)

// yamlReader finds the spans of a YAML document's nodes. The library gives only the line
// and the column at which each begins.
type yamlReader struct {
	*Document
	lineStarts []int
	// line, column and offset are the last position that was asked for. Positions come in order.
	line, column, offset int
	nodes                map[*yaml.Node]*Node
}

// yamlBreaks are the characters at which the library counts a new line.
const yamlBreaks = "\n\r\u0085\u2028\u2029"

func (d *Document) parseYAML() error {
	var parsed yaml.Node
	if err := yaml.Unmarshal([]byte(d.text), &parsed); err != nil {
		return err
	}
	if len(parsed.Content) == 0 {
		return ErrLayout
	}
	reader := &yamlReader{Document: d, lineStarts: []int{0}, nodes: map[*yaml.Node]*Node{}}
	for i, char := range d.text {
		if strings.ContainsRune(yamlBreaks, char) && !strings.HasPrefix(d.text[i:], "\r\n") {
			reader.lineStarts = append(reader.lineStarts, i+utf8.RuneLen(char))
		}
	}
	d.Root = &Node{Document: d}
	reader.read(d.Root, parsed.Content[0])
	return nil
}

func (y *yamlReader) offsetOf(source *yaml.Node) int {
	if source.Line != y.line || source.Column < y.column {
		y.line = source.Line
		y.column = 1
		y.offset = y.lineStarts[min(source.Line, len(y.lineStarts))-1]
	}
	for ; y.column < source.Column && y.offset < len(y.text); y.column++ {
		_, size := utf8.DecodeRuneInString(y.text[y.offset:])
		y.offset += size
	}
	return y.offset
}

// skip returns the first offset, from one on, that is neither in a comment nor one of some characters.
func (y *yamlReader) skip(offset int, characters string) int {
	for offset < len(y.text) {
		switch char := y.text[offset]; {
		case char == '#':
			offset = y.nextLine(offset)
		case strings.IndexByte(characters, char) >= 0:
			offset++
		default:
			return offset
		}
	}
	return offset
}

const yamlSpace = " \t\r\n"

// skipProperties passes over a node's anchor and tag. It returns where they end, and where the content begins.
func (y *yamlReader) skipProperties(offset int, source *yaml.Node) (end, content int) {
	count := 0
	if source.Anchor != "" {
		count++
	}
	if source.Style&yaml.TaggedStyle != 0 {
		count++
	}
	end, content = offset, offset
	for range count {
		end = content + max(strings.IndexAny(y.text[content:], yamlSpace+",[]{}"), 0)
		content = y.skip(end, yamlSpace)
	}
	return end, content
}

func (y *yamlReader) read(n *Node, source *yaml.Node) {
	if source.Anchor != "" {
		y.nodes[source] = n
	}
	n.item.start = y.offsetOf(source)
	propertiesEnd, start := y.skipProperties(n.item.start, source)
	n.span = span{start, start}
	switch {
	case source.Kind == yaml.AliasNode:
		n.Kind = Expression
		n.span.end = min(start+len("*")+len(source.Value), len(y.text))
		if target := y.nodes[source.Alias]; target != nil && !target.Holds(n) {
			n.target = target
			target.isAliased = true
		}
	case source.Kind != yaml.ScalarNode:
		y.readCollection(n, source)
	case source.Value == "" && source.Style&^yaml.TaggedStyle == 0:
		n.span = span{propertiesEnd, propertiesEnd}
		n.scalar = func() model.Value { return nil }
	default:
		y.readScalar(n, source)
	}
	n.item.end = n.span.end
}

func (y *yamlReader) readCollection(n *Node, source *yaml.Node) {
	n.Kind = List
	n.isBare = source.Style&yaml.FlowStyle == 0
	done := n.span.start
	if source.Kind == yaml.MappingNode {
		n.Kind = Object
		y.readMembers(n, source)
	} else {
		for _, element := range source.Content {
			item := n.add("")
			y.read(item, element)
			if n.isBare {
				item.item.start = min(y.skip(done, yamlSpace), item.item.start)
			}
			done = item.item.end
		}
	}
	if len(n.items) > 0 {
		done = n.items[len(n.items)-1].item.end
	}
	n.span.end = done
	n.inner = n.span
	if n.isBare {
		return
	}
	if n.span.start == len(y.text) || !strings.ContainsAny(y.text[n.span.start:n.span.start+1], "[{") {
		n.Kind = Expression // a single pair within a list has no braces
		return
	}
	n.inner.start++
	n.inner.end = y.skip(max(done, n.inner.start), yamlSpace+",:")
	n.span.end = min(n.inner.end+1, len(y.text))
}

func (y *yamlReader) readMembers(n *Node, source *yaml.Node) {
	for i := 0; i+1 < len(source.Content); i += 2 {
		key := &Node{Document: y.Document}
		y.read(key, source.Content[i])
		member := n.add(source.Content[i].Value)
		y.read(member, source.Content[i+1])
		member.key = key.span
		member.item.start = key.item.start
		member.item.end = max(member.item.end, key.span.end)
	}
}

func (y *yamlReader) readScalar(n *Node, source *yaml.Node) {
	text := source.Value
	n.scalar = func() model.Value { return model.FromCty(cty.StringVal(text)) }
	switch start := n.span.start; {
	case start == len(y.text):
	case source.Style&yaml.SingleQuotedStyle != 0:
		n.span.end = endOfQuoted(y.text, start)
	case source.Style&yaml.DoubleQuotedStyle != 0:
		n.span.end = endOfEscaped(y.text, start)
	case source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.span.end = y.endOfWords(y.nextLine(start), text)
		if strings.TrimSpace(text) == "" {
			n.span.end = start + max(strings.IndexAny(y.text[start:], yamlSpace), 0)
		}
	default:
		n.span.end = y.endOfWords(start, text)
		if source.Style&yaml.TaggedStyle == 0 {
			n.scalar = func() model.Value { return plainYAML(text) }
		}
	}
}

// endOfWords returns where a text ends that is written from an offset on, with other white space.
func (y *yamlReader) endOfWords(offset int, text string) int {
	for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		at := strings.Index(y.text[offset:], word)
		if at < 0 {
			break
		}
		offset += at + len(word)
	}
	return offset
}

func endOfEscaped(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// plainYAML returns what yamldecode makes of a scalar without quotes.
func plainYAML(text string) model.Value {
	value, err := ctyyaml.Standard.Unmarshal([]byte(text), cty.DynamicPseudoType)
	if err != nil || (!value.Type().IsPrimitiveType() && !value.IsNull()) {
		return model.String(text)
	}
	return model.FromCty(value)
}
