package survey

import (
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// Items converts the inventory afresh. keys holds key templates by type. Objects
// that --match does not take are marked as skipped. Two roots may list one
// object, so the caller must use mappings.Deduplicate.
func (s *Survey) Items(keys map[string]string) ([]*mappings.Item, error) {
	items, err := s.Catalog.Convert(s.Inventory, s.Selection)
	if err != nil {
		return nil, err
	}
	var globs []*regexp.Regexp
	for _, pattern := range s.Request.Match {
		globs = append(globs, mappings.Glob(pattern))
	}
	for _, item := range items {
		if template := keys[item.Type.Name]; template != "" {
			item.Rekey(template)
		}
		takes := func(glob *regexp.Regexp) bool { return matches(glob, item) }
		if globs != nil && !item.Skipped() && !slices.ContainsFunc(globs, takes) {
			item.Skip = mappings.Filtered.Because("its key does not match --match")
		}
		if item.Controller != "" && !item.Skipped() && !s.Request.IncludeOwned {
			item.Skip = mappings.Controlled.Because(item.Controller + " (--include-owned takes it)")
		}
	}
	return items, nil
}

// matches tests an item's key. A singleton has none, and goes by its root's name.
func matches(glob *regexp.Regexp, item *mappings.Item) bool {
	if item.Identity == "" {
		return glob.MatchString(item.Root.Name)
	}
	return glob.MatchString(item.Identity) || glob.MatchString(item.Identity+"-"+mappings.Digest(item.ImportID))
}

// Gaps returns the gaps of the selected types: those of a parent that was listed
// only to reach its children recur in the children's.
func (s *Survey) Gaps() []discover.Gap {
	return slices.DeleteFunc(slices.Clone(s.Inventory.Gaps), func(gap discover.Gap) bool {
		return !s.Selection.Has(gap.Type)
	})
}

// Incomplete reports whether a gap leaves the run short of what was asked: a read
// failed, a type that --type names was refused, or needed says so of the gap.
func (s *Survey) Incomplete(needed func(discover.Gap) bool) bool {
	return slices.ContainsFunc(s.Gaps(), func(gap discover.Gap) bool {
		return gap.Failed || (s.Selection.Named[gap.Type] && !gap.Guessed) || needed(gap)
	})
}
