package starter

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// output is an output of the module. The README's template reads the exported fields.
type output struct {
	Name, Description string
	value             model.Code
	sensitive         bool
	preconditions     []emit.Block
}

func outputBlocks(outputs []output) []emit.Block {
	blocks := make([]emit.Block, len(outputs))
	for i, o := range outputs {
		arguments := []emit.Argument{argument("description", model.String(o.Description)), argument("value", o.value)}
		if o.sensitive {
			arguments = append(arguments, argument("sensitive", model.Bool(true)))
		}
		blocks[i] = newBlock("output", o.Name, arguments...)
		blocks[i].Blocks = o.preconditions
	}
	return blocks
}

func (m *Module) outputs() []output {
	outputs := m.subjectOutputs()
	for _, g := range m.groups {
		for _, attribute := range m.outputAttributes(g) {
			o := output{Name: m.outputName(g, attribute), sensitive: fieldNamed(g.schema, attribute).Sensitive}
			if g.singleton {
				o.Description = "The " + attribute + " of the " + g.Name + ", or null."
				o.value = attributeOfOne(g.Name, attribute)
			} else {
				o.Description = "The " + attribute + " of each " + g.Name + ", by key."
				o.value = g.attributeByKey(attribute)
			}
			if g.parts != nil && attribute == "id" {
				o.preconditions = []emit.Block{g.parts.orphanGuard()}
			}
			outputs = append(outputs, o)
		}
	}
	return outputs
}

func (m *Module) subjectOutputs() []output {
	if m.subject == nil {
		return nil
	}
	kind := m.subject.Kind
	domain := output{Name: string(domainKind), Description: "The domain of the " + kind + ".", value: domainVariable}
	idName := m.subjectIDName()
	id := output{Name: idName, Description: "The id of the " + kind + ".", value: localRef(idName)}
	if !m.createsSubject() {
		return []output{domain, id}
	}
	id.preconditions = []emit.Block{emit.Condition("precondition",
		emit.Compose("_1 || _2 != null", varRef(m.createName()), varRef(idName)),
		message("With create_%[1]s = false, set %[1]s_id to the %[1]s to use.", kind))}
	outputs := []output{domain, id}
	for _, attribute := range slices.Sorted(maps.Keys(m.subject.Outputs)) {
		description := m.subject.Outputs[attribute] + " Null unless the module creates the " + kind + "."
		value := attributeOfOne(m.subject.Type, attribute)
		outputs = append(outputs, output{Name: attribute, Description: description, value: value})
	}
	return outputs
}

// outputAttributes returns the attributes of a group that have an output: a collection's ids, and whatever other
// entries refer to.
func (m *Module) outputAttributes(g *group) []string {
	attributes := map[string]bool{}
	if !g.singleton && g.parent == nil && fieldNamed(g.schema, "id").Computed {
		attributes["id"] = true
	}
	for _, other := range m.groups {
		if !other.refersTo[g] {
			continue
		}
		for _, reference := range other.references() {
			if reference.To.Type == g.Name {
				attributes[reference.Attribute] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(attributes))
}

func (m *Module) outputName(g *group, attribute string) string {
	if g.singleton {
		return m.catalog.Short(g.Name) + "_" + attribute
	}
	return emit.Plural(g.Name+"_"+attribute, m.catalog.Prefix)
}

// attributeOfOne is an attribute of a singleton, or null if there is none.
func attributeOfOne(typeName, attribute string) model.Code {
	return emit.Compose("one(_1.this[*]._2)", name(typeName), name(attribute))
}

// attributeByKey is the map of one attribute of all the group's objects.
func (g *group) attributeByKey(attribute string) model.Code {
	var each []model.Code
	for _, b := range g.blocks {
		each = append(each, emit.Compose("{ for key, it in _1 : key => it._2 }", b.resource(), name(attribute)))
	}
	if len(each) == 1 {
		return each[0]
	}
	return emit.Compose("merge(\n_1,\n)", chain("_1,\n_2", each))
}

// orphanGuard refuses a part that would be dropped because its key names no parent.
func (g *group) orphanGuard() emit.Block {
	return emit.Condition("precondition",
		emit.Compose("!_1 || alltrue([for key, part in _2 : contains(_3, _4) if can(keys(part))])",
			varRef(g.enable), varRef(g.variable), g.parent.allKeys(""), parentKey),
		message("A key of %s does not begin with a key of %s. Correct it, or add that entry to %[2]s.",
			g.variable, g.parent.variable))
}
