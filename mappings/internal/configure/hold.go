package configure

import (
	"cmp"

	"github.com/import-infra/import-infra/mappings/model"
)

// Hold is a change that the provider would plan for an object whatever is written.
type Hold struct {
	// Attribute is dotted. It is empty for a hold on the object as a whole.
	Attribute string
	// From and To are the imported and the planned value, as Describe shows them.
	From, To string
	// Reason explains a hold that is not a change from one value to another.
	Reason string
}

// String is the hold as reports and the lock file give it.
func (h Hold) String() string {
	text := cmp.Or(h.Reason, h.From+" -> "+h.To)
	if h.Attribute == "" {
		return text
	}
	return h.Attribute + ": " + text
}

// Describe shows a value briefly in a message. A value with a variable in it is not shown.
func Describe(v model.Value) string {
	const longest = 60
	if model.Holds[model.Variable](v) {
		return "(sensitive)"
	}
	text := []rune(model.JSON(v))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
