package cloudflare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/compare"
)

var (
	// expressionNames are the attributes that hold an expression of the rules language.
	expressionNames = []string{
		"expression", "counting_expression", "mitigation_expression", "username_expression", "password_expression",
		"score_response_header_expression", "traffic", "identity", "device_posture", "match", "condition",
	}
	// hexadecimalNames are the attributes that hold bytes in hexadecimal, if they hold nothing but its digits.
	hexadecimalNames = []string{"certificate", "digest", "fingerprint", "sha256", "thumbprint"}
	hexadecimal      = regexp.MustCompile(`^[0-9A-Fa-f:\s]+$`)
	// token matches a raw string, a quoted one, a word, an operator of two characters, or any other character.
	token = regexp.MustCompile(`(?s)r##".*?"##|r#".*?"#|r"[^"]*"|"(?:[^"\\]|\\.)*"|[\w.:/$-]+|[=!<>]=|&&|\|\||\^\^|\S`)
)

// sameText takes hexadecimal data in any case, and expressions by their tokens.
func sameText(path, a, b string) bool {
	name := path[strings.LastIndex(path, ".")+1:]
	switch {
	case slices.Contains(expressionNames, name):
		return plainExpression(a) == plainExpression(b)
	case slices.Contains(hexadecimalNames, name) && hexadecimal.MatchString(a):
		return strings.EqualFold(withoutSpace(a), withoutSpace(b))
	}
	return false
}

// plainExpression puts one space between the tokens of an expression, and spells its addresses in one way.
func plainExpression(expression string) string {
	tokens := token.FindAllString(expression, -1)
	for i, text := range tokens {
		tokens[i] = compare.PlainAddress(text)
	}
	return strings.Join(tokens, " ")
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
