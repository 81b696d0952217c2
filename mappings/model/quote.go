package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/apparentlymart/go-textseg/v17/textseg"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Quote returns text as an HCL string literal. Like Terraform itself it
// normalises text to NFC.
func Quote(text string) string {
	mayNeedEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '$' || r == '%' }
	if !strings.ContainsFunc(text, mayNeedEscape) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	for _, token := range hclwrite.TokensForValue(cty.StringVal(text)) {
		quoted.Write(token.Bytes)
	}
	return escapeJoiners(quoted.String(), func(r rune) string { return fmt.Sprintf(`\U%08x`, r) })
}

func jsonEscape(r rune) (escaped string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

// escapeJoiners spells out the characters that would merge with a quote, or
// other syntax, beside them. HCL's scanners go by grapheme cluster: in JSON they
// would miss the end of the string, and fmt would align differently.
func escapeJoiners(quoted string, escape func(rune) string) string {
	joins := func(pair ...rune) bool {
		length, _, _ := textseg.ScanGraphemeClusters([]byte(string(pair)), true)
		return length == len(string(pair))
	}
	var out strings.Builder
	afterASCII := true
	for _, r := range quoted {
		if r > unicode.MaxASCII && (joins(r, '"') || (afterASCII && joins('"', r))) {
			out.WriteString(escape(r))
			afterASCII = true
			continue
		}
		out.WriteRune(r)
		afterASCII = r <= unicode.MaxASCII
	}
	return out.String()
}
