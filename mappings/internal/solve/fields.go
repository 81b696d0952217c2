package solve

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// tree is an object's state, as a field for each attribute and block at any depth.
type tree struct {
	top []*field
	// all lists every field, each before those within it.
	all []*field
}

// field is one attribute or one type of nested block, in one place of the state.
type field struct {
	member
	index int
	// path goes into a set by the position that the element has in the state.
	path   model.Path
	parent *field
	value  model.Value
	// elements are the objects that the field holds, if the schema describes their members.
	elements []element
	inSet    bool
	// sensitive is also true within a sensitive attribute.
	sensitive bool
}

// element is one object in a field. key is set in a map.
type element struct {
	key    string
	null   bool
	fields []*field
}

// member is what the schema says of an attribute or a type of nested block.
type member struct {
	tfjson.SchemaAttribute
	name  string
	block bool
	// inner describes the objects that the member holds. It is nil for a plain attribute.
	inner   *tfjson.SchemaBlock
	nesting tfjson.SchemaNestingMode
}

// membersOf lists a block's attributes and then its nested blocks, each in order of name.
func membersOf(block *tfjson.SchemaBlock) []member {
	var all []member
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		m := member{SchemaAttribute: *block.Attributes[name], name: name}
		if nested := m.AttributeNestedType; nested != nil {
			m.inner = &tfjson.SchemaBlock{Attributes: nested.Attributes}
			m.nesting = nested.NestingMode
		}
		all = append(all, m)
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		nested := block.NestedBlocks[name]
		m := member{name: name, block: true, inner: nested.Block, nesting: nested.NestingMode}
		m.Required = nested.MinItems > 0
		m.Optional = !m.Required
		m.Deprecated = nested.Block.Deprecated
		all = append(all, m)
	}
	return all
}

func (m member) single() bool {
	return m.nesting == tfjson.SchemaNestingModeSingle || m.nesting == tfjson.SchemaNestingModeGroup
}

func holdsSensitive(block *tfjson.SchemaBlock) bool {
	return block != nil && slices.ContainsFunc(membersOf(block), func(m member) bool {
		return m.Sensitive || holdsSensitive(m.inner)
	})
}

func newTree(object Object) *tree {
	t := &tree{}
	values, _ := model.FromCty(object.State()).(model.Object)
	t.top = t.add(object.Schema().Block, values, nil, nil)
	return t
}

func (t *tree) add(block *tfjson.SchemaBlock, values model.Object, parent *field, at model.Path) []*field {
	var fields []*field
	for _, m := range membersOf(block) {
		f := &field{member: m, index: len(t.all), path: at.Attribute(m.name), parent: parent, value: values[m.name]}
		f.sensitive = m.Sensitive || (parent != nil && parent.sensitive)
		f.inSet = parent != nil && (parent.inSet || parent.nesting == tfjson.SchemaNestingModeSet)
		t.all = append(t.all, f)
		fields = append(fields, f)
		if m.inner != nil {
			t.addElements(f)
		}
	}
	return fields
}

func (t *tree) addElements(f *field) {
	add := func(key string, v model.Value, at model.Path) {
		e := element{key: key, null: v == nil}
		if values, ok := v.(model.Object); ok {
			e.fields = t.add(f.inner, values, f, at)
		}
		f.elements = append(f.elements, e)
	}
	switch v := f.value.(type) {
	case model.List:
		for i, item := range v {
			add("", item, f.path.Index(i))
		}
	case model.Object:
		if f.single() {
			add("", v, f.path)
			return
		}
		for _, key := range v.Keys() {
			add(key, v[key], f.path.Key(key))
		}
	}
}

// sdkAttributes are added to a type by the provider's SDK, or derived from its other attributes.
var sdkAttributes = []string{"id", "timeouts", "tags_all"}

// configurable reports whether the solver may write the field.
func (f *field) configurable() bool {
	switch {
	case f.parent != nil && !f.parent.configurable():
		return false
	case f.parent == nil && !f.Required && slices.Contains(sdkAttributes, f.name):
		return f.name == "id" && f.Optional && !f.Computed
	}
	return f.Required || f.Optional
}

// zero reports whether the field holds what SDKv2 reads for one that is not set.
// A block, a list of zeros and a map of empty strings are all something.
func (f *field) zero() bool {
	switch f.value.(type) {
	case model.Bool, model.Number:
		return model.IsZero(f.value)
	}
	return model.IsEmpty(f.value)
}

// emptyOuter returns the nearest optional field around f, if that holds nothing but zeros.
func (f *field) emptyOuter() *field {
	outer := f.parent
	for outer != nil && outer.Required {
		outer = outer.parent
	}
	if outer == nil || !model.IsZero(outer.value) {
		return nil
	}
	return outer
}

func (f *field) isText() bool { return f.inner == nil && f.AttributeType == cty.String }

// within reports whether f lies inside another field.
func (f *field) within(outer *field) bool {
	for ; f != nil; f = f.parent {
		if f.parent == outer {
			return true
		}
	}
	return false
}

// size counts the values in v that are not zero.
func size(v model.Value) int {
	count := 0
	model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value {
		if !model.IsZero(leaf) {
			count++
		}
		return leaf
	})
	return count
}
