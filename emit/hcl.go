package emit

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// lineWidth is the longest that a collection may be and stay on one line.
	lineWidth = 72
	// entryWidth is the same for an entry of a for_each map, which reads best as a row of a table.
	entryWidth   = 140
	commentWidth = 100
)

func hclDocument(comment string, blocks []Block) []byte {
	var out bytes.Buffer
	var p printer
	p.comments([]string{comment})
	out.Write(p.bytes())
	for _, block := range blocks {
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		p.block(block)
		out.Write(p.bytes())
	}
	return out.Bytes()
}

// Expression returns a value as HCL, on as many lines as it needs, indented as
// if it began at the left margin.
func Expression(v model.Value, order []string) string {
	var p printer
	p.value(v, order, lineWidth)
	return string(p.bytes())
}

// printer makes the tokens that hclwrite then indents and aligns. Whatever fits
// on a line is one token, already spaced, which keeps large files cheap.
type printer struct{ tokens hclwrite.Tokens }

func (p *printer) add(kind hclsyntax.TokenType, text string) {
	p.tokens = append(p.tokens, &hclwrite.Token{Type: kind, Bytes: []byte(text)})
}

func (p *printer) word(text string) { p.add(hclsyntax.TokenIdent, text) }

func (p *printer) newline() { p.add(hclsyntax.TokenNewline, "\n") }

// bytes formats the tokens so far, and forgets them.
func (p *printer) bytes() []byte {
	file := hclwrite.NewEmptyFile()
	file.Body().AppendUnstructuredTokens(p.tokens)
	p.tokens = nil
	return file.Bytes()
}

func (p *printer) block(block Block) {
	p.comments(block.Comments)
	header := block.Type
	for _, label := range block.Labels {
		header += " " + model.Quote(label)
	}
	p.word(header)
	p.add(hclsyntax.TokenOBrace, "{")
	opened := len(p.tokens)
	for _, group := range block.Groups {
		if len(group) > 0 {
			p.newline()
		}
		for _, argument := range group {
			p.argument(argument, argument.Name, lineWidth)
		}
	}
	for _, nested := range block.Blocks {
		p.newline()
		p.block(nested)
	}
	if len(p.tokens) == opened {
		p.tokens = p.tokens[:opened-1]
		p.word("{}")
	} else {
		p.add(hclsyntax.TokenCBrace, "}")
	}
	p.newline()
}

func (p *printer) argument(argument Argument, name string, width int) {
	p.comments(argument.Comments)
	p.word(name)
	p.add(hclsyntax.TokenEqual, "=")
	switch {
	case argument.Entries != nil:
		p.entries(argument.Entries)
	case argument.Tall:
		p.value(argument.Value, argument.Order, 0)
	default:
		p.value(argument.Value, argument.Order, width)
	}
	p.newline()
}

func (p *printer) entries(entries []Argument) {
	if len(entries) > 0 && entries[0].Name == "" {
		p.list(entries)
		return
	}
	p.add(hclsyntax.TokenOBrace, "{")
	p.newline()
	for _, entry := range entries {
		p.argument(entry, model.Quote(entry.Name), entryWidth)
	}
	p.add(hclsyntax.TokenCBrace, "}")
}

func (p *printer) list(elements []Argument) {
	p.add(hclsyntax.TokenOBrack, "[")
	p.newline()
	for _, element := range elements {
		p.comments(element.Comments)
		p.value(element.Value, element.Order, lineWidth+len("name = "))
		p.add(hclsyntax.TokenComma, ",")
		p.newline()
	}
	p.add(hclsyntax.TokenCBrack, "]")
}

func (p *printer) value(v model.Value, order []string, width int) {
	if text, fits := oneLine(v, order, width); fits {
		p.word(text)
		return
	}
	switch v := v.(type) {
	case model.Object:
		p.object(v, order)
	case model.List:
		elements := make([]Argument, len(v))
		for i, element := range v {
			elements[i] = Argument{Value: element, Order: order}
		}
		p.list(elements)
	case model.Call:
		p.word(v.Function)
		p.add(hclsyntax.TokenOParen, "(")
		for i, argument := range v.Arguments {
			if i > 0 {
				p.add(hclsyntax.TokenComma, ",")
			}
			p.value(argument, order, width)
		}
		p.add(hclsyntax.TokenCParen, ")")
	}
}

func (p *printer) object(object model.Object, order []string) {
	p.add(hclsyntax.TokenOBrace, "{")
	p.newline()
	for _, key := range sortedKeys(object, order) {
		p.argument(Argument{Value: object[key], Order: order}, objectKey(key), lineWidth)
	}
	p.add(hclsyntax.TokenCBrace, "}")
}

// oneLine returns a value's inline form, and whether that is how to write it.
func oneLine(v model.Value, order []string, width int) (text string, fits bool) {
	var members []model.Value
	switch v := v.(type) {
	case model.Object:
		if len(v) > width/len("a = b") {
			return "", false
		}
	case model.List:
		members = v
	case model.Call:
		members = v.Arguments
	default:
		return Inline(v, order), true
	}
	if len(members) > width/len("a, ") {
		return "", false
	}
	text = Inline(v, order)
	unbreakable := len(members) == 1 && model.Text(members[0]) != ""
	return text, unbreakable || utf8.RuneCountInString(text) <= width
}

// comments writes paragraphs as wrapped comment lines. Text from a platform
// cannot break out of them.
func (p *printer) comments(paragraphs []string) {
	for _, paragraph := range paragraphs {
		line := "#"
		for _, word := range strings.FieldsFunc(paragraph, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
			if line != "#" && len(line)+len(word) >= commentWidth {
				p.add(hclsyntax.TokenComment, line+"\n")
				line = "#"
			}
			line += " " + strings.ToValidUTF8(word, "?")
		}
		if line != "#" {
			p.add(hclsyntax.TokenComment, line+"\n")
		}
	}
}
