package emit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// This file decides where lines break. hclwrite indents and aligns them.

const (
	// lineWidth is the longest that a collection may be and stay on one line.
	lineWidth = 72
	// elementWidth is the same for an element of a list, which has no name before it.
	elementWidth = lineWidth + len("name = ")
	// entryWidth is the same for an entry of a for_each map, which reads best as a row of a table.
	entryWidth = 140
	// commentWidth is where comments wrap.
	commentWidth = 100
)

// format indents and aligns tokens that make less than a block.
func format(tokens hclwrite.Tokens) []byte {
	file := hclwrite.NewEmptyFile()
	file.Body().AppendUnstructuredTokens(tokens)
	return file.Bytes()
}

// punctuation returns a bracket, comma, equals sign or newline, whose token type is its character. Each is a new
// token, as formatting stores the indentation in it.
func punctuation(kind hclsyntax.TokenType) *hclwrite.Token {
	return &hclwrite.Token{Type: kind, Bytes: []byte{byte(kind)}}
}

func newline() *hclwrite.Token { return punctuation(hclsyntax.TokenNewline) }

// verbatim passes a key, or a value that fits on one line, as a single token: hclwrite allocates 4 KiB each time
// that it measures one.
func verbatim(text string) *hclwrite.Token {
	return &hclwrite.Token{Type: hclsyntax.TokenIdent, Bytes: []byte(text)}
}

// appendAssignment adds the lines that give a key an argument's value, under the argument's comments.
func appendAssignment(tokens hclwrite.Tokens, key string, argument Argument, width int) hclwrite.Tokens {
	tokens = append(tokens, commentTokens(argument.Comments...)...)
	tokens = append(tokens, verbatim(key), punctuation(hclsyntax.TokenEqual))
	return append(appendValue(tokens, argument, width), newline())
}

// appendValue adds an argument's value: on one line if that is no longer than width, and else on several.
func appendValue(tokens hclwrite.Tokens, argument Argument, width int) hclwrite.Tokens {
	if text, fits := argument.oneLine(width); fits {
		return append(tokens, verbatim(text))
	}
	return appendMultiline(tokens, argument)
}

func (a Argument) oneLine(width int) (text string, fits bool) {
	if a.Tall {
		width = 0
	}
	text, fits = oneLine(a.Value, a.Order, width)
	return text, fits && a.Entries == nil
}

func appendMultiline(tokens hclwrite.Tokens, argument Argument) hclwrite.Tokens {
	switch v := argument.Value.(type) {
	case model.Object:
		return appendObject(tokens, v, argument.Order)
	case model.List:
		elements := make([]Argument, len(v))
		for i, element := range v {
			elements[i] = Argument{Value: element, Order: argument.Order}
		}
		return appendList(tokens, elements)
	case model.Call:
		return appendCall(tokens, v, argument.Order)
	}
	if len(argument.Entries) > 0 && argument.Entries[0].Name == "" {
		return appendList(tokens, argument.Entries)
	}
	return appendMap(tokens, argument)
}

// appendObject does without hclwrite.TokensForObject, which has no place for comments, and formats its members
// once more for each level of nesting.
func appendObject(tokens hclwrite.Tokens, object model.Object, order []string) hclwrite.Tokens {
	tokens = append(tokens, punctuation(hclsyntax.TokenOBrace), newline())
	for _, key := range Sorted(object, order) {
		tokens = appendAssignment(tokens, Key(key), Argument{Value: object[key], Order: order}, lineWidth)
	}
	return append(tokens, punctuation(hclsyntax.TokenCBrace))
}

func appendList(tokens hclwrite.Tokens, elements []Argument) hclwrite.Tokens {
	tokens = append(tokens, punctuation(hclsyntax.TokenOBrack), newline())
	for _, element := range elements {
		tokens = append(tokens, commentTokens(element.Comments...)...)
		tokens = appendValue(tokens, element, elementWidth)
		tokens = append(tokens, punctuation(hclsyntax.TokenComma), newline())
	}
	return append(tokens, punctuation(hclsyntax.TokenCBrack))
}

// appendCall keeps all but the last argument on the first line.
func appendCall(tokens hclwrite.Tokens, call model.Call, order []string) hclwrite.Tokens {
	arguments := make([]hclwrite.Tokens, len(call.Arguments))
	last := len(arguments) - 1
	for i, argument := range call.Arguments[:last] {
		arguments[i] = hclwrite.Tokens{verbatim(Inline(argument, order))}
	}
	arguments[last] = appendMultiline(nil, Argument{Value: call.Arguments[last], Order: order})
	return append(tokens, hclwrite.TokensForFunctionCall(call.Function, arguments...)...)
}

// oneLine returns a value's inline form, and whether that is how to write it. A collection with too many members
// to fit is not spelt at all.
func oneLine(v model.Value, order []string, width int) (text string, fits bool) {
	switch v := v.(type) {
	case model.Object:
		if len(v) > width/len("a = b") {
			return "", false
		}
	case model.List:
		if len(v) > width/len("a, ") {
			return "", false
		}
		if len(v) == 1 && model.Text(v[0]) != "" { // a line of its own would make the one scalar no shorter
			return Inline(v, order), true
		}
	case model.Call: // it can break only inside its last argument
		if last := len(v.Arguments) - 1; last >= 0 {
			if _, fits := oneLine(v.Arguments[last], order, width-len(v.Function)); !fits {
				return "", false
			}
		}
		return Inline(v, order), true
	default:
		return Inline(v, order), true
	}
	text = Inline(v, order)
	return text, utf8.RuneCountInString(text) <= width
}

// commentTokens returns paragraphs as wrapped comment lines. Text from a platform cannot break out of them.
func commentTokens(paragraphs ...string) hclwrite.Tokens {
	var tokens hclwrite.Tokens
	for _, paragraph := range paragraphs {
		line := "#"
		for _, word := range commentWords(paragraph) {
			if line != "#" && len(line)+len(word) >= commentWidth {
				tokens = append(tokens, commentLine(line))
				line = "#"
			}
			line += " " + strings.ToValidUTF8(word, "?")
		}
		if line != "#" {
			tokens = append(tokens, commentLine(line))
		}
	}
	return tokens
}

func commentWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
}

func commentLine(line string) *hclwrite.Token {
	return &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte(line + "\n")}
}
