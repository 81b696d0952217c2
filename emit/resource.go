package emit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// ResourceBlock returns a resource as a block of its own, under its address's name.
func ResourceBlock(resource *model.Resource, provider model.Provider) Block {
	labels := []string{resource.Address.Type, resource.Address.Name}
	block := Block{Comments: resource.Comments, Type: "resource", Labels: labels, Remarks: resource.Remarks}
	block.Groups, block.Blocks = Arguments(resource.Attributes, styleOf(resource).Order)
	block.Groups = append([][]Argument{providerArgument(provider)}, block.Groups...)
	block.Blocks = append(block.Blocks, LifecycleBlocks(resource.Lifecycle, standInGuards(resource))...)
	return block
}

// ImportBlock returns the block that imports a resource.
func ImportBlock(resource *model.Resource) Block {
	return ImportBlockTo(resource.Address.String(), resource.ImportID)
}

// ImportBlockTo returns the block that imports the object with an id to an address, which may be in a module.
func ImportBlockTo(address, id string) Block {
	return Block{Type: "import", Groups: [][]Argument{{
		{Name: "to", Value: model.Keyword(address)},
		{Name: "id", Value: model.String(id)},
	}}}
}

// Through returns an import block that names its provider where that is needed:
// OpenTofu does not take it from the resource.
func (b Block) Through(provider model.Provider) Block {
	if named := providerArgument(provider); named != nil {
		b.Groups = [][]Argument{append(slices.Concat(b.Groups...), named...)}
	}
	return b
}

func styleOf(resource *model.Resource) *model.Style { return cmp.Or(resource.Style, &model.Style{}) }

// providerArgument names the provider wherever Terraform would not pick it by itself.
func providerArgument(provider model.Provider) []Argument {
	switch {
	case provider.Alias != "":
		return []Argument{{Name: "provider", Value: model.Keyword(provider.Name + "." + provider.Alias)}}
	case provider.Name != provider.Prefix:
		return []Argument{{Name: "provider", Value: model.Keyword(provider.Name)}}
	}
	return nil
}

// LifecycleBlocks returns the lifecycle block, or none if it would be empty.
func LifecycleBlocks(settings model.Lifecycle, conditions []Block) []Block {
	block := Block{Type: "lifecycle", Blocks: conditions}
	if settings.PreventDestroy {
		block.Groups = append(block.Groups, []Argument{{Name: "prevent_destroy", Value: model.Bool(true)}})
	}
	if len(settings.Ignored) > 0 {
		ignoreChanges := Argument{Name: "ignore_changes", Entries: ignoredEntries(settings.Ignored)}
		block.Groups = append(block.Groups, []Argument{ignoreChanges})
	}
	if len(block.Groups)+len(block.Blocks) == 0 {
		return nil
	}
	return []Block{block}
}

// ShortLifecycleBlocks is LifecycleBlocks with the attributes that are ignored for one reason on one line.
func ShortLifecycleBlocks(settings model.Lifecycle, conditions []Block) []Block {
	blocks := LifecycleBlocks(settings, conditions)
	if len(settings.Ignored) == 0 {
		return blocks
	}
	ignoreChanges := &blocks[0].Groups[len(blocks[0].Groups)-1][0]
	var lines []Argument
	for _, entry := range ignoreChanges.Entries {
		if last := len(lines) - 1; last >= 0 && entry.Comments == nil {
			lines[last].Value = Compose("_1, _2", lines[last].Value, entry.Value)
		} else {
			lines = append(lines, entry)
		}
	}
	ignoreChanges.Entries = lines
	return blocks
}

// ignoredEntries gives each reason once, above the attributes that it explains.
func ignoredEntries(ignored []model.Ignored) []Argument {
	var entries []Argument
	explained := map[string]bool{}
	for _, first := range ignored {
		if explained[first.Reason] {
			continue
		}
		explained[first.Reason] = true
		comments := []string{first.Reason}
		for _, entry := range ignored {
			if entry.Reason == first.Reason {
				entries = append(entries, Argument{Comments: comments, Value: model.Keyword(entry.Path.String())})
				comments = nil
			}
		}
	}
	return entries
}

// standInGuards keeps each stand-in from ever reaching the platform. While the
// attribute is ignored, self holds the imported value; only a create or a
// replacement would hold the stand-in.
func standInGuards(resource *model.Resource) []Block {
	if !model.Holds[model.Variable](resource.Attributes) {
		return nil
	}
	var guards []Block
	model.MapLeaves(resource.Attributes, nil, func(at model.Path, v model.Value) model.Value {
		if variable, ok := v.(model.Variable); ok && variable.StandIn != "" {
			encoded := model.String(model.JSON(model.String(variable.StandIn)))
			test := Compose("!strcontains(jsonencode(self._1), _2)", model.Keyword(at[:1].String()), encoded)
			message := fmt.Sprintf("%s holds a stand-in. Set var.%s to the real value first.", at, variable.Name)
			guards = append(guards, Condition("postcondition", test, model.String(message)))
		}
		return v
	})
	return guards
}

// Condition returns a precondition, postcondition, validation or assert block.
func Condition(kind string, condition, message model.Value) Block {
	return Block{Type: kind, Groups: [][]Argument{{
		{Name: "condition", Value: condition},
		{Name: "error_message", Value: message},
	}}}
}
