package compare

import (
	"slices"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// shown returns a value as a Change carries it: without secrets, computed attributes and nested defaults.
func (c *comparer) shown(v model.Value, f *fields.Field, t schema.Type, at position) model.Value {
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
		if fields.IsBlocks(t) {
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

func (c *comparer) shownObject(v model.Object, f *fields.Field, t schema.Type, at position) model.Object {
	object := model.Object{}
	for name, member := range v {
		if t.Kind() != schema.Object {
			object[name] = c.shown(member, f, elementType(t), at.key(name))
		} else if child := f.Children.Named(name); c.worthShowing(member, child, v) {
			object[name] = c.shown(member, child, child.Type, at.attribute(child, v))
		}
	}
	return object
}

func (c *comparer) worthShowing(v model.Value, f *fields.Field, owner model.Object) bool {
	switch {
	case f == nil || !f.Settable() || v == nil || v == Unknown:
		return false
	case f.Required:
		return true
	case f.Computed && f.Name != "id" && echoesID(v, owner):
		return false
	case f.DefaultValue != nil:
		return !model.Equal(v, f.DefaultValue)
	}
	return !c.absent(v)
}

func (c *comparer) isSecret(v model.Value, at position) bool {
	text := model.Text(v)
	start, end := at.SecretIn(text)
	if end > start || c.live.Secrets[text] {
		return true
	}
	return secret.HasURLPassword(text) || slices.ContainsFunc(c.expected.Sensitive, at.Path.Within)
}
