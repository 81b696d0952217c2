package survey

import (
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// Items converts the inventory afresh. keys holds key templates by type. Objects that the
// request's filter leaves out are marked as skipped, and a glob that names none is a warning.
// Two roots may list one object, so the caller must use mappings.Deduplicate.
func (s *Survey) Items(keys map[string]string) ([]*mappings.Item, error) {
	items, idle, err := s.filtered(s.Inventory, keys)
	if !s.hasWarned && s.warn != nil {
		s.hasWarned = true
		for _, flag := range idle {
			s.warn(flag + " selects nothing. It must match a whole key, such as www/CNAME; * stands for any text")
		}
	}
	return items, err
}

// ItemsOf is Items for another inventory of the same platform. It warns of nothing.
func (s *Survey) ItemsOf(inventory *discover.Inventory, keys map[string]string) ([]*mappings.Item, error) {
	items, _, err := s.filtered(inventory, keys)
	return items, err
}

// Candidates is ItemsOf the survey's own inventory, as if nothing were excluded.
func (s *Survey) Candidates(keys map[string]string) ([]*mappings.Item, error) {
	items, err := s.converted(s.Inventory, keys)
	s.match(items)
	return items, err
}

// filtered also returns the flags whose globs name no item.
func (s *Survey) filtered(
	inventory *discover.Inventory, keys map[string]string,
) (items []*mappings.Item, idle []string, err error) {
	items, err = s.converted(inventory, keys)
	if err != nil {
		return nil, nil, err
	}
	matched := s.match(items)
	for _, pattern := range s.Request.Match {
		if !matched[pattern] {
			idle = append(idle, "--match "+console.ShellWord(pattern))
		}
	}
	for _, omission := range inventory.Omitted {
		id := mappings.ID{Type: omission.Type, ImportID: omission.Reference}
		s.omitted[id] = true
		s.excluded[id] = true
	}
	used := s.exclude(items)
	for _, pattern := range s.Request.NewExclude {
		if !used[pattern] && len(inventory.Omitted) == 0 {
			idle = append(idle, "--exclude "+console.ShellWord(pattern))
		}
	}
	return items, idle, nil
}

func (s *Survey) converted(inventory *discover.Inventory, keys map[string]string) ([]*mappings.Item, error) {
	items, err := s.convert(inventory)
	for _, item := range items {
		if template := keys[item.Type.Name]; template != "" {
			item.Rekey(template)
		}
		if item.Controller != "" && !item.Skipped() && !s.Request.IncludeOwned {
			item.Skip = mappings.Controlled.Because(item.Controller + " (--include-owned takes it)")
		}
	}
	return items, err
}

// match skips the items that --match does not take, and returns the patterns that took any.
func (s *Survey) match(items []*mappings.Item) map[string]bool {
	globs := map[string]*regexp.Regexp{}
	for _, pattern := range s.Request.Match {
		globs[pattern] = mappings.Glob(pattern)
	}
	matched := map[string]bool{}
	for _, item := range items {
		if len(globs) == 0 || item.Skipped() {
			continue
		}
		item.Skip = mappings.Filtered.Because("its key does not match --match")
		keys := keysOf(item)
		for pattern, glob := range globs {
			if slices.ContainsFunc(keys, glob.MatchString) {
				matched[pattern] = true
				item.Skip = mappings.Skip{}
			}
		}
	}
	return matched
}

// keysOf returns an item's key, and those that it may have as a twin. A singleton goes by its root's name.
func keysOf(item *mappings.Item) []string {
	if item.Identity == "" {
		return []string{item.Root.Name}
	}
	return append([]string{item.Identity, TwinKey(item)}, item.Qualified...)
}

// TwinKey is the key that tells an item from others with the same identity.
func TwinKey(item *mappings.Item) string { return item.Identity + "-" + mappings.Digest(item.ImportID) }

// Gaps returns the gaps of the selected types: those of a parent that was listed
// only to reach its children recur in the children's.
func (s *Survey) Gaps() []discover.Gap {
	return slices.DeleteFunc(slices.Clone(s.Inventory.Gaps), func(gap discover.Gap) bool {
		return !s.Selection.Has(gap.Type) || s.excludesAll(gap.Listing)
	})
}

// Incomplete reports whether a gap leaves the run short of what was asked: a read
// failed, a type that --type names was refused, or needed says so of the gap.
func (s *Survey) Incomplete(needed func(discover.Gap) bool) bool {
	if slices.ContainsFunc(s.Inventory.Caveats, func(caveat discover.Caveat) bool { return caveat.Failed }) {
		return true
	}
	return slices.ContainsFunc(s.Gaps(), func(gap discover.Gap) bool {
		return gap.Failed || (s.Selection.Named[gap.Type] && !gap.Guessed) || needed(gap)
	})
}
