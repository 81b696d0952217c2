package plugin

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// ignoreChanges returns v with the prior value at each path that both have.
func ignoreChanges(v, prior cty.Value, ignored []model.Path) cty.Value {
	for _, path := range ignored {
		if kept, ok := valueAt(prior, path); ok {
			v = replaceAt(v, path, kept)
		}
	}
	return v
}

// valueAt follows a path, which cannot enter a set. It is null and false where the path leads nowhere.
func valueAt(v cty.Value, path model.Path) (cty.Value, bool) {
	for _, step := range path {
		switch ty := v.Type(); {
		case v.IsNull() || !v.IsKnown():
			return cty.NullVal(cty.DynamicPseudoType), false
		case step.IsIndex() && (ty.IsListType() || ty.IsTupleType()) && step.Index < v.LengthInt():
			v = v.Index(cty.NumberIntVal(int64(step.Index)))
		case ty.IsObjectType() && ty.HasAttribute(step.Name):
			v = v.GetAttr(step.Name)
		case ty.IsMapType() && v.HasIndex(cty.StringVal(step.Name)).True():
			v = v.Index(cty.StringVal(step.Name))
		default:
			return cty.NullVal(cty.DynamicPseudoType), false
		}
	}
	return v, true
}

func replaceAt(v cty.Value, path model.Path, replacement cty.Value) cty.Value {
	if len(path) == 0 {
		return replacement
	}
	inner, ok := valueAt(v, path[:1])
	if !ok {
		return v
	}
	inner = replaceAt(inner, path[1:], replacement)
	if path[0].IsIndex() {
		elements := v.AsValueSlice()
		elements[path[0].Index] = inner
		if v.Type().IsListType() && cty.CanListVal(elements) {
			return cty.ListVal(elements)
		}
		return cty.TupleVal(elements)
	}
	values := v.AsValueMap()
	values[path[0].Name] = inner
	if v.Type().IsMapType() && cty.CanMapVal(values) {
		return cty.MapVal(values)
	}
	return cty.ObjectVal(values)
}

// withoutComputed nulls the attributes that only the provider can set. Ignoring a block
// copies them from the prior state, and a configuration must not hold them.
func withoutComputed(v cty.Value, block *tfjson.SchemaBlock) cty.Value {
	if v.IsNull() {
		return v
	}
	values := map[string]cty.Value{}
	for name, m := range members(block) {
		switch value := v.GetAttr(name); {
		case m.computed() && !m.attribute.Optional:
			values[name] = m.absent()
		case m.inner == nil || value.IsNull():
			values[name] = value
		case m.single():
			values[name] = withoutComputed(value, m.inner)
		default:
			values[name] = m.mapElements(value, func(_, element cty.Value) cty.Value {
				return withoutComputed(element, m.inner)
			})
		}
	}
	return cty.ObjectVal(values)
}
