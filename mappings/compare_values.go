package mappings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/text/unicode/norm"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// plainCopy copies a value deeply. If typed is set, it takes dynamic values out
// of the {"type", "value"} in which a state file wraps them.
func plainCopy(v model.Value, children fields, t schema.Type, typed bool) model.Value {
	switch v := v.(type) {
	case model.List:
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = plainCopy(element, children, elementType(t), typed)
		}
		return list
	case model.Object:
		if typed && t.Kind() == schema.Dynamic && isWrapped(v) {
			return plainCopy(v["value"], nil, t, false)
		}
		object := make(model.Object, len(v))
		for name, member := range v {
			if t.Kind() != schema.Object {
				object[name] = plainCopy(member, children, elementType(t), typed && t.Kind() != schema.Dynamic)
			} else if f := children.named(name); f != nil {
				object[name] = plainCopy(member, f.children, f.Type, typed)
			}
		}
		return object
	}
	return v
}

func isWrapped(object model.Object) bool {
	if _, hasValue := object["value"]; !hasValue || len(object) != 2 || object["type"] == nil {
		return false
	}
	_, err := ctyjson.UnmarshalType([]byte(model.JSON(object["type"])))
	return err == nil
}

// sameScalar compares by meaning two values that are not both collections.
func sameScalar(want, got model.Value, f *field, t schema.Type) bool {
	if model.Equal(want, got) {
		return true
	}
	a, b := model.Text(want), model.Text(got)
	switch {
	case a == "" || b == "":
		return false
	case norm.NFC.String(a) == norm.NFC.String(b): // Terraform normalises text, and converts between it and numbers
		return true
	case f.JSONText || f.jsonEncoded || t.Kind() == schema.Number:
		x, errX := model.ParseJSON(a)
		y, errY := model.ParseJSON(b)
		return errX == nil && errY == nil && model.Equal(x, y)
	}
	return false
}

// concealed reports whether shown has a mask in place of a secret, and is otherwise the same as other.
func (at position) concealed(shown, other model.Value) bool {
	text, isText := shown.(model.String)
	if !isText || other == nil {
		return false
	}
	if text == usualStandIn || (text == "" && at.sensitive) {
		return true
	}
	start, end := at.secretIn(string(text))
	if !at.masks(text) && !strings.Contains(string(text), Redacted) {
		return false
	}
	if last := strings.LastIndex(string(text), Redacted); last >= 0 {
		end = last + len(Redacted)
	}
	return strings.HasPrefix(model.Text(other), string(text[:start])) && strings.HasSuffix(model.Text(other), string(text[end:]))
}

// setAside reports whether the API returned a value that the type's Reshape then
// dropped, such as one of two that conflict. A state may hold it all the same.
func (c *comparer) setAside(at position) bool {
	node, all := gjson.Parse(c.item.body), c.item.Type.compiled.fields
	for _, step := range at.live {
		name := step.Name
		if step.IsIndex() {
			name = strconv.Itoa(step.Index)
		} else if f := all.named(name); f != nil && !step.Key {
			name, all = f.jsonName(), f.children
		}
		node = node.Get(gjson.Escape(name))
	}
	returned, _ := model.ParseJSON(node.Raw) // it is null where the path leads nowhere
	return !c.expected.Observed && !at.inSet && !model.IsZero(returned)
}

// shown returns a value as a Change carries it.
func (c *comparer) shown(v model.Value, f *field, t schema.Type, at position) model.Value {
	switch v := v.(type) {
	case nil:
		return nil
	case model.Keyword:
		return model.String(v)
	case model.List:
		list := make(model.List, len(v))
		for i, element := range v {
			list[i] = c.shown(element, f, elementType(t), at.index(i, i))
		}
		if t.Kind() == schema.Blocks || t.Kind() == schema.BlockSet {
			return model.Blocks(list)
		}
		return list
	case model.Object:
		return c.shownObject(v, f, t, at)
	}
	if c.isSecret(v, at) {
		return model.Variable{}
	}
	return v
}

func (c *comparer) shownObject(v model.Object, f *field, t schema.Type, at position) model.Object {
	object := model.Object{}
	for name, member := range v {
		if t.Kind() != schema.Object {
			object[name] = c.shown(member, f, elementType(t), at.key(name))
		} else if child := f.children.named(name); c.worthShowing(member, child, v) {
			object[name] = c.shown(member, child, child.Type, at.attribute(child))
		}
	}
	return object
}

func (c *comparer) worthShowing(v model.Value, f *field, owner model.Object) bool {
	switch {
	case f == nil || !f.compared() || v == nil || v == Unknown:
		return false
	case f.Required:
		return true
	}
	return !model.Equal(v, f.fallback) && (!f.Computed || f.name == "id" || !echoesID(v, owner)) && (!c.absent(v) || f.fallback != nil)
}

func (c *comparer) isSecret(v model.Value, at position) bool {
	if start, end := at.secretIn(model.Text(v)); end > start || urlPassword.MatchString(model.Text(v)) {
		return true
	}
	return slices.ContainsFunc(c.expected.Sensitive, func(marked model.Path) bool { return Within(at.path, marked) })
}

// Fits reports whether a state's attributes have the shapes that the table gives
// them. A major release of a provider may keep a type's name and change those.
func (c *Catalog) Fits(t *Type, attributes model.Object) bool {
	compiled, err := c.compile(t)
	return err == nil && fits(attributes, compiled.fields, schema.Type(schema.Object))
}

func fits(v model.Value, children fields, t schema.Type) bool {
	switch kind := t.Kind(); kind {
	case schema.Object:
		object, ok := v.(model.Object)
		return v == nil || (ok && !slices.ContainsFunc(children, func(f *field) bool {
			return f.compared() && !fits(object[f.name], f.children, f.Type)
		}))
	case schema.List, schema.Set, schema.Blocks, schema.BlockSet:
		list, ok := v.(model.List)
		return v == nil || (ok && !slices.ContainsFunc(list, func(element model.Value) bool { return !fits(element, children, t.Element()) }))
	default:
		_, isList := v.(model.List)
		return !isList || kind == schema.Dynamic
	}
}
