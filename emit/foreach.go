package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// collection is the instances of one for_each block, in order of key.
type collection []*model.Resource

// blocks returns the map of the instances, and the block that reads it.
func (c collection) blocks(local string, provider model.Provider) []Block {
	style, shared := styleOf(c[0]), c.shared()
	entries := make([]Argument, len(c))
	for i, resource := range c {
		own := maps.Clone(resource.Attributes)
		maps.DeleteFunc(own, func(name string, _ model.Value) bool { return shared[name] != nil })
		entries[i] = Argument{Comments: resource.Comments, Name: resource.Address.Key, Value: own, Order: style.Order}
	}
	passed := passedOn(entries, style)
	attributes := maps.Clone(shared)
	maps.Copy(attributes, passed)

	resource := Block{Type: "resource", Labels: []string{c[0].Address.Type, c[0].Address.Name}}
	resource.Groups, _ = Arguments(attributes, style.Order)
	meta := append(providerArgument(provider), Argument{Name: "for_each", Value: model.Code("local." + local)})
	resource.Groups = slices.Insert(resource.Groups, 0, meta)
	resource.Blocks = lifecycle(c[0].Lifecycle, []Block{strayAttributeGuard(sortedKeys(passed, style.Order))})
	return []Block{{
		Comments: []string{"Each key is an address in the state: edit the values, never the key."},
		Type:     "locals", Groups: [][]Argument{{{Name: local, Entries: entries}}},
	}, resource}
}

// shared returns the attributes that stand once in the block.
func (c collection) shared() model.Object {
	shared := c[0].Attributes.Pick(styleOf(c[0]).Shared...)
	maps.DeleteFunc(shared, func(name string, value model.Value) bool {
		return slices.ContainsFunc(c, func(other *model.Resource) bool { return !model.Equal(other.Attributes[name], value) })
	})
	return shared
}

// passedOn returns the expression that reads each attribute from an entry.
func passedOn(entries []Argument, style *model.Style) model.Object {
	uses, computed := map[string]int{}, false
	for _, name := range style.Offered {
		uses[name] = 0
	}
	for _, entry := range entries {
		own, _ := entry.Value.(model.Object)
		computed = computed || model.Holds[model.Reference](own) || model.Holds[model.Variable](own)
		for name := range own {
			uses[name]++
		}
	}
	passed := model.Object{}
	for name, count := range uses {
		switch {
		case count == len(entries) && slices.Contains(style.Required, name):
			passed[name] = model.Code("each.value." + name)
		case computed: // lookup would make every attribute as unknown, or as sensitive, as any one is
			passed[name] = model.Code("try(each.value." + name + ", null)")
		default:
			passed[name] = model.Code(`lookup(each.value, "` + name + `", null)`)
		}
	}
	return passed
}

// strayAttributeGuard catches a misspelt attribute in an entry, which would
// otherwise be dropped without a word.
func strayAttributeGuard(names []string) Block {
	return Condition("precondition",
		model.Code("length(setsubtract(keys(each.value), "+Inline(model.Strings(names...), nil)+")) == 0"),
		model.Template{model.Code("each.key"), model.String(" sets an attribute that this block does not pass on.")})
}

// localName names the map of a for_each block, such as example_com_dns_records.
func localName(block model.Address, prefix string) string {
	noun := strings.TrimPrefix(block.Type, prefix+"_")
	switch {
	case strings.HasSuffix(noun, "ss"), strings.HasSuffix(noun, "ias"), strings.HasSuffix(noun, "x"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case !strings.HasSuffix(noun, "s"):
		noun += "s"
	}
	return strings.TrimPrefix(block.Name+"_"+noun, "this_")
}
