package generate

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// A directory keeps the wording that it was first written in. Otherwise a run after an upgrade
// would have to change files in which nothing is new, and would refuse if the user had edited one.

// currentEdition explains literal ids in comments, writes a "$" before a reference
// through format, and does not suggest -replace.
const currentEdition = 1

// edition returns the directory's own, unless it is new or --force writes every file afresh.
func (m *module) edition() int {
	if m.isNew() || m.job.Force {
		return currentEdition
	}
	return m.lock.Options.Edition
}

// keepsReadme reports whether the README is of an earlier edition and edited. Its wording is not kept up.
func (m *module) keepsReadme() bool {
	name := m.fileName(readmeFile)
	if m.edition() == currentEdition || m.lock.Files[name] == "" {
		return false
	}
	content, _ := workspace.ReadFile(m.path, name) // an error recurs when it is compared
	return content != nil && !workspace.Matches(content, m.lock.Files[name])
}

// useFirstEdition rewords resources as the first release wrote them.
func (m *module) useFirstEdition(resources []*model.Resource) {
	for _, item := range m.items {
		item.Remarks = nil
	}
	for _, resource := range resources {
		resource.Remarks = nil
		resource.Lifecycle = resource.Lifecycle.Reworded(mappings.CommentNotReadBack, mappings.ReasonNotReadBack)
		if model.Holds[model.Template](resource.Attributes) {
			resource.Attributes, _ = withQuotedMarkers(resource.Attributes).(model.Object)
		}
	}
}

// withQuotedMarkers interpolates each "$" or "%" that stands before a reference, as in ${"$"}${a.b.name}.
func withQuotedMarkers(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Object:
		reworded := make(model.Object, len(v))
		for name, member := range v {
			reworded[name] = withQuotedMarkers(member)
		}
		return reworded
	case model.List:
		reworded := slices.Clone(v)
		for i, element := range v {
			reworded[i] = withQuotedMarkers(element)
		}
		return reworded
	case model.Blocks:
		elements, _ := withQuotedMarkers(model.List(v)).(model.List)
		return model.Blocks(elements)
	case model.Template:
		var parts []model.Value
		for _, part := range v[:len(v)-1] {
			text, _ := part.(model.String)
			if body := strings.TrimRight(string(text), "$%"); len(body) < len(text) {
				parts = append(parts, model.String(body))
				part = model.Code(model.Quote(string(text[len(body):])))
			}
			parts = append(parts, part)
		}
		return model.Join(append(parts, v[len(v)-1])...)
	}
	return v
}
