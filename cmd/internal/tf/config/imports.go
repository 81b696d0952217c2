package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// Import is one instance of an import block.
type Import struct {
	Block *Block
	// To is absolute.
	To addrs.Address
	// ID and Identity are null if they are not set.
	ID, Identity cty.Value
	// Provider has no name unless the block sets one.
	Provider ProviderRef
	// Key and Each are those of the block's for_each.
	Key  addrs.Key
	Each cty.Value
	// Unknown says that for_each or a key in To is unknown. To then has no keys, and
	// the import stands for any number of objects.
	Unknown bool
}

// Imports returns the instances of m's own import blocks, in the order in which they are written.
func (m *ModuleInstance) Imports() []Import {
	var imports []Import
	for _, block := range m.Module.Imports {
		elements, known := []repetition{{value: cty.NullVal(cty.DynamicPseudoType)}}, true
		forEach := block.Expr("for_each")
		if forEach != nil {
			elements, known = elementsOf(m.Value(forEach))
		}
		if !known {
			elements = []repetition{{keyValue: cty.DynamicVal, value: cty.DynamicVal}}
		}
		for _, each := range elements {
			s := m.scope()
			if forEach != nil {
				s = s.with("each", each.object())
			}
			if instance, ok := s.importOf(block, each, known); ok {
				imports = append(imports, instance)
			}
		}
	}
	return imports
}

// importOf returns false if the block's target is no resource.
func (s scope) importOf(block *Block, each repetition, known bool) (Import, bool) {
	target := s.target(block.Expr("to"))
	to, exact := addrs.FromTraversal(target)
	if !exact || !known {
		to, _ = addrs.FromTraversal(withoutKeys(target))
	}
	return Import{
		Block:    block,
		To:       s.module.Address.Resolve(to),
		ID:       s.optional(block.Expr("id"), cty.String),
		Identity: s.optional(block.Expr("identity"), cty.DynamicPseudoType),
		Provider: providerRefOf(block.Expr("provider")),
		Key:      each.key,
		Each:     each.value,
		Unknown:  !exact || !known,
	}, !to.IsModule()
}

// target returns the traversal that an address with expressions for keys comes to.
func (s scope) target(expr hcl.Expression) hcl.Traversal {
	source, steps, _ := s.flatten(unquoted(expr))
	if source != nil {
		return nil
	}
	return steps
}

func withoutKeys(traversal hcl.Traversal) hcl.Traversal {
	var names hcl.Traversal
	for _, step := range traversal {
		if _, isKey := step.(hcl.TraverseIndex); !isKey {
			names = append(names, step)
		}
	}
	return names
}

// optional evaluates an argument that need not be set.
func (s scope) optional(expr hcl.Expression, wanted cty.Type) cty.Value {
	if expr == nil {
		return cty.NullVal(wanted)
	}
	value, err := convertValue(s.value(expr), wanted)
	if err != nil {
		return cty.UnknownVal(wanted)
	}
	return value
}
