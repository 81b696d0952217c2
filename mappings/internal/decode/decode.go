// Package decode takes a resource's values from an API's body the way that a
// provider does on import: unknown fields are dropped, and a value of the wrong type is null.
package decode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/parallel"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Result is a decoded body.
type Result struct {
	// Values holds every attribute that is not null, computed ones too.
	Values model.Object
	// Warnings name the user's settings that the provider has no attribute for.
	Warnings []string
}

// Body decodes a parsed, and perhaps reshaped, body. raw is the text that the API
// sent, from which an attribute that holds JSON takes it byte for byte.
func Body(body model.Object, raw string, all fields.List) Result {
	d := decoder{raw: raw}
	values := d.object(body, all, source{})
	return Result{Values: values, Warnings: d.warnings}
}

type decoder struct {
	raw      string
	warnings []string
	spare    fields.Spare
}

// source is where in the body a value comes from.
type source struct {
	path model.Path
	// whole says that an enclosing attribute has the rule Whole.
	whole bool
}

func (d *decoder) object(body model.Object, all fields.List, at source) model.Object {
	values := d.spare.Object(len(body))
	for _, f := range all {
		if value := d.attribute(body.At(f.JSONName()), f, at); value != nil {
			values[f.Name] = value
		}
	}
	return values
}

func (d *decoder) attribute(v model.Value, f *fields.Field, at source) model.Value {
	if f.JSON == "-" {
		return nil
	}
	at.whole = at.whole || f.Whole
	if v != nil && (len(f.Children) > 0 || f.JSONText) { // nothing else reads the path
		at.path = slices.Concat(at.path, model.PathTo(f.JSONName()))
	}
	v = d.value(v, f, f.Type, at)
	switch {
	case v == nil && f.AbsentAsDefault:
		return f.DefaultValue
	case v == nil && f.AbsentAsZero:
		return fields.Zero(f.Type)
	case f.EmptyAsNull && model.IsEmpty(v):
		return nil
	}
	return v
}

func (d *decoder) value(v model.Value, f *fields.Field, t schema.Type, at source) model.Value {
	if v == nil {
		return nil
	}
	switch t.Kind() {
	case schema.Object:
		body, _ := v.(model.Object)
		if at.whole {
			d.warnOfUnknown(body, f)
		}
		return d.spare.Shared(f, d.object(body, f.Children, at), body)
	case schema.Map:
		return d.members(v, f, t, at)
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		return d.elements(v, f, t, at)
	case schema.Dynamic:
		return v
	}
	if f.JSONText {
		return model.String(cmp.Or(d.rawAt(at.path), model.JSON(v)))
	}
	if f.Pattern == schema.TimePattern {
		return inWholeSeconds(scalar(v, t.Kind()))
	}
	return scalar(v, t.Kind())
}

// inWholeSeconds spells a time as the provider's type for times does.
func inWholeSeconds(v model.Value) model.Value {
	moment, err := time.Parse(time.RFC3339, model.Text(v))
	if err != nil {
		return v
	}
	return model.String(moment.Format(time.RFC3339))
}

func (d *decoder) members(v model.Value, f *fields.Field, t schema.Type, at source) model.Value {
	body, ok := v.(model.Object)
	if !ok {
		return nil
	}
	members := make(model.Object, len(body))
	for _, key := range body.Keys() {
		members[key] = d.value(body[key], f, t.Element(), source{at.path.Key(key), at.whole})
	}
	return members
}

func (d *decoder) elements(v model.Value, f *fields.Field, t schema.Type, at source) model.Value {
	list, ok := v.(model.List)
	if !ok {
		return nil
	}
	decode := func(own *decoder, i int, element model.Value) model.Value {
		return own.value(element, f, t.Element(), source{at.path.Index(i), at.whole})
	}
	elements, parts := parallel.MapWith(list, decoder{raw: d.raw}, decode)
	for _, part := range parts {
		d.warnings = append(d.warnings, part.warnings...)
	}
	if fields.IsSet(t) {
		return fields.SortedSet(elements)
	}
	return model.List(elements)
}

// rawAt returns the API's own text for the value at a path, or "".
func (d *decoder) rawAt(path model.Path) string {
	node := gjson.Parse(d.raw)
	for _, step := range path {
		if step.IsIndex() {
			step.Name = strconv.Itoa(step.Index)
		}
		node = node.Get(gjson.Escape(step.Name))
	}
	return node.Raw
}

func (d *decoder) warnOfUnknown(body model.Object, f *fields.Field) {
	for _, name := range body.Keys() {
		known := slices.ContainsFunc(f.Children, func(child *fields.Field) bool { return child.JSONName() == name })
		if !known && !model.IsEmpty(body[name]) {
			d.warnings = append(d.warnings,
				"the provider has no attribute for "+f.Path+"."+name+", and will drop it at the next update")
		}
	}
}

// scalar returns v if it is of the kind, or is a string that spells a wanted number.
func scalar(v model.Value, kind schema.Kind) model.Value {
	switch v := v.(type) {
	case model.String:
		if kind == schema.String {
			return v
		}
		if kind == schema.Number {
			return numberIn(v)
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

func numberIn(text model.String) model.Value {
	var number json.Number
	err := json.Unmarshal([]byte(text), &number)
	if err != nil || number == "" {
		return nil
	}
	return model.Number(number)
}
