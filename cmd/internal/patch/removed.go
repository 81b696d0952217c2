package patch

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
)

// remove takes a missing object out of the code, with the blocks that import it or move to it.
func (p *planner) remove(pl *plan) {
	_, where, reason := p.locate(pl)
	if reason == reasonUndeclared {
		return
	}
	if reason == "" {
		reason = cmp.Or(p.obstacleToRemoval(pl), p.vetoes[pl.Finding])
	}
	if reason == "" {
		reason = p.removeCode(pl)
	}
	if reason != "" {
		pl.operations = nil
		p.refuse(pl, where, reason)
	}
}

func (p *planner) obstacleToRemoval(pl *plan) string {
	switch at := pl.at; {
	case !p.RemoveMissing:
		return "it is gone, and a plan would make it again; --remove-missing takes it out of the code"
	case pl.Reason != "":
		return "it is deleted, but the API still returns it, so a plan would destroy it; replace it by a removed block"
	case at.blocked() != "":
		return at.blocked()
	case at.has("count"):
		return "it is an instance of count"
	case at.has("for_each") && at.table() == nil:
		return cmp.Or(at.forEach().obstacle, "for_each does not read a literal map")
	}
	return ""
}

func (p *planner) removeCode(pl *plan) string {
	if table := pl.at.table(); table != nil {
		entry := *pl.at.forEach()
		entry.hops = entry.extended(pl.at.key[0])
		if u, shared := entry.sharer(true); shared {
			return u.String() + " refers to its entry"
		}
		if reason := cmp.Or(entry.obstacle, table.file.obstacle); reason != "" {
			return reason
		}
		pl.operations = append(pl.operations, table.remove(table.named[pl.at.key[0].Name]))
	} else {
		top, position := p.config.blockAt(pl.at.place)
		pl.operations = append(pl.operations, top.remove(position))
	}
	for _, d := range p.directivesTo(pl.at) {
		if d.file.obstacle != "" {
			return d.String() + " leads to it, and " + d.file.obstacle
		}
		top, position := p.config.blockAt(d.place)
		pl.operations = append(pl.operations, top.remove(position))
	}
	return ""
}

// directivesTo returns the import and moved blocks that end at an instance. A move of more than it stays.
func (p *planner) directivesTo(at instance) (found []*directive) {
	address := at.path()
	for _, d := range p.config.imports {
		if slices.Equal(d.to, address) {
			found = append(found, d)
		}
	}
	for _, d := range p.config.moves {
		if slices.Equal(p.config.moved(d.to), address) {
			found = append(found, d)
		}
	}
	return found
}

// vetoDangling keeps each missing object to which something that stays refers.
func (p *planner) vetoDangling() {
	var removals []operation
	for _, pl := range p.plans {
		removals = append(removals, pl.operations...)
	}
	for _, pl := range p.plans {
		if pl.Status != drift.Missing || pl.operations == nil {
			continue
		}
		for _, u := range pl.at.readers() {
			if !slices.ContainsFunc(removals, func(o operation) bool {
				return o.verb != moving && o.file == u.file && o.span.holds(span{u.offset, u.offset + 1})
			}) {
				p.veto(pl, u.String()+" refers to it")
				break
			}
		}
	}
}
