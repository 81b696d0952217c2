package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/import-infra/import-infra/mappings/model"
)

// leastContext is the fewest lines of context with which git applies a diff.
const leastContext = 1

// Diff returns a unified diff, byte for byte; nil content is no file. If the usual
// context would show a secret, it has the least. It may still show one: ask
// ShownBy before a diff that is to be applied, and Mask one that is only to be read.
func (s Secrets) Diff(name string, before, after []byte) string {
	diff := unified(name, before, after, udiff.DefaultContextLines)
	if s.foundIn(diff, shortestInCode) {
		return unified(name, before, after, leastContext)
	}
	return diff
}

// ShownBy reports whether even the shortest diff between two contents shows a secret that the first holds.
func (s Secrets) ShownBy(before, after []byte) bool {
	held := Secrets{}
	for secret := range s {
		if len(secret) >= shortestInCode && bytes.Contains(before, []byte(secret)) {
			held[secret] = true
		}
	}
	return len(held) > 0 && held.foundIn(unified("", before, after, leastContext), shortestInCode)
}

// unified writes no "diff --git" line, with which git would take the paths from the top of the repository.
func unified(name string, before, after []byte, context int) string {
	return udiff.UnifiedDiff{
		From:  label("a/"+name, before),
		To:    label("b/"+name, after),
		Hunks: hunksOf(lineEdits(string(before), string(after)), context),
	}.String()
}

// label spells a path as git does in a diff's header.
func label(path string, content []byte) string {
	escaped := escapePath(path)
	switch {
	case content == nil:
		return "/dev/null"
	case escaped != path:
		return `"` + escaped + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}

// escapePath uses the escapes that git reads between quotes, where a control character is its bytes in octal.
func escapePath(path string) string {
	var escaped strings.Builder
	for len(path) > 0 {
		r, size := utf8.DecodeRuneInString(path)
		switch character := path[:size]; {
		case strings.ContainsRune("\"\\\t\n\r", r):
			escaped.WriteString(strconv.Quote(character)[1:3])
		case r < ' ' || model.IsHiddenControl(r):
			for _, b := range []byte(character) {
				fmt.Fprintf(&escaped, `\%03o`, b)
			}
		default:
			escaped.WriteString(character)
		}
		path = path[size:]
	}
	return escaped.String()
}
