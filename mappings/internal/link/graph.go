package link

import "github.com/import-infra/import-infra/mappings/model"

// Graph holds, for each block, the blocks that it refers to. It has no cycle.
type Graph map[model.Address]map[model.Address]bool

// Connect records that one block refers to another, unless that closes a cycle.
func (g Graph) Connect(from, to model.Address) bool {
	if g[from][to] {
		return true
	}
	if g.reaches(to, from, map[model.Address]bool{}) {
		return false
	}
	if g[from] == nil {
		g[from] = map[model.Address]bool{}
	}
	g[from][to] = true
	return true
}

func (g Graph) reaches(from, to model.Address, seen map[model.Address]bool) bool {
	if from == to {
		return true
	}
	seen[from] = true
	for next := range g[from] {
		if !seen[next] && g.reaches(next, to, seen) {
			return true
		}
	}
	return false
}
