package starter

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// fieldNamed finds a field. One that the schema lacks takes any value.
func fieldNamed(fields []*mappings.Field, name string) *mappings.Field {
	if i := slices.IndexFunc(fields, func(f *mappings.Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return &mappings.Field{Name: name, Path: name, Attribute: schema.Attribute{Type: schema.Type(schema.Dynamic)}}
}

func isBlock(f *mappings.Field) bool {
	return f.Type.Kind() == schema.Blocks || f.Type.Kind() == schema.BlockSet
}

func namesOf(fields []*mappings.Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

// offeredFields returns the fields that the module passes on, in the order in which they are written. They are all
// that can be set, but a deprecated one or an optional nested block only if one of the objects has it.
func offeredFields(fields []*mappings.Field, objects []model.Object, order []string) []*mappings.Field {
	offered := map[string]*mappings.Field{}
	shapes := model.Object{} // emit puts nested values last
	for _, f := range fields {
		var values model.List
		for _, object := range objects {
			if object[f.Name] != nil {
				values = append(values, object[f.Name])
			}
		}
		if len(values) == 0 && (!f.Settable || f.Deprecated || (isBlock(f) && !f.Required)) {
			continue
		}
		narrowed := *f
		if model.Holds[model.Blocks](values) && !isBlock(f) {
			narrowed.Type = schema.Type(schema.Blocks) + " " + f.Type.Element()
		}
		narrowed.Children = offeredFields(f.Children, objectsIn(values, "list "+f.Type), order)
		offered[f.Name] = &narrowed
		shapes[f.Name] = nil
		if len(f.Children) > 0 {
			shapes[f.Name] = model.Object{"nested": nil}
		}
	}
	var sorted []*mappings.Field
	for _, name := range emit.Sorted(shapes, order) {
		sorted = append(sorted, offered[name])
	}
	return sorted
}

// objectsIn returns the objects that a value of a type holds, through any collections.
func objectsIn(v model.Value, t schema.Type) (objects []model.Object) {
	var members []model.Value
	switch v := v.(type) {
	case model.Object:
		if t.Kind() == schema.Object {
			return []model.Object{v}
		}
		members = slices.Collect(maps.Values(v))
	case model.List:
		members = v
	case model.Blocks:
		members = v
	}
	for _, member := range members {
		objects = append(objects, objectsIn(member, t.Element())...)
	}
	return objects
}

// holdsDynamic reports whether any field takes values of several types, which a
// typed collection would convert to one.
func holdsDynamic(fields []*mappings.Field) bool {
	return slices.ContainsFunc(fields, func(f *mappings.Field) bool {
		return strings.Contains(string(f.Type), string(schema.Dynamic)) || holdsDynamic(f.Children)
	})
}

// objectType returns the type constraint of an object. In a partial one, nothing is required.
func objectType(fields []*mappings.Field, partial bool) model.Code {
	if len(fields) == 0 {
		return "object({})"
	}
	lines := make([]string, len(fields))
	for i, f := range fields {
		constraint := typeOf(f, f.Type)
		if partial || !f.Required {
			constraint = emit.Compose("optional(_1)", constraint)
		}
		lines[i] = emit.Attribute(argument(f.Name, constraint))
	}
	return emit.Compose("object({\n_1\n})", model.Code(strings.Join(lines, "\n")))
}

func typeOf(f *mappings.Field, t schema.Type) model.Code {
	switch t.Kind() {
	case schema.Object:
		return objectType(f.Children, false)
	case schema.Map:
		return emit.Compose("map(_1)", typeOf(f, t.Element()))
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		return emit.Compose("list(_1)", typeOf(f, t.Element()))
	}
	return model.Code(t.Kind())
}
