package starter

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// layout is the resource blocks of a group. It needs several when its entries differ in what they ignore, or would
// otherwise refer to their own block.
type layout struct {
	// blocks begins with the one that takes the entries which a caller adds.
	blocks  []*block
	blockOf map[string]*block
}

// block is one resource block, or the parts that one reads.
type block struct {
	*group
	label string
	// local names the map of its entries.
	local     string
	keys      []string
	lifecycle model.Lifecycle
	// parentBlock is, for a block of parts, the block that reads them.
	parentBlock *block
}

func (m *Module) layOut(names model.Names) {
	depths := map[model.Address]int{}
	for _, g := range m.groups {
		if g.parent != nil { // its name sorts it after its parent
			g.layout = partsLayout(g, names)
		} else {
			g.layout = m.resourceLayout(g, names, depths)
		}
	}
}

// resourceLayout gives entries one block if they ignore the same attributes, and have the same depth of references.
func (m *Module) resourceLayout(g *group, names model.Names, depths map[model.Address]int) layout {
	ignored := ignoredByKey(g.entries)
	first := &block{group: g, label: "this", local: g.variable}
	first.lifecycle.PreventDestroy = g.PreventDestroy
	if g.singleton {
		first.lifecycle.Ignored = ignored[""]
	}
	l := layout{blocks: []*block{first}, blockOf: map[string]*block{}}
	bySignature := map[string]*block{fmt.Sprint(0, first.lifecycle.Ignored): first}
	circular := !g.singleton && g.reaches(g, map[*group]bool{})
	for _, key := range slices.Sorted(maps.Keys(ignored)) {
		depth := 0
		if circular {
			depth = m.depthOf(model.Address{Type: g.Name, Key: key}, depths)
		}
		signature := fmt.Sprint(depth, ignored[key])
		if bySignature[signature] == nil {
			lifecycle := model.Lifecycle{PreventDestroy: g.PreventDestroy, Ignored: ignored[key]}
			bySignature[signature] = &block{group: g, lifecycle: lifecycle}
			l.blocks = append(l.blocks, bySignature[signature])
		}
		l.put(key, bySignature[signature])
	}
	labels := model.Names{first.label: true}
	for _, b := range l.blocks[1:] {
		b.label = labels.Claim(nameOf(b.purpose()))
		b.local = names.Claim(nameOf(g.variable, b.label))
	}
	return l
}

// partsLayout gives each block of the parent a block of parts.
func partsLayout(g *group, names model.Names) layout {
	l := layout{blockOf: map[string]*block{}}
	byParent := map[*block]*block{}
	for i, parent := range g.parent.blocks {
		b := &block{group: g, label: parent.label, local: g.variable, parentBlock: parent}
		if i > 0 {
			b.local = names.Claim(nameOf(g.variable, parent.label))
		}
		byParent[parent] = b
		l.blocks = append(l.blocks, b)
	}
	for _, e := range g.entries {
		if l.blockOf[e.key] == nil {
			parentKey := e.key[:strings.LastIndex(e.key, "/")]
			l.put(e.key, byParent[g.parent.blockOf[parentKey]])
		}
	}
	return l
}

func (l layout) put(key string, b *block) {
	b.keys = append(b.keys, key)
	l.blockOf[key] = b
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
	var values model.List
	for _, src := range m.sources {
		if src.byID[id] == nil {
			continue
		}
		for _, e := range src.byID[id].withParts() {
			if m.byType[e.typ.Name].baseline[e.key] != nil {
				values = append(values, e.generic)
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
