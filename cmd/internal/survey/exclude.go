package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

// Exclusion names objects that no command is to manage or report. Each part is a glob, and an empty one matches all.
type Exclusion struct {
	Type string `json:"type,omitempty"`
	// Zone is the name or the id of a root: a zone, an account or a region.
	Zone string `json:"zone,omitempty"`
	Key  string `json:"key,omitempty"`
}

// String describes the exclusion for a person.
func (e Exclusion) String() string {
	var parts []string
	for _, part := range [][2]string{{"type", e.Type}, {"zone", e.Zone}, {"key", e.Key}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return strings.Join(parts, ", ")
}

// Excluding returns the filter with another's exclusions as well as its own.
func (f Filter) Excluding(other Filter) Filter {
	f.Exclude = union(other.Exclude, f.Exclude)
	f.Excludes = union(other.Excludes, f.Excludes)
	return f
}

func union[T comparable](first, second []T) []T {
	all := slices.Clone(first)
	for _, element := range second {
		if !slices.Contains(all, element) {
			all = append(all, element)
		}
	}
	return all
}

// ExcludeFlag returns the value of --exclude that names the objects of a type with a key, in one root
// alone where the type may be in several. A singleton has no key.
func ExcludeFlag(catalog *mappings.Catalog, typeName string, root discover.Root, key string) string {
	place := catalog.Short(typeName)
	if root.Kind == catalog.Partition {
		place += "@" + mappings.QuoteGlob(root.Name)
	}
	return place + ":" + mappings.QuoteGlob(cmp.Or(key, root.Name))
}

// Matcher is an Exclusion that is ready to match.
type Matcher struct {
	Exclusion
	// Flag is the value of --exclude that it comes from, or "".
	Flag string
	// types is nil for any.
	types     map[string]bool
	zone, key func(string) bool
}

// Matchers returns the request's exclusions, but for those of another platform's types.
func (s *Survey) Matchers() []Matcher { return s.matchers }

// SetExcludes replaces the exclusions that come from the settings file.
func (s *Survey) SetExcludes(excludes []Exclusion) error {
	s.Request.Excludes = excludes
	s.matchers = nil
	for _, flag := range s.Request.Exclude {
		if flag == "" {
			return fmt.Errorf("--exclude is empty; give it a key, or a glob such as %q", "staging*")
		}
		if err := s.addMatcher(Exclusion{Key: flag}, flag); err != nil {
			return err
		}
	}
	for _, exclusion := range excludes {
		if err := s.addMatcher(exclusion, ""); err != nil {
			return fmt.Errorf("excludes, in the settings file: %w", err)
		}
	}
	return nil
}

func (s *Survey) addMatcher(written Exclusion, flag string) (err error) {
	isAnothers := func(p *providers.Platform) bool {
		return p.Name != s.Catalog.Prefix && strings.HasPrefix(written.Type, p.Name+"_")
	}
	if slices.ContainsFunc(providers.All(), isAnothers) {
		return nil
	}
	parts := s.expanded(written)
	m := Matcher{Exclusion: written, Flag: flag, zone: globTest(strings.ToLower(parts.Zone)), key: globTest(parts.Key)}
	if parts.Type != "" {
		m.types, err = s.Catalog.Matching([]string{parts.Type})
	}
	s.matchers = append(s.matchers, m)
	return err
}

// expanded reads the short forms TYPE:KEY and TYPE@ZONE:KEY. A key may hold a colon, but not after a type's name.
func (s *Survey) expanded(written Exclusion) Exclusion {
	place, key, _ := strings.Cut(written.Key, ":")
	typeName, zone, _ := strings.Cut(place, "@")
	if written.Type != "" || key == "" || s.Catalog.Type(s.Catalog.Prefix+"_"+s.Catalog.Short(typeName)) == nil {
		return written
	}
	return Exclusion{Type: typeName, Zone: cmp.Or(zone, written.Zone), Key: key}
}

// globTest returns nil for the empty pattern. A choice of single objects has many patterns without a wildcard.
func globTest(pattern string) func(string) bool {
	switch {
	case pattern == "":
		return nil
	case mappings.QuoteGlob(pattern) == pattern:
		return func(text string) bool { return text == pattern }
	}
	return mappings.Glob(pattern).MatchString
}

func (m Matcher) takes(typeName string, root discover.Root, keys []string) bool {
	return (m.types == nil || m.types[typeName]) &&
		(m.key == nil || slices.ContainsFunc(keys, m.key)) &&
		(m.zone == nil || m.zone(strings.ToLower(root.Name)) || m.zone(strings.ToLower(root.ID)))
}

// MatchersOf returns the exclusions that name an item.
func (s *Survey) MatchersOf(item *mappings.Item) []Matcher {
	if len(s.matchers) == 0 {
		return nil
	}
	return s.matching(item.ID(), item.Root, keysOf(item))
}

// matching tries the key that a lock file has too: it is the one that the user sees, and it outlives a rename.
func (s *Survey) matching(id mappings.ID, root discover.Root, keys []string) (found []Matcher) {
	if s.LockedKey != nil {
		keys = append(keys, s.LockedKey(id))
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	for _, m := range s.matchers {
		if m.takes(id.Type, root, keys) {
			found = append(found, m)
		}
	}
	return found
}

// IsExcluded reports whether a managed object is excluded, be it live or not. key is the one that
// it is managed under, if known. For a live object the answer is whole only after Items.
func (s *Survey) IsExcluded(id mappings.ID, rootID, key string) bool {
	if s.excluded[id] || len(s.matchers) == 0 {
		return s.excluded[id]
	}
	root := s.Inventory.Root(rootID)
	if t := s.Catalog.Type(id.Type); t != nil && t.Key == nil && t.Parent == "" {
		key = root.Name
	}
	return len(s.matching(id, root, []string{key})) > 0
}

// excludesAll reports whether every object of a listing is excluded.
func (s *Survey) excludesAll(listing discover.Listing) bool {
	return slices.ContainsFunc(s.matchers, func(m Matcher) bool {
		return m.takes(listing.Type, s.Inventory.Root(listing.Root), nil)
	})
}

// Family is what a parent and the objects that are listed under it have in common.
type Family struct{ parentType, root, parentID string }

// FamilyUnder returns the Family that an item is the parent of.
func FamilyUnder(item *mappings.Item) Family {
	return Family{item.Type.Name, item.Root.ID, item.ObjectID}
}

// FamilyOf returns the Family that an item is a child in.
func FamilyOf(item *mappings.Item) Family {
	return Family{item.Type.Parent, item.Root.ID, item.ParentID}
}

// exclude marks the items that an exclusion names, and those under them. It returns the flags that named any.
func (s *Survey) exclude(items []*mappings.Item) (used map[string]bool) {
	if len(s.matchers)+len(s.excluded) == 0 {
		return nil
	}
	used = map[string]bool{}
	families := map[Family]bool{}
	mark := func(item *mappings.Item, reason string) {
		s.excluded[item.ID()] = true
		families[FamilyUnder(item)] = true
		if item.Skip.Class != mappings.Unowned && item.Skip.Class != mappings.Deleted {
			item.Skip = mappings.Excluded.Because(reason)
		}
	}
	for _, item := range items {
		matchers := s.MatchersOf(item)
		for _, m := range matchers {
			used[m.Flag] = true
		}
		if len(matchers) > 0 || s.omitted[item.ID()] {
			mark(item, "excluded")
		}
	}
	for known := 0; known < len(families); { // each round reaches one generation more
		known = len(families)
		for _, item := range items {
			if families[FamilyOf(item)] && !families[FamilyUnder(item)] {
				mark(item, "part of something that is excluded")
			}
		}
	}
	return used
}

// OmitExcluded takes the excluded objects out of the Inventory, which then names them. keys is as for Items.
func (s *Survey) OmitExcluded(keys map[string]string) error {
	items, err := s.Items(keys)
	if err != nil {
		return err
	}
	type object struct{ typeName, root, parent, id string }
	omitted := map[object]bool{}
	for _, item := range items {
		if s.excluded[item.ID()] {
			omitted[object{item.Type.Name, item.Root.ID, item.ParentID, item.ObjectID}] = true
			s.Inventory.Omitted = append(s.Inventory.Omitted,
				discover.Omission{Type: item.Type.Name, Reference: item.ImportID})
		}
	}
	s.Inventory.Objects = slices.DeleteFunc(s.Inventory.Objects, func(o *discover.Object) bool {
		parent := cmp.Or(o.Parent, &discover.Object{})
		return omitted[object{o.Type, o.Root.ID, parent.ID, o.ID}]
	})
	return nil
}
