package limits

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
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
		rest, inside := strings.CutPrefix(path, owner.Path+".")
		if inside || owner.Path == "" {
			return owner.Values.At(rest)
		}
	}
	return nil
}
