package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// MovedBlock records that the object at one address is now at another.
func MovedBlock(from, to string) Block {
	return Block{Type: "moved", Groups: [][]Argument{{
		{Name: "from", Value: model.Keyword(from)},
		{Name: "to", Value: model.Keyword(to)},
	}}}
}

// RemovedBlock drops the resource at an address from the state, and does not destroy its object.
func RemovedBlock(from string) Block {
	keep := Block{Type: "lifecycle", Groups: [][]Argument{{{Name: "destroy", Value: model.Bool(false)}}}}
	return Block{
		Type:   "removed",
		Groups: [][]Argument{{{Name: "from", Value: model.Keyword(from)}}},
		Blocks: []Block{keep},
	}
}

func movedBlocks(moves []model.Move) []Block {
	moves = slices.SortedFunc(slices.Values(moves), func(a, b model.Move) int {
		return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.To, b.To))
	})
	blocks := make([]Block, len(moves))
	for i, move := range moves {
		blocks[i] = MovedBlock(move.From, move.To)
	}
	return blocks
}

func removedBlocks(forgotten []model.Address, excluded map[model.Address]bool) []Block {
	var blocks []Block
	for _, address := range slices.SortedFunc(slices.Values(forgotten), model.Address.Compare) {
		block := RemovedBlock(address.String())
		block.Comments = []string{"Deleted or replaced: forget it, and destroy nothing."}
		if excluded[address] {
			block.Comments = []string{"Excluded: forget it, and destroy nothing."}
		}
		blocks = append(blocks, block)
	}
	return blocks
}
