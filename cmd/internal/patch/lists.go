package patch

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const removed = mappings.Removed

// arrival is a step that adds or moves an element, with the elements that it comes between.
type arrival struct {
	step
	// previous and next are the nearest elements that stay, as the code counts them, or -1.
	previous, next int
	// rank counts the arrivals before it.
	rank int
}

// arrivals returns the steps that bring an element to a list of some length, in the order of their places.
func arrivals(steps []step, length int) []arrival {
	leaves := map[int]bool{}
	var all []arrival
	for _, s := range steps {
		if s.edit != mappings.Added {
			leaves[s.from] = true
		}
		if s.edit != removed {
			all = append(all, arrival{step: s})
		}
	}
	staying := []int{-1}
	for i := range length {
		if !leaves[i] {
			staying = append(staying, i)
		}
	}
	staying = append(staying, -1)
	slices.SortStableFunc(all, func(a, b arrival) int { return cmp.Compare(a.to, b.to) })
	for rank := range all {
		// The elements that stay fill the positions that none arrives at.
		before := min(max(all[rank].to-rank, 0), len(staying)-2)
		all[rank].previous = staying[before]
		all[rank].next = staying[before+1]
		all[rank].rank = rank
	}
	return all
}

// listEdits rearranges a list whose elements are written one by one.
func listEdits(list *document.Node, steps []step) []document.Edit {
	var edits []document.Edit
	for _, s := range steps {
		if s.edit == removed {
			edits = append(edits, list.Items()[s.from].Remove())
		}
	}
	for _, a := range arrivals(steps, len(list.Items())) {
		if a.edit == mappings.Moved {
			edits = append(edits, list.Items()[a.from].MoveAfter(a.previous, a.rank))
		} else {
			edits = append(edits, list.InsertAfter(a.previous, a.rank, "", a.value))
		}
	}
	return edits
}

// rearrange proposes to add, remove and move the elements of the list at p.path.
func (p *proposer) rearrange(steps []step) {
	list, rest := descend(p.value, p.path)
	var elements []cty.Value
	if len(rest) == 0 && !isLeaf(list) {
		elements = config.Members(list)
	}
	isOutside := func(s step) bool { return s.edit != mappings.Added && (s.from < 0 || s.from >= len(elements)) }
	if slices.ContainsFunc(steps, isOutside) {
		return
	}
	if len(elements) == 0 {
		p.fillEmpty(addedBy(steps))
		return
	}
	node, unwritten, body := p.written(p.path)
	if node != nil && len(unwritten) == 0 && node.Kind == document.List && len(node.Items()) == len(elements) {
		if !p.takesBlocks {
			p.propose(nil, listEdits(node, steps)...)
		}
		p.propose(nil, listEdits(node, withUnsetMembers(steps, node.Items()[0]))...)
		return
	}
	p.overrideList(list, elements, steps)
	blocks := blocksOf(body, p.path[len(p.path)-1].Name)
	if len(unwritten) != 1 || len(blocks) != len(elements) {
		blocks = nil
	}
	for _, entries := range p.entriesOf(elements, blocks) {
		r := &rearrangement{proposer: p, elements: elements, entries: entries, count: len(steps)}
		if blocks != nil {
			r.block = node
		}
		r.propose(steps)
	}
}

// fillEmpty proposes the first elements of a list.
func (p *proposer) fillEmpty(elements model.List) {
	if !p.takesBlocks {
		p.assign(elements)
		return
	}
	switch node, unwritten, _ := p.written(p.path); {
	case node == nil:
	case len(unwritten) > 0:
		p.assign(model.Blocks(elements))
	case node.Kind == document.List:
		p.propose(nil, node.Remove(), node.Parent.Set(node.Key, model.Blocks(elements)))
	default:
		p.refuse("each element needs every attribute of its type, and there is none to copy", node)
	}
}

func addedBy(steps []step) model.List {
	var list model.List
	for _, a := range arrivals(steps, 0) {
		list = append(list, a.value)
	}
	return list
}

// withUnsetMembers gives each new object a null for each further member of another,
// as a list that stands for blocks must have.
func withUnsetMembers(steps []step, like *document.Node) []step {
	steps = slices.Clone(steps)
	for i, s := range steps {
		object, isObject := s.value.(model.Object)
		for _, member := range like.Items() {
			if isObject && like.Kind == document.Object && object[member.Key] == nil {
				steps[i].value = with(steps[i].value, model.Path{}.Attribute(member.Key), nil)
			}
		}
	}
	return steps
}

// overrideList proposes the whole list where the instance takes one that is a default, or a module's own.
func (p *proposer) overrideList(list cty.Value, elements []cty.Value, steps []step) {
	whole := model.List{}
	coming := arrivals(steps, len(elements))
	for i := -1; i < len(elements); i++ {
		if i >= 0 && !slices.ContainsFunc(steps, func(s step) bool { return s.edit != mappings.Added && s.from == i }) {
			whole = append(whole, plainValue(elements[i]))
		}
		for _, a := range coming {
			if a.previous == i && a.edit == mappings.Moved {
				whole = append(whole, plainValue(elements[a.from]))
			} else if a.previous == i {
				whole = append(whole, a.value)
			}
		}
	}
	if model.Holds[model.Keyword](whole) {
		return
	}
	for _, lack := range config.Origins(elements[0], config.Missing) {
		if len(lack.Path) > 0 && isLeaf(elements[0]) {
			p.putIn(lack.Value, lack.Path, whole)
		}
	}
	holders := p.holders(list)
	if len(holders) == 1 && len(holders[0].Items()) == len(elements) {
		p.mirror(holders[0], nil, whole)
	}
	if sites := p.literalSites(elements[0]); len(sites) > 0 && sites[0].readers > 1 && isLeaf(elements[0]) {
		p.overrideNearby(nil, whole)
	}
}

// entriesOf returns the ways in which each element may be an item of the code: as the object that holds
// most of it, and as the one leaf that is its own. An element that has no item is nil.
func (p *proposer) entriesOf(elements []cty.Value, blocks []*config.Body) [][]*document.Node {
	coarse := make([]*document.Node, len(elements))
	fine := make([]*document.Node, len(elements))
	for i, element := range elements {
		if blocks != nil && blocks[i].Dynamic == nil {
			coarse[i] = p.code.block(blocks[i].Block)
			fine[i] = coarse[i]
			continue
		}
		if blocks != nil && len(config.Origins(blocks[i].Each)) > 0 {
			element = blocks[i].Each
		}
		coarse[i] = p.bestItem(element).node
		if sites := p.sites(element, config.Literal, config.Reference); len(sites) > 0 {
			best := slices.MaxFunc(sites, func(a, b site) int { return cmp.Compare(weigh(a).weight, weigh(b).weight) })
			fine[i] = itemOf(best.node)
		}
	}
	var ways [][]*document.Node
	for _, entries := range [][]*document.Node{coarse, fine} {
		dropShared(entries)
		if len(ways) == 0 || !slices.Equal(entries, ways[0]) {
			ways = append(ways, entries)
		}
	}
	return ways
}

// dropShared drops the entries that stand for several elements, or that are not in a collection.
func dropShared(entries []*document.Node) {
	counts := map[*document.Node]int{}
	for _, entry := range entries {
		counts[entry]++
	}
	for i, entry := range entries {
		if entry == nil || entry.Kind == document.Body {
			continue
		}
		if counts[entry] > 1 || entry.Parent == nil || entry.Parent.Kind == document.Body || entry.IsInLoop() {
			entries[i] = nil
		}
	}
}
