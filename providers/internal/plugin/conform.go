package plugin

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// UnknownError says that an argument's value is not known without a plan or an apply.
type UnknownError struct{ Path model.Path }

func (e UnknownError) Error() string {
	return mappings.Diagnostic{Path: e.Path, Message: "the value is not known"}.String()
}

// argumentError is a fault that Terraform's core finds in a block, before the provider sees it.
type argumentError struct{ mappings.Diagnostic }

func (e argumentError) Error() string { return e.String() }

func invalid(at model.Path, format string, args ...any) error {
	return argumentError{mappings.Diagnostic{Path: at, Message: fmt.Sprintf(format, args...)}}
}

// conform turns arguments as they are written into a value of a block's type: absent attributes
// and single blocks become null, and absent collections of blocks empty. The error joins every fault.
func conform(arguments cty.Value, block *tfjson.SchemaBlock, at model.Path) (cty.Value, error) {
	given := map[string]cty.Value{}
	switch ty := arguments.Type(); {
	case !arguments.IsKnown():
		return cty.NilVal, UnknownError{at}
	case arguments.IsNull():
	case ty.IsObjectType() || ty.IsMapType():
		given = arguments.AsValueMap()
	default:
		return cty.NilVal, invalid(at, "an object is required")
	}
	values := map[string]cty.Value{}
	faults := map[string]error{}
	for name, m := range members(block) {
		v, ok := given[name]
		if !ok {
			v = cty.NullVal(cty.DynamicPseudoType)
		}
		values[name], faults[name] = m.conform(v, at.Attribute(name))
	}
	for name := range given {
		if _, ok := values[name]; !ok {
			faults[name] = invalid(at.Attribute(name), "the provider has no such argument")
		}
	}
	maps.DeleteFunc(faults, func(_ string, err error) bool { return err == nil })
	if len(faults) > 0 {
		var all []error
		for _, name := range slices.Sorted(maps.Keys(faults)) {
			all = append(all, faults[name])
		}
		return cty.NilVal, errors.Join(all...)
	}
	return cty.ObjectVal(values), nil
}

func (m member) conform(v cty.Value, at model.Path) (cty.Value, error) {
	switch {
	case !v.IsKnown() || (m.inner == nil && !v.IsWhollyKnown()):
		return cty.NilVal, UnknownError{at}
	case m.block != nil:
		return m.conformBlocks(v, at)
	case v.IsNull() && m.attribute.Required:
		return cty.NilVal, invalid(at, "the argument is required")
	case v.IsNull():
		return cty.NullVal(m.impliedType()), nil
	case !m.attribute.Required && !m.attribute.Optional:
		return cty.NilVal, invalid(at, "only the provider can set this")
	case m.single():
		return conform(v, m.inner, at)
	case m.inner != nil:
		return m.conformElements(v, at)
	}
	converted, err := convert.Convert(v, m.attribute.AttributeType)
	if err != nil {
		return cty.NilVal, invalid(at, "%v", err)
	}
	return converted, nil
}

func (m member) conformBlocks(v cty.Value, at model.Path) (cty.Value, error) {
	switch {
	case v.IsNull():
		v = cty.EmptyTupleVal
	case m.nesting != tfjson.SchemaNestingModeMap && v.Type().IsObjectType():
		v = cty.TupleVal([]cty.Value{v})
	case !v.CanIterateElements():
		return cty.NilVal, invalid(at, "a block is required")
	}
	most := m.block.MaxItems
	if m.single() {
		most = 1
	}
	switch count := uint64(v.LengthInt()); {
	case count < m.block.MinItems:
		return cty.NilVal, invalid(at, "at least %d of this block are required", m.block.MinItems)
	case most > 0 && count > most:
		return cty.NilVal, invalid(at, "at most %d of this block are allowed", most)
	case !m.single():
		return m.conformElements(v, at)
	case count == 1:
		return conform(v.AsValueSlice()[0], m.inner, at)
	}
	return m.absent(), nil
}

func (m member) conformElements(v cty.Value, at model.Path) (cty.Value, error) {
	keyed := v.Type().IsObjectType() || v.Type().IsMapType()
	if !v.CanIterateElements() || (v.LengthInt() > 0 && keyed != (m.nesting == tfjson.SchemaNestingModeMap)) {
		return cty.NilVal, invalid(at, "a %s is required", m.nesting)
	}
	var faults []error
	collected := m.mapElements(v, func(key, element cty.Value) cty.Value {
		conformed, err := conform(element, m.inner, into(at, key))
		if err != nil {
			faults = append(faults, err)
			return cty.NullVal(impliedType(m.inner))
		}
		return conformed
	})
	return collected, errors.Join(faults...)
}

// into returns the path of an element. One of a set has no key, and so no path of its own.
func into(at model.Path, key cty.Value) model.Path {
	switch key := model.FromCty(key).(type) {
	case model.String:
		return at.Key(string(key))
	case model.Number:
		return at.Index(int(key.Float()))
	}
	return at
}

// absent is the value of a member that is not written.
func (m member) absent() cty.Value {
	switch {
	case m.block == nil || m.nesting == tfjson.SchemaNestingModeSingle:
		return cty.NullVal(m.impliedType())
	case m.nesting == tfjson.SchemaNestingModeGroup:
		values := map[string]cty.Value{}
		for name, inner := range members(m.inner) {
			values[name] = inner.absent()
		}
		return cty.ObjectVal(values)
	}
	return m.mapElements(cty.EmptyTupleVal, nil)
}

// mapElements returns the member's kind of collection, with what change makes of each element of v.
func (m member) mapElements(v cty.Value, change func(key, element cty.Value) cty.Value) cty.Value {
	var list []cty.Value
	byKey := map[string]cty.Value{}
	for key, element := range v.Elements() {
		list = append(list, change(key, element))
		if m.nesting == tfjson.SchemaNestingModeMap {
			byKey[key.AsString()] = list[len(list)-1]
		}
	}
	ty := m.impliedType()
	switch {
	case ty.IsMapType() && len(list) == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsMapType() && cty.CanMapVal(byKey):
		return cty.MapVal(byKey)
	case m.nesting == tfjson.SchemaNestingModeMap:
		return cty.ObjectVal(byKey)
	case ty.IsSetType() && len(list) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsSetType() && cty.CanSetVal(list):
		return cty.SetVal(list)
	case ty.IsListType() && len(list) == 0:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(list):
		return cty.ListVal(list)
	}
	return cty.TupleVal(list)
}

// argumentErrors takes apart an error of conform's.
func argumentErrors(err error) []mappings.Diagnostic {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) {
		if fault, ok := errors.AsType[argumentError](err); ok {
			return []mappings.Diagnostic{fault.Diagnostic}
		}
		return []mappings.Diagnostic{{Message: err.Error()}}
	}
	var all []mappings.Diagnostic
	for _, inner := range joined.Unwrap() {
		all = append(all, argumentErrors(inner)...)
	}
	return all
}

// withEmptyBlocks turns null collections of blocks into empty ones. SDKv2 returns either.
func withEmptyBlocks(v cty.Value, block *tfjson.SchemaBlock) cty.Value {
	if v.IsNull() || !v.IsKnown() || len(block.NestedBlocks) == 0 {
		return v
	}
	values := v.AsValueMap()
	for name, m := range members(block) {
		switch nested := values[name]; {
		case m.block == nil || !nested.IsKnown():
		case nested.IsNull():
			values[name] = m.absent()
		case m.single():
			values[name] = withEmptyBlocks(nested, m.inner)
		case nested.LengthInt() > 0 && len(m.inner.NestedBlocks) > 0:
			values[name] = m.mapElements(nested, func(_, element cty.Value) cty.Value {
				return withEmptyBlocks(element, m.inner)
			})
		}
	}
	return cty.ObjectVal(values)
}
