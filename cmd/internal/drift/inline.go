package drift

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// inlineList is an attribute in which a resource manages objects that are its children, such as a group's rules.
type inlineList struct {
	translation
	members []*expectation
}

// readInlineLists decides which inline attributes manage what they list. A provider fills such an attribute
// with whatever exists, so the code decides. Without code, one counts if nothing else manages any of its objects.
func (r *resourceReader) readInlineLists(resources []Resource) {
	holders := make([]mappings.Holder, len(resources))
	for i, resource := range resources {
		holders[i] = mappings.Holder{Type: resource.Type, Attributes: resource.Attributes}
		if t := r.catalog.Type(resource.Type); t != nil && len(r.translations[resource.Type]) > 0 {
			entry := r.entries[t.IDOf(resource.Attributes)]
			holders[i].Generated = entry != nil && entry.Status == workspace.Managed
		}
	}
	for i, presumed := range r.catalog.InlineClaims(holders) {
		resource := &resources[i]
		for _, translation := range r.translations[resource.Type] {
			if translation.Inline == "" {
				continue
			}
			list := inlineList{translation, r.partsOf(resource, translation)}
			if list.manages(resource, presumed) {
				r.inline[resource] = append(r.inline[resource], list)
				for _, member := range list.members {
					r.claimed[member.id] = true
				}
			}
		}
	}
}

func (l inlineList) manages(resource *Resource, presumed []mappings.Claim) bool {
	if resource.block != nil && l.Element != nil {
		return resource.sets(l.Inline)
	}
	return len(l.members) > 0 && slices.Contains(presumed, mappings.Claim{ID: l.members[0].id})
}

// parent identifies the objects of one type that are listed under one object.
type parent struct{ childType, root, id string }

// compareInline adds to a difference what has happened to the children that a resource lists.
func (c *checker) compareInline(d *difference, resource *Resource, owner *mappings.Item) error {
	if resource != nil {
		d.unchecked = slices.DeleteFunc(d.unchecked, func(path model.Path) bool {
			return c.listsObjectsThatWereRead(resource, path[0].Name, owner.Root)
		})
	}
	for _, list := range c.inline[resource] {
		attribute := model.PathTo(list.Inline)
		listing := discover.Listing{Type: list.into.Name, Root: owner.Root.ID}
		switch {
		case resource.ignores(attribute) || !c.selected[listing.Type]:
			d.unchecked = append(d.unchecked, attribute)
			continue
		case !c.whole[listing]:
			d.unread = "its " + list.Inline + " could not be read: " + c.whyNotRead(listing)
			continue
		}
		for _, member := range list.members {
			if err := c.compareMember(d, list, member, owner.Root); err != nil {
				return err
			}
		}
		c.addNewMembers(d, list, resource, owner)
	}
	return nil
}

// listsObjectsThatWereRead reports whether an attribute only repeats objects that the check has seen for themselves.
func (c *checker) listsObjectsThatWereRead(resource *Resource, attribute string, root discover.Root) bool {
	return slices.ContainsFunc(c.translations[resource.Type], func(t translation) bool {
		return t.Inline == attribute && c.whole[discover.Listing{Type: t.into.Name, Root: root.ID}]
	})
}

func (c *checker) compareMember(d *difference, list inlineList, member *expectation, root discover.Root) error {
	item := c.live[member.id]
	if item == nil || item.Skip.Class == mappings.Deleted {
		removed := mappings.Change{Edit: mappings.Removed, Path: member.part.At, Expected: member.part.Element}
		d.addMember(removed, riskOf(list.into, mappings.Transition{Root: root, Before: member.attributes()}))
		return nil
	}
	within, err := c.compare(member, item)
	for _, change := range within.changes {
		change.Exact.Path = change.Own
		d.addMember(change.Exact, within.risk(item, within.changes))
	}
	return err
}

// addNewMembers adds the live children that nothing manages, which the next apply would delete.
func (c *checker) addNewMembers(d *difference, list inlineList, resource *Resource, owner *mappings.Item) {
	if list.Element == nil {
		return
	}
	position := len(resource.values().List(list.Inline))
	for _, child := range c.children[parent{list.into.Name, owner.Root.ID, owner.ObjectID}] {
		element := list.Element(child)
		if element == nil || c.claims(child) {
			continue
		}
		c.claimed[child.ID()] = true
		added := mappings.Change{Edit: mappings.Added, Path: model.PathTo(list.Inline).Index(position), Live: element}
		d.addMember(added, riskOf(list.into, mappings.Transition{Root: child.Root, After: child.Values}))
		position++
	}
}

func (d *difference) addMember(exact mappings.Change, risk string) {
	exact.LivePath = exact.Path
	exact.InSet = true
	change := newChange(exact)
	change.Member = true
	change.risk = risk
	d.changes = append(d.changes, change)
}
