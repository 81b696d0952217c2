package config

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/import-infra/import-infra/mappings/model"
)

// converter converts values to type constraints. It takes collections apart and leaves the rest
// to cty, which would compare each element's type with every other's, and move the origins of a
// set's elements to the set.
type converter struct {
	// defaultOrigin, if set, marks the optional attributes that were left out.
	defaultOrigin *Origin
}

func convertValue(value cty.Value, wanted cty.Type) (cty.Value, error) {
	return converter{}.convert(value, wanted, nil)
}

func (c converter) convert(value cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	ty := value.Type()
	if wanted == cty.DynamicPseudoType || (defaults == nil && ty.Equals(wanted)) {
		return value, nil
	}
	plain := withoutMarks(value)
	hasKeys := ty.IsObjectType() || ty.IsMapType()
	switch {
	case !plain.IsKnown() || plain.IsNull():
	case wanted.IsObjectType() && hasKeys:
		return c.object(value, wanted, defaults)
	case isLeaf(plain):
	case wanted.IsMapType() && hasKeys, (wanted.IsListType() || wanted.IsSetType()) && !hasKeys:
		return c.collection(value, wanted, defaults)
	case defaults != nil:
		value = defaults.Apply(value)
	}
	return convert.Convert(value, wanted)
}

func (c converter) object(value cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	if isOpen(value) {
		return cty.UnknownVal(wanted.WithoutOptionalAttributesDeep()), nil
	}
	given := withoutMarks(value).AsValueMap()
	attributes := make(map[string]cty.Value, len(wanted.AttributeTypes()))
	for name, attributeType := range wanted.AttributeTypes() {
		attribute, isSet := given[name]
		switch fallback, hasDefault := defaultFor(defaults, name); {
		case hasDefault && !isSet:
			attribute = c.markDefault(fallback)
		case hasDefault && attribute.IsNull():
			attribute = markLeaves(c.markDefault(fallback), attribute.Marks())
		case !isSet && wanted.AttributeOptional(name):
			attribute = c.markDefault(cty.NullVal(attributeType.WithoutOptionalAttributesDeep()))
		case !isSet:
			return cty.DynamicVal, fmt.Errorf("attribute %q is required", name)
		}
		if !isSet && c.defaultOrigin != nil {
			attribute = markLeaves(attribute, cty.NewValueMarks(missing(value, model.Path{}.Attribute(name))))
		}
		converted, err := c.convert(attribute, attributeType, childDefaults(defaults, name))
		if err != nil {
			return cty.DynamicVal, err
		}
		attributes[name] = converted
	}
	return cty.ObjectVal(attributes), nil
}

func (c converter) markDefault(value cty.Value) cty.Value {
	if c.defaultOrigin == nil {
		return value
	}
	return markLeaves(value, cty.NewValueMarks(c.defaultOrigin))
}

func defaultFor(defaults *typeexpr.Defaults, name string) (cty.Value, bool) {
	if defaults == nil {
		return cty.NilVal, false
	}
	value, found := defaults.DefaultValues[name]
	return value, found
}

// childDefaults takes "" for the elements of a collection.
func childDefaults(defaults *typeexpr.Defaults, name string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[name]
}

// collection converts a collection that is not empty to a list, a set or a map.
func (c converter) collection(value cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	plain := withoutMarks(value)
	if isOpen(plain) || (plain.Type().IsSetType() && !plain.IsWhollyKnown()) {
		return cty.UnknownVal(wanted.WithoutOptionalAttributesDeep()).WithMarks(leafMarks(value)), nil
	}
	elements, err := c.each(membersOf(value), wanted.ElementType(), childDefaults(defaults, ""))
	if err == nil {
		elements, err = ofOneType(elements)
	}
	switch {
	case err != nil:
		return cty.DynamicVal, err
	case wanted.IsListType():
		return cty.ListVal(elements), nil
	case wanted.IsSetType():
		return setOf(elements), nil
	}
	byKey := make(map[string]cty.Value, len(elements))
	for key := range plain.Elements() {
		byKey[key.AsString()] = elements[len(byKey)]
	}
	return cty.MapVal(byKey), nil
}

func (c converter) each(values []cty.Value, wanted cty.Type, defaults *typeexpr.Defaults) ([]cty.Value, error) {
	converted := make([]cty.Value, len(values))
	for i, value := range values {
		element, err := c.convert(value, wanted, defaults)
		if err != nil {
			return nil, err
		}
		converted[i] = element
	}
	return converted, nil
}

// ofOneType converts elements to the type that they share. cty works that out from one element of each type.
func ofOneType(elements []cty.Value) ([]cty.Value, error) {
	var samples []cty.Value
	for _, element := range elements {
		if !slices.ContainsFunc(samples, func(sample cty.Value) bool { return sample.Type().Equals(element.Type()) }) {
			samples = append(samples, element)
		}
	}
	if len(samples) == 1 {
		return elements, nil
	}
	anyList := cty.List(cty.DynamicPseudoType)
	list, err := convert.Convert(cty.TupleVal(samples), anyList)
	if err != nil {
		return nil, err
	}
	converted, err := converter{}.each(elements, list.Type().ElementType(), nil)
	if err == nil && cty.CanListVal(converted) {
		return converted, nil
	}
	// The shared type has parts that only all the values together decide.
	list, err = convert.Convert(cty.TupleVal(elements), anyList)
	if err != nil {
		return nil, err
	}
	return membersOf(list), nil
}
