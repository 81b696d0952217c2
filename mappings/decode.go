package mappings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// decoder takes attributes from a body the way that a provider does on import:
// unknown fields are dropped, and a value of the wrong type is null.
type decoder struct {
	item *Item
	// raw is the body's text, for attributes that hold JSON byte for byte.
	raw string
}

// object decodes one object. at is its place in raw, ending in a dot; whole
// says that fields unknown to the schema are worth a warning.
func (d *decoder) object(body model.Object, all fields, at string, whole bool) model.Object {
	values := make(model.Object, len(body))
	for _, f := range all {
		if value := d.attribute(body.At(f.jsonName()), f, at, whole || f.whole); value != nil {
			values[f.name] = value
		}
	}
	return values
}

func (d *decoder) attribute(v model.Value, f *field, at string, whole bool) model.Value {
	if f.JSON == "-" {
		return nil
	}
	if v != nil {
		if len(f.children) > 0 || f.JSONText {
			at += strings.ReplaceAll(gjson.Escape(f.jsonName()), `\.`, ".") + "."
		}
		v = d.value(v, f, f.Type, at, whole)
	}
	switch {
	case v == nil && f.absentAsDefault:
		return f.fallback
	case v == nil && f.AbsentAsZero:
		return zeroOf(f.Type)
	case f.EmptyAsNull && model.IsEmpty(v):
		return nil
	}
	return v
}

func (d *decoder) value(v model.Value, f *field, t schema.Type, at string, whole bool) model.Value {
	if v == nil {
		return nil
	}
	switch t.Kind() {
	case schema.Object:
		body, _ := v.(model.Object)
		if whole {
			d.warnOfUnknown(body, f)
		}
		return d.object(body, f.children, at, whole)
	case schema.Map:
		return d.members(v, f, t.Element(), at, whole)
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		return d.elements(v, f, t, at, whole)
	case schema.Dynamic:
		return v
	}
	if f.JSONText {
		return model.String(cmp.Or(gjson.Get(d.raw, strings.TrimSuffix(at, ".")).Raw, model.JSON(v)))
	}
	return scalar(v, t.Kind())
}

func (d *decoder) members(v model.Value, f *field, element schema.Type, at string, whole bool) model.Value {
	body, ok := v.(model.Object)
	if !ok {
		return nil
	}
	members := make(model.Object, len(body))
	for _, key := range body.Keys() {
		members[key] = d.value(body[key], f, element, at+gjson.Escape(key)+".", whole)
	}
	return members
}

func (d *decoder) elements(v model.Value, f *field, t schema.Type, at string, whole bool) model.Value {
	list, ok := v.(model.List)
	if !ok {
		return nil
	}
	elements := make(model.List, len(list))
	for i, element := range list {
		elements[i] = d.value(element, f, t.Element(), at+strconv.Itoa(i)+".", whole)
	}
	if unordered(t) {
		return sortedSet(elements)
	}
	return elements
}

func (d *decoder) warnOfUnknown(body model.Object, f *field) {
	for _, name := range body.Keys() {
		if !model.IsEmpty(body[name]) && !slices.ContainsFunc(f.children, func(child *field) bool { return child.jsonName() == name }) {
			d.item.Warn("the provider has no attribute for " + f.path + "." + name + ", and will drop it at the next update")
		}
	}
}

func scalar(v model.Value, kind schema.Kind) model.Value {
	switch v := v.(type) {
	case model.String:
		if kind == schema.String {
			return v
		}
		if number := json.Number(""); kind == schema.Number && v != "" && json.Unmarshal([]byte(v), &number) == nil && number != "" {
			return model.Number(number)
		}
	case model.Number:
		if kind == schema.Number {
			return v
		}
	case model.Bool:
		if kind == schema.Bool {
			return v
		}
	}
	return nil
}

func zeroOf(t schema.Type) model.Value {
	switch t.Kind() {
	case schema.String:
		return model.String("")
	case schema.Number:
		return model.Int(0)
	case schema.Bool:
		return model.Bool(false)
	case schema.Object, schema.Map:
		return model.Object{}
	case schema.Dynamic:
		return nil
	}
	return model.List{}
}

func unordered(t schema.Type) bool { return t.Kind() == schema.Set || t.Kind() == schema.BlockSet }

// sortedSet puts a set's elements in an order that the API has no say in.
func sortedSet(elements model.List) model.List {
	byText := make(model.Object, len(elements))
	for _, element := range elements {
		byText[model.JSON(element)] = element
	}
	sorted := make(model.List, 0, len(byText))
	for _, text := range byText.Keys() {
		sorted = append(sorted, byText[text])
	}
	return sorted
}
