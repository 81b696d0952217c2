package limits

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Owners are the objects that enclose a value, outermost first. A validator
// finds the other attributes that it names in them.
type Owners []Owner

// Owner is an object, and the dotted path of its attribute. The resource's own path is empty.
type Owner struct {
	Path   string
	Values model.Object
}

// Enter returns the owners of what an object holds.
func (o Owners) Enter(path string, values model.Object) Owners {
	return append(slices.Clip(o), Owner{path, values})
}

// At returns the attribute at a dotted path from the resource. In a collection
// it takes the element that is among the owners.
func (o Owners) At(path string) model.Value {
	for _, owner := range slices.Backward(o) {
		if owner.Path == "" {
			return owner.Values.At(path)
		}
		if rest, inside := strings.CutPrefix(path, owner.Path); inside && strings.HasPrefix(rest, ".") {
			return owner.Values.At(rest[1:])
		}
	}
	return nil
}

// given returns the paths at which configuration has a value.
func (o Owners) given(paths []string) []string {
	var given []string
	for _, path := range paths {
		if o.At(path) != nil {
			given = append(given, path)
		}
	}
	return given
}

func (o Owners) meet(condition *schema.Condition) bool {
	return condition != nil && slices.Contains(condition.Values, model.Text(o.At(condition.Path)))
}

func (o Owners) describe(condition *schema.Condition) string {
	return fmt.Sprintf("when %s is %q", condition.Path, model.Text(o.At(condition.Path)))
}

// Condition says when the provider refuses the attribute, if OnlyWith does not hold, and is empty otherwise.
func (l *Validator) Condition(in Owners) string {
	if l.OnlyWith == nil || in.meet(l.OnlyWith) {
		return ""
	}
	return in.describe(l.OnlyWith)
}

// Combination says why the provider refuses an attribute, or its absence, beside the
// rest of a finished configuration. It is empty if the provider does not.
func (l *Validator) Combination(v model.Value, in Owners) string {
	if v == nil {
		return l.absence(in)
	}
	if others := in.given(slices.Concat(l.ConflictsWith, l.ExactlyOneOf)); len(others) > 0 {
		return "the provider refuses it together with " + others[0]
	}
	for _, other := range l.AlsoRequires {
		if in.At(other) == nil {
			return "the provider refuses it without " + other
		}
	}
	if in.meet(l.NotWith) {
		return "the provider refuses it " + in.describe(l.NotWith)
	}
	for _, condition := range l.AlsoOnlyWith {
		if !in.meet(&condition) {
			return "the provider refuses it " + in.describe(&condition)
		}
	}
	if most := l.exceededAttributes(v); most > 0 {
		return fmt.Sprintf("the provider refuses an object with more than %d of its attributes", most)
	}
	return ""
}

func (l *Validator) absence(in Owners) string {
	if in.meet(l.RequiredWith) {
		return "the provider requires it " + in.describe(l.RequiredWith)
	}
	if len(l.ExactlyOneOf) > 0 && len(in.given(l.ExactlyOneOf)) != 1 {
		return "the provider requires either it or " + strings.Join(l.ExactlyOneOf, " or ")
	}
	if len(l.AtLeastOneOf) > 0 && len(in.given(l.AtLeastOneOf)) == 0 {
		return "the provider requires it or " + strings.Join(l.AtLeastOneOf, " or ")
	}
	return ""
}

// exceededAttributes returns the MaxAttributes that an object, or one in a list, goes over, or 0.
func (l *Validator) exceededAttributes(v model.Value) int {
	if l == nil {
		return 0
	}
	if object, ok := v.(model.Object); ok && len(object) > l.MaxAttributes {
		return l.MaxAttributes
	}
	elements, _ := v.(model.List)
	for _, element := range elements {
		if most := l.elements.exceededAttributes(element); most > 0 {
			return most
		}
	}
	return 0
}
