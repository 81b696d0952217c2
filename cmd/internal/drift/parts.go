package drift

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file compares the resources that speak of an object under another type or release, or of a part of it.

// comparePart compares the values that such a resource speaks of, and no others.
func (c *checker) comparePart(e *expectation, item *mappings.Item) (*difference, error) {
	item = c.narrowedTo(e.part, item)
	expected := mappings.Expected{
		Attributes: e.part.Over(item.Values),
		Ignored:    c.ignoredByProvider(e.resource, item),
	}
	for _, value := range e.part.Values {
		if slices.ContainsFunc(e.resource.Sensitive, slices.Concat(e.part.At, value.From).Overlaps) {
			expected.Sensitive = append(expected.Sensitive, value.Path)
		}
	}
	comparison, err := c.Survey.Catalog.Compare(expected, item)
	d := &difference{expected: expected.Attributes}
	for _, exact := range comparison.Changes {
		own := e.part.OwnPath(exact.Path)
		switch {
		case own == nil:
		case e.resource.ignores(own):
			d.unchecked = append(d.unchecked, own)
		default:
			change := newChange(exact)
			change.Own = own
			change.Path = own.String()
			change.LivePath = ""
			d.changes = append(d.changes, change)
		}
	}
	for _, path := range comparison.Unchecked {
		if own := e.part.OwnPath(path); own != nil {
			d.unchecked = append(d.unchecked, own)
		}
	}
	return d, err
}

// liveList is an attribute of a live object that holds elements.
type liveList struct {
	item *mappings.Item
	name string
}

// narrowedTo returns an item without the siblings of the element that a part speaks of, if it speaks of one.
func (c *checker) narrowedTo(part *mappings.Part, item *mappings.Item) *mappings.Item {
	for _, value := range part.Values {
		if !value.Member {
			continue
		}
		name := value.Path[0].Name
		narrowed := *item
		narrowed.Values = maps.Clone(item.Values)
		narrowed.Values[name] = c.elementsOf(liveList{item, name})[item.Type.ElementID(name, value.Value)]
		item = &narrowed
	}
	return item
}

// elementsOf returns a list's elements by their identity. It indexes each list once.
func (c *checker) elementsOf(list liveList) map[string]model.List {
	if c.elements[list] == nil {
		byID := map[string]model.List{}
		for _, element := range list.item.Values.List(list.name) {
			id := list.item.Type.ElementID(list.name, element)
			byID[id] = append(byID[id], element)
		}
		c.elements[list] = byID
	}
	return c.elements[list]
}

// ownedApart is the values of one object that have resources of their own, and so are compared there.
type ownedApart struct {
	paths []model.Path
	// elements holds the identities of such elements, by the attribute that lists them.
	elements map[string]map[string]bool
}

func (o ownedApart) with(t *mappings.Type, values []mappings.PartValue) ownedApart {
	for _, value := range values {
		if !value.Member {
			o.paths = append(o.paths, value.Path)
			continue
		}
		name := value.Path[0].Name
		if o.elements == nil {
			o.elements = map[string]map[string]bool{}
		}
		if o.elements[name] == nil {
			o.elements[name] = map[string]bool{}
		}
		o.elements[name][t.ElementID(name, value.Value)] = true
	}
	return o
}

// withLists returns a state's attributes with an empty collection for each null one that
// holds such values. A null would change as a whole, and hide which values are whose.
func (o ownedApart) withLists(attributes model.Object) model.Object {
	if len(o.paths)+len(o.elements) == 0 {
		return attributes
	}
	attributes = maps.Clone(attributes)
	for name := range o.elements {
		if attributes[name] == nil {
			attributes[name] = model.List{}
		}
	}
	for _, path := range o.paths {
		if len(path) > 1 && attributes[path[0].Name] == nil {
			attributes[path[0].Name] = model.Object{}
		}
	}
	return attributes
}

// covers reports whether a change to an object is within one of the values.
func (o ownedApart) covers(item *mappings.Item, change mappings.Change) bool {
	name := change.Path[0].Name
	owned := o.elements[name]
	if owned == nil || len(change.Path) == 1 {
		return slices.ContainsFunc(o.paths, change.Path.Within)
	}
	element := change.LivePath[:2].In(item.Values)
	if change.Edit == mappings.Removed && len(change.Path) == 2 {
		element = change.Expected
	}
	return owned[item.Type.ElementID(name, element)]
}
