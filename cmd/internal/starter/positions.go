package starter

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/import-infra/import-infra/mappings/model"
)

const (
	// position is the attribute that keeps parts in order.
	position = "position"
	// positionStep leaves room to put a part between two others.
	positionStep = 10
)

// assignPositions orders the parts of the baseline as most sources do, and returns their positions by key. It gives
// each source's parts the same positions as far as their order allows, so that one added part changes no other.
func (g *group) assignPositions(inBaseline map[string][]*entry) map[string]model.Number {
	written := map[string]model.Number{}
	for _, parents := range g.parent.byKey {
		positions := map[string]float64{}
		for i, key := range commonOrder(parents, inBaseline) {
			positions[key] = float64((i + 1) * positionStep)
			written[key] = numberOf(positions[key])
		}
		for _, parent := range parents {
			for i, at := range fitPositions(parent.parts, positions) {
				parent.parts[i].generic[position] = numberOf(at)
				parent.parts[i].exact[position] = numberOf(at)
			}
		}
	}
	return written
}

// commonOrder returns the keys of the parents' parts that are in the baseline, sorted by which of two most
// parents put first.
func commonOrder(parents []*entry, inBaseline map[string][]*entry) (order []string) {
	indices := make([]map[string]int, len(parents))
	for i, parent := range parents {
		indices[i] = map[string]int{}
		for index, part := range parent.parts {
			indices[i][part.key] = index
		}
	}
	mostlyPrecedes := func(a, b string) bool {
		lead := 0
		for _, index := range indices {
			indexOfA, hasA := index[a]
			indexOfB, hasB := index[b]
			if hasA && hasB {
				lead += cmp.Compare(indexOfB, indexOfA)
			}
		}
		return lead > 0
	}
	placed := map[string]bool{}
	for _, parent := range parents {
		for _, part := range parent.parts {
			if placed[part.key] || inBaseline[part.key] == nil {
				continue
			}
			at := len(order)
			for at > 0 && mostlyPrecedes(part.key, order[at-1]) {
				at--
			}
			order = slices.Insert(order, at, part.key)
			placed[part.key] = true
		}
	}
	return order
}

// fitPositions returns rising positions for parts. As many as possible are the wanted ones, and the others are
// spread evenly between those.
func fitPositions(parts []*entry, wanted map[string]float64) []float64 {
	positions := make([]float64, len(parts))
	next := 0
	last := 0.0
	for _, kept := range longestRisingRun(parts, wanted) {
		positions[kept] = wanted[parts[kept].key]
		step := (positions[kept] - last) / float64(kept-next+1)
		if step > 1 {
			step = math.Floor(step)
		}
		for i := next; i < kept; i++ {
			last += step
			positions[i] = last
		}
		next = kept + 1
		last = positions[kept]
	}
	// Those at the end come after all of the baseline's, so that none shares a position.
	last = float64(len(wanted) * positionStep)
	for i := next; i < len(parts); i++ {
		last += positionStep
		positions[i] = last
	}
	return positions
}

// longestRisingRun returns the indices of as many parts as have rising wanted positions. They need not be adjacent.
func longestRisingRun(parts []*entry, wanted map[string]float64) (indices []int) {
	// ends[n] is the last index of the run of n+1 parts that ends lowest.
	var ends []int
	previous := map[int]int{}
	for i, part := range parts {
		at, isWanted := wanted[part.key]
		if !isWanted {
			continue
		}
		length, _ := slices.BinarySearchFunc(ends, at, func(end int, at float64) int {
			return cmp.Compare(wanted[parts[end].key], at)
		})
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	indices = slices.Clone(ends)
	for n := len(indices) - 1; n > 0; n-- {
		indices[n-1] = previous[indices[n]]
	}
	return indices
}

// numberOf rounds a position to the three decimals by which the module sorts.
func numberOf(at float64) model.Number {
	return model.Number(strconv.FormatFloat(math.Round(at*1000)/1000, 'f', -1, 64))
}
