package mappings

import (
	"regexp"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

// Rules amend a type's attributes, by dotted path without indices or map keys.
type Rules map[string][]Rule

// Rule says one thing about an attribute that the schema table does not. A rule
// about strings applies to every string that the attribute holds.
type Rule func(*field)

// Omit leaves out an attribute that the provider derives or keeps by itself.
func Omit(f *field) { f.Omitted = true }

// OmitEmpty leaves out an attribute that holds nothing but zeros, where the
// provider takes that to be the same as absent.
func OmitEmpty(f *field) { f.OmittedIfZero = true }

// Keep writes an attribute even when it equals the default.
func Keep(f *field) { f.Kept = true }

// Offer makes a for_each block pass on an attribute that people commonly add.
func Offer(f *field) { f.Offered = true }

// AbsentAsDefault says that the provider's own code imports a missing value as the default.
func AbsentAsDefault(f *field) { f.AbsentAsDefault = true }

// ReadBack says that the provider's own code restores an attribute on import.
func ReadBack(f *field) { f.NotReadBack = false }

// NotReadBack says that an attribute is null after an import. It is then
// written in full, and named in ignore_changes.
func NotReadBack(f *field) { f.NotReadBack = true }

// Whole says that every field under an attribute is the user's configuration,
// so that one which the schema lacks deserves a warning.
func Whole(f *field) { f.Whole = true }

// Bulk is for a collection that may have very many objects. An item's body, Values and Attributes then
// share each object that is the same in them, so Adjust must replace such an object, and not change it.
// Respell must leave the collection alone.
func Bulk(f *field) { f.Bulk = true }

// Withheld marks a secret that exists although the API does not return it.
func Withheld(f *field) { f.Withheld = true }

// JSONEncoded writes a string of JSON as jsonencode of readable HCL. It suits
// only an attribute that the provider compares by meaning.
func JSONEncoded(f *field) { f.JSONEncoded = true }

// JSONText says that the provider's own code keeps the attribute's JSON as text, byte for byte.
func JSONText(f *field) { f.JSONText = true }

// NullMeans gives a required attribute the value that says the same as the API's
// null. It is then written, and named in ignore_changes, and the object is not held.
func NullMeans(value model.Value) Rule { return func(f *field) { f.NullMeans = value } }

// Secret marks a secret that the schema does not.
func Secret(f *field) { f.FindSecret = secret.Whole }

// SecretFinder locates the secret in a string, as text[start:end]; an empty
// range means none. name is the nearest map key, or else the attribute's name.
type SecretFinder func(name, text string) (start, end int)

// SecretIf marks the secrets that a finder sees. On an attribute that the schema
// marks sensitive, it narrows which values are.
func SecretIf(find SecretFinder) Rule { return func(f *field) { f.FindSecret = secret.Finder(find) } }

// SecretIfNamedBy marks the secrets in the value of a header or a parameter whose
// name stands in another attribute of the same object.
func SecretIfNamedBy(attribute string) Rule {
	return func(f *field) {
		f.FindSecret = secret.ByName
		f.NamedBy = attribute
	}
}

// PlainIn makes an attribute that the schema marks sensitive a plain value in objects whose
// "type" is plainType, unless it or its name looks like a credential. The name is the map key
// on the way to it or, if namedBy is given, that attribute of the same object.
func PlainIn(plainType, namedBy string) Rule {
	return func(f *field) {
		f.PlainType = plainType
		f.NamedBy = namedBy
	}
}

// StandIn names the fake value for a required attribute that the API withholds,
// where the usual one would not pass the provider's validators.
func StandIn(text string) Rule {
	return func(f *field) {
		f.Withheld = true
		f.StandIn = text
	}
}

// From names the dotted field of the body that holds the attribute.
func From(name string) Rule { return func(f *field) { f.JSON = name } }

// Default gives the provider's default, where the table lacks it. nil removes one.
func Default(value model.Value) Rule { return func(f *field) { f.DefaultValue = value } }

// InFile keeps the attribute's text in a file with the extension, under files/.
func InFile(extension string) Rule { return func(f *field) { f.Extension = extension } }

// Refers declares that the attribute holds the id of an object of a type.
func Refers(typeName string) Rule { return RefersBy(typeName, "id") }

// RefersBy declares that the attribute holds another attribute of an object of a type.
func RefersBy(typeName, attribute string) Rule { return RefersWithin(nil, typeName, attribute) }

// RefersWithin is RefersBy for references inside longer text: the first group
// of each match of the pattern is one.
func RefersWithin(pattern *regexp.Regexp, typeName, attribute string) Rule {
	return func(f *field) {
		target := fields.Target{Type: typeName, Attribute: attribute}
		f.References = append(f.References, fields.Reference{Target: target, Within: pattern})
	}
}
