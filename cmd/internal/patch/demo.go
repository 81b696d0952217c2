package patch

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Sample writes into an empty directory the code that goes with the state which
// drift makes up for a demo, and returns that state.
func Sample(s *survey.Survey, dir string) (*drift.Baseline, error) {
	live, err := s.Items(nil)
	if err != nil {
		return nil, err
	}
	story := *s // the story's refused listing would only distract
	story.Inventory = new(*s.Inventory)
	story.Inventory.Objects = slices.Clone(s.Inventory.Objects)
	story.Inventory.Whole = slices.Clone(s.Inventory.Whole)
	baseline, err := drift.Sample(&story)
	if err != nil {
		return nil, err
	}
	baseline.Options.Origins = true
	items, err := asRecorded(s.Catalog, live, baseline.Resources)
	if err != nil {
		return nil, err
	}
	s.Catalog.Assign(items, mappings.Reserved{})
	config := &model.Config{Provider: s.Catalog.Provider(s.Inventory)}
	config.Resources, _, err = s.Catalog.Assemble(items, mappings.ForEach)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		resource := &baseline.Resources[i]
		resource.Address = item.Address.String()
		resource.Name = item.Address.Name
		resource.Dir = dir
	}
	var changes []workspace.Change
	for name, content := range emit.Files(config, emit.HCL) {
		changes = append(changes, workspace.Change{Path: name, New: content})
	}
	return baseline, (&workspace.Dir{Path: dir}).Commit(changes)
}

// asRecorded returns the item of each resource, with the attributes that the resource has.
func asRecorded(
	catalog *mappings.Catalog, live []*mappings.Item, resources []drift.Resource,
) ([]*mappings.Item, error) {
	byID := map[mappings.ID]*mappings.Item{}
	for _, item := range live {
		byID[item.ID()] = item
	}
	items := make([]*mappings.Item, len(resources))
	for i, resource := range resources {
		item := byID[catalog.Type(resource.Type).IDOf(resource.Attributes)]
		recorded, err := catalog.Recorded(item, resource.Attributes)
		if err != nil {
			return nil, err
		}
		for name, value := range resource.Attributes {
			if !model.Equal(value, item.Values[name]) {
				delete(item.Attributes, name)
				maps.Copy(item.Attributes, recorded.Attributes.Pick(name))
			}
		}
		items[i] = item
	}
	return items, nil
}
