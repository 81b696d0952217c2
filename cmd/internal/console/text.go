package console

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Clean makes text from a platform safe for one line of a terminal: control
// characters, and those that reorder text, are spelt out.
func Clean(text string) string { return spellOut(text, "") }

// CleanLines is Clean for text whose line breaks and tabs are its own.
func CleanLines(text string) string { return spellOut(text, "\n\t") }

func spellOut(text, kept string) string {
	var clean strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || strings.ContainsRune(kept, r) {
			clean.WriteRune(r)
		} else {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return clean.String()
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "#", `\#`, "@", "@\u200b", "://", ":\u200b//",
)

// Markdown makes text from a platform read as itself in Markdown, tables
// included: it starts no link, mention or markup.
func Markdown(text string) string { return markdownEscaper.Replace(Clean(text)) }

// MarkdownCode is Markdown for a name or a value, as a code span in a table.
func MarkdownCode(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<>") {
		return Markdown(text)
	}
	return "`" + Clean(text) + "`"
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_@%+=:,./-]+$`)

// ShellWord quotes text for a command that the user is told to type.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(Clean(text), "'", `'\''`) + "'"
}

// Count spells a number with its noun, such as "1 zone" or "2 zones".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
