package drift

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// mostTrials bounds the comparisons among the objects of one name.
const mostTrials = 400

// namesakes are the missing and the unmanaged objects of one type that have one name in one place.
type namesakes struct {
	name               string
	missing, unmanaged []*Finding
}

// pairRecreated links each missing object with the unmanaged one that was made in its place.
func (c *checker) pairRecreated() error {
	if !slices.ContainsFunc(c.findings, func(f *Finding) bool { return f.Status == Missing }) {
		return nil
	}
	groups := map[string]*namesakes{}
	groupOf := func(f *Finding, attributes model.Object) *namesakes {
		t := c.Survey.Catalog.Type(f.Type)
		name := nameOf(t, f.Root, attributes)
		key := strings.Join([]string{f.Type, f.Root.ID, parentsOf(t, attributes), name}, "\n")
		if groups[key] == nil {
			groups[key] = &namesakes{name: name}
		}
		return groups[key]
	}
	for _, f := range c.findings {
		switch {
		case f.Status == Missing && f.ID != "":
			group := groupOf(f, f.expectation.attributes())
			group.missing = append(group.missing, f)
		case f.Status == Unmanaged && !f.Leftover:
			group := groupOf(f, f.Item.Values)
			group.unmanaged = append(group.unmanaged, f)
		}
	}
	for _, group := range groups {
		if err := c.pairWithin(group); err != nil {
			return err
		}
	}
	return nil
}

// nameOf returns what an object keeps when it is made anew, or "".
func nameOf(t *mappings.Type, root discover.Root, attributes model.Object) string {
	if t.Drift.Name != nil {
		return t.Drift.Name(root, attributes)
	}
	name := ""
	for _, attribute := range []string{"phase", "name", "title", "hostname", "pattern", "tags.Name"} {
		// A container's host name is its id.
		if attribute != "hostname" || name == "" {
			name += attributes.Text(attribute)
		}
	}
	if name == "" && t.Signature != nil {
		return t.Signature(attributes)
	}
	return name
}

func parentsOf(t *mappings.Type, attributes model.Object) string {
	parents := model.Object{}
	for attribute, template := range t.Set {
		if strings.HasPrefix(template, "{parent") {
			parents[attribute] = attributes[attribute]
		}
	}
	return model.JSON(parents)
}

// pairWithin pairs the objects with equal keys, then those that do not differ, and then a last two of one name.
func (c *checker) pairWithin(group *namesakes) error {
	byKey := map[string][]*Finding{}
	for _, f := range group.unmanaged {
		byKey[f.Key] = append(byKey[f.Key], f)
	}
	for _, missing := range group.missing {
		if same := byKey[missing.Key]; missing.Key != "" && len(same) > 0 {
			byKey[missing.Key] = same[1:]
			if err := c.pair(missing, same[0], false); err != nil {
				return err
			}
		}
	}
	group.dropPaired()
	if len(group.missing)*len(group.unmanaged) > mostTrials {
		return nil
	}
	for _, missing := range group.missing {
		for _, unmanaged := range group.unmanaged {
			if err := c.pair(missing, unmanaged, true); err != nil {
				return err
			}
		}
	}
	group.dropPaired()
	if group.name != "" && len(group.missing) == 1 && len(group.unmanaged) == 1 {
		return c.pair(group.missing[0], group.unmanaged[0], false)
	}
	return nil
}

func (n *namesakes) dropPaired() {
	isPaired := func(f *Finding) bool { return f.Twin != nil }
	n.missing = slices.DeleteFunc(n.missing, isPaired)
	n.unmanaged = slices.DeleteFunc(n.unmanaged, isPaired)
}

// pair links two findings that are not paired yet. With onlyIfAlike, it leaves alone two objects that differ.
func (c *checker) pair(missing, unmanaged *Finding, onlyIfAlike bool) error {
	isWhole := missing.expectation.part == nil || missing.Instance.Attributes.Text("name") != ""
	if missing.Twin != nil || unmanaged.Twin != nil || !isWhole {
		return nil
	}
	d, err := c.compare(missing.expectation, unmanaged.Item)
	if err != nil || (onlyIfAlike && len(d.changes) > 0) {
		return err
	}
	missing.Twin = unmanaged
	missing.Pair = &Pair{ID: unmanaged.ID}
	missing.Changes = d.changes
	missing.Reason = "it was deleted, and made anew as " + unmanaged.ID
	unmanaged.Twin = missing
	unmanaged.Pair = &Pair{ID: missing.ID, Address: missing.Address}
	unmanaged.Reason = "it was made in place of " + missing.title()
	missing.difference = d
	return nil
}
