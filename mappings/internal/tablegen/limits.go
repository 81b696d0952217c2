package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings/schema"
)

var errUnknownValidator = errors.New("this generator does not understand the validator; " +
	"teach it in limits.go, or list it in knownGaps with the reason")

// knownGaps are the validators that the table leaves out, each with the reason why that is safe enough.
var knownGaps = map[string]string{
	"AllowedSubtypes":         "it refuses only kinds of value that the API does not return",
	"runWorkerFirstValidator": "it refuses only kinds of value that the API does not return",
	"ResourcesValidator":      "it demands JSON, and the attribute is the API's own JSON",
	"ValidateContentSHA256":   "it checks an attribute that the API does not return, and that is never written",
	"ipv6Validator":           "the declaration of cloudflare_access_rule writes the long form that it demands",
	"ipValidator":             "the declaration of cloudflare_list holds what it refuses",
	"ListValidator":           "the declaration of cloudflare_list holds the hostnames that it refuses",
}

// patternFor returns the pattern that accepts the same as one of the provider's own validators, or "".
func (p *goPackage) patternFor(validator string) string {
	switch validator {
	case "SourceUrlValidator": // a URL, its scheme optional, with a well-escaped path
		return `^(https?://[^/?#]*|[^/?#]*[^:/?#])?/([^%?#]|%[0-9A-Fa-f]{2})*([?#]|$)`
	case "cidrValidator": // no range, or one of certain lengths
		four := p.constants(p.elements(ast.NewIdent("validIPv4Prefixes")))
		six := p.constants(p.elements(ast.NewIdent("validIPv6Prefixes")))
		if four != nil && six != nil {
			return `^[^/]*$|^[^:]*/(` + strings.Join(four, "|") + `)$|:.*/(` + strings.Join(six, "|") + `)$`
		}
	}
	return ""
}

// addLimits records the validators in a slice literal. at is the dotted path of their attribute.
func (p *goPackage) addLimits(into *schema.Limits, at string, validators ast.Expr) error {
	if validators == nil {
		return nil
	}
	literal, ok := p.resolve(validators).(*ast.CompositeLit)
	if !ok {
		return fmt.Errorf("%s: %w", types.ExprString(validators), errUnknownValidator)
	}
	for _, validator := range literal.Elts {
		if !p.addValidator(into, at, validator) {
			return fmt.Errorf("%s: %w", types.ExprString(validator), errUnknownValidator)
		}
	}
	return nil
}

// addElementLimits records the validators of each object in a collection.
func (p *goPackage) addElementLimits(into *schema.Limits, validators ast.Expr) error {
	if validators == nil {
		return nil
	}
	into.Elements = cmp.Or(into.Elements, &schema.Limits{})
	return p.addLimits(into.Elements, "", validators)
}

// addValidator reports whether it has recorded all that a validator demands, or knows it as a gap.
// at is empty for an element, a key or an alternative, which may name no other attribute.
func (p *goPackage) addValidator(into *schema.Limits, at string, validator ast.Expr) bool {
	name, arguments := called(validator)
	switch {
	case knownGaps[name] != "":
		return true
	case p.patternFor(name) != "" && into.Pattern == "":
		into.Pattern = p.patternFor(name)
		return true
	case name == "All":
		return p.addEach(into, at, arguments)
	case name == "Any" && into.AnyOf == nil:
		into.AnyOf = make([]schema.Limits, len(arguments))
		for i, alternative := range arguments {
			if !p.addValidator(&into.AnyOf[i], "", alternative) {
				return false
			}
		}
		return true
	case name == "KeysAre":
		into.Keys = cmp.Or(into.Keys, &schema.Limits{})
		return p.addEach(into.Keys, "", arguments)
	case strings.HasPrefix(name, "Value") && strings.HasSuffix(name, "sAre"):
		into.Elements = cmp.Or(into.Elements, &schema.Limits{})
		return p.addEach(into.Elements, "", arguments)
	}
	return len(arguments) > 0 &&
		(p.addValueLimit(into, name, arguments) || (at != "" && p.addCombination(into, at, name, arguments)))
}

func (p *goPackage) addEach(into *schema.Limits, at string, validators []ast.Expr) bool {
	return !slices.ContainsFunc(validators, func(one ast.Expr) bool { return !p.addValidator(into, at, one) })
}

// addValueLimit records a validator that looks at one value alone.
func (p *goPackage) addValueLimit(into *schema.Limits, name string, arguments []ast.Expr) bool {
	switch name {
	case "OneOf", "OneOfCaseInsensitive", "Equals":
		if into.OneOf != nil {
			return false
		}
		into.OneOf = p.constants(arguments)
		into.CaseSensitive = name == "OneOf" && p.numbers(arguments) == nil
		return into.OneOf != nil
	case "RegexMatches":
		_, source := called(p.resolve(arguments[0]))
		pattern := p.constants(source)
		if into.Pattern != "" || len(pattern) != 1 {
			return false
		}
		into.Pattern = pattern[0]
		return true
	}
	bounds := p.numbers(arguments)
	return bounds != nil && addBounds(into, name, bounds[0], bounds[len(bounds)-1])
}

func addBounds(into *schema.Limits, name string, first, last float64) bool {
	switch name {
	case "Between":
		into.Min, into.Max = &first, &last
	case "AtLeast":
		into.Min = &first
	case "AtMost":
		into.Max = &last
	case "LengthBetween", "SizeBetween":
		into.MinSize, into.MaxSize = int(first), int(last)
	case "LengthAtLeast", "SizeAtLeast":
		into.MinSize = int(first)
	case "LengthAtMost", "SizeAtMost":
		into.MaxSize = int(last)
	case "ObjectSizeAtMost":
		into.MaxAttributes = int(last)
	default:
		return false
	}
	return true
}

// numbers are the values of numeric constants. It is nil if any is not one.
func (p *goPackage) numbers(exprs []ast.Expr) []float64 {
	var numbers []float64
	for _, text := range p.constants(exprs) {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
