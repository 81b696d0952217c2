package mappings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// refuses describes a live value if the provider's validators would not accept
// it in configuration, and is empty otherwise.
func (f *field) refuses(v model.Value, at place) string {
	if condition := f.OnlyWith; condition != nil {
		if other := at.lookUp(condition.Path); !slices.Contains(condition.Values, other) {
			return fmt.Sprintf("it when %s is %q", condition.Path, other)
		}
	}
	if f.accepts(v) {
		return ""
	}
	if at.findSecret != nil {
		return "its value"
	}
	return Describe(v)
}

func (f *field) accepts(v model.Value) bool {
	switch v := v.(type) {
	case model.List:
		return len(v) >= f.MinSize && !slices.ContainsFunc(v, func(element model.Value) bool { return !f.acceptsScalar(element) })
	case model.Object:
		return len(v) >= f.MinSize
	case model.String:
		return len(v) >= f.MinSize && f.acceptsScalar(v)
	}
	return f.acceptsScalar(v)
}

func (f *field) acceptsScalar(v model.Value) bool {
	switch v := v.(type) {
	case model.Number:
		inRange := (f.Min == nil || v.Float() >= *f.Min) && (f.Max == nil || v.Float() <= *f.Max)
		return inRange && f.allows(func(allowed string) bool { return model.Equal(v, model.Number(allowed)) })
	case model.String, model.Bool:
		text := model.Text(v)
		return (f.pattern == nil || f.pattern.MatchString(text) || strings.Contains(text, Redacted)) &&
			f.allows(func(allowed string) bool { return strings.EqualFold(allowed, text) })
	}
	return true
}

func (f *field) allows(matches func(allowed string) bool) bool {
	return len(f.OneOf) == 0 || slices.ContainsFunc(f.OneOf, matches)
}

// lookUp finds the attribute at a schema path, within the elements that enclose the place.
func (at place) lookUp(path string) string {
	for _, o := range slices.Backward(at.owners) {
		if o.field == nil {
			return o.values.Text(path)
		}
		if rest, inside := strings.CutPrefix(path, o.field.path+"."); inside {
			return o.values.Text(rest)
		}
	}
	return ""
}
