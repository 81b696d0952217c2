package generate

import (
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// reading is what the survey saw, indexed for all the modules of a run.
type reading struct {
	survey *survey.Survey
	// items and gaps are by the id of their root.
	items map[string][]*mappings.Item
	gaps  map[string][]discover.Gap
	whole map[discover.Listing]bool
	// unwalked holds, by type and the API's id, the parents whose children were not asked for.
	unwalked map[mappings.ID]bool
}

// read converts the survey, once it has asked by id for what the modules hold and a listing lacks.
func (j *Job) read(modules []*module) (*reading, error) {
	var held []survey.Held
	for _, m := range modules {
		held = append(held, m.held()...)
	}
	j.Survey.LockedKey = lockedKeys(modules)
	items, err := j.Survey.ItemsWithProof(j.Options.Keys, held)
	if err != nil {
		return nil, err
	}
	accepted, err := j.Survey.Catalog.Matching(j.Options.IncludeReview)
	if err != nil {
		return nil, err
	}
	live := newReading(j.Survey)
	released := model.Object{}
	for _, item := range items {
		item.Accepted = accepted[item.Type.Name]
		if item.Type.Signature == nil {
			item.Values = released // nothing else here reads them, and they are half of an item's size
		}
		live.items[item.Root.ID] = append(live.items[item.Root.ID], item)
	}
	return live, nil
}

// newReading indexes all but the items.
func newReading(s *survey.Survey) *reading {
	live := &reading{
		survey:   s,
		items:    map[string][]*mappings.Item{},
		gaps:     map[string][]discover.Gap{},
		whole:    s.Inventory.WholeSet(),
		unwalked: map[mappings.ID]bool{},
	}
	for _, gap := range s.Gaps() {
		live.gaps[gap.Root] = append(live.gaps[gap.Root], gap)
	}
	for _, object := range s.Inventory.Objects {
		if t := s.Catalog.Type(object.Type); t != nil && t.Endpoint.Shallow.Holds(object.Body) {
			live.unwalked[mappings.ID{Type: object.Type, ImportID: object.ID}] = true
		}
	}
	return live
}

// wouldShow reports whether an object would be among the items if it existed.
func (live *reading) wouldShow(id mappings.ID, root string) bool {
	isCovered := live.whole[discover.Listing{Type: id.Type, Root: root}] || live.survey.ProvedGone(id, root)
	return isCovered && live.survey.Selection.Has(id.Type)
}

// held returns the objects that the module would drop if a listing lacked them: those of
// its lock file, and the applied ones of the edited files that --force overwrites.
func (m *module) held() []survey.Held {
	var held []survey.Held
	for i := range m.lock.Objects {
		if entry := &m.lock.Objects[i]; entry.Status == workspace.Managed || entry.Status == workspace.Elsewhere {
			held = append(held, survey.Held{ID: entry.ID(), Root: entry.Root})
		}
	}
	if !m.job.Force {
		return held
	}
	catalog := m.job.Survey.Catalog
	for instance := range m.states.own() {
		if t := catalog.Type(instance.Type); t != nil && m.code.edited.declares(instance) {
			root := catalog.RootOf(t, instance.Attributes)
			held = append(held, survey.Held{ID: t.IDOf(instance.Attributes), Root: root.ID})
		}
	}
	return held
}
