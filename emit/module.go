package emit

import (
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// Formatted is HCL.Document for blocks whose Code may span several lines, which
// it indents and aligns as fmt would.
func Formatted(comment string, blocks []Block) []byte {
	return hclwrite.Format(hclDocument(comment, blocks))
}

// When returns a value that is null unless a condition holds. It needs Formatted.
func When(condition string, v model.Value, order []string) model.Code {
	return model.Code(condition + " ? " + Expression(v, order) + " : null")
}

// LifecycleBlocks returns the lifecycle block, or none if it would be empty.
func LifecycleBlocks(settings model.Lifecycle, conditions []Block) []Block {
	return lifecycle(settings, conditions)
}

// Plural is the name of a collection of a type's objects, such as dns_records.
func Plural(typeName, prefix string) string {
	return localName(model.Address{Type: typeName, Name: "this"}, prefix)
}

// Sorted returns an object's keys in the order in which they are written.
func Sorted(object model.Object, order []string) []string { return sortedKeys(object, order) }
