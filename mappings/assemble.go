package mappings

import (
	"slices"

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
	var placed []*Item
	for _, item := range items {
		if _, err := c.compile(item.Type); err != nil {
			return nil, nil, err
		}
		if item.Address = item.AddressIn(layout); !item.Skipped() {
			placed = append(placed, item)
		}
	}
	slices.SortFunc(placed, func(a, b *Item) int { return a.Address.Compare(b.Address) })
	linker := newLinker(items)
	for _, item := range placed {
		if item.Held() {
			review = append(review, linker.resource(item))
		} else {
			written = append(written, linker.resource(item))
		}
	}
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

func (l *linker) resource(item *Item) *model.Resource {
	resource := &model.Resource{
		Address: item.Address, ImportID: item.ImportID, File: item.Name.File,
		Locals: item.Locals, Lifecycle: item.Lifecycle, Style: item.Type.compiled.style,
	}
	for _, change := range item.Holds {
		resource.Comments = append(resource.Comments, "The first plan is not a bare import. "+change)
	}
	for _, warning := range item.Warnings {
		resource.Comments = append(resource.Comments, "Warning: "+warning+".")
	}
	resource.Attributes = (&linking{linker: l, from: item, resource: resource}).object(item.Attributes, item.Type.compiled.fields)
	return resource
}
