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

// Shortened cuts text after some characters, and marks the cut.
func Shortened(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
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
