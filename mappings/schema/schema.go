// Package schema reads the tables that describe a provider's resource types:
// what `providers schema -json` says, and what only the provider's source says.
// The tables are embedded, so that generating needs no Terraform. FromProvider
// and Table.Add build one at run time.
package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Table describes one release of one provider.
type Table struct {
	Source  string `json:"source"`
	Version string `json:"version"`
	// Resources are decoded one at a time, on demand, by Resource.
	Resources map[string]json.RawMessage `json:"resources"`
}

// Resource describes a resource type.
type Resource struct {
	// Version is the version of the schema, which a state records.
	Version  uint64    `json:"version,omitempty"`
	Identity *Identity `json:"identity,omitempty"`
	// NoImporter is known only for a table that was made with the provider's source.
	NoImporter bool `json:"no_importer,omitempty"`
	Deprecated bool `json:"deprecated,omitempty"`
	// Permissions are the read permissions of which any one gives access.
	Permissions []string `json:"permissions,omitempty"`
	// Attributes are keyed by dotted path, without indices.
	Attributes map[string]*Attribute `json:"attributes,omitempty"`
}

// Kind is one layer of an attribute's type.
type Kind string

// The kinds. Blocks and BlockSet are nested blocks, in order and in none.
const (
	String   Kind = "string"
	Number   Kind = "number"
	Bool     Kind = "bool"
	Dynamic  Kind = "dynamic"
	Object   Kind = "object"
	List     Kind = "list"
	Set      Kind = "set"
	Map      Kind = "map"
	Blocks   Kind = "blocks"
	BlockSet Kind = "blockset"
)

// Type is an attribute's kinds from the outside in, such as "map list string".
type Type string

// Kind is the outermost layer.
func (t Type) Kind() Kind {
	kind, _, _ := strings.Cut(string(t), " ")
	return Kind(kind)
}

// Element is the type of what a collection holds.
func (t Type) Element() Type {
	_, element, _ := strings.Cut(string(t), " ")
	return Type(element)
}

// Attribute describes an attribute or a nested block.
type Attribute struct {
	Type       Type `json:"type"`
	Required   bool `json:"required,omitempty"`
	Optional   bool `json:"optional,omitempty"`
	Computed   bool `json:"computed,omitempty"`
	Sensitive  bool `json:"sensitive,omitempty"`
	Deprecated bool `json:"deprecated,omitempty"`
	WriteOnly  bool `json:"write_only,omitempty"`

	// Nesting is set for a nested block. A single one has the type Object.
	Nesting tfjson.SchemaNestingMode `json:"nesting,omitempty"`
	// NestedType says that the attribute's objects have flags for each of their own attributes.
	NestedType bool `json:"nested_type,omitempty"`
	// MinItems and MaxItems bound the number of nested objects. Zero is no bound.
	MinItems uint64 `json:"min_items,omitempty"`
	MaxItems uint64 `json:"max_items,omitempty"`

	// JSON is the attribute's name in the API where that differs, or "-" if
	// the provider does not take it from the response.
	JSON string `json:"json,omitempty"`
	// JSONText marks a string that holds whatever JSON the API returns.
	JSONText bool `json:"json_text,omitempty"`
	// NotReadBack attributes are null after an import, whatever the API returns.
	NotReadBack bool `json:"not_read_back,omitempty"`
	// AbsentAsZero attributes are imported as their type's zero when the API omits them.
	AbsentAsZero bool `json:"absent_as_zero,omitempty"`
	// EmptyAsNull attributes are imported as null when the API returns them empty.
	EmptyAsNull bool            `json:"empty_as_null,omitempty"`
	Replaces    bool            `json:"replaces,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`

	Limits
}

// IsSingleBlock reports whether the attribute is a nested block whose value is one object.
func (a *Attribute) IsSingleBlock() bool { return a.Nesting != "" && a.Type.Kind() == Object }

// Limits are what the provider's validators demand of a value.
type Limits struct {
	// OneOf lists the accepted values as text. It, Min, Max and Pattern also apply to a list's elements.
	OneOf []string `json:"one_of,omitempty"`
	// CaseSensitive says that OneOf accepts no other case.
	CaseSensitive bool     `json:"case_sensitive,omitempty"`
	Min           *float64 `json:"min,omitempty"`
	Max           *float64 `json:"max,omitempty"`
	// MinSize and MaxSize count a string's bytes or a collection's elements. Zero is no bound.
	MinSize int `json:"min_size,omitempty"`
	MaxSize int `json:"max_size,omitempty"`
	// MaxAttributes is how many of an object's attributes may be set. Zero is no bound.
	MaxAttributes int    `json:"max_attributes,omitempty"`
	Pattern       string `json:"pattern,omitempty"`
	// Elements apply to each element of a list, a set or a map, and Keys to each key of a map.
	Elements *Limits `json:"elements,omitempty"`
	Keys     *Limits `json:"keys,omitempty"`
	// AnyOf are alternatives, of which a value must meet one.
	AnyOf []Limits `json:"any_of,omitempty"`

	// OnlyWith restricts the attribute to objects in which another has certain values.
	// NotWith forbids it in those, and RequiredWith requires it.
	OnlyWith     *Condition `json:"only_with,omitempty"`
	NotWith      *Condition `json:"not_with,omitempty"`
	RequiredWith *Condition `json:"required_with,omitempty"`
	// AlsoOnlyWith are further conditions like OnlyWith, each of which must hold.
	AlsoOnlyWith []Condition `json:"also_only_with,omitempty"`
	// ConflictsWith and AlsoRequires name, by paths as in a Condition, the attributes
	// that must not be set, and that must be, when this one is.
	ConflictsWith []string `json:"conflicts_with,omitempty"`
	AlsoRequires  []string `json:"also_requires,omitempty"`
	// ExactlyOneOf and AtLeastOneOf name the other attributes of a choice that this one is part of.
	ExactlyOneOf []string `json:"exactly_one_of,omitempty"`
	AtLeastOneOf []string `json:"at_least_one_of,omitempty"`
}

// Condition holds when the attribute at a dotted path has one of some values.
// The path starts at the resource and follows the elements that enclose the
// attribute being checked. The empty value stands for null.
type Condition struct {
	Path   string   `json:"path"`
	Values []string `json:"values"`
}

// Parse reads a table.
func Parse(data []byte) (*Table, error) {
	var table Table
	if err := json.Unmarshal(data, &table); err != nil {
		return nil, fmt.Errorf("reading a schema table: %w", err)
	}
	return &table, nil
}

// Add puts a type in the table, in place of any of that name.
func (t *Table) Add(name string, resource *Resource) error {
	data, err := json.Marshal(resource)
	if err != nil {
		return fmt.Errorf("storing the schema of %s: %w", name, err)
	}
	if t.Resources == nil {
		t.Resources = map[string]json.RawMessage{}
	}
	t.Resources[name] = data
	return nil
}

// Names returns the table's resource types in sorted order.
func (t *Table) Names() []string { return slices.Sorted(maps.Keys(t.Resources)) }

// Resource decodes the description of one type.
func (t *Table) Resource(name string) (*Resource, error) {
	data, ok := t.Resources[name]
	if !ok {
		return nil, fmt.Errorf("%s %s has no resource type %s", t.Source, t.Version, name)
	}
	var resource Resource
	if err := json.Unmarshal(data, &resource); err != nil {
		return nil, fmt.Errorf("reading the schema of %s: %w", name, err)
	}
	return &resource, nil
}

// TimePattern is the Pattern of a time. It stands for the check that the framework's type for times makes by itself.
const TimePattern = `^\d{4}-\d\d-\d\dT`
