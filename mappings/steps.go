package mappings

import (
	"maps"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/internal/decode"
	"github.com/import-infra/import-infra/mappings/model"
)

// Steps replace the two steps of Convert that imitate a provider, for a caller that
// can ask the provider itself. A nil step follows the table. Whatever the steps
// return, the engine finds its secrets, names it and links it.
type Steps struct {
	// Decode returns the values that an import would put in the state. body is
	// the object's, parsed and reshaped.
	Decode func(object *discover.Object, body model.Object) (model.Object, error)
	// Configure returns the configuration that plans no change against those values.
	Configure func(object *discover.Object, values model.Object) (Configuration, error)
}

// Configuration is the attributes to write for an object, those to ignore, and its holds.
type Configuration = configure.Result

// ReasonNotReadBack explains an entry of ignore_changes whose value is written in full.
const ReasonNotReadBack = configure.ReasonNotReadBack

// CommentNotReadBack is what Assemble writes for ReasonNotReadBack. It does not
// suggest -replace, which would destroy an identity provider or a Worker.
const CommentNotReadBack = "The provider cannot read this back. An edit takes effect once it is off this list."

// decode sets the item's Values, from its body and from its place.
func (c *Catalog) decode(item *Item, object *discover.Object, body model.Object) error {
	if c.Steps.Decode == nil {
		decoded := decode.Body(body, object.Body, item.Type.compiled.fields)
		item.Values = decoded.Values
		item.warnAll(decoded.Warnings)
	} else {
		values, err := c.Steps.Decode(object, body)
		if err != nil {
			return err
		}
		item.Values = model.Object{}
		maps.Copy(item.Values, values)
	}
	for name, template := range item.Type.Set {
		if text := object.Expand(template, func(value string) string { return value }); text != "" {
			item.Values[name] = model.String(text)
		}
	}
	if item.Values["id"] == nil {
		item.Values["id"] = model.String(object.ID)
	}
	return nil
}

// configure returns what to write for the item's Values.
func (c *Catalog) configure(item *Item, object *discover.Object) (Configuration, error) {
	if c.Steps.Configure != nil {
		return c.Steps.Configure(object, item.Values)
	}
	return configure.FromSchema(item.Values, item.Type.compiled.fields, c.ZeroIsAbsent), nil
}

// setConfiguration sets the item's Attributes, ignore_changes and holds.
func (item *Item) setConfiguration(configuration Configuration) {
	expressed := configure.Express(configuration.Attributes, item.Type.compiled.fields)
	item.Attributes = expressed.Attributes
	item.secrets = expressed.Secrets
	item.warnAll(configuration.Warnings)
	item.warnAll(expressed.Warnings)
	for _, ignored := range configuration.Ignored {
		item.Ignore(ignored.Path, ignored.Reason)
	}
	for _, hold := range configuration.Holds {
		item.AddHold(hold)
	}
}

func (item *Item) warnAll(warnings []string) {
	for _, warning := range warnings {
		item.Warn(warning)
	}
}
