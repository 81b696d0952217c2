package patch

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// remove takes missing objects out of the code, with the blocks that import them or move to them.
func (r *run) remove() error {
	var order []addrs.Address
	byAddress := map[addrs.Address][]*task{}
	for _, t := range r.tasks {
		if t.Status != drift.Missing || t.successor != nil {
			continue
		}
		instance, why := r.locate(t)
		if why.text != "" {
			t.refuse(why)
		}
		if instance != nil && byAddress[t.address] == nil {
			order = append(order, t.address)
		}
		if instance != nil {
			byAddress[t.address] = append(byAddress[t.address], t)
		}
	}
	goals := make([]*goal, len(order))
	for i, address := range order {
		goals[i] = r.removalGoal(byAddress[address])
	}
	r.reach(goals, nil)
	for i, address := range order {
		t := byAddress[address][0]
		t.isPatched = goals[i].accepted != nil
		if !t.isPatched {
			const text = "no entry could be found whose removal takes out this instance alone"
			t.refuse(goals[i].why.or(reason{text: text}))
		}
	}
	return nil
}

// removalGoal takes the tasks of all the missing objects that one instance manages.
func (r *run) removalGoal(tasks []*task) *goal {
	t := tasks[0]
	instance := r.code.instance(t.address)
	p := r.newProposer(t, instance)
	g := &goal{address: t.address, why: reason{text: r.objectionToRemoval(tasks), place: p.placeOfInstance()}}
	if g.why.text != "" {
		return g
	}
	p.withdrawInstance()
	g.why = p.why.or(g.why)
	g.candidates = p.finished()
	directives := r.directivesTo(instance, true)
	for i := range g.candidates {
		g.candidates[i].edits = append(g.candidates[i].edits, directives...)
	}
	g.judge = func(tried *trial, _ *candidate) (bool, reason) {
		if tried.has(t.address) {
			return false, reason{}
		}
		if at, isRead := tried.after.referenceTo(t.address); isRead {
			return false, reason{text: "the code here refers to it", place: at}
		}
		tried.claimed[t.address] = true
		tried.claimed[importOf(t.address)] = true
		return true, reason{}
	}
	return g
}

func (r *run) objectionToRemoval(tasks []*task) string {
	t := tasks[0]
	switch {
	case !r.RemoveMissing:
		return "it is gone, and a plan would make it again; --remove-missing takes it out of the code"
	case t.Reason != "":
		return "it is deleted, but the API still returns it, so a plan would destroy it; replace it by a removed block"
	case t.Translated && len(tasks) < r.partsOf(t):
		return "the resource stands for several objects, and only some of them are gone"
	}
	return r.withdrawn[t.Finding]
}

// partsOf counts the objects that a translated task's resource speaks of.
func (r *run) partsOf(t *task) int {
	count := 0
	for _, declared := range r.catalog.Types {
		for _, translation := range declared.Drift.Translations {
			if translation.Type == t.resource.Type && translation.Inline == "" {
				count += len(translation.Parts(t.resource.Attributes))
			}
		}
	}
	return count
}

// withdrawInstance proposes to remove the instance's entry, its block, or the call of the module that has only it.
func (p *proposer) withdrawInstance() {
	if isRepeated(p.instance) {
		for _, entry := range p.entries() {
			p.withdraw(entry)
		}
	}
	if block := p.code.block(p.instance.Resource.Block); block != nil && p.instance.Address.Key == addrs.NoKey {
		if len(p.code.inventory().instances[p.instance.Resource.Block]) == 1 {
			p.propose(nil, block.Remove())
		}
	}
	module := p.instance.Module
	if module.Parent != nil && module.Key == addrs.NoKey && len(module.Instances()) == 1 {
		if call := p.code.block(module.Call.Block); call != nil {
			p.propose(nil, call.Remove())
		}
	}
	if len(p.candidates) == 0 && p.instance.Resource.Count != nil {
		p.why = reason{text: "it is an instance of count"}
	}
}

// referenceTo returns a place that mentions an instance which has left the code, or a call on the way to it.
func (r *reading) referenceTo(address addrs.Address) (place, bool) {
	module := r.Root
	for _, step := range address.Module.Steps() {
		call := module.Calls[step.Name]
		if call == nil {
			return r.firstUse(module, "module."+step.Name, addrs.NoKey)
		}
		module = call.Module
	}
	block := addrs.Address{Type: address.Type, Name: address.Name}
	if module.Resources[block] == nil {
		return r.firstUse(module, block.String(), addrs.NoKey)
	}
	if address.Key == addrs.NoKey || module != r.Root {
		return place{}, false // the module's other instances may have it, so only evaluation can tell
	}
	return r.firstUse(module, block.String(), address.Key)
}

// firstUse returns the first reference to a name: with a key, only one that spells that key out.
func (r *reading) firstUse(module *config.Module, name string, key addrs.Key) (place, bool) {
	uses := slices.SortedFunc(slices.Values(r.graph(module).uses[name]), compareTraversals)
	for _, use := range uses {
		path := model.PathOf(use)
		if key == addrs.NoKey || (len(path) > 2 && path[2:3].String() == key.String()) {
			return r.placeAt(use.SourceRange()), true
		}
	}
	return place{}, false
}
