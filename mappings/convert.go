package mappings

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/internal/naming"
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
		item, err := converter.convert(object)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.Type, object.ID, err)
		}
		if !item.NeedsReading() { // else it is among the gaps
			items = append(items, item)
		}
	}
	findControlled(items)
	return items, nil
}

// Unread returns the objects of the Solved types that have no solution, and whose items pass a test.
func (c *Catalog) Unread(inventory *discover.Inventory, test func(*Item) bool) ([]*discover.Object, error) {
	converter := c.newConverter(inventory)
	var unread []*discover.Object
	for _, object := range inventory.Objects {
		if c.Type(object.Type).Solved == nil {
			continue
		}
		item, err := converter.convert(object)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.Type, object.ID, err)
		}
		if item.Unread && test(item) {
			unread = append(unread, object)
		}
	}
	return unread, nil
}

type converter struct {
	catalog *Catalog
	scope   discover.Scope
	parents map[*discover.Object]*Live
}

func (c *Catalog) newConverter(inventory *discover.Inventory) *converter {
	return &converter{catalog: c, scope: inventory.Scope, parents: map[*discover.Object]*Live{}}
}

// exported returns the attributes of a type that some declaration refers to.
func (c *Catalog) exported(t *Type) []string {
	c.exportsOnce.Do(func() {
		c.exports = map[string][]string{}
		for _, source := range c.Types {
			for _, to := range source.targets() {
				c.exports[to.Type] = appendNew(c.exports[to.Type], to.Attribute)
			}
		}
	})
	return c.exports[t.Name]
}

func (c *converter) convert(object *discover.Object) (*Item, error) {
	t := c.catalog.Type(object.Type)
	compiled, err := c.catalog.compile(t)
	if err != nil {
		return nil, err
	}
	live, err := c.live(object)
	if err != nil {
		return nil, err
	}
	item := &Item{
		Type: t, Root: object.Root, ObjectID: object.ID, Identity: live.identity, Skip: skipOf(t, compiled, live),
		Qualified: live.qualified, Lifecycle: model.Lifecycle{PreventDestroy: t.PreventDestroy}, body: object.Body,
	}
	if object.Parent != nil {
		item.ParentID = object.Parent.ID
	}
	item.Watched = watchedIn(t, live)
	if t.Solved != nil {
		return item, c.convertSolved(item, object, live)
	}
	if t.Reshape != nil {
		t.Reshape(live)
	}
	if err := c.catalog.decode(item, object, live.Body); err != nil {
		return nil, err
	}
	configuration, err := c.catalog.configure(item, object)
	if err != nil {
		return nil, err
	}
	item.setConfiguration(configuration)
	if !utf8.ValidString(object.Body) {
		item.Warn("holds bytes that are not UTF-8, which Terraform replaces by U+FFFD")
	}
	if t.Adjust != nil {
		t.Adjust(item, live)
	}
	for _, hold := range configure.Combinations(item.Attributes, compiled.fields) {
		item.AddHold(hold)
	}
	item.ImportID = t.ImportID(item.Values)
	item.Exports = exportsOf(item.Values, c.catalog.exported(t))
	return item, nil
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
	live.Parent, err = c.parent(object.Parent)
	if err != nil {
		return nil, err
	}
	live.identify(c.catalog.Type(object.Type))
	return live, nil
}

// identify sets the object's identity, and its qualified forms. t is nil for a type that is not declared.
func (live *Live) identify(t *Type) {
	if t != nil && t.Key != nil {
		live.identity = cmp.Or(naming.Key(t.Key(live)), naming.Key(live.ID))
	}
	own := live.identity
	if live.Parent != nil {
		live.identity = joinKeys(live.Parent.identity, own)
	}
	if t != nil && t.Qualifiers != nil {
		for _, qualifier := range t.Qualifiers(live) {
			if qualifier != own {
				live.qualified = append(live.qualified, joinKeys(live.identity, naming.Key(qualifier)))
			}
		}
	}
	if live.Parent != nil {
		for _, parent := range live.Parent.qualified {
			live.qualified = append(live.qualified, joinKeys(parent, own))
		}
	}
}

func joinKeys(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "/" + second
}

func (c *converter) parent(object *discover.Object) (live *Live, err error) {
	if object != nil && c.parents[object] == nil {
		c.parents[object], err = c.live(object)
	}
	return c.parents[object], err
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
