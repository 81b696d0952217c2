package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Place is where in a resource a value stands, with what it inherits from the
// attributes around it. The zero Place is the resource itself.
type Place struct {
	Path model.Path
	// InSet says that the path leads through a set, which ignore_changes cannot enter.
	InSet bool
	// Sensitive says that the schema marks this attribute or one that encloses it.
	Sensitive bool
	// FindSecret is the finder of the nearest attribute that has one.
	FindSecret secret.Finder
	// given is the name that an attribute beside this one gives it.
	given string
}

// Attribute returns the place of one of an object's attributes.
func (at Place) Attribute(f *Field) Place {
	at.Path = at.Path.Attribute(f.Name)
	at.Sensitive = at.Sensitive || f.Sensitive
	if f.FindSecret != nil {
		at.FindSecret = f.FindSecret
	}
	return at
}

// NamedIn returns the place of an attribute with the name that its NamedBy gives it, and
// with the narrower finder of its PlainType.
// Of several versions of the object around it, one that makes it a secret wins.
func (at Place) NamedIn(f *Field, owners ...model.Object) Place {
	isOtherType := func(owner model.Object) bool { return owner != nil && owner.Text("type") != f.PlainType }
	if f.PlainType != "" && len(owners) > 0 && !slices.ContainsFunc(owners, isOtherType) {
		at.FindSecret = secret.InVariable
	}
	if f.NamedBy == "" {
		return at
	}
	for _, owner := range owners {
		if !secret.NamesHeader(at.given) {
			at.given = owner.Text(f.NamedBy)
		}
	}
	return at
}

// Key returns the place of a map's member.
func (at Place) Key(key string) Place {
	at.Path = at.Path.Key(key)
	return at
}

// Index returns the place of an element of a collection of type t.
func (at Place) Index(i int, t schema.Type) Place {
	at.Path = at.Path.Index(i)
	at.InSet = at.InSet || IsSet(t)
	return at
}

// Change makes a new value of the one at a place.
type Change func(model.Value, Place) model.Value

// Rewrite returns a copy of a value of type t at the place. It goes through lists, sets, maps and
// blocks, in a fixed order, and replaces what they hold by what change makes of it. So the only
// Objects that change sees are those that have a field's Children for attributes.
func (at Place) Rewrite(v model.Value, t schema.Type, change Change) model.Value {
	switch v := v.(type) {
	case model.List:
		return at.rewriteElements(v, t, change)
	case model.Blocks:
		return model.Blocks(at.rewriteElements(v, t, change))
	case model.Object:
		if t.Kind() != schema.Object {
			members := make(model.Object, len(v))
			for _, key := range v.Keys() {
				members[key] = at.Key(key).Rewrite(v[key], t.Element(), change)
			}
			return members
		}
	}
	return change(v, at)
}

func (at Place) rewriteElements(v []model.Value, t schema.Type, change Change) model.List {
	elements := make(model.List, len(v))
	for i, element := range v {
		// The one element of a single block has the block's own type.
		elements[i] = at.Index(i, t).Rewrite(element, cmp.Or(t.Element(), t), change)
	}
	return elements
}

// Name is the nearest map key on the way to the place, or else its attribute's name.
func (at Place) Name() string {
	name := ""
	for _, step := range slices.Backward(at.Path) {
		if step.Key {
			return step.Name
		}
		name = cmp.Or(name, step.Name)
	}
	return name
}

// SecretIn locates the secret in a string at the place, or the mark that a snapshot has for it.
func (at Place) SecretIn(text string) (start, end int) {
	if i := strings.Index(text, secret.Redacted); i >= 0 {
		return i, i + len(secret.Redacted)
	}
	if at.FindSecret == nil {
		return 0, 0
	}
	return at.FindSecret(cmp.Or(at.given, at.Name()), text)
}

// IsMasked reports whether a value has the API's mask where its secret would be.
func (at Place) IsMasked(v model.Value) bool {
	text, _ := v.(model.String)
	start, end := at.SecretIn(string(text))
	return end > start && secret.IsMask(string(text[start:end]))
}
