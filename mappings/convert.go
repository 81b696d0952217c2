package mappings

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// Convert makes an item of each object of the selected types, skipped ones
// included, in the inventory's order. Two roots may list one object: see Deduplicate.
func (c *Catalog) Convert(inventory *discover.Inventory, selection Selection) ([]*Item, error) {
	converter := c.newConverter(inventory)
	selected := map[string]bool{}
	for _, t := range selection.Types {
		selected[t.Name] = true
	}
	items := make([]*Item, 0, len(inventory.Objects))
	for _, object := range inventory.Objects {
		if !selected[object.Type] {
			continue
		}
		draft, err := converter.convert(object)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.Type, object.ID, err)
		}
		items = append(items, draft.item)
	}
	return items, nil
}

type converter struct {
	catalog *Catalog
	scope   discover.Scope
	parents map[*discover.Object]*Live
	exports map[string][]string
}

func (c *Catalog) newConverter(inventory *discover.Inventory) *converter {
	exports := map[string][]string{}
	for _, t := range c.Types {
		for _, to := range t.targets() {
			exports[to.typeName] = appendNew(exports[to.typeName], to.attribute)
		}
	}
	return &converter{catalog: c, scope: inventory.Scope, parents: map[*discover.Object]*Live{}, exports: exports}
}

func (c *converter) convert(object *discover.Object) (*draft, error) {
	t := c.catalog.Type(object.Type)
	compiled, err := c.catalog.compile(t)
	if err != nil {
		return nil, err
	}
	live, err := c.live(object)
	if err != nil {
		return nil, err
	}
	item := &Item{Type: t, Root: object.Root, ObjectID: object.ID, Identity: live.identity, Skip: skipOf(t, compiled, live)}
	if t.Reshape != nil {
		t.Reshape(live)
	}
	item.Values = valuesOf(item, compiled.fields, object, live.Body)
	item.body, item.Lifecycle.PreventDestroy = object.Body, t.PreventDestroy
	d := &draft{item: item, zeroIsAbsent: c.catalog.ZeroIsAbsent}
	item.Attributes = d.object(item.Values, compiled.fields, place{})
	if !utf8.ValidString(object.Body) {
		item.Warn("holds bytes that are not UTF-8, which Terraform replaces by U+FFFD")
	}
	if t.Adjust != nil {
		t.Adjust(item, live)
	}
	item.ImportID = t.ImportID(item.Values)
	item.Exports = exportsOf(item.Values, c.exports[t.Name])
	return d, nil
}

func skipOf(t *Type, compiled *compiled, live *Live) Skip {
	var skip Skip
	if t.Skip != nil {
		skip = t.Skip(live)
	}
	switch {
	case skip.Class != NotSkipped:
		return skip
	case t.BrokenImporter != "":
		return Unimportable.Because(t.BrokenImporter)
	case compiled.resource.NoImporter:
		return Unimportable.Because(reasonNoImporter)
	}
	return skip
}

// live parses an object, whose body the caller may then change.
func (c *converter) live(object *discover.Object) (*Live, error) {
	parsed, err := model.ParseJSON(object.Body)
	if err != nil {
		return nil, err
	}
	live := &Live{ID: object.ID, Root: object.Root, Scope: c.scope}
	live.Body, _ = parsed.(model.Object)
	if live.Parent, err = c.parent(object.Parent); err != nil {
		return nil, err
	}
	var parts []string
	if live.Parent != nil && live.Parent.identity != "" {
		parts = append(parts, live.Parent.identity)
	}
	if t := c.catalog.Type(object.Type); t != nil && t.Key != nil {
		parts = append(parts, cmp.Or(cleanKey(t.Key(live)), cleanKey(object.ID)))
	}
	live.identity = strings.Join(parts, "/")
	return live, nil
}

func (c *converter) parent(object *discover.Object) (live *Live, err error) {
	if object != nil && c.parents[object] == nil {
		c.parents[object], err = c.live(object)
	}
	return c.parents[object], err
}

// valuesOf gathers an object's attributes from its body and from its place.
func valuesOf(item *Item, all fields, object *discover.Object, body model.Object) model.Object {
	values := (&decoder{item: item, raw: object.Body}).object(body, all, "", false)
	for name, template := range item.Type.Set {
		if text := object.Expand(template, func(value string) string { return value }); text != "" {
			values[name] = model.String(text)
		}
	}
	if values["id"] == nil {
		values["id"] = model.String(object.ID)
	}
	return values
}

func exportsOf(values model.Object, attributes []string) map[string]string {
	if len(attributes) == 0 {
		return nil
	}
	exports := map[string]string{}
	for _, attribute := range attributes {
		if text := values.Text(attribute); text != "" {
			exports[attribute] = text
		}
	}
	return exports
}
