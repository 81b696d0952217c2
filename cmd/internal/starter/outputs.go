package starter

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

type output struct {
	name, description string
	value             model.Code
	sensitive         bool
	preconditions     []emit.Block
}

func outputBlocks(outputs []output) []emit.Block {
	blocks := make([]emit.Block, len(outputs))
	for i, out := range outputs {
		arguments := []emit.Argument{argument("description", model.String(out.description)), argument("value", out.value)}
		if out.sensitive {
			arguments = append(arguments, argument("sensitive", model.Bool(true)))
		}
		blocks[i] = newBlock("output", out.name, arguments...)
		blocks[i].Blocks = out.preconditions
	}
	return blocks
}

func (m *Module) outputs() []output {
	outputs := m.subjectOutputs()
	for _, g := range m.groups {
		for _, attribute := range m.exported(g) {
			out := output{name: m.outputName(g, attribute), sensitive: fieldNamed(g.schema, attribute).Sensitive}
			if g.single {
				out.description, out.value = "The "+attribute+" of the "+g.Name+", or null.", code("one(%s.this[*].%s)", g.Name, attribute)
			} else {
				out.description, out.value = "The "+attribute+" of each "+g.Name+", by key.", g.byKey(attribute)
			}
			if g.hasParts() && attribute == "id" {
				out.preconditions = []emit.Block{g.parts.orphanGuard()}
			}
			outputs = append(outputs, out)
		}
	}
	return outputs
}

func (m *Module) subjectOutputs() []output {
	if m.subject == nil {
		return nil
	}
	kind := m.subject.Kind
	outputs := []output{
		{name: string(domainName), description: "The domain of the " + kind + ".", value: domainInput},
		{name: kind + "_id", description: "The id of the " + kind + ".", value: code("local.%s_id", kind)},
	}
	if !m.createsSubject() {
		return outputs
	}
	outputs[1].preconditions = []emit.Block{emit.Condition("precondition",
		code("var.create_%[1]s || var.%[1]s_id != null", kind), text("With create_%[1]s = false, set %[1]s_id to the %[1]s to use.", kind))}
	for _, attribute := range slices.Sorted(maps.Keys(m.subject.Outputs)) {
		outputs = append(outputs, output{
			name: attribute, description: m.subject.Outputs[attribute] + " Null unless the module creates the " + kind + ".",
			value: code("one(%s.this[*].%s)", m.subject.Type, attribute),
		})
	}
	return outputs
}

// exported returns the attributes of a group that have an output: a collection's
// ids, and whatever other entries refer to.
func (m *Module) exported(g *group) []string {
	attributes := map[string]bool{}
	if !g.single && g.whole == nil && fieldNamed(g.schema, "id").Computed {
		attributes["id"] = true
	}
	for _, other := range m.groups {
		if !other.refersTo[g] {
			continue
		}
		for _, e := range other.entries {
			for reference := range model.Find[model.Reference](e.general) {
				if reference.To.Type == g.Name {
					attributes[reference.Attribute] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(attributes))
}

func (m *Module) outputName(g *group, attribute string) string {
	if g.single {
		return m.catalog.Short(g.Name) + "_" + attribute
	}
	return emit.Plural(g.Name+"_"+attribute, m.catalog.Prefix)
}

// byKey is the map of one attribute of all the group's objects.
func (g *group) byKey(attribute string) model.Code {
	var each []string
	for _, b := range g.blocks {
		each = append(each, "{ for key, it in "+b.resource()+" : key => it."+attribute+" }")
	}
	if len(each) == 1 {
		return model.Code(each[0])
	}
	return code("merge(\n%s,\n)", strings.Join(each, ",\n"))
}
