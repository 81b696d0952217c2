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
	items = slices.DeleteFunc(items, (*mappings.Item).Skipped)
	pool := newPool(items)
	pool.take(flipRiskySwitch)
	pool.take(shortenList)
	pool.take(rotateList)
	created := pool.take(func(item *mappings.Item) bool { return !item.Untouched() })
	deleted := pool.take(func(*mappings.Item) bool { return true })
	slices.Reverse(pool.unused)
	refused := pool.take(func(item *mappings.Item) bool { return !pool.usedTypes[item.Type] })
	withhold(s.Inventory, deleted, refused)
	s.Detach()

	b := &Baseline{Origin: Origin{Kind: FromDemo, Sources: []string{}}}
	for _, item := range items {
		if item == created {
			continue
		}
		name := cmp.Or(s.Catalog.Label(item.Root), "this")
		address := model.Address{Type: item.Type.Name, Name: name, Key: item.Identity}
		instance := run.Instance{Address: address.String(), Type: address.Type, Name: name, Attributes: item.Values}
		b.Resources = append(b.Resources, Resource{Instance: instance})
	}
	return b, nil
}

// pool gives each event of the demo an object of its own.
type pool struct {
	unused    []*mappings.Item
	usedTypes map[*mappings.Type]bool
}

// newPool puts the objects of the commonest types first.
func newPool(items []*mappings.Item) *pool {
	p := &pool{usedTypes: map[*mappings.Type]bool{}}
	count := map[*mappings.Type]int{}
	for _, item := range items {
		if item.Held() || item.Type.Key == nil {
			continue
		}
		p.unused = append(p.unused, item)
		if !item.Untouched() {
			count[item.Type]++
		}
	}
	slices.SortStableFunc(p.unused, func(a, b *mappings.Item) int { return cmp.Compare(count[b.Type], count[a.Type]) })
	return p
}

// take returns the first object for which an event succeeds, or nil.
func (p *pool) take(event func(*mappings.Item) bool) *mappings.Item {
	i := slices.IndexFunc(p.unused, event)
	if i < 0 {
		return nil
	}
	item := p.unused[i]
	p.unused = slices.Delete(p.unused, i, i+1)
	p.usedTypes[item.Type] = true
	return item
}

// flipRiskySwitch makes the state expect a switch to be on that is off, where the type declares that a risk.
func flipRiskySwitch(item *mappings.Item) bool {
	transition := mappings.Transition{Root: item.Root, Before: item.Values, After: item.Values}
	if riskOf(item.Type, transition) != "" { // any change to it would be one
		return false
	}
	for _, name := range item.Values.Keys() {
		if item.Values[name] != model.Bool(false) {
			continue
		}
		transition.Before = maps.Clone(item.Values)
		transition.Before[name] = model.Bool(true)
		if riskOf(item.Type, transition) != "" {
			item.Values = transition.Before
			return true
		}
	}
	return false
}

func shortenList(item *mappings.Item) bool {
	return rewriteList(item, func(list model.List) model.List { return list[1:] })
}

func rotateList(item *mappings.Item) bool {
	return rewriteList(item, func(list model.List) model.List { return append(slices.Clone(list[1:]), list[0]) })
}

// rewriteList alters the first written attribute that is a list of several objects.
func rewriteList(item *mappings.Item, change func(model.List) model.List) bool {
	for _, name := range item.Chosen().Keys() {
		if list := item.Values.List(name); len(list) > 1 && model.Holds[model.Object](list) {
			item.Values[name] = change(list)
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
	if refused == nil {
		return
	}
	const reason = "the demo acts as if the credentials did not cover this type"
	listing := discover.Listing{Type: refused.Type.Name, Root: refused.Root.ID}
	inventory.Whole = slices.DeleteFunc(inventory.Whole, func(whole discover.Listing) bool { return whole == listing })
	inventory.Gaps = append(inventory.Gaps, discover.Gap{Listing: listing, Reason: reason})
}
