package starter

import (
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

// offered returns the fields that the module passes on, given the objects that
// the sources have: all that can be set, but those that are deprecated or are
// nested blocks only if they are in use.
func offered(fields []*mappings.Field, objects []model.Object, order []string) []*mappings.Field {
	var kept []*mappings.Field
	ranks := model.Object{}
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
		narrowed.Children = offered(f.Children, objectsIn(values, "list "+f.Type), order)
		if kept, ranks[f.Name] = append(kept, &narrowed), nil; len(f.Children) > 0 {
			ranks[f.Name] = model.Object{"nested": nil}
		}
	}
	sorted := make([]*mappings.Field, len(kept))
	for i, name := range emit.Sorted(ranks, order) {
		sorted[i] = fieldNamed(kept, name)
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
		for _, member := range v {
			members = append(members, member)
		}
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

// objectType spells the type of an object. In a partial one, nothing is required.
func objectType(fields []*mappings.Field, partial bool) string {
	if len(fields) == 0 {
		return "object({})"
	}
	var lines strings.Builder
	for _, f := range fields {
		spelt := typeOf(f, f.Type)
		if partial || !f.Required {
			spelt = "optional(" + spelt + ")"
		}
		lines.WriteString(f.Name + " = " + spelt + "\n")
	}
	return "object({\n" + lines.String() + "})"
}

func typeOf(f *mappings.Field, t schema.Type) string {
	switch t.Kind() {
	case schema.Object:
		return objectType(f.Children, false)
	case schema.Map:
		return "map(" + typeOf(f, t.Element()) + ")"
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		return "list(" + typeOf(f, t.Element()) + ")"
	}
	return string(t.Kind())
}
