package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/parallel"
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
	// name is what Name returns, and isKey says that it is a map's key.
	name  string
	isKey bool
	// inBulkSet says that Path ends at a Bulk set: nothing can use a path into it, and they would be many.
	inBulkSet bool
}

// Attribute returns the place of one of an object's attributes.
func (at Place) Attribute(f *Field) Place {
	at.Path = at.pathOn(model.Step{Name: f.Name})
	if !at.isKey {
		at.name = f.Name
	}
	at.Sensitive = at.Sensitive || f.Sensitive
	if f.FindSecret != nil {
		at.FindSecret = f.FindSecret
	}
	return at
}

func (at Place) pathOn(step model.Step) model.Path {
	if at.inBulkSet {
		return at.Path
	}
	return append(slices.Clip(at.Path), step)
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
	at.Path = at.pathOn(model.Step{Name: key, Key: true})
	at.name = key
	at.isKey = true
	return at
}

// Index returns the place of an element of a collection of type t.
func (at Place) Index(i int, t schema.Type) Place {
	at.Path = at.pathOn(model.Step{Index: i})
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

// RewriteInParts is Rewrite for a field's value, by a change that keeps notes. The parts of a long Bulk list are
// rewritten side by side. Each has its own copy of notes, and those are returned in order.
func RewriteInParts[Notes any](
	at Place, v model.Value, f *Field, notes Notes, change func(*Notes, model.Value, Place) model.Value,
) (model.Value, []Notes) {
	rewrite := func(own *Notes, at Place, v model.Value, t schema.Type) model.Value {
		return at.Rewrite(v, t, func(part model.Value, inner Place) model.Value { return change(own, part, inner) })
	}
	list, isList := v.(model.List)
	if !isList || !f.Bulk {
		parts := []Notes{notes}
		return rewrite(&parts[0], at, v, f.Type), parts
	}
	at.inBulkSet = IsSet(f.Type)
	elements, parts := parallel.MapWith(list, notes, func(own *Notes, i int, element model.Value) model.Value {
		return rewrite(own, at.Index(i, f.Type), element, f.Type.Element())
	})
	return model.List(elements), parts
}

// Name is the nearest map key on the way to the place, or else its attribute's name.
func (at Place) Name() string { return at.name }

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
