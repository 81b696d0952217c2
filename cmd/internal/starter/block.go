package starter

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// block is one resource block. A group needs several when its entries differ in
// what they ignore, or would otherwise refer to their own block.
type block struct {
	*group
	name string
	// local names the map of its entries.
	local     string
	keys      []string
	lifecycle model.Lifecycle
	// of is, for a block of parts, the block that reads them.
	of *block
}

// divide deals a group's keys out to blocks.
func (m *Module) divide(g *group, taken names, depths map[model.Address]int) {
	ignored := map[string][]model.Ignored{}
	for _, e := range g.entries {
		merged := &mappings.Item{Lifecycle: model.Lifecycle{Ignored: ignored[e.key]}}
		for _, one := range e.Lifecycle.Ignored {
			merged.Ignore(one.Path, one.Reason)
		}
		ignored[e.key] = merged.Lifecycle.Ignored
	}
	first := &block{group: g, name: "this", local: g.input, lifecycle: model.Lifecycle{PreventDestroy: g.PreventDestroy}}
	if g.single {
		first.lifecycle.Ignored = ignored[""]
	}
	g.blocks = []*block{first}
	bySignature := map[string]*block{fmt.Sprint(0, first.lifecycle.Ignored): first}
	circular := !g.single && g.reaches(g, map[*group]bool{})
	for _, key := range slices.Sorted(maps.Keys(ignored)) {
		depth := 0
		if circular {
			depth = m.depthOf(model.Address{Type: g.Name, Key: key}, depths)
		}
		signature := fmt.Sprint(depth, ignored[key])
		if bySignature[signature] == nil {
			b := &block{group: g, lifecycle: model.Lifecycle{PreventDestroy: g.PreventDestroy, Ignored: ignored[key]}}
			bySignature[signature], g.blocks = b, append(g.blocks, b)
		}
		b := bySignature[signature]
		b.keys, g.blockOf[key] = append(b.keys, key), b
	}
	labels := names{first.name: true}
	for _, b := range g.blocks[1:] {
		b.name = labels.take(b.purpose())
		b.local = taken.take(g.input, b.name)
	}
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

// depthOf is the length of the longest chain of references from an entry of the baseline.
func (m *Module) depthOf(place model.Address, depths map[model.Address]int) int {
	depth, known := depths[place]
	if known {
		return depth
	}
	depths[place] = 0 // sources that differ could close a cycle between them
	for _, src := range m.sources {
		for reference := range model.Find[model.Reference](src.byPlace[place].inBaseline()) {
			depth = max(depth, 1+m.depthOf(reference.To, depths))
		}
	}
	depths[place] = depth
	return depth
}

// inBaseline returns what the baseline has of an entry and its parts. e may be nil.
func (e *entry) inBaseline() (values model.List) {
	if e == nil {
		return nil
	}
	for _, one := range append([]*entry{e}, e.parts...) {
		if one.group.baseline[one.key] != nil {
			values = append(values, one.general)
		}
	}
	return values
}

// address is where the entry with a key is, within the module.
func (g *group) address(key string) string {
	if g.single {
		return g.Name + ".this[0]"
	}
	return model.Address{Type: g.Name, Name: g.blockOf[key].name, Key: key}.String()
}

// keysOf is the code for the keys of the group's local values with a prefix.
func (g *group) keysOf(prefix string) string {
	var keys []string
	for _, b := range g.blocks {
		keys = append(keys, "keys(local."+prefix+b.local+")")
	}
	if len(keys) == 1 {
		return keys[0]
	}
	return "concat(" + strings.Join(keys, ", ") + ")"
}

func (b *block) resource() string { return b.Name + "." + b.name }
