package emit

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// row is an entry of a map that fits on one line, as HCL.
type row struct{ key, value string }

// appendMap adds a map that may have 100,000 entries. As in fmt, a comment or an entry of several lines ends a run
// of aligned rows.
func appendMap(tokens hclwrite.Tokens, argument Argument) hclwrite.Tokens {
	tokens = append(tokens, punctuation(hclsyntax.TokenOBrace), newline())
	var run []row
	for _, entry := range argument.entries() {
		key := model.Quote(entry.Name)
		value, fits := entry.oneLine(entryWidth)
		comments := commentTokens(entry.Comments...)
		if !fits || len(comments) > 0 {
			tokens = appendRows(tokens, run)
			run = nil
		}
		if fits {
			tokens = append(tokens, comments...)
			run = append(run, row{key, value})
		} else {
			tokens = appendAssignment(tokens, key, entry, entryWidth)
		}
	}
	return append(appendRows(tokens, run), punctuation(hclsyntax.TokenCBrace))
}

// appendRows adds a run of rows, each as one token. hclwrite aligns one key of each width, and the other rows take
// their padding from that one: to measure every key, it would allocate 8 KiB a row.
func appendRows(tokens hclwrite.Tokens, run []row) hclwrite.Tokens {
	var sample hclwrite.Tokens
	equals := map[string]*hclwrite.Token{}
	for _, r := range run {
		if like := sameWidth(r.key); equals[like] == nil {
			equals[like] = punctuation(hclsyntax.TokenEqual)
			sample = append(sample, verbatim(like), equals[like], newline())
		}
	}
	format(sample) // sets SpacesBefore
	for _, r := range run {
		padding := strings.Repeat(" ", equals[sameWidth(r.key)].SpacesBefore)
		tokens = append(tokens, verbatim(r.key+padding+"= "+r.value), newline())
	}
	return tokens
}

// sameWidth returns text that is as wide as a key, and is the same for all ASCII keys of one length.
func sameWidth(key string) string {
	if strings.ContainsFunc(key, func(r rune) bool { return r > unicode.MaxASCII }) {
		return key
	}
	return strings.Repeat("x", len(key))
}
