package drift

import (
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// mostElements is how many elements of a list a finding's values show.
const mostElements = 20

// shownValues returns what configuration would say of an object, without its secrets and the places that a state marks.
func shownValues(item *mappings.Item, sensitive []model.Path) model.Object {
	values := item.Chosen()
	for name, watched := range item.Watched {
		if !model.IsZero(watched) {
			values[name] = watched
		}
	}
	return withoutSensitive(values, sensitive)
}

// withoutSensitive spells values for a report, and changes them as it does so.
func withoutSensitive(values model.Object, sensitive []model.Path) model.Object {
	for name, value := range values {
		if slices.ContainsFunc(sensitive, model.Path{}.Attribute(name).Overlaps) {
			values[name] = model.Variable{}
			continue
		}
		values[name] = shortened(value)
	}
	shown, _ := model.MapLeaves(literal(values), nil, withoutCredentials).(model.Object)
	return shown
}

// withoutCredentials masks what is spelt like a credential in an attribute that is not declared to hold any.
func withoutCredentials(_ model.Path, v model.Value) model.Value {
	text, _ := v.(model.String)
	start, end := mappings.SecretByName("", string(text))
	if end <= start {
		return v
	}
	return text[:start] + report.Masked + text[end:]
}

func shortened(v model.Value) model.Value {
	list, isList := v.(model.List)
	if !isList || len(list) <= mostElements {
		return v
	}
	rest := model.String(fmt.Sprintf("(and %d more)", len(list)-mostElements))
	return append(slices.Clone(list[:mostElements]), rest)
}

// literal returns a value as JSON can spell it, with a mask for each secret and a note for each file.
func literal(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Variable:
		return model.String(report.Masked)
	case model.File:
		return model.String(fmt.Sprintf("(a file of %d bytes)", len(v.Content)))
	case model.Template:
		text := ""
		for _, part := range v {
			text += model.Text(literal(part))
		}
		return model.String(text)
	case model.Call:
		if len(v.Arguments) == 1 { // such as jsonencode
			return literal(v.Arguments[0])
		}
		return literal(v.Arguments)
	case model.Blocks:
		return literal(model.List(v))
	}
	return model.MapMembers(v, literal)
}
