package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// collection is the instances of one for_each block, in order of key.
type collection []*model.Resource

// ForEachBlocks returns the two blocks that declare the instances of one for_each resource: a local value with a row
// for each instance, and the resource that reads it. The local value gets a name that is not among the reserved ones.
func ForEachBlocks(instances []*model.Resource, provider model.Provider, reservedLocals map[string]bool) []Block {
	if len(instances) == 0 {
		return nil
	}
	return collection(inOrder(instances)).blocks(newLocals(reservedLocals), provider)
}

// blocks returns the map of the instances, and the block that reads it.
func (c collection) blocks(locals *locals, provider model.Provider) []Block {
	local := locals.taken.Claim(localName(c[0].Address, provider.Prefix))
	style := styleOf(c[0])
	shared := c.shared()
	rows := Argument{Name: local, Entries: make([]Argument, len(c)), shared: shared}
	for i, resource := range c {
		row := Argument{
			Comments: resource.Comments, Name: resource.Address.Key, Value: resource.Attributes, Order: style.Order,
		}
		if len(resource.Remarks) > 0 {
			own := without(resource.Attributes, shared)
			row.Comments = slices.Concat(resource.Comments, remarksWithin(own, resource.Remarks))
		}
		rows.Entries[i] = row
	}
	passed := passedOn(rows, style)
	attributes := maps.Clone(shared)
	maps.Copy(attributes, passed)

	resource := Block{Type: "resource", Labels: []string{c[0].Address.Type, c[0].Address.Name}}
	resource.Remarks = c[0].Remarks
	resource.Groups, _ = Arguments(attributes, style.Order)
	meta := append(providerArgument(provider), Argument{Name: "for_each", Value: localValue(local)})
	resource.Groups = slices.Insert(resource.Groups, 0, meta)
	guard := strayAttributeGuard("each.value", "each.key", Sorted(passed, style.Order))
	resource.Blocks = LifecycleBlocks(c[0].Lifecycle, []Block{guard})
	return []Block{{
		Comments: []string{"Each key is an address in the state: edit the values, never the key."},
		Type:     "locals",
		Groups:   [][]Argument{{rows}},
	}, resource}
}

// shared returns the attributes that stand once in the block.
func (c collection) shared() model.Object {
	shared := c[0].Attributes.Pick(styleOf(c[0]).Shared...)
	maps.DeleteFunc(shared, func(name string, value model.Value) bool {
		differs := func(other *model.Resource) bool { return !model.Equal(other.Attributes[name], value) }
		return slices.ContainsFunc(c, differs)
	})
	return shared
}

// without returns a copy of an object that lacks the members which another has.
func without(object, others model.Object) model.Object {
	rest := maps.Clone(object)
	maps.DeleteFunc(rest, func(name string, _ model.Value) bool { return others[name] != nil })
	return rest
}

// passedOn returns the expression that reads each attribute from an entry.
func passedOn(rows Argument, style *model.Style) model.Object {
	uses := map[string]int{}
	computed := false
	for _, name := range style.Offered {
		uses[name] = 0
	}
	for _, entry := range rows.entries() {
		own, _ := entry.Value.(model.Object)
		computed = computed || model.Holds[model.Reference](own) || model.Holds[model.Variable](own)
		for name := range own {
			uses[name]++
		}
	}
	passed := model.Object{}
	for name, count := range uses {
		switch {
		case count == len(rows.Entries) && slices.Contains(style.Required, name):
			passed[name] = Compose("each.value._1", model.Keyword(name))
		case computed: // lookup would make every attribute as unknown, or as sensitive, as any one is
			passed[name] = Compose("try(each.value._1, null)", model.Keyword(name))
		default:
			passed[name] = Compose("lookup(each.value, _1, null)", model.String(name))
		}
	}
	return passed
}

// strayAttributeGuard catches a misspelt attribute in an entry, which would
// otherwise be dropped without a word.
func strayAttributeGuard(entry, key model.Code, names []string) Block {
	return Condition("precondition",
		Compose("length(setsubtract(keys(_1), _2)) == 0", entry, model.Strings(names...)),
		model.Template{key, model.String(" sets an attribute that this block does not pass on.")})
}

// localName names the map of a for_each block, such as example_com_dns_records.
func localName(block model.Address, prefix string) string {
	return strings.TrimPrefix(block.Name+"_"+Plural(block.Type, prefix), "this_")
}

// Plural is the name of a collection of a type's objects, such as dns_records.
func Plural(typeName, prefix string) string {
	noun := strings.TrimPrefix(typeName, prefix+"_")
	switch {
	case strings.HasSuffix(noun, "ss"), strings.HasSuffix(noun, "ias"), strings.HasSuffix(noun, "x"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case !strings.HasSuffix(noun, "s"):
		noun += "s"
	}
	return noun
}
