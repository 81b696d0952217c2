package mappings

import (
	"fmt"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// draft works out what an item's configuration must say for its first plan to
// be a bare import, and holds the item where nothing can.
type draft struct {
	item         *Item
	zeroIsAbsent bool
	// secrets are the strings that were found to hold a secret.
	secrets []foundSecret
}

// place is where in a resource a value stands.
type place struct {
	path model.Path
	// owners are the objects that enclose the value, outermost first.
	owners []owner
	// inSet: ignore_changes cannot name anything inside a set.
	inSet bool
	// unread: an enclosing attribute is not read back, and is already ignored.
	unread bool
	// sensitive: the schema marks this attribute or one that encloses it.
	sensitive bool
	// findSecret is the nearest enclosing attribute's finder.
	findSecret SecretFinder
}

type owner struct {
	// field is nil for the resource itself.
	field  *field
	values model.Object
}

func (at place) into(f *field) place {
	at.path = at.path.Attribute(f.name)
	at.sensitive = at.sensitive || f.Sensitive
	if f.findSecret != nil {
		at.findSecret = f.findSecret
	}
	return at
}

const (
	// ReasonNotReadBack explains an entry of ignore_changes whose value is written in full.
	ReasonNotReadBack = "The provider cannot read this back. An edit takes effect only with -replace, or once it is off this list."
	reasonRefused     = "The API returns this empty, which the provider does not accept in configuration."
	reasonNull        = "The provider requires this, but imports it as null, which means the same. Take it off this list to edit it."
)

func (d *draft) object(values model.Object, all fields, at place) model.Object {
	if at.owners == nil {
		at.owners = []owner{{values: values}}
	}
	attributes := model.Object{}
	for _, f := range all {
		v := values[f.name]
		d.holdForComputedDefault(v, f, at)
		if !f.configurable() || f.omitted || (f.path == "id" && !f.Required) || (v == nil && !f.mattersWhenAbsent()) {
			continue
		}
		if written := d.attribute(v, f, at.into(f)); written != nil {
			attributes[f.name] = written
		}
	}
	return attributes
}

// holdForComputedDefault handles an attribute that no configuration can set, and
// that has a default all the same: the provider plans it over any other value.
func (d *draft) holdForComputedDefault(v model.Value, f *field, at place) {
	if !f.configurable() && !f.omitted && f.fallback != nil && !at.unread && !d.zeroIsAbsent && !model.Equal(v, f.fallback) {
		d.item.Hold(fmt.Sprintf("%s: %s -> %s", f.path, Describe(v), Describe(f.fallback)))
	}
}

func (f *field) mattersWhenAbsent() bool { return f.Required || f.withheld || f.fallback != nil }

// attribute returns what to write for a live value, or nil for nothing.
func (d *draft) attribute(v model.Value, f *field, at place) model.Value {
	if f.fallback != nil && !at.unread && (v == nil || f.NotReadBack) && !d.zeroIsAbsent {
		return d.heldForDefault(v, f, at)
	}
	if v == nil && f.nullMeans != nil {
		if !at.unread {
			d.ignore(f, at, reasonNull)
		}
		return f.nullMeans
	}
	if v == nil || at.masks(v) {
		return d.withheld(v, f, at)
	}
	if d.redundant(v, f, at) {
		if f.NotReadBack && f.fallback != nil && !at.unread {
			d.ignore(f, at, ReasonNotReadBack) // or the default would be planned
		}
		return nil
	}
	if refusal := f.refuses(v, at); refusal != "" {
		return d.refused(v, f, at, refusal)
	}
	if f.NotReadBack && !at.unread {
		d.ignore(f, at, ReasonNotReadBack)
		at.unread = true
	}
	return d.value(v, f, f.Type, at)
}

// heldForDefault handles an attribute that is null after an import and has a
// default: the provider plans that default even against ignore_changes.
func (d *draft) heldForDefault(v model.Value, f *field, at place) model.Value {
	planned := f.fallback
	if v != nil {
		at.unread = true
		v = d.value(v, f, f.Type, at)
		planned = v
	}
	d.item.Hold(fmt.Sprintf("%s: null -> %s", f.path, Describe(planned)))
	return v
}

// redundant reports whether leaving a value out says the same as writing it.
func (d *draft) redundant(v model.Value, f *field, at place) bool {
	switch {
	case f.Required || f.kept:
		return false
	case f.fallback != nil && !f.omittedIfZero:
		// The plugin framework matches defaults to the elements of a set unreliably.
		return model.Equal(v, f.fallback) && !at.inSet
	case f.omittedIfZero || f.NotReadBack:
		return model.IsZero(v)
	case d.zeroIsAbsent:
		// An empty block is still a block, and a zero may override what the API would compute.
		return model.IsEmpty(v) || (!f.Computed && len(f.children) == 0 && model.Text(v) != "" && model.IsZero(v))
	}
	return false
}

// refused handles a live value that the provider's validators do not accept.
func (d *draft) refused(v model.Value, f *field, at place, refusal string) model.Value {
	switch {
	case f.Required || !model.IsZero(v):
		d.item.Hold(f.path + ": the provider refuses " + refusal)
		return d.value(v, f, f.Type, at)
	case at.unread || f.NotReadBack:
	case !f.Computed || f.fallback != nil:
		d.ignore(f, at, reasonRefused)
		d.holdForDefaultsWithin(v, f, at)
	}
	return nil
}

// holdForDefaultsWithin handles an object that is left out and ignored: the
// provider still plans the default of each attribute that is null in it.
func (d *draft) holdForDefaultsWithin(v model.Value, f *field, at place) {
	values, isObject := v.(model.Object)
	for _, child := range f.children {
		if isObject && child.fallback != nil && values[child.name] == nil && !d.zeroIsAbsent {
			d.heldForDefault(nil, child, at)
		}
	}
}

func (d *draft) ignore(f *field, at place, reason string) {
	if at.inSet {
		d.item.Hold(f.path + ": differs after an import, and ignore_changes cannot reach into a set")
		return
	}
	d.item.Ignore(at.path, reason)
}

func (d *draft) value(v model.Value, f *field, t schema.Type, at place) model.Value {
	switch v := v.(type) {
	case model.String:
		return d.text(string(v), f, at)
	case model.List:
		return d.elements(v, f, t, at)
	case model.Object:
		if t.Kind() == schema.Object {
			at.owners = append(at.owners[:len(at.owners):len(at.owners)], owner{f, v})
			return d.object(v, f.children, at)
		}
		members := make(model.Object, len(v))
		for _, key := range v.Keys() {
			inner := at
			inner.path = at.path.Key(key)
			members[key] = d.value(v[key], f, t.Element(), inner)
		}
		return members
	}
	return v
}

func (d *draft) elements(list model.List, f *field, t schema.Type, at place) model.Value {
	at.inSet = at.inSet || unordered(t)
	elements := make(model.List, len(list))
	for i, element := range list {
		inner := at
		inner.path = at.path.Index(i)
		elements[i] = d.value(element, f, t.Element(), inner)
	}
	if t.Kind() == schema.Blocks || t.Kind() == schema.BlockSet {
		return model.Blocks(elements)
	}
	return elements
}

// Describe shows a value briefly in a message. Secrets do not appear.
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
