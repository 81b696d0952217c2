package emit

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// The functions of this file return less than a block, in native syntax, for a caller that puts it among other
// code. The text is indented as if it began at the left margin, and ends without a newline.

var bareKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Key returns the key of an object's member: bare where it cannot be taken for anything else, and else quoted.
func Key(name string) string {
	if name != "for" && name != "null" && name != "true" && name != "false" && bareKey.MatchString(name) {
		return name
	}
	return model.Quote(name)
}

// Expression returns a value as HCL, on as many lines as it needs, indented as
// if it began at the left margin.
func Expression(v model.Value, order []string) string {
	return string(format(appendValue(nil, Argument{Value: v, Order: order}, lineWidth)))
}

// Attribute returns "name = value" under the argument's comments, as a block holds it. The name is written as it
// stands: for the member of an object, pass it through Key.
func Attribute(argument Argument) string {
	return assignment(argument.Name, argument, lineWidth)
}

// Entry returns one row of a for_each map, under its comments. The key is quoted, unless bare is set and it is an
// identifier.
func Entry(entry Argument, bare bool) string {
	if bare && hclsyntax.ValidIdentifier(entry.Name) && entry.Name != "for" {
		return assignment(entry.Name, entry, entryWidth)
	}
	return assignment(model.Quote(entry.Name), entry, entryWidth)
}

func assignment(key string, argument Argument, width int) string {
	return strings.TrimSuffix(string(format(appendAssignment(nil, key, argument, width))), "\n")
}

// Compose returns the expression that a pattern gives when values take the place of its identifiers _1, _2 and so
// on. Each value is written as Inline does, so a model.String is quoted and can never become code. Compose adds no
// parentheses, and leaves alone an identifier for which there is no value. A pattern of several lines needs
// Formatted.
//
//	Compose("contains(keys(var._1), _2)", model.Keyword("origins"), model.String("www"))
func Compose(pattern string, values ...model.Value) model.Code {
	lexed, _ := hclsyntax.LexExpression([]byte(pattern), "", hcl.InitialPos) // what is not HCL passes through
	tokens := make(hclwrite.Tokens, len(lexed))
	end := 0
	for i, token := range lexed {
		tokens[i] = &hclwrite.Token{Type: token.Type, Bytes: token.Bytes}
		if n := holeNumber(token); n >= 1 && n <= len(values) {
			tokens[i] = verbatim(Inline(values[n-1], nil))
		}
		tokens[i].SpacesBefore = token.Range.Start.Byte - end
		end = token.Range.End.Byte
	}
	return model.Code(tokens.Bytes())
}

// holeNumber returns n for the identifier _n, and 0 for any other token.
func holeNumber(token hclsyntax.Token) int {
	if token.Type != hclsyntax.TokenIdent || token.Bytes[0] != '_' {
		return 0
	}
	n, _ := strconv.Atoi(string(token.Bytes[1:]))
	return n
}

// When returns a value that is null unless a condition holds. It needs Formatted.
func When(condition string, v model.Value, order []string) model.Code {
	return Compose("_1 ? _2 : null", model.Code(condition), model.Code(Expression(v, order)))
}
