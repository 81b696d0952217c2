package drift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Sample makes up a state for a demo that has been read, and a night's work in the
// dashboard since: it alters the state and the inventory so that a real comparison
// of the two has each kind of finding. It knows no platform.
func Sample(s *survey.Survey) (*Baseline, error) {
	items, err := s.Items(nil)
	if err != nil {
		return nil, err
	}
	items = mappings.Deduplicate(items, func(*mappings.Item) bool { return false })
	items = slices.DeleteFunc(items, func(item *mappings.Item) bool { return item.Skipped() })
	story := &story{left: slices.DeleteFunc(slices.Clone(items), func(item *mappings.Item) bool { return item.Held() || item.Type.Key == nil })}
	story.preferCommonTypes()
	story.take(flipSwitch)
	story.take(shortenList)
	story.take(reverseList)
	created, deleted := story.take(func(item *mappings.Item) bool { return !item.Untouched() }), story.take(func(*mappings.Item) bool { return true })
	slices.Reverse(story.left)
	refused := story.take(func(item *mappings.Item) bool { return !story.told[item.Type] })
	withhold(s.Inventory, deleted, refused)
	s.Detach()

	b := &Baseline{Origin: Origin{Kind: FromDemo, Sources: []string{}}}
	for _, item := range items {
		if item != created {
			address := model.Address{Type: item.Type.Name, Name: cmp.Or(s.Catalog.Label(item.Root), "this"), Key: item.Identity}
			instance := run.Instance{Address: address.String(), Type: address.Type, Name: address.Name, Attributes: item.Values}
			b.Resources = append(b.Resources, Resource{Instance: instance})
		}
	}
	return b, nil
}

// story gives each event an object of its own.
type story struct {
	left []*mappings.Item
	told map[*mappings.Type]bool
}

func (s *story) preferCommonTypes() {
	count := map[*mappings.Type]int{}
	for _, item := range s.left {
		if !item.Untouched() {
			count[item.Type]++
		}
	}
	slices.SortStableFunc(s.left, func(a, b *mappings.Item) int { return cmp.Compare(count[b.Type], count[a.Type]) })
	s.told = map[*mappings.Type]bool{}
}

// take returns the first object for which an event succeeds, or nil.
func (s *story) take(event func(*mappings.Item) bool) *mappings.Item {
	i := slices.IndexFunc(s.left, event)
	if i < 0 {
		return nil
	}
	item := s.left[i]
	s.left, s.told[item.Type] = slices.Delete(s.left, i, i+1), true
	return item
}

func flipSwitch(item *mappings.Item) bool {
	return rewrite(item, func(v model.Value) model.Value {
		if on, isSwitch := v.(model.Bool); isSwitch {
			return !on
		}
		return nil
	})
}

func shortenList(item *mappings.Item) bool {
	return rewriteList(item, func(list model.List) model.List { return list[1:] })
}

func reverseList(item *mappings.Item) bool {
	return rewriteList(item, func(list model.List) model.List { return append(slices.Clone(list[1:]), list[0]) })
}

func rewriteList(item *mappings.Item, change func(model.List) model.List) bool {
	return rewrite(item, func(v model.Value) model.Value {
		if list, _ := v.(model.List); len(list) > 1 && model.Holds[model.Object](list) {
			return change(list)
		}
		return nil
	})
}

// rewrite alters the first written attribute for which change returns a value.
func rewrite(item *mappings.Item, change func(model.Value) model.Value) bool {
	for _, name := range slices.Sorted(maps.Keys(item.Chosen())) {
		if changed := change(item.Values[name]); changed != nil {
			item.Values[name] = changed
			return true
		}
	}
	return false
}

// withhold takes one object out of an inventory, and the whole listing of another.
func withhold(inventory *discover.Inventory, deleted, refused *mappings.Item) {
	isIn := func(o *discover.Object, item *mappings.Item) bool {
		return item != nil && o.Type == item.Type.Name && o.Root == item.Root
	}
	inventory.Objects = slices.DeleteFunc(inventory.Objects, func(o *discover.Object) bool {
		return isIn(o, refused) || (isIn(o, deleted) && o.ID == deleted.ObjectID)
	})
	if refused != nil {
		listing := discover.Listing{Type: refused.Type.Name, Root: refused.Root.ID}
		inventory.Whole = slices.DeleteFunc(inventory.Whole, func(whole discover.Listing) bool { return whole == listing })
		inventory.Gaps = append(inventory.Gaps, discover.Gap{Listing: listing, Reason: "the demo acts as if the credentials did not cover this type"})
	}
}
