// Package markdown writes Markdown in which a platform's text stays text.
package markdown

import (
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

var escaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "#", `\#`, "@", "@\u200b", "://", ":\u200b//",
)

// Text makes text read as itself, tables included: it starts no link, mention or markup.
func Text(text string) string { return escaper.Replace(console.Clean(text)) }

// Code is Text for a name or a value, as a code span in a table.
func Code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<>") {
		return Text(text)
	}
	return "`" + console.Clean(text) + "`"
}
