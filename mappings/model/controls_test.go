package model

import "testing"

func TestEscapeControls(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":"plain é \n"}`:              `{"a":"plain é \n"}`,
		"\"\u009b2J\x7f\"":                `"\u009b2J\u007f"`,
		"{\"\u202e\":\"a\u2066b\u061c\"}": `{"\u202e":"a\u2066b\u061c"}`,
		"\"\\\\\u200f\"":                  `"\\\u200f"`,
		"\"שלום \xc2\"":                   "\"שלום \xc2\"",
	} {
		if got := string(EscapeControls([]byte(text))); got != want {
			t.Errorf("EscapeControls(%q) = %q, want %q", text, got, want)
		}
	}
}
