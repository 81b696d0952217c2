// Package configure works out what a resource's configuration must say for its
// first plan to be a bare import, and holds the resource where nothing can.
//
// FromSchema chooses the attributes, by imitating the provider's planner. Express
// then turns chosen literals, whoever chose them, into what is written.
package configure

import (
	"cmp"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/limits"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Result is what configuration must say of one object.
type Result struct {
	// Attributes are literals in the shape of a state, secrets included. A
	// Variable stands in for a required secret that the API withholds.
	Attributes model.Object
	Ignored    []model.Ignored
	Holds      []Hold
	// Warnings name what the configuration cannot say exactly.
	Warnings []string
}

// The comments on entries of ignore_changes.
const (
	// ReasonNotReadBack is for an attribute whose value is written in full.
	ReasonNotReadBack = "The provider cannot read this back. " +
		"An edit takes effect only with -replace, or once it is off this list."
	reasonRefused = "The API returns this empty, which the provider does not accept in configuration."
	reasonNull    = "The provider requires this, but imports it as null, which means the same. " +
		"Take it off this list to edit it."
	reasonWithheld = "The API does not reveal this value. Supply it, and take it off this list, " +
		"before you edit the resource: an update would send a mask or a blank."
)

// FromSchema configures an object's values. zeroIsAbsent says that the provider
// does not tell null from a zero value. The result may share parts with values.
func FromSchema(values model.Object, all fields.List, zeroIsAbsent bool) Result {
	c := configurer{zeroIsAbsent: zeroIsAbsent}
	c.Attributes = c.object(values, all, place{owners: limits.Owners{{Values: values}}})
	return c.Result
}

type configurer struct {
	Result
	zeroIsAbsent bool
	spare        fields.Spare
}

type place struct {
	fields.Place
	owners limits.Owners
	// ignored says that an enclosing attribute is not read back, and is already in ignore_changes.
	ignored bool
}

func (c *configurer) object(values model.Object, all fields.List, at place) model.Object {
	attributes := c.spare.Object(0)
	for _, f := range all {
		v := values[f.Name]
		c.holdForComputedDefault(v, f, at)
		mattersWhenAbsent := f.Required || f.Withheld || f.DefaultValue != nil
		if !f.Settable() || (v == nil && !mattersWhenAbsent) {
			continue
		}
		if written := c.attribute(v, f, place{at.Attribute(f), at.owners, at.ignored}); written != nil {
			attributes[f.Name] = written
		}
	}
	return attributes
}

// plansDefault reports whether the provider plans the attribute's default over a null, even against ignore_changes.
func (c *configurer) plansDefault(f *fields.Field, at place) bool {
	return f.DefaultValue != nil && !at.ignored && !c.zeroIsAbsent
}

// holdForComputedDefault handles an attribute that no configuration can set, and
// that has a default all the same: the provider plans it over any other value.
func (c *configurer) holdForComputedDefault(v model.Value, f *fields.Field, at place) {
	if !f.Configurable() && !f.Omitted && c.plansDefault(f, at) && !model.Equal(v, f.DefaultValue) {
		c.Holds = append(c.Holds, Hold{Attribute: f.Path, From: Describe(v), To: Describe(f.DefaultValue)})
	}
}

// attribute returns what to write for a live value, or nil for nothing.
func (c *configurer) attribute(v model.Value, f *fields.Field, at place) model.Value {
	switch {
	case c.plansDefault(f, at) && (v == nil || f.NotReadBack):
		return c.holdForDefault(v, f, at)
	case v == nil && f.NullMeans != nil:
		c.ignore(f, at, reasonNull)
		return f.NullMeans
	case v == nil || at.IsMasked(v):
		return c.withheld(v, f, at)
	case c.redundant(v, f, at):
		if f.NotReadBack && f.DefaultValue != nil {
			c.ignore(f, at, ReasonNotReadBack) // or the default would be planned
		}
		return nil
	}
	if refusal := refusalOf(v, f, at); refusal != "" {
		return c.refused(v, f, at, refusal)
	}
	if f.NotReadBack {
		c.ignore(f, at, ReasonNotReadBack)
		at.ignored = true
	}
	return c.value(v, f, at)
}

// holdForDefault handles an attribute that is null after an import and has a default.
func (c *configurer) holdForDefault(v model.Value, f *fields.Field, at place) model.Value {
	planned := f.DefaultValue
	if v != nil {
		at.ignored = true
		v = c.value(v, f, at)
		planned = new(Expressed).value(v, f, at.Place) // so that a secret is not shown
	}
	c.Holds = append(c.Holds, Hold{Attribute: f.Path, From: Describe(nil), To: Describe(planned)})
	return v
}

// redundant reports whether leaving a value out says the same as writing it.
func (c *configurer) redundant(v model.Value, f *fields.Field, at place) bool {
	switch {
	case f.Required || f.Kept:
		return false
	case f.DefaultValue != nil && !f.OmittedIfZero:
		// The plugin framework matches defaults to the elements of a set unreliably.
		return model.Equal(v, f.DefaultValue) && !at.InSet
	case f.OmittedIfZero || f.NotReadBack:
		return model.IsZero(v)
	case c.zeroIsAbsent:
		// An empty block is still a block, and a zero may override what the API would compute.
		return model.IsEmpty(v) || (!f.Computed && len(f.Children) == 0 && model.Text(v) != "" && model.IsZero(v))
	}
	return false
}

// refusalOf describes a live value if the provider's validators would not accept it, and is empty otherwise.
func refusalOf(v model.Value, f *fields.Field, at place) string {
	if when := f.Validator.Condition(at.owners); when != "" {
		return "it " + when
	}
	switch {
	case f.Validator.Accepts(v):
		return ""
	case at.FindSecret != nil:
		return "its value"
	}
	return Describe(v)
}

// refused handles a live value that the provider's validators do not accept.
func (c *configurer) refused(v model.Value, f *fields.Field, at place, refusal string) model.Value {
	hasKeys := f.Type.Kind() == schema.Map && !model.IsEmpty(v)
	if f.Required || hasKeys || !model.IsZero(v) {
		c.hold(f, "the provider refuses "+refusal)
		return c.value(v, f, at)
	}
	if at.ignored || f.NotReadBack || (f.Computed && f.DefaultValue == nil) {
		return nil
	}
	c.ignore(f, at, reasonRefused)
	// The provider still plans the default of each attribute that is null in an ignored object.
	values, isObject := v.(model.Object)
	for _, child := range f.Children {
		if isObject && values[child.Name] == nil && c.plansDefault(child, at) {
			c.holdForDefault(nil, child, at)
		}
	}
	return nil
}

// withheld handles an attribute that the API omits, or shows as a mask.
func (c *configurer) withheld(mask model.Value, f *fields.Field, at place) model.Value {
	if !f.Required {
		if mask != nil || (f.Withheld && !at.InSet) {
			c.ignore(f, at, reasonWithheld)
		}
		return nil
	}
	hidden := mask != nil || f.Withheld || f.NotReadBack || at.FindSecret != nil
	if !hidden && c.zeroIsAbsent {
		return fields.Zero(f.Type)
	}
	accepted := f.StandIn != "" || f.Validator.Accepts(model.String(secret.StandIn))
	if !hidden || f.Type.Kind() != schema.String || !accepted {
		c.hold(f, "the provider requires it, and the API does not return it")
		return nil
	}
	c.ignore(f, at, reasonWithheld)
	return model.Variable{StandIn: cmp.Or(f.StandIn, secret.StandIn), Nonsensitive: !at.Sensitive}
}

func (c *configurer) hold(f *fields.Field, reason string) {
	c.Holds = append(c.Holds, Hold{Attribute: f.Path, Reason: reason})
}

// ignore names a place in ignore_changes, unless one that encloses it is there.
func (c *configurer) ignore(f *fields.Field, at place, reason string) {
	switch {
	case at.ignored:
	case at.InSet:
		c.hold(f, "differs after an import, and ignore_changes cannot reach into a set")
	default:
		c.Ignored = append(c.Ignored, model.Ignored{Path: at.Path, Reason: reason})
	}
}

// value configures the objects within a value.
func (c *configurer) value(v model.Value, f *fields.Field, at place) model.Value {
	if len(f.Children) == 0 {
		return v
	}
	change := func(own *configurer, part model.Value, inner fields.Place) model.Value {
		if values, ok := part.(model.Object); ok {
			written := own.object(values, f.Children, place{inner, at.owners.Enter(f.Path, values), at.ignored})
			return own.spare.Shared(f, written, values)
		}
		return part
	}
	written, parts := fields.RewriteInParts(at.Place, v, f, configurer{zeroIsAbsent: c.zeroIsAbsent}, change)
	for _, part := range parts {
		c.Ignored = append(c.Ignored, part.Ignored...)
		c.Holds = append(c.Holds, part.Holds...)
		c.Warnings = append(c.Warnings, part.Warnings...)
	}
	return written
}
