package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// This file lets what is generated beside the user's own code name a zone as that code does: through the output
// of a module, or else through one local value. The id is never repeated in each block.

// isBeside is settled by the first run, so that a file which the user adds later changes no generated one.
func (m *module) isBeside() bool {
	return m.lock.Beside != nil || (m.isNew() && m.code.managesAny(m.job.Survey.Catalog.Prefix))
}

// outputs returns the outputs of the user's modules by the ids that they give.
func (m *module) outputs() map[string]model.Code {
	if !m.isBeside() || len(m.code.theirs.calls) == 0 {
		return nil
	}
	outputs := map[string]model.Code{}
	hasState := slices.ContainsFunc(m.states.sources, func(s source) bool { return len(s.Instances) > 0 })
	if !hasState && m.lock.Beside != nil {
		for id, code := range m.lock.Beside.Outputs {
			if path := model.ParsePath(string(code)); len(path) > 1 && m.code.theirs.calls[path[1].Name] {
				outputs[id] = code
			}
		}
	}
	for id, path := range m.code.all.Evaluate(m.states.values()).OutputsByValue() {
		outputs[id] = model.Code(path.String())
	}
	return outputs
}

// outputsReadBy returns those of the outputs that some resources read.
func outputsReadBy(resources []*model.Resource, outputs map[string]model.Code) map[string]model.Code {
	isRead := map[model.Code]bool{}
	for _, resource := range resources {
		for code := range model.Find[model.Code](resource.Attributes) {
			isRead[code] = true
		}
	}
	read := maps.Clone(outputs)
	maps.DeleteFunc(read, func(_ string, code model.Code) bool { return !isRead[code] })
	return read
}

// nameRootIDs gives a local value to each id of a zone or an account that is still a literal.
func (m *module) nameRootIDs(config *model.Config) {
	config.LocalsComment = "Ids of things that this directory has no resource or output for."
	roots := rootsByID(slices.Concat(m.lock.Roots, m.next.Roots))
	for _, resource := range config.Resources {
		for _, name := range resource.Style.Shared {
			root, isRoot := roots[resource.Attributes.Text(name)]
			if !isRoot || !strings.HasSuffix(name, "_id") {
				continue
			}
			locals := map[string]string{name: m.job.Survey.Catalog.LocalFor(root, name)}
			maps.Copy(locals, resource.Locals)
			resource.Locals = locals
		}
	}
}
