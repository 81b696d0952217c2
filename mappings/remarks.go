package mappings

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/link"
)

// Directory knows what the ids of a run stand for, so that one which stays literal can have a comment.
type Directory struct {
	catalog *Catalog
	roots   map[string]discover.Root
	items   func() map[string]*Item
	// copiesAll gives each resource attributes of its own.
	copiesAll bool
	// last is the latest result of remarksOn. The objects of a collection mostly have the same, and share it.
	last map[string]string
}

// NewDirectory takes all that a run has seen, skipped items and those of other root modules included.
func (c *Catalog) NewDirectory(roots []discover.Root, items []*Item) *Directory {
	d := &Directory{catalog: c, roots: map[string]discover.Root{}}
	for _, root := range roots {
		d.roots[root.ID] = root
	}
	d.items = sync.OnceValue(func() map[string]*Item {
		byID := map[string]*Item{}
		for _, item := range items {
			// An object's settings and children are often known by its id too.
			if id := cmp.Or(item.Exports["id"], item.ObjectID); item.Type.Key != nil && byID[id] == nil {
				byID[id] = item
			}
		}
		return byID
	})
	return d
}

// explainIDs gives the fields of a type their Meanings.
func (c *Catalog) explainIDs(typeName string, all fields.List) {
	for _, f := range all {
		place := typeName + "." + f.Path
		for ending, meaning := range c.Meanings {
			if strings.HasSuffix(place, ending) {
				f.Meaning = meaning
			}
		}
		c.explainIDs(typeName, f.Children)
	}
}

// remarksOn returns what each of an item's literal ids is. It records in the item
// what it learns of other objects, which a later run may not read.
func (d *Directory) remarksOn(item *Item, literals []link.Literal) map[string]string {
	earlier := item.Remarks
	item.Remarks = nil
	if len(literals) == 0 {
		return nil
	}
	remarks := make(map[string]string, len(literals))
	for _, literal := range literals {
		if root := d.asRoot(item, literal); root != "" {
			remarks[literal.ID] = root
			continue
		}
		known := earlier[literal.ID]
		isKept := item.Values == nil && known != "" // an item from a lock file stays as it was
		if other := d.items()[literal.ID]; other != nil && !isKept {
			known = d.describe(other, item)
		}
		if known != "" {
			if item.Remarks == nil {
				item.Remarks = map[string]string{}
			}
			item.Remarks[literal.ID] = known
		}
		remarks[literal.ID] = cmp.Or(known, literal.Meaning, d.noun(literal.Type)+" outside this configuration")
	}
	if !maps.Equal(remarks, d.last) {
		d.last = remarks
	}
	return d.last
}

// asRoot describes an id of the item's own root, or of what that belongs to.
func (d *Directory) asRoot(item *Item, literal link.Literal) string {
	switch root := d.roots[literal.ID]; {
	case literal.ID == item.Root.ID:
		return item.Root.Kind + " " + item.Root.Name
	case literal.ID == item.Root.Owner:
		return "the account of " + item.Root.Name
	case root.ID != "":
		return root.Kind + " " + root.Name
	}
	return ""
}

func (d *Directory) describe(other, from *Item) string {
	name := cmp.Or(other.Attributes.Text("name"), other.Attributes.Text("title"), other.Identity)
	text := d.noun(other.Type.Name) + ` "` + name + `"`
	switch {
	case other.Skip.Class == Unowned || other.Skip.Class == Deleted:
		return text + ": " + other.Skip.Reason
	case other.Held():
		return text + ", held for review"
	case other.Root.ID != from.Root.ID:
		return text + " of " + other.Root.Kind + " " + other.Root.Name
	}
	return text
}

func (d *Directory) noun(typeName string) string {
	return strings.ReplaceAll(d.catalog.Short(typeName), "_", " ")
}
