package patch

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// rearrangement proposes the steps of one list, given the items that its elements are written as.
type rearrangement struct {
	*proposer
	elements []cty.Value
	entries  []*document.Node
	// block is the one that holds the elements, if they are nested blocks.
	block *document.Node
	count int
}

func (r *rearrangement) propose(steps []step) {
	var parts [][]candidate
	for _, s := range steps {
		if s.edit == removed {
			parts = append(parts, r.collect(func() { r.withdraw(r.entries[s.from]) }))
		}
	}
	if r.takesBlocks && r.block != nil && len(parts) == len(r.elements) && len(parts) == len(steps) {
		parts = append(parts, r.collect(r.keepEmpty))
	}
	for _, a := range arrivals(steps, len(r.elements)) {
		if a.edit == mappings.Moved {
			parts = append(parts, r.collect(func() { r.move(a) }))
		} else {
			parts = append(parts, r.collect(func() { r.bring(a) }))
		}
	}
	r.together(parts)
}

// keepEmpty proposes "= []" in place of the last of some blocks, so that the resource goes on managing the list.
func (r *rearrangement) keepEmpty() {
	r.proposer.propose(nil, r.block.Set(r.path[0].Name, model.List{}))
}

// withdraw proposes to take an entry, which may be nil, out of its collection.
func (p *proposer) withdraw(entry *document.Node) {
	switch {
	case entry == nil:
	case entry.Parent.Kind == document.Object:
		if !p.mirror(entry, nil, nil) {
			p.propose(nil, entry.Remove())
		}
		// An entry of a module's input may override one of the module's own, which null removes.
		if entry.Top().Key == "module" {
			p.propose(nil, entry.Replace(nil))
		}
	case !p.isModuleDefault(entry):
		p.propose(nil, entry.Remove())
	}
}

func (p *proposer) isModuleDefault(node *document.Node) bool {
	return node.Top().Key == "variable" && p.childModuleOf(node) != nil
}

// slot returns the collection that an arrival comes to, and the index of the item that it follows there.
func (r *rearrangement) slot(a arrival, accepts func(*document.Node) bool) (*document.Node, int) {
	if a.previous >= 0 && r.entries[a.previous] != nil && accepts(r.entries[a.previous].Parent) {
		return r.entries[a.previous].Parent, r.entries[a.previous].Index
	}
	if a.next >= 0 && r.entries[a.next] != nil && accepts(r.entries[a.next].Parent) {
		return r.entries[a.next].Parent, r.entries[a.next].Index - 1
	}
	for _, entry := range r.entries {
		if entry != nil && accepts(entry.Parent) {
			return entry.Parent, entry.Index
		}
	}
	return nil, 0
}

func (r *rearrangement) move(a arrival) {
	entry := r.entries[a.from]
	if entry == nil {
		return
	}
	if name, position := r.positionFor(a); position != nil {
		r.set(r.holderOf(a.from).Member(name), position, nil)
	}
	if entry.Parent.Kind != document.Object && !r.isModuleDefault(entry) {
		_, after := r.slot(a, func(collection *document.Node) bool { return collection == entry.Parent })
		r.proposer.propose(nil, entry.MoveAfter(after, a.rank))
	}
}

// holderOf returns the object that an element's entry is, or is made of. It is nil if there is none.
func (r *rearrangement) holderOf(i int) *document.Node {
	for _, holder := range r.holders(r.elements[i]) {
		if r.entries[i] != nil && r.entries[i].Holds(holder) {
			return holder
		}
	}
	return nil
}

// positionFor returns the member by whose numbers the entries are put in order, and a number for an
// arrival. That is nil if they have no such member.
func (r *rearrangement) positionFor(a arrival) (string, model.Value) {
	first := r.holderOf(0)
	if first == nil {
		return "", nil
	}
	for _, member := range first.Items() {
		_, isAttribute := childOf(r.elements[0], model.Step{Name: member.Key})
		positions := r.positions(member.Key)
		if positions == nil || (isAttribute && !isUnset(r.elements[0], member.Key)) {
			continue
		}
		const gap = 10
		low, high := 0.0, slices.Max(positions)+gap*float64(r.count+1)
		if a.previous >= 0 {
			low = positions[a.previous]
		}
		if a.next >= 0 {
			high = positions[a.next]
		}
		position := low + (high-low)*float64(a.rank+1)/float64(r.count+1)
		if whole := float64(int(position)); high-low > float64(r.count) {
			position = whole
		}
		return member.Key, model.Number(strconv.FormatFloat(position, 'f', -1, 64))
	}
	return "", nil
}

func isUnset(object cty.Value, name string) bool {
	member, _ := childOf(object, model.Step{Name: name})
	return member.IsNull()
}

// positions returns each entry's number under a name, or nil unless they all have one, and those rise.
func (r *rearrangement) positions(name string) []float64 {
	positions := make([]float64, len(r.elements))
	for i := range r.elements {
		holder := r.holderOf(i)
		if holder == nil || holder.Member(name) == nil {
			return nil
		}
		number, isNumber := holder.Member(name).Value().(model.Number)
		positions[i] = number.Float()
		if !isNumber || (i > 0 && positions[i] <= positions[i-1]) {
			return nil
		}
	}
	return positions
}

// bring proposes a new entry like its neighbours, or else a block of its own.
func (r *rearrangement) bring(a arrival) {
	collection, after := r.slot(a, func(collection *document.Node) bool { return collection.Kind != document.Body })
	followsBlock := a.previous >= 0 && r.entries[a.previous] != nil && r.entries[a.previous].Kind == document.Body
	if collection != nil && (!followsBlock || r.block == nil || a.next < 0) {
		for _, i := range r.templatesIn(collection, a.value) {
			r.bringLike(i, a, after)
		}
	}
	if r.block == nil {
		return
	}
	body, after := r.slot(a, func(collection *document.Node) bool { return collection == r.block })
	if body == nil {
		after = slices.IndexFunc(r.block.Items(), func(item *document.Node) bool {
			return item.Key == "dynamic" && slices.Contains(item.Labels, r.path[len(r.path)-1].Name)
		})
	}
	r.proposer.propose(nil, r.block.InsertAfter(after, a.rank, r.path[len(r.path)-1].Name, model.Blocks{a.value}))
}

// templatesIn returns the two elements of a collection that have the most in common with a new one.
func (r *rearrangement) templatesIn(collection *document.Node, wanted model.Value) []int {
	const most, sample = 2, 200
	var indexes []int
	scores := map[int]int{}
	for i, entry := range slices.Backward(r.entries) {
		if entry != nil && entry.Parent == collection && len(indexes) < sample {
			indexes = append(indexes, i)
			scores[i] = likeness(plainValue(r.elements[i]), wanted)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return scores[b] - scores[a] })
	return indexes[:min(len(indexes), most)]
}

// likeness scores how much two objects have in common: mostly their attributes, and then the values of those.
func likeness(a, b model.Value) int {
	first, _ := a.(model.Object)
	second, _ := b.(model.Object)
	score := 0
	for name, value := range first {
		switch {
		case value == nil:
		case second[name] == nil:
			score -= 2
		case isSame(value, second[name]):
			score += 3
		default:
			score += 2
		}
	}
	return score
}

func (r *rearrangement) bringLike(i int, a arrival, after int) {
	entry := r.entries[i]
	wanted := counterpart{template: r.elements[i], wanted: a.value}
	if r.isWritten && !r.task.source().Translated {
		wanted.live = r.live.Index(a.to).In(r.task.item.Values)
	}
	for _, made := range r.cloneEntry(entry, wanted, labelOf(a.value, entry.Key)) {
		if name, position := r.positionFor(a); position != nil {
			made.value = with(made.value, model.Path{}.Attribute(name), position)
		}
		if entry.Parent.Kind == document.Object {
			r.insert(entry.Parent, model.Path{}.Key(made.key), made.value)
		} else if !r.isModuleDefault(entry) {
			edit := entry.Parent.InsertAfter(after, a.rank, "", made.value)
			edit.Like = entry
			r.proposer.propose(nil, edit)
		}
	}
}
