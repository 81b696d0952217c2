package config

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// Move is a moved block. Its addresses are relative to its module.
type Move struct {
	*Block
	From, To addrs.Address
}

func (m *Module) addMove(block *Block) {
	from, hasFrom := addrs.FromTraversal(traversalOf(block.Expr("from")))
	to, hasTo := addrs.FromTraversal(traversalOf(block.Expr("to")))
	if !hasFrom || !hasTo {
		return
	}
	key := from
	if from.IsModule() {
		key = addrs.Address{}
	}
	m.movedFrom[key] = append(m.movedFrom[key], len(m.Moved))
	m.Moved = append(m.Moved, Move{Block: block, From: from, To: to})
}

// Moved returns the address that an instance in the state has after every moved block.
func (c *Config) Moved(address addrs.Address) addrs.Address {
	var applied []*Block
	for {
		moved, block := c.moveOnce(address, applied)
		if block == nil {
			return address
		}
		address = moved
		applied = append(applied, block)
	}
}

// moveOnce applies one moved block, of any module on the way to address, that was not applied yet.
// The innermost module goes first: its blocks speak of the address as it was before the module moved.
func (c *Config) moveOnce(address addrs.Address, applied []*Block) (addrs.Address, *Block) {
	steps := address.Module.Steps()
	for depth := len(steps); depth >= 0; depth-- {
		outer := moduleAt(steps[:depth])
		module := c.Module(outer)
		if module == nil || len(module.Moved) == 0 {
			continue
		}
		relative := address
		relative.Module = moduleAt(steps[depth:])
		from := module.movedFrom
		for _, i := range slices.Concat(from[relative], from[relative.Block()], from[addrs.Address{}]) {
			move := module.Moved[i]
			if moved, ok := relative.Move(move.From, move.To); ok && !slices.Contains(applied, move.Block) {
				return outer.Resolve(moved), move.Block
			}
		}
	}
	return address, nil
}

func moduleAt(steps []addrs.Step) addrs.Module {
	module := addrs.Root
	for _, step := range steps {
		module = module.Child(step.Name, step.Key)
	}
	return module
}

// Moved is Config.Moved.
func (m *ModuleInstance) Moved(address addrs.Address) addrs.Address { return m.config.Moved(address) }
