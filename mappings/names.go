package mappings

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings/internal/naming"
	"github.com/import-infra/import-infra/mappings/model"
)

// Name holds what an object is called in every layout. Once given it is kept,
// so that nothing that happens to the object or its neighbours moves it.
type Name struct {
	// Block and Key place the object in a for_each block. A singleton has no Key.
	Block string `json:"block"`
	Key   string `json:"key,omitempty"`
	// Label names a block of the object's own, and its variables and files.
	Label string `json:"label"`
	File  string `json:"file"`
}

// Addresses returns every address that the name may take.
func (n Name) Addresses(typeName string) []model.Address {
	plain := model.Address{Type: typeName, Name: n.Label}
	if n.Key == "" {
		return []model.Address{plain}
	}
	return []model.Address{plain, {Type: typeName, Name: n.Block, Key: n.Key}}
}

// Reserved holds the names that Assign must not give out.
type Reserved struct {
	// Addresses belong, or once belonged, to some object. A plain address also
	// rules out a for_each block of that name.
	Addresses map[model.Address]bool
	Variables map[string]bool
}

// Assign names each item that has no Name yet, and the variables and files of
// all. A name depends on the object alone, except that objects which share an
// identity each get a qualifier, or else a suffix from their id. Objects that are
// not the user's get no name, and are nobody's twin.
func (c *Catalog) Assign(items []*Item, reserved Reserved) {
	items = slices.DeleteFunc(slices.Clone(items), func(item *Item) bool {
		return item.Skipped() && !item.Skip.Class.IsChoice() && item.Name == Name{}
	})
	slices.SortFunc(items, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.ImportID, b.ImportID))
	})
	n := namer{catalog: c, foreign: reserved.Addresses, taken: make(map[model.Address]bool, 2*len(items))}
	var unnamed []*Item
	for _, item := range items {
		if item.Name == (Name{}) {
			unnamed = append(unnamed, item)
		}
		n.take(item)
	}
	files := c.filesOf(items)
	for _, item := range unnamed {
		item.Name = Name{Block: n.blockOf(item), File: files(item)}
	}
	n.assignKeys(items, unnamed)
	n.assignLabels(unnamed)
	c.nameAttachments(items, reserved.Variables)
}

type namer struct {
	catalog        *Catalog
	foreign, taken map[model.Address]bool
}

func (n *namer) take(item *Item) {
	if item.Name != (Name{}) {
		for _, address := range item.Name.Addresses(item.Type.Name) {
			n.taken[address] = true
		}
	}
}

func (n *namer) blockOf(item *Item) string {
	return model.Unused(naming.Identifier(n.catalog.Label(item.Root)), "_imported", func(block string) bool {
		return item.Identity != "" && n.foreign[model.Address{Type: item.Type.Name, Name: block}]
	})
}

func (n *namer) assignKeys(all, unnamed []*Item) {
	natural := func(item *Item) model.Address {
		return model.Address{Type: item.Type.Name, Name: item.Name.Block, Key: item.Identity}
	}
	sharers := countBy(all, natural)
	qualifiedSharers := map[model.Address]int{}
	for _, item := range all {
		if sharers[natural(item)] > 1 {
			for _, address := range qualifiedAddresses(item) {
				qualifiedSharers[address]++
			}
		}
	}
	isFree := func(address model.Address) bool {
		return qualifiedSharers[address]+sharers[address] == 1 && !n.taken[address] && !n.foreign[address]
	}
	for _, item := range unnamed {
		address := natural(item)
		if address.Key == "" {
			continue
		}
		if sharers[address] > 1 {
			qualified := qualifiedAddresses(item)
			if i := slices.IndexFunc(qualified, isFree); i >= 0 {
				address = qualified[i]
			}
		}
		item.Name.Key = n.claim(address, "-"+Digest(item.ImportID), sharers[address] > 1).Key
	}
	for _, item := range all {
		if item.Name.Key != "" {
			n.taken[model.Address{Type: item.Type.Name, Name: item.Name.Block}] = true
		}
	}
}

func qualifiedAddresses(item *Item) []model.Address {
	addresses := make([]model.Address, len(item.Qualified))
	for i, key := range item.Qualified {
		addresses[i] = model.Address{Type: item.Type.Name, Name: item.Name.Block, Key: key}
	}
	return addresses
}

func (n *namer) assignLabels(unnamed []*Item) {
	naturals := make(map[*Item]model.Address, len(unnamed))
	for _, item := range unnamed {
		name := naming.Identifier(n.catalog.Label(item.Root), naming.Label(item.Name.Key, item.Type.Plain))
		naturals[item] = model.Address{Type: item.Type.Name, Name: name}
	}
	sharers := countBy(unnamed, func(item *Item) model.Address { return naturals[item] })
	for _, item := range unnamed {
		address := naturals[item]
		item.Name.Label = n.claim(address, "_"+Digest(item.ImportID), sharers[address] > 1).Name
	}
}

// claim takes an address, with as many suffixes as make it free, and at least one
// if it is shared. They go on its key, if it has one, and else on its name.
func (n *namer) claim(address model.Address, suffix string, shared bool) model.Address {
	withEnding := func(ending string) model.Address {
		if address.Key != "" {
			return model.Address{Type: address.Type, Name: address.Name, Key: address.Key + ending}
		}
		return model.Address{Type: address.Type, Name: address.Name + ending}
	}
	free := withEnding(model.Unused("", suffix, func(ending string) bool {
		return (shared && ending == "") || n.taken[withEnding(ending)] || n.foreign[withEnding(ending)]
	}))
	n.taken[free] = true
	return free
}

func countBy(items []*Item, addressOf func(*Item) model.Address) map[model.Address]int {
	counts := make(map[model.Address]int, len(items))
	for _, item := range items {
		counts[addressOf(item)]++
	}
	return counts
}

// filesOf chooses between a file for each product area and, where there are
// several roots of the partitioning kind, a file for each of those. A root that
// is already laid out stays as it is.
func (c *Catalog) filesOf(items []*Item) func(*Item) string {
	ownFile := func(item *Item) string { return item.Root.Kind + "_" + c.Label(item.Root) }
	partitions, settled := map[string]bool{}, map[string]bool{}
	for _, item := range items {
		if item.Root.Kind == c.Partition {
			partitions[item.Root.ID] = true
			if item.Name.File != "" {
				settled[item.Root.ID] = item.Name.File == ownFile(item)
			}
		}
	}
	return func(item *Item) string {
		own, known := settled[item.Root.ID]
		if own || (!known && len(partitions) > 1 && partitions[item.Root.ID]) {
			return ownFile(item)
		}
		return item.Type.File
	}
}
