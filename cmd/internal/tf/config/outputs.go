package config

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// OutputsByValue returns, by the text that it gives, an expression in m that reads an output of one of
// its module calls, such as module.zone["a.com"].zone_id. Of several it has the one with the fewest
// steps into the output, and then the first. Sensitive outputs are left out.
func (m *ModuleInstance) OutputsByValue() map[string]model.Path {
	found := map[string]model.Path{}
	depths := map[string]int{}
	var visit func(value cty.Value, path model.Path, depth int)
	visit = func(value cty.Value, path model.Path, depth int) {
		text, isText := asString(value)
		if isText && (found[text] == nil || depth < depths[text]) {
			found[text] = path
			depths[text] = depth
		}
		if !isKeyed(value) || depth > 1 {
			return
		}
		for key, member := range withoutMarks(value).Elements() {
			visit(member, path.Key(key.AsString()), depth+1)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Module.Calls)) {
		for _, child := range m.expandCall(m.Module.Calls[name]).ordered {
			call := model.ParsePath("module." + name + child.Key.String())
			for _, output := range slices.Sorted(maps.Keys(child.Module.Outputs)) {
				if !literalFlag(child.Module.Outputs[output].Expr("sensitive"), false) {
					visit(child.Output(output), call.Attribute(output), 0)
				}
			}
		}
	}
	return found
}
