package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// applyOverrides merges the blocks of override files into those that they name. Locals,
// settings and providers need no original, and come last so that they win.
func applyOverrides(primary, overrides []*Block) []*Block {
	if len(overrides) == 0 {
		return primary
	}
	positions := map[string]int{}
	for i, block := range slices.Backward(primary) {
		positions[identity(block)] = i
	}
	for _, override := range overrides {
		i, found := positions[identity(override)]
		switch {
		case override.Type == "locals", override.Type == "terraform":
			primary = append(primary, override)
		case found && len(override.Labels) > 0:
			primary[i] = merge(primary[i], override)
		case override.Type == "provider":
			positions[identity(override)] = len(primary)
			primary = append(primary, override)
		}
	}
	return primary
}

// identity is equal for a block and the blocks that override it.
func identity(block *Block) string {
	name := block.Type + " " + strings.Join(block.Labels, " ")
	if block.Type == "provider" {
		return name + " " + LiteralText(block.Expr("alias"))
	}
	return name
}

// merge returns a copy of base in which each argument of override replaces its namesake,
// and its nested blocks replace all those of their type. Only lifecycle is merged further.
func merge(base, override *Block) *Block {
	merged := *base
	merged.Overrides = append(slices.Clip(base.Overrides), override)
	merged.Attributes = hcl.Attributes{}
	maps.Copy(merged.Attributes, base.Attributes)
	maps.Copy(merged.Attributes, override.Attributes)
	replaced := map[string]bool{}
	for _, nested := range override.Blocks {
		replaced[nested.generates()] = true
		delete(merged.Attributes, nested.generates()) // JSON spells a nested block as an attribute
	}
	merged.Blocks = slices.DeleteFunc(slices.Clone(base.Blocks), func(nested *Block) bool {
		return replaced[nested.generates()] || override.Attributes[nested.generates()] != nil
	})
	for _, nested := range override.Blocks {
		if original := base.Nested("lifecycle"); nested.Type == "lifecycle" && original != nil {
			nested = mergeLifecycle(original, nested)
		}
		merged.Blocks = append(merged.Blocks, nested)
	}
	return &merged
}

// mergeLifecycle follows both tools in two surprises: an empty ignore_changes overrides
// nothing, and nothing overrides "all".
func mergeLifecycle(base, override *Block) *Block {
	merged := merge(base, override)
	original := base.Attributes["ignore_changes"]
	if original != nil && (hcl.ExprAsKeyword(original.Expr) == "all" || len(ignoredBy(override)) == 0) {
		merged.Attributes["ignore_changes"] = original
	}
	return merged
}
