package model

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// IsHiddenControl reports whether a character steers a terminal or reorders text, and is one that JSON
// need not escape: DEL, the C1 controls and the bidirectional ones.
func IsHiddenControl(r rune) bool {
	return r >= unicode.MaxASCII && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// EscapeControls returns JSON text with each hidden control as a \u escape. It decodes to the same value, and so
// does a double-quoted string of YAML or HCL. Text without any is returned as it is.
func EscapeControls(text []byte) []byte {
	var escaped []byte
	for {
		at := bytes.IndexFunc(text, IsHiddenControl)
		switch {
		case at < 0 && escaped == nil:
			return text
		case at < 0:
			return append(escaped, text...)
		}
		control, size := utf8.DecodeRune(text[at:])
		escaped = append(escaped, text[:at]...)
		escaped = append(escaped, jsonEscape(control)...)
		text = text[at+size:]
	}
}
