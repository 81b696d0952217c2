package drift

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// difference is how a live object stands to an expectation.
type difference struct {
	changes   []Change
	unchecked []model.Path
	// unread says what could not be read of the object, if anything.
	unread string
	// expected holds the expected value of each attribute that may have changed, watched ones too.
	expected model.Object
}

// compare changes neither side.
func (c *checker) compare(e *expectation, item *mappings.Item) (*difference, error) {
	if e.part != nil {
		return c.comparePart(e, item)
	}
	expected := mappings.Expected{Attributes: e.attributes(), Observed: e.earlier != nil}
	if e.resource != nil {
		expected.Ignored = slices.Concat(e.resource.Ignored, c.ignoredByProvider(e.resource, item))
		expected.Sensitive = e.resource.Sensitive
	}
	apart := c.ownedApart[item.ID()]
	expected.Attributes = apart.withLists(expected.Attributes)
	comparison, err := c.Survey.Catalog.Compare(expected, item)
	if err != nil {
		return nil, err
	}
	d := &difference{unchecked: comparison.Unchecked, expected: model.Object{}}
	for _, exact := range comparison.Changes {
		if !apart.covers(item, exact) {
			d.changes = append(d.changes, newChange(exact))
		}
	}
	if len(d.changes) > 0 {
		d.expected, err = c.Survey.Catalog.StateValues(item.Type, expected.Attributes)
		if err != nil {
			return nil, err
		}
	}
	d.compareWatched(e, item)
	return d, c.compareWithLock(d, e, item)
}

func (c *checker) ignoredByProvider(resource *Resource, item *mappings.Item) []model.Path {
	ignored := c.Survey.Catalog.Drift.IgnoredByProvider
	if ignored == nil {
		return nil
	}
	return ignored(resource.providerArguments(), item)
}

// risk says how some of the changes open access or weaken protection, or returns "". What is
// not among them counts as unchanged, so that neither a spelling nor what is ignored is a risk.
func (d *difference) risk(item *mappings.Item, changes []Change) string {
	transition := mappings.Transition{
		Root: item.Root, Key: item.Identity, Before: withWatched(item), After: withWatched(item),
	}
	for _, change := range changes {
		if change.risk != "" {
			return change.risk
		}
		if !change.Member {
			name := change.Exact.Path[0].Name
			transition.Before[name] = d.expected[name]
		}
	}
	return riskOf(item.Type, transition)
}

func riskOf(t *mappings.Type, transition mappings.Transition) string {
	if t.Drift.Risk == nil {
		return ""
	}
	return t.Drift.Risk(transition)
}

func withWatched(item *mappings.Item) model.Object {
	all := model.Object{}
	maps.Copy(all, item.Values)
	maps.Copy(all, item.Watched)
	return all
}
