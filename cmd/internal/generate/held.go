package generate

import (
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// heldBy returns the objects that the modules would drop if a listing lacked them.
func heldBy(modules []*module) []survey.Held {
	var held []survey.Held
	for _, m := range modules {
		for i := range m.lock.Objects {
			entry := &m.lock.Objects[i]
			if entry.Status == workspace.Managed || entry.Status == workspace.Elsewhere {
				held = append(held, survey.Held{ID: entry.ID(), Root: entry.Root})
			}
		}
		if m.job.Force {
			held = append(held, m.heldByEdits()...)
		}
	}
	return held
}

// heldByEdits returns the applied objects that edited files declare, which --force overwrites.
func (m *module) heldByEdits() []survey.Held {
	var held []survey.Held
	catalog := m.job.Survey.Catalog
	for _, state := range append(m.localState(), m.job.States...) {
		for _, instance := range state.Instances {
			if t := catalog.Type(instance.Type); t != nil && m.edited.Declares(instance) {
				root := catalog.RootOf(t, instance.Attributes)
				held = append(held, survey.Held{ID: t.IDOf(instance.Attributes), Root: root.ID})
			}
		}
	}
	return held
}
