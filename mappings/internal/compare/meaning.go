package compare

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

func (c *comparer) absent(v model.Value) bool {
	return v == nil || (c.live.ZeroIsAbsent && model.IsZero(v))
}

// stateMayLack reports whether the expected side may lack an attribute that has a value.
func (c *comparer) stateMayLack(f *fields.Field, at position) bool {
	if c.expected.Observed {
		return f.Withheld
	}
	return f.NotReadBack || f.Withheld || (f.Required && !c.live.ZeroIsAbsent) ||
		slices.ContainsFunc(c.live.Ignored, func(ignored model.Ignored) bool { return at.live.Within(ignored.Path) })
}

// apiMayOmit reports whether the API may leave out an attribute that has a value.
func (c *comparer) apiMayOmit(f *fields.Field, at position) bool {
	if c.expected.Observed {
		return false
	}
	return f.NotReadBack || f.Withheld || f.JSON == "-" || at.Sensitive ||
		(!c.live.ZeroIsAbsent && (f.Required || !model.IsZero(f.DefaultValue)))
}

// oneSided reports whether only one of a state and the API is likely to hold an attribute.
func (c *comparer) oneSided(f *fields.Field) bool {
	return !c.expected.Observed && (f.NotReadBack || f.Withheld || f.Sensitive || f.JSON == "-")
}

// sameAsAbsent reports whether a value says no more than leaving its attribute out.
func (c *comparer) sameAsAbsent(v model.Value, f *fields.Field, at position) bool {
	object, isObject := v.(model.Object)
	switch {
	case v == nil || v == Unknown || model.Equal(v, f.DefaultValue):
		return true
	case isObject && f.Type.Kind() == schema.Object:
		// An object whose type has no attributes says something by being there.
		return len(f.Children) > 0 && !slices.ContainsFunc(f.Children, func(child *fields.Field) bool {
			return child.Settable() && !c.oneSided(child) &&
				!c.sameAsAbsent(object[child.Name], child, at.attribute(child))
		})
	case !model.IsZero(f.DefaultValue):
		return false
	}
	_, isList := v.(model.List)
	return model.IsEmpty(v) || (model.IsZero(v) && !isList && (!at.whole || f.OmittedIfZero || c.live.ZeroIsAbsent))
}

// sameScalar reports whether two values that are not equal are spellings of one scalar.
func (c *comparer) sameScalar(want, got model.Value, f *fields.Field, t schema.Type) bool {
	a, b := model.Text(want), model.Text(got)
	switch {
	case a == "" || b == "":
		return false
	case norm.NFC.String(a) == norm.NFC.String(b): // Terraform normalises text, and converts between it and numbers
		return true
	case f.JSONText || f.JSONEncoded || t.Kind() == schema.Number:
		x, errX := model.ParseJSON(a)
		y, errY := model.ParseJSON(b)
		return errX == nil && errY == nil && model.Equal(x, y)
	case !freeText[f.Name] && PlainAddress(a) == PlainAddress(b):
		return true
	}
	return c.live.SameText != nil && c.live.SameText(f.Path, a, b)
}

// isMaskOf reports whether masked hides its secret, and is otherwise the same as other.
func (at position) isMaskOf(masked, other model.Value) bool {
	text, isText := masked.(model.String)
	if !isText || other == nil {
		return false
	}
	if text == secret.StandIn || (text == "" && at.Sensitive) {
		return true
	}
	start, end := at.SecretIn(string(text))
	if last := strings.LastIndex(string(text), secret.Redacted); last >= 0 {
		end = last + len(secret.Redacted)
	} else if !at.IsMasked(text) {
		return false
	}
	whole := model.Text(other)
	return strings.HasPrefix(whole, string(text[:start])) && strings.HasSuffix(whole, string(text[end:]))
}

// droppedByReshape reports whether the API returned a value that the type's Reshape
// then dropped, such as one of two that conflict. A state may hold it all the same.
func (c *comparer) droppedByReshape(at position) bool {
	if c.expected.Observed || at.InSet {
		return false
	}
	inBody := slices.Clone(at.live)
	for i := range inBody {
		if f, exact := c.live.Fields.At(at.live[:i+1]); exact {
			inBody[i].Name = f.JSONName()
		}
	}
	body, _ := c.body() // an object that comes from a state has none
	return !model.IsZero(inBody.In(body))
}
