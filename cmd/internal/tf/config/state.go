package config

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings/model"
)

// State holds the attributes of resources and data sources, by the addresses that they have in the state.
type State map[addrs.Address]model.Object

// otherAttributes is an unknown member of the object of a resource that is not in the state.
// Without the provider's schema its other attributes cannot be listed, and reading one must
// give an unknown value: an error would make try() take its fallback.
const otherAttributes = "(other attributes)"

// isOpen reports whether a value is an object with otherAttributes.
func isOpen(value cty.Value) bool {
	return value.Type().IsObjectType() && value.Type().HasAttribute(otherAttributes)
}

// afterMoves returns the state as a plan sees it.
func (c *Config) afterMoves(state State) State {
	if !c.Root.hasMoves() {
		return state
	}
	moved := make(State, len(state))
	for address, attributes := range state {
		to := c.Moved(address)
		if occupant := state[to]; occupant != nil && c.Moved(to) == to {
			attributes = occupant
		}
		moved[to] = attributes
	}
	return moved
}

func (m *Module) hasMoves() bool {
	for _, call := range m.Calls {
		if call.Module != nil && call.Module.hasMoves() {
			return true
		}
	}
	return len(m.Moved) > 0
}

// stored returns the instance's attributes in the state, or nil. Adding or removing count
// moves an object to or from [0] without a moved block.
func (i *Instance) stored() model.Object {
	address := i.Address
	if attributes := i.Module.state[address]; attributes != nil {
		return attributes
	}
	switch address.Key {
	case addrs.NoKey:
		address.Key = addrs.IntKey(0)
	case addrs.IntKey(0):
		address.Key = addrs.NoKey
	}
	return i.Module.state[address]
}

func (i *Instance) instanceKey() addrs.Key { return i.Address.Key }

func (i *Instance) member(name string) (cty.Value, bool) {
	if i.attributes == nil {
		i.attributes = memo[string]{}
	}
	return i.attributes.get(name, func() cty.Value { return i.attribute(name) }), true
}

// attribute returns what a plan would give a reference. A configured string, number or boolean
// is what the plan sets. Anything larger may have parts that the provider fills in, which only
// the state has.
func (i *Instance) attribute(name string) cty.Value {
	configured := cty.DynamicVal
	if !slices.Contains(resourceMetaArguments, name) {
		configured = i.Value(i.Resource.Expr(name))
	}
	saved, inState := i.stored()[name]
	if !inState {
		if configured.IsNull() {
			return cty.DynamicVal
		}
		return configured
	}
	stored := fromModel(saved)
	ignored := slices.ContainsFunc(i.Resource.IgnoreChanges, model.Path{}.Attribute(name).Within)
	if ignored || !configured.IsKnown() || configured.IsNull() || !configured.Type().IsPrimitiveType() {
		return stored
	}
	if converted, err := convertValue(configured, stored.Type()); err == nil {
		return converted
	}
	return configured
}

func (i *Instance) object() cty.Value {
	attributes := map[string]cty.Value{}
	stored := i.stored()
	for name := range stored {
		attributes[name], _ = i.member(name)
	}
	if stored == nil {
		attributes[otherAttributes] = cty.DynamicVal
		for name := range i.Resource.Attributes {
			attributes[name], _ = i.member(name)
		}
	}
	return cty.ObjectVal(attributes)
}

// fromModel converts a state's value. Without a schema, lists and sets are tuples, and maps are objects.
func fromModel(value model.Value) cty.Value {
	switch value := value.(type) {
	case model.Bool:
		return cty.BoolVal(bool(value))
	case model.String:
		return cty.StringVal(string(value))
	case model.Number:
		if number, err := cty.ParseNumberVal(string(value)); err == nil {
			return number
		}
		return cty.UnknownVal(cty.Number)
	case model.List:
		elements := make([]cty.Value, len(value))
		for i, element := range value {
			elements[i] = fromModel(element)
		}
		return cty.TupleVal(elements)
	case model.Object:
		if typed, ok := fromDynamic(value); ok {
			return typed
		}
		attributes := make(map[string]cty.Value, len(value))
		for name, attribute := range value {
			attributes[name] = fromModel(attribute)
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// fromDynamic reads an attribute of dynamic type, which a state file keeps as its value with its type.
func fromDynamic(object model.Object) (cty.Value, bool) {
	if len(object) != 2 || object["type"] == nil || object["value"] == nil {
		return cty.NilVal, false
	}
	value, err := ctyjson.Unmarshal([]byte(model.JSON(object)), cty.DynamicPseudoType)
	return value, err == nil
}
