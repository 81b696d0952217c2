package mappings

import (
	"slices"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/link"
	"github.com/import-infra/import-infra/mappings/model"
)

// Layout is the arrangement of resources in blocks.
type Layout string

const (
	// ForEach puts the objects of a collection in one block.
	ForEach Layout = "for_each"
	// Flat gives each object a block.
	Flat Layout = "flat"
)

// Assemble sets the Address of each named item, and returns the resources of
// one root module: those written, and those held for review. Ids of written
// items, and of items managed elsewhere at a Fixed address, become references.
func (c *Catalog) Assemble(items []*Item, layout Layout) (written, review []*model.Resource, err error) {
	d := c.NewDirectory(nil, items)
	d.copiesAll = true
	return d.Assemble(items, layout, nil)
}

// Assemble is the Catalog's, for one of several root modules. A resource in which nothing
// became a reference shares its attributes with its item, so the caller must not change them.
// outputs holds, by an id, the code through which a module that the root module calls gives it.
func (d *Directory) Assemble(
	items []*Item, layout Layout, outputs map[string]model.Code,
) (written, review []*model.Resource, err error) {
	var placed, targets []*Item
	linker := link.New()
	linker.Outputs = outputs
	for _, item := range items {
		if _, err := d.catalog.compile(item.Type); err != nil {
			return nil, nil, err
		}
		item.Address = item.AddressIn(layout)
		if item.Written() || (item.Skip.Class == Elsewhere && item.Address != model.Address{}) {
			targets = append(targets, item)
			for attribute, value := range item.Exports {
				linker.Export(item.linkObject(), fields.Target{Type: item.Type.Name, Attribute: attribute}, value)
			}
		}
		if !item.Skipped() {
			placed = append(placed, item)
		}
	}
	slices.SortFunc(placed, func(a, b *Item) int { return a.Address.Compare(b.Address) })
	resources := make(map[*Item]*model.Resource, len(placed))
	for _, item := range placed {
		resources[item] = item.resource(linker, d)
		if item.Held() {
			review = append(review, resources[item])
		} else {
			written = append(written, resources[item])
		}
	}
	d.catalog.inferLinks(inference{targets: targets, sources: placed, resources: resources})
	return written, review, nil
}

// AddressIn returns the address that a named item has in a layout.
func (item *Item) AddressIn(layout Layout) model.Address {
	// What a for_each block cannot vary between its instances needs a block of its own.
	needsOwnBlock := len(item.Lifecycle.Ignored) > 0 || model.Holds[model.Blocks](item.Attributes)
	switch {
	case item.Skipped():
		return item.Fixed
	case item.Fixed != model.Address{} && (item.Fixed.Key == "" || !needsOwnBlock):
		return item.Fixed
	case layout == Flat || item.Type.Plain || item.Name.Key == "" || needsOwnBlock || item.Held():
		return model.Address{Type: item.Type.Name, Name: item.Name.Label}
	}
	return model.Address{Type: item.Type.Name, Name: item.Name.Block, Key: item.Name.Key}
}

func (item *Item) linkObject() link.Object {
	return link.Object{Address: item.Address, Root: item.Root, Held: item.Held()}
}

func (item *Item) resource(linker *link.Linker, directory *Directory) *model.Resource {
	resource := &model.Resource{
		Address: item.Address, ImportID: item.ImportID, File: item.Name.File,
		Locals: item.Locals, Style: item.Type.compiled.style,
		Lifecycle: item.Lifecycle.Reworded(ReasonNotReadBack, CommentNotReadBack),
	}
	for _, change := range item.Holds {
		resource.Comments = append(resource.Comments, "The first plan is not a bare import. "+change)
	}
	for _, warning := range item.Warnings {
		resource.Comments = append(resource.Comments, "Warning: "+warning+".")
	}
	linked := linker.Link(item.linkObject(), item.Attributes, item.Type.compiled.fields)
	resource.Attributes = item.Attributes
	if directory.copiesAll || !model.Equal(linked.Attributes, item.Attributes) {
		resource.Attributes = linked.Attributes
	}
	resource.Comments = append(resource.Comments, linked.Comments...)
	resource.Remarks = directory.remarksOn(item, linked.Literals)
	return resource
}
