// Package limits checks a value as a provider's validators would.
package limits

import (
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
	pattern *regexp.Regexp
}

// Compile returns the validator for some limits. It fails on a pattern that does not compile.
func Compile(demanded schema.Limits) (*Validator, error) {
	validator := &Validator{Limits: demanded}
	var err error
	if demanded.Pattern != "" {
		validator.pattern, err = regexp.Compile(demanded.Pattern)
	}
	return validator, err
}

// Accepts reports whether configuration may give a literal. It does not look at other attributes.
func (l *Validator) Accepts(v model.Value) bool {
	switch v := v.(type) {
	case model.List:
		refused := func(element model.Value) bool { return !l.acceptsScalar(element) }
		return len(v) >= l.MinSize && !slices.ContainsFunc(v, refused)
	case model.Object:
		return len(v) >= l.MinSize
	case model.String:
		return len(v) >= l.MinSize && l.acceptsScalar(v)
	}
	return l.acceptsScalar(v)
}

func (l *Validator) acceptsScalar(v model.Value) bool {
	switch v := v.(type) {
	case model.Number:
		inRange := (l.Min == nil || v.Float() >= *l.Min) && (l.Max == nil || v.Float() <= *l.Max)
		return inRange && l.allows(func(allowed string) bool { return model.Equal(v, model.Number(allowed)) })
	case model.String, model.Bool:
		text := model.Text(v)
		return (l.pattern == nil || l.pattern.MatchString(text) || strings.Contains(text, secret.Redacted)) &&
			l.allows(func(allowed string) bool { return strings.EqualFold(allowed, text) })
	}
	return true
}

func (l *Validator) allows(matches func(allowed string) bool) bool {
	return len(l.OneOf) == 0 || slices.ContainsFunc(l.OneOf, matches)
}
