// Package nesting refuses text that nests too deeply to parse. The parsers recurse, and a
// stack overflow cannot be recovered from, so this is measured first, in one pass over the bytes.
// The same passes find the bulk of a large text, for the readers that take that apart.
package nesting

import (
	"bytes"
	"errors"
	"fmt"
)

// MaxDepth is how deeply a file may nest.
const MaxDepth = 200

// maxChain bounds what nests without brackets, such as a + b + c, and what is measured only roughly.
const maxChain = 10_000

// ErrTooDeep is wrapped by every error of this package.
var ErrTooDeep = errors.New("it is nested too deeply")

func tooDeep(text []byte, offset int) error {
	line := 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
	return fmt.Errorf("%w at line %d (the limit is %d levels)", ErrTooDeep, line, MaxDepth)
}

// CheckJSON checks a JSON document.
func CheckJSON(text []byte) error { return checkJSON(text, false) }

// CheckJSONConfig checks a .tf.json file, whose strings may hold expressions.
func CheckJSONConfig(text []byte) error { return checkJSON(text, true) }

func checkJSON(text []byte, stringsHoldCode bool) error {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '"':
			end := endOfString(text, i+1)
			if stringsHoldCode && end-i > MaxDepth && holdsDeepCode(text[i+1:end]) {
				return tooDeep(text, i)
			}
			i = end
		}
		if depth > MaxDepth {
			return tooDeep(text, i)
		}
	}
	return nil
}

func endOfString(text []byte, i int) int {
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// holdsDeepCode looks at a JSON string both as a template and as a type constraint, which is bare code.
func holdsDeepCode(escaped []byte) bool {
	text := bytes.ReplaceAll(escaped, []byte(`\"`), []byte(`"`))
	return CheckTemplate(text) != nil || bytes.Count(text, []byte("("))-bytes.Count(text, []byte(")")) > maxChain ||
		bytes.Contains(text, bytes.Repeat([]byte(")"), MaxDepth+1))
}

// CheckYAML refuses only what is far too deep, since it does not know YAML's strings and
// comments. The caller measures the decoded document exactly.
func CheckYAML(text []byte) error {
	brackets, indicators := 0, 0
	for i, char := range text {
		switch char {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(brackets-1, 0)
		case '\n':
			indicators = 0
		case ' ':
			if i > 0 && (text[i-1] == '-' || text[i-1] == '?') {
				indicators++
			}
		}
		if brackets+indicators > maxChain {
			return tooDeep(text, i)
		}
	}
	return nil
}
