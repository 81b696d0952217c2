// Package limits checks a value as a provider's validators would.
package limits

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Validator checks values against the limits of one attribute.
type Validator struct {
	schema.Limits
	pattern        *regexp.Regexp
	elements, keys *Validator
	anyOf          []*Validator
}

// Compile returns the validator for some limits, or nil for nil. It fails on a pattern that does not compile.
func Compile(demanded *schema.Limits) (*Validator, error) {
	if demanded == nil {
		return nil, nil
	}
	l := &Validator{Limits: *demanded}
	var patternErr, elementsErr, keysErr error
	if l.Pattern != "" {
		l.pattern, patternErr = regexp.Compile(l.Pattern)
	}
	l.elements, elementsErr = Compile(l.Elements)
	l.keys, keysErr = Compile(l.Keys)
	for _, alternative := range l.AnyOf {
		compiled, err := Compile(&alternative)
		if err != nil {
			return nil, err
		}
		l.anyOf = append(l.anyOf, compiled)
	}
	return l, errors.Join(patternErr, elementsErr, keysErr)
}

// Accepts reports whether configuration may give a literal, going by the literal and
// its elements alone. A nil Validator accepts anything, and every Validator accepts null.
func (l *Validator) Accepts(v model.Value) bool {
	if l == nil {
		return true
	}
	if len(l.anyOf) > 0 && !slices.ContainsFunc(l.anyOf, func(one *Validator) bool { return one.Accepts(v) }) {
		return false
	}
	switch v := v.(type) {
	case model.List:
		refused := func(element model.Value) bool { return !l.acceptsScalar(element) || !l.elements.Accepts(element) }
		return l.acceptsSize(len(v)) && !slices.ContainsFunc(v, refused)
	case model.Object:
		for key, member := range v {
			if !l.keys.Accepts(model.String(key)) || !l.elements.Accepts(member) {
				return false
			}
		}
		return l.acceptsSize(len(v))
	case model.String:
		// A snapshot's mark says nothing of the secret that stood there.
		return strings.Contains(string(v), secret.Redacted) || (l.acceptsSize(len(v)) && l.acceptsScalar(v))
	}
	return l.acceptsScalar(v)
}

func (l *Validator) acceptsSize(size int) bool {
	return size >= l.MinSize && (l.MaxSize == 0 || size <= l.MaxSize)
}

func (l *Validator) acceptsScalar(v model.Value) bool {
	switch v := v.(type) {
	case model.Number:
		inRange := (l.Min == nil || v.Float() >= *l.Min) && (l.Max == nil || v.Float() <= *l.Max)
		return inRange && l.allows(func(allowed string) bool { return model.Equal(v, model.Number(allowed)) })
	case model.String, model.Bool:
		text := model.Text(v)
		return (l.pattern == nil || l.pattern.MatchString(text)) && l.allows(func(allowed string) bool {
			return allowed == text || (!l.CaseSensitive && strings.EqualFold(allowed, text))
		})
	}
	return true
}

func (l *Validator) allows(matches func(allowed string) bool) bool {
	return len(l.OneOf) == 0 || slices.ContainsFunc(l.OneOf, matches)
}
