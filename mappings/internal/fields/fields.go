// Package fields joins a resource's schema with the rules that its declaration
// adds, as the tree that every step of the engine walks.
package fields

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/limits"
	"github.com/import-infra/import-infra/mappings/internal/parallel"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Field is an attribute of the schema together with the rules declared for it.
// Each rule is documented in package mappings, under much the same name.
type Field struct {
	schema.Attribute
	// Path is dotted, and Name is its last part.
	Name, Path string
	Children   List
	// DefaultValue is the provider's default, or nil.
	DefaultValue model.Value
	Validator    *limits.Validator

	Omitted, OmittedIfZero, Kept, Offered bool
	AbsentAsDefault, Whole, JSONEncoded   bool
	Bulk                                  bool
	NullMeans                             model.Value
	// Extension is set for text that is kept in a file.
	Extension  string
	References []Reference
	// Meaning says what the ids in the attribute stand for, where they cannot be references.
	Meaning string

	Withheld   bool
	StandIn    string
	FindSecret secret.Finder
	// NamedBy is the attribute beside this one whose value is the name that FindSecret is given.
	NamedBy string
	// PlainType is the "type" of the objects in which this sensitive attribute is meant to be plain.
	PlainType string
}

// Target is an attribute that references may point at.
type Target struct{ Type, Attribute string }

// Reference declares that a field holds the value of a Target.
type Reference struct {
	Target
	// Within, if set, finds the values in longer text, as its first group.
	Within *regexp.Regexp
}

// Configurable reports whether the provider lets configuration give the attribute.
func (f *Field) Configurable() bool { return f.Required || f.Optional }

// Settable reports whether the attribute is one that this program writes and compares.
func (f *Field) Settable() bool {
	return f.Configurable() && !f.Omitted && (f.Path != "id" || f.Required)
}

// JSONName is the dotted field of the API's body that holds the attribute.
func (f *Field) JSONName() string { return cmp.Or(f.JSON, f.Name) }

// MayRefer reports whether the field, or one within it, is declared to refer to a target.
func (f *Field) MayRefer(to Target) bool {
	return slices.ContainsFunc(f.References, func(r Reference) bool { return r.Target == to }) ||
		slices.ContainsFunc(f.Children, func(child *Field) bool { return child.MayRefer(to) })
}

// List is the attributes of one object, in order of name.
type List []*Field

// Build returns the attributes of a resource, with no rule applied yet.
func Build(resource *schema.Resource) (List, error) {
	root := &Field{}
	byPath := map[string]*Field{"": root}
	for _, dotted := range slices.Sorted(maps.Keys(resource.Attributes)) {
		path := model.PathTo(dotted)
		last := len(path) - 1
		f := &Field{Attribute: *resource.Attributes[dotted], Path: dotted, Name: path[last].Name}
		if err := f.prepare(); err != nil {
			return nil, fmt.Errorf("%s: %w", dotted, err)
		}
		owner := byPath[path[:last].Dotted()]
		if owner == nil {
			return nil, fmt.Errorf("%s: the schema lacks the attribute that holds it", dotted)
		}
		owner.Children = append(owner.Children, f)
		byPath[dotted] = f
	}
	return root.Children, nil
}

func (f *Field) prepare() (err error) {
	if f.Sensitive {
		f.FindSecret = secret.Whole
	}
	f.Validator, err = limits.Compile(&f.Limits)
	if err == nil && f.Default != nil {
		f.DefaultValue, err = model.ParseJSON(string(f.Default))
	}
	return err
}

// Named returns the field with a name, or nil.
func (all List) Named(name string) *Field {
	i, found := slices.BinarySearchFunc(all, name, func(f *Field, name string) int { return cmp.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return all[i]
}

// At returns the last field that a path passes through, or nil, and whether the path ends there.
func (all List) At(path model.Path) (f *Field, exact bool) {
	for _, step := range path {
		exact = !step.Key && all.Named(step.Name) != nil
		if exact {
			f = all.Named(step.Name)
			all = f.Children
		}
	}
	return f, exact
}

// IsSet reports whether a collection's elements have no order.
func IsSet(t schema.Type) bool { return t.Kind() == schema.Set || t.Kind() == schema.BlockSet }

// IsBlocks reports whether a collection's elements are written as nested blocks.
func IsBlocks(t schema.Type) bool { return t.Kind() == schema.Blocks || t.Kind() == schema.BlockSet }

// SortedSet returns a set's elements without repeats, in an order that depends on their values alone.
// Elements that a snapshot has made alike by removing their secrets are no repeats.
func SortedSet(elements model.List) model.List {
	type spelt struct {
		text    string
		element model.Value
	}
	all := parallel.Map(elements, func(i int, element model.Value) spelt {
		text := model.JSON(element)
		if strings.Contains(text, secret.Redacted) {
			text += strconv.Itoa(i)
		}
		return spelt{text, element}
	})
	slices.SortFunc(all, func(a, b spelt) int { return strings.Compare(a.text, b.text) })
	all = slices.CompactFunc(all, func(a, b spelt) bool { return a.text == b.text })
	sorted := make(model.List, len(all))
	for i := range all {
		sorted[i] = all[i].element
	}
	return sorted
}

// Zero returns the zero value of a type. A dynamic type has none.
func Zero(t schema.Type) model.Value {
	switch t.Kind() {
	case schema.String:
		return model.String("")
	case schema.Number:
		return model.Int(0)
	case schema.Bool:
		return model.Bool(false)
	case schema.Object, schema.Map:
		return model.Object{}
	case schema.Dynamic:
		return nil
	}
	return model.List{}
}
