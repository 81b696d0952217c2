package mappings

import (
	"net/netip"
	"regexp"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Starter says what a starter module must know of a platform beyond its types.
// Every field is optional: without any, a module holds all that was read.
type Starter struct {
	// Subject is the kind of root that a module stands for, when the scope has one.
	Subject *Subject
	// OwnerPattern matches the id of an account.
	OwnerPattern string

	// Outside gives the reason why no module can create an object, or "".
	Outside func(*Item) string
	// Owned gives the reason why an object is its owner's alone, or "". It is no
	// part of the baseline, and only a call that adopts the source passes it in.
	Owned func(*Item) string
	// Key replaces an identity that holds an origin's address or an owner's token.
	Key func(*Item) string
	// Origin reports whether the attribute at a dotted path holds an origin's address.
	Origin func(item *Item, attribute string) bool
	// Assigned reports whether the text at a path is one that the platform made
	// up, and would make up again. It is left out.
	Assigned func(item *Item, at model.Path, text string) bool
	// Portable reports whether a reference to something outside the module means
	// the same to every caller. If nil, those do that hold no opaque id.
	Portable func(Referent) bool
	// Parts names, by type, a list of objects that each work without the others.
	Parts map[string]Parts
	// Guards returns the preconditions of a module. They must hold for the items.
	Guards func(items []*Item) []Guard

	// OffersAll says that a module passes on every attribute of its types. Otherwise it
	// passes on those that the source sets, and those declared with Offer.
	OffersAll bool
	// OnlyForImport reports whether an attribute is ignored only because an import leaves it empty.
	// A module that adopts nothing does not ignore it, so that its callers' edits take effect.
	OnlyForImport func(*Item, model.Ignored) bool
	// Essence returns the part of an object's attributes that makes it what it is, or null. An
	// object is in the baseline of several sources only if most of them have it with one essence.
	// The type of a part is its parent's, an underscore and its Noun.
	Essence func(typeName string, attributes model.Object) model.Value
	// Operands finds the literals in text, if the attribute at a dotted path holds
	// an expression in the platform's own language.
	Operands func(attribute, text string) (operands []Operand, isExpression bool)

	// UniqueNames returns the finder of the items' names that a second copy could not have.
	UniqueNames func(items []*Item) NameFinder
	// Ranges returns the address ranges that an object occupies.
	Ranges func(*Item) []Range
	// Domain returns the domain that an object is authoritative for, or "". It is for
	// a platform without a Subject.
	Domain func(*Item) string
}

// Operand is a literal in an expression, as text[Start:End].
type Operand struct {
	Start, End int
	// Field is what the expression compares it with, or "".
	Field string
}

// NameFinder returns the offsets, in order, at which a unique name begins in the text
// at a path of an item. A module puts its caller's prefix there.
type NameFinder func(item *Item, at model.Path, text string) []int

// Range is an address range, in the attribute that holds it.
type Range struct {
	Prefix    netip.Prefix
	Attribute string
	// Assigned says that the platform chose it, and will choose another for a copy.
	Assigned bool
}

// Subject is a kind of root that is named by a domain. A module creates one, or
// is given one, and each root of the kind is a source of its own.
type Subject struct {
	// Kind is the kind of root, and Type the resource type that creates one.
	Kind, Type string
	IDPattern  string
	// Attributes are those that make it the caller's, from var.domain and var.account_id.
	Attributes model.Object
	// Outputs describes the attributes that callers need, by name.
	Outputs map[string]string
	// Ready is what a new one does not yet meet. Its code reads the resource as "it".
	Ready Condition
}

// Parts is an ordered list of objects within a resource, which a module lets its
// callers add to, override and remove one by one.
type Parts struct {
	// Attribute holds the list, and Noun is what one element is called.
	Attribute, Noun string
	// Names are the attributes that may name an element, best first.
	Names []string
}

// Condition is a test in HCL, with the message for when it fails.
type Condition struct {
	Test    model.Code
	Message model.Value
}

// Guard is a precondition on each entry of a type. Its code reads each.value,
// the module's inputs, and its Locals.
type Guard struct {
	Type string
	// Name says what it refuses, as an HCL name.
	Name string
	Condition
	// Locals may read the entries, as the local value named like their input.
	Locals model.Object
	// Refused are entries that fail it, for the module's own tests.
	Refused model.Object
}

// Referent is what a reference names. For an id in an attribute that is not
// declared as one, Type is what the attribute is called after.
type Referent struct {
	Type, Attribute, Value string
	// Item is the object, if it was read.
	Item *Item
}

// Field is an attribute of a type, as the schema and the declaration have it.
type Field struct {
	schema.Attribute
	// Path is dotted, and Name is its last part.
	Name, Path string
	// Settable fields are those that configuration may give.
	Settable bool
	Links    []Link
	Children []*Field
}

// Link is a declared reference to an attribute of a type.
type Link struct {
	Type, Attribute string
	// Within, if set, finds the references in longer text, as its first group.
	Within *regexp.Regexp
}

// FieldsOf returns a type's attributes, in order of name.
func (c *Catalog) FieldsOf(t *Type) ([]*Field, error) {
	compiled, err := c.compile(t)
	if err != nil {
		return nil, err
	}
	return exportFields(compiled.fields), nil
}

func exportFields(all fields.List) []*Field {
	exported := make([]*Field, len(all))
	for i, f := range all {
		exported[i] = &Field{
			Attribute: f.Attribute, Name: f.Name, Path: f.Path, Settable: f.Settable(),
			Children: exportFields(f.Children),
		}
		for _, r := range f.References {
			exported[i].Links = append(exported[i].Links, Link{Type: r.Type, Attribute: r.Attribute, Within: r.Within})
		}
	}
	return exported
}
