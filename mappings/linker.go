package mappings

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/link"
	"github.com/import-infra/import-infra/mappings/internal/naming"
	"github.com/import-infra/import-infra/mappings/model"
)

// Linker is Assemble for objects that join, one by one, a module which someone else has written.
type Linker struct {
	directory *Directory
	linker    *link.Linker
}

// NewLinker returns a Linker that knows of nothing in the module yet.
func (d *Directory) NewLinker() *Linker { return &Linker{directory: d, linker: link.New()} }

// LocalFor names the local value that holds an attribute of a root, such as a zone's id.
func (c *Catalog) LocalFor(root discover.Root, attribute string) string {
	return naming.Identifier(c.Label(root), attribute)
}

// Depend records that one block reads another, so that no reference closes a cycle.
func (l *Linker) Depend(from, to model.Address) { l.linker.Depend(from, to) }

// Export lets others refer to an item at an address, by one of its Exports.
func (l *Linker) Export(item *Item, attribute string, at model.Address) {
	by := fields.Target{Type: item.Type.Name, Attribute: attribute}
	l.linker.Export(link.Object{Address: at, Root: item.Root}, by, item.Exports[attribute])
}

// Resource returns a converted item as it would be written at an address.
func (l *Linker) Resource(item *Item, at model.Address) *model.Resource {
	placed := *item
	placed.Address = at
	placed.Skip = Skip{}
	placed.Accepted = true
	return placed.resource(l.linker, l.directory)
}
