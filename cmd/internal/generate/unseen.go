package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
)

// doubt says why an object may exist although a whole listing lacks it, or is empty.
func (m *module) doubt(entry *workspace.Entry) string {
	endpoint := m.job.Survey.Catalog.Type(entry.Type).Endpoint
	variants := endpoint.Variants
	switch {
	case m.job.Survey.Request.Snapshot != "":
		return "the snapshot may be older than they are"
	case m.job.Survey.Resumed:
		return "what --resume went on from may be older than they are"
	case m.parentIsUnwalked(entry):
		return "their parent is deleted, and the API may still return them"
	case variants.Field != "" && slices.Contains(variants.Values[1:], entry.Model.Text(variants.Field)):
		return "the credentials may have stopped covering their " + variants.Field
	case len(endpoint.Known) > 0 && !slices.Contains(endpoint.Known, path.Base(entry.ImportID)):
		return "the API may have stopped listing them"
	}
	return ""
}

// parentIsUnwalked reports whether an entry's parent was listed, and its children were not asked for.
func (m *module) parentIsUnwalked(child *workspace.Entry) bool {
	catalog := m.job.Survey.Catalog
	parent := catalog.Type(catalog.Type(child.Type).Parent)
	return parent != nil && slices.ContainsFunc(m.job.Survey.Inventory.Objects, func(o *discover.Object) bool {
		return o.Type == parent.Name && parent.Endpoint.Shallow.Holds(o.Body) && slices.Contains(strings.Split(child.ImportID, "/"), o.ID)
	})
}

// forgetIfDoubtful settles an entry whose object may or may not be gone.
// Forgetting it plans neither a destroy nor a create, and a run that sees it again takes it back.
func (m *module) forgetIfDoubtful(entry *workspace.Entry) bool {
	doubt := m.doubt(entry)
	if doubt == "" || entry.Status != workspace.Managed {
		return false
	}
	m.report.warn(fmt.Sprintf("objects of %s that were not seen are forgotten, not destroyed: %s", entry.Type, doubt))
	forget(entry)
	m.report.Dropped++
	return true
}
