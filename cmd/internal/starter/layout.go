package starter

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// layout is the local values and the resource blocks of a group. The first of each takes the entries
// that a caller adds. A group of parts has no blocks.
type layout struct {
	collections  []*collection
	collectionOf map[string]*collection
	blocks       []*block
	blockOf      map[string]*block
}

// collection is a local value that holds entries. A group has several if its entries would otherwise refer to their
// own local value. A group of parts has one for each of its parent's.
type collection struct {
	*group
	local string
	keys  []string
	// blocks read the collection. There are several if its entries differ in what they ignore.
	blocks []*block
	// partsCollection holds the parts of its entries, and parentCollection is the way back.
	partsCollection, parentCollection *collection
}

// block is one resource block.
type block struct {
	*collection
	label     string
	keys      []string
	lifecycle model.Lifecycle
}

func (m *Module) layOut(names model.Names) {
	depths := map[model.Address]int{}
	for _, g := range m.groups {
		if g.parent != nil { // its name sorts it after its parent
			g.layOutParts(names)
		} else {
			m.layOutResources(g, depths)
			g.nameBlocks(names)
		}
	}
}

// layOutResources gives entries one collection if they have the same depth of references, and one block
// if they also ignore the same attributes.
func (m *Module) layOutResources(g *group, depths map[model.Address]int) {
	ignored := ignoredByKey(g.entries)
	g.layout = layout{collectionOf: map[string]*collection{}, blockOf: map[string]*block{}}
	byDepth := map[int]*collection{0: g.addCollection()}
	if !g.singleton {
		byDepth[0].blockIgnoring(nil)
	}
	isCircular := !g.singleton && g.reaches(g, map[*group]bool{})
	for _, key := range slices.Sorted(maps.Keys(ignored)) {
		depth := 0
		if isCircular {
			depth = m.depthOf(model.Address{Type: g.Name, Key: key}, depths)
		}
		if byDepth[depth] == nil {
			byDepth[depth] = g.addCollection()
		}
		byDepth[depth].add(key)
		b := byDepth[depth].blockIgnoring(ignored[key])
		b.keys = append(b.keys, key)
		g.blockOf[key] = b
	}
}

func (g *group) addCollection() *collection {
	c := &collection{group: g, local: g.variable}
	g.collections = append(g.collections, c)
	return c
}

func (c *collection) add(key string) {
	c.keys = append(c.keys, key)
	c.collectionOf[key] = c
}

// blockIgnoring returns the collection's block that ignores some attributes, and adds it if there is none.
func (c *collection) blockIgnoring(ignored []model.Ignored) *block {
	isSame := func(a, b model.Ignored) bool { return slices.Equal(a.Path, b.Path) && a.Reason == b.Reason }
	for _, b := range c.blocks {
		if slices.EqualFunc(b.lifecycle.Ignored, ignored, isSame) {
			return b
		}
	}
	b := &block{collection: c, lifecycle: model.Lifecycle{PreventDestroy: c.PreventDestroy, Ignored: ignored}}
	c.blocks = append(c.blocks, b)
	c.group.blocks = append(c.group.blocks, b)
	return b
}

func (g *group) nameBlocks(names model.Names) {
	labels := model.Names{}
	g.blocks[0].label = labels.Claim("this")
	for _, b := range g.blocks[1:] {
		b.label = labels.Claim(nameOf(b.purpose()))
	}
	for _, c := range g.collections[1:] {
		c.local = names.Claim(nameOf(g.variable, c.blocks[0].label))
	}
}

func (g *group) layOutParts(names model.Names) {
	g.collectionOf = map[string]*collection{}
	for i, parent := range g.parent.collections {
		c := g.addCollection()
		if i > 0 {
			c.local = names.Claim(nameOf(g.variable, parent.blocks[0].label))
		}
		c.parentCollection = parent
		parent.partsCollection = c
	}
	for _, key := range slices.Sorted(maps.Keys(g.byKey)) {
		parent, _ := splitPartKey(key)
		g.parent.collectionOf[parent].partsCollection.add(key)
	}
}

// ignoredByKey returns, for every key, the attributes that any source ignores.
func ignoredByKey(entries []*entry) map[string][]model.Ignored {
	ignored := map[string][]model.Ignored{}
	for _, e := range entries {
		merged := &mappings.Item{Lifecycle: model.Lifecycle{Ignored: ignored[e.key]}}
		for _, one := range e.live.Lifecycle.Ignored {
			merged.Ignore(one.Path, one.Reason)
		}
		ignored[e.key] = merged.Lifecycle.Ignored
	}
	return ignored
}

// purpose says what sets a block apart from its group's first.
func (b *block) purpose() string {
	switch {
	case len(b.keys) == 1:
		return b.keys[0]
	case len(b.lifecycle.Ignored) > 0:
		return "ignoring " + b.lifecycle.Ignored[0].Path.String()
	}
	return "dependent"
}

// reaches reports whether a chain of references leads from the group to another.
func (g *group) reaches(to *group, seen map[*group]bool) bool {
	seen[g] = true
	for next := range g.refersTo {
		if next == to || (!seen[next] && next.reaches(to, seen)) {
			return true
		}
	}
	return false
}

// depthOf is the length of the longest chain of references from an entry of the baseline, or from its parts.
func (m *Module) depthOf(id model.Address, depths map[model.Address]int) int {
	depth, known := depths[id]
	if known {
		return depth
	}
	depths[id] = 0 // sources that differ could close a cycle between them
	g := m.byType[id.Type]
	var values model.List
	if base := g.baseline[id.Key]; base != nil {
		values = append(values, base.generic)
	}
	if g.parts != nil {
		for key, part := range g.parts.baseline {
			if parent, _ := splitPartKey(key); parent == id.Key {
				values = append(values, part.generic)
			}
		}
	}
	for reference := range model.Find[model.Reference](values) {
		depth = max(depth, 1+m.depthOf(reference.To, depths))
	}
	depths[id] = depth
	return depth
}

// address is where the entry with a key is, within the module.
func (g *group) address(key string) addrs.Address {
	address := addrs.Address{Type: g.Name, Name: g.blockOf[key].label, Key: addrs.StringKey(key)}
	if g.singleton {
		address.Key = addrs.IntKey(0)
	}
	return address
}

// resource is the address of the block within the module.
func (b *block) resource() model.Keyword {
	return name(model.Address{Type: b.Name, Name: b.label}.String())
}
