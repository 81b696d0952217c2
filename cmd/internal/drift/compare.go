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
	comparison, err := c.Survey.Catalog.Compare(expected, item)
	if err != nil {
		return nil, err
	}
	d := &difference{unchecked: comparison.Unchecked, expected: model.Object{}}
	for _, exact := range comparison.Changes {
		if !c.isOwnedApart(item, exact) {
			d.changes = append(d.changes, newChange(exact))
		}
	}
	if len(d.changes) > 0 {
		recorded, err := c.Survey.Catalog.Recorded(item, expected.Attributes)
		if err != nil {
			return nil, err
		}
		d.expected = recorded.Values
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

// isOwnedApart reports whether a change is to a value that has a resource of its own, and so is compared there.
func (c *checker) isOwnedApart(item *mappings.Item, change mappings.Change) bool {
	apart := c.ownedApart[item.ID()]
	isApart := func(path model.Path, v model.Value) bool {
		return slices.ContainsFunc(apart, func(value mappings.PartValue) bool {
			return path.Within(value.Path) && (!value.Member || model.Equal(v, value.Value))
		})
	}
	if isApart(change.Path, change.Live) || isApart(change.Path, change.Expected) {
		return true
	}
	// A collection that the state has as null changes as a whole.
	if len(apart) == 0 || !model.IsEmpty(change.Expected) || model.IsEmpty(change.Live) {
		return false
	}
	all := true
	model.MapLeaves(change.Live, change.Path, func(at model.Path, leaf model.Value) model.Value {
		all = all && isApart(at, leaf)
		return leaf
	})
	return all
}

// comparePart compares the values that a resource of another type speaks of, and no others.
func (c *checker) comparePart(e *expectation, item *mappings.Item) (*difference, error) {
	expected := mappings.Expected{
		Attributes: withPart(item.Values, e.part),
		Ignored:    c.ignoredByProvider(e.resource, item),
	}
	for _, value := range e.part.Values {
		if slices.ContainsFunc(e.resource.Sensitive, slices.Concat(e.part.At, value.From).Overlaps) {
			expected.Sensitive = append(expected.Sensitive, value.Path)
		}
	}
	comparison, err := c.Survey.Catalog.Compare(expected, item)
	d := &difference{expected: expected.Attributes}
	for _, exact := range comparison.Changes {
		own := ownPath(e.part, exact.Path)
		switch {
		case own == nil:
		case e.resource.ignores(own):
			d.unchecked = append(d.unchecked, own)
		default:
			change := newChange(exact)
			change.Own = own
			change.Path = own.String()
			change.LivePath = ""
			d.changes = append(d.changes, change)
		}
	}
	for _, path := range comparison.Unchecked {
		if own := ownPath(e.part, path); own != nil {
			d.unchecked = append(d.unchecked, own)
		}
	}
	return d, err
}

// withPart returns a copy of some attributes with a part's values in place of theirs.
func withPart(attributes model.Object, part *mappings.Part) model.Object {
	merged := model.Object{}
	maps.Copy(merged, attributes)
	for _, value := range part.Values {
		name := value.Path[0].Name
		switch {
		case value.Member:
			elements := merged.List(name)
			if !slices.ContainsFunc(elements, func(v model.Value) bool { return model.Equal(v, value.Value) }) {
				merged[name] = append(slices.Clone(elements), value.Value)
			}
		case len(value.Path) > 1:
			members := model.Object{}
			maps.Copy(members, merged.Object(name))
			members[value.Path[1].Name] = value.Value
			merged[name] = members
		default:
			merged[name] = value.Value
		}
	}
	return merged
}

// ownPath returns where a part's resource has a place of the declared type, or nil if it does not speak of it.
func ownPath(part *mappings.Part, path model.Path) model.Path {
	for _, value := range part.Values {
		switch {
		case !path.Overlaps(value.Path):
		case value.Member || len(path) < len(value.Path):
			return slices.Concat(part.At, value.From)
		default:
			return slices.Concat(part.At, value.From, path[len(value.Path):])
		}
	}
	return nil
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
