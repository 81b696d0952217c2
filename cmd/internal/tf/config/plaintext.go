package config

import (
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// plainText is HCL in which plain data is read: objects and lists of whole numbers, booleans, null, and quoted
// text with no escape and no template. It reports no errors, as whatever it does not take is left for HCL.
type plainText string

// span is a range of bytes.
type span struct{ start, end int }

// notPlain stands for the offset at which something ends that is not plain data.
const notPlain = -1

// endOfValue returns where the value that starts at an offset ends, or notPlain.
func (t plainText) endOfValue(start int) int {
	switch char := t.at(start); {
	case char == '{', char == '[':
		return t.eachItem(start, func(_, _ span) {})
	case char == '"':
		return t.endOfQuoted(start)
	case isDigit(char):
		return t.skip(start, isDigit)
	}
	end := t.skip(start, isInName)
	if _, isKeyword := keywords[string(t[start:end])]; !isKeyword {
		return notPlain
	}
	return end
}

var keywords = map[string]cty.Value{"true": cty.True, "false": cty.False, "null": cty.NullVal(cty.DynamicPseudoType)}

// eachItem visits the members of an object, or the elements of a list, which have no key. It returns where the
// collection ends, or notPlain.
func (t plainText) eachItem(start int, visit func(key, value span)) int {
	closer, item := byte(']'), t.element
	if t[start] == '{' {
		closer, item = '}', t.member
	}
	next := t.skipLines(start + 1)
	for t.at(next) != closer {
		key, value, end := item(next)
		if end == notPlain {
			return notPlain
		}
		visit(key, value)
		next = t.skipLines(end)
	}
	return next + 1
}

// element reads an element with its comma. end may be notPlain.
func (t plainText) element(start int) (key, value span, end int) {
	value = span{start, t.endOfValue(start)}
	if value.end == notPlain {
		return key, value, notPlain
	}
	return key, value, t.endOfSeparator(t.skipLines(value.end), ']')
}

// member reads a member with its comma or its line end. end may be notPlain.
func (t plainText) member(start int) (key, value span, end int) {
	key = span{start, t.endOfKey(start)}
	if key.end == notPlain {
		return key, value, notPlain
	}
	sign := t.skip(key.end, isSpace)
	if t.at(sign) != '=' {
		return key, value, notPlain
	}
	value.start = t.skip(sign+1, isSpace)
	value.end = t.endOfValue(value.start)
	if value.end == notPlain {
		return key, value, notPlain
	}
	next := t.skip(value.end, isSpace)
	if end = t.skipLineEnd(next); end > next {
		return key, value, end
	}
	return key, value, t.endOfSeparator(next, '}')
}

// endOfSeparator steps over a comma, which the last item need not have.
func (t plainText) endOfSeparator(start int, closer byte) int {
	switch t.at(start) {
	case ',':
		return start + 1
	case closer:
		return start
	}
	return notPlain
}

func (t plainText) endOfKey(start int) int {
	if t.at(start) == '"' {
		return t.endOfQuoted(start)
	}
	end := t.skip(start, isInName)
	if !isLetter(t.at(start)) || t[start:end] == "for" {
		return notPlain
	}
	return end
}

func (t plainText) endOfQuoted(start int) int {
	end := start + 1
	for ; t.at(end) != '"'; end++ {
		char := t.at(end)
		if char < ' ' || char == '\\' || (char == '{' && (t[end-1] == '$' || t[end-1] == '%')) {
			return notPlain
		}
	}
	if !utf8.ValidString(string(t[start:end])) {
		return notPlain
	}
	return end + 1
}

// skipLines steps over spaces, line ends and the comments that end with their lines.
func (t plainText) skipLines(start int) int {
	for {
		start = t.skip(start, isSpace)
		end := t.skipLineEnd(start)
		if end == start {
			return end
		}
		start = end
	}
}

// skipLineEnd steps over one line end, with any comment before it.
func (t plainText) skipLineEnd(start int) int {
	switch char, second := t.at(start), t.at(start+1); {
	case char == '\n', char == '\r' && second == '\n', char == '#', char == '/' && second == '/':
		return start + strings.IndexByte(string(t[start:]), '\n') + 1
	}
	return start
}

func (t plainText) skip(start int, takes func(byte) bool) int {
	for takes(t.at(start)) {
		start++
	}
	return start
}

// at returns 0 beyond the end.
func (t plainText) at(offset int) byte {
	if offset >= len(t) {
		return 0
	}
	return t[offset]
}

func isSpace(char byte) bool { return char == ' ' || char == '\t' }

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

func isLetter(char byte) bool {
	return ('a' <= char && char <= 'z') || ('A' <= char && char <= 'Z') || char == '_'
}

func isInName(char byte) bool { return isLetter(char) || isDigit(char) || char == '-' }
