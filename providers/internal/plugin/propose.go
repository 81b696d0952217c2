package plugin

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// propose returns the state that a plan starts from: the configuration, with the
// prior value wherever a computed attribute is null.
func propose(block *tfjson.SchemaBlock, prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() {
		return config
	}
	values := map[string]cty.Value{}
	for name, m := range members(block) {
		values[name] = m.propose(prior.GetAttr(name), config.GetAttr(name))
	}
	return cty.ObjectVal(values)
}

func (m member) propose(prior, config cty.Value) cty.Value {
	switch {
	case config.IsNull() && m.computed() && !m.wasConfigured(prior):
		return prior
	case m.inner == nil || config.IsNull() || prior.IsNull():
		return config
	case m.single():
		return propose(m.inner, prior, config)
	case config.LengthInt() == 0:
		return config
	case m.nesting == tfjson.SchemaNestingModeSet:
		return m.proposeSet(prior.AsValueSlice(), config)
	}
	return m.mapElements(config, func(key, element cty.Value) cty.Value {
		return propose(m.inner, elementAt(prior, key), element)
	})
}

// proposeSet pairs each element with the first unused prior one that it could have led to.
func (m member) proposeSet(unused []cty.Value, config cty.Value) cty.Value {
	return m.mapElements(config, func(_, element cty.Value) cty.Value {
		i := slices.IndexFunc(unused, func(prior cty.Value) bool { return couldLeadTo(m.inner, element, prior) })
		if i < 0 {
			return element
		}
		prior := unused[i]
		unused = slices.Delete(unused, i, i+1)
		return propose(m.inner, prior, element)
	})
}

// couldLeadTo reports whether prior differs from config only in computed attributes that config leaves null.
func couldLeadTo(block *tfjson.SchemaBlock, config, prior cty.Value) bool {
	if config.IsNull() || prior.IsNull() {
		return config.IsNull() == prior.IsNull()
	}
	for name, m := range members(block) {
		if !m.couldLeadTo(config.GetAttr(name), prior.GetAttr(name)) {
			return false
		}
	}
	return true
}

func (m member) couldLeadTo(config, prior cty.Value) bool {
	switch {
	case config.RawEquals(prior) || (config.IsNull() && m.computed()):
		return true
	case m.inner == nil || m.nesting == tfjson.SchemaNestingModeSet || config.IsNull() || prior.IsNull():
		return false
	case m.single():
		return couldLeadTo(m.inner, config, prior)
	}
	for key, element := range prior.Elements() {
		if !couldLeadTo(m.inner, elementAt(config, key), element) {
			return false
		}
	}
	return true
}

// wasConfigured reports whether an optional nested attribute holds something that only a
// configuration can have set. Leaving it out then means to remove it.
func (m member) wasConfigured(prior cty.Value) bool {
	return m.inner != nil && m.attribute.Optional && m.holdsUncomputed(prior)
}

func (m member) holdsUncomputed(v cty.Value) bool {
	if m.inner == nil || v.IsNull() {
		return false
	}
	objects := []cty.Value{v}
	if !m.single() {
		objects = v.AsValueSlice()
	}
	for _, object := range slices.DeleteFunc(objects, cty.Value.IsNull) {
		for name, inner := range members(m.inner) {
			value := object.GetAttr(name)
			if !value.IsNull() && (!inner.computed() || inner.holdsUncomputed(value)) {
				return true
			}
		}
	}
	return false
}

// elementAt returns an element of a list, tuple, map or object, or null.
func elementAt(collection, key cty.Value) cty.Value {
	switch ty := collection.Type(); {
	case ty.IsObjectType() && ty.HasAttribute(key.AsString()):
		return collection.GetAttr(key.AsString())
	case !ty.IsObjectType() && collection.HasIndex(key).True():
		return collection.Index(key)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
