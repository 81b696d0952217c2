package drift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// Fit completes the check's survey before it is read. Without a lock file, a scope that
// names no root gets those of the resources. Unless the user chose the types, the survey
// reads the opt-in ones that the baseline holds, and of a snapshot's no more than it did.
func (check *Check) Fit(chosenTypes bool) {
	s := check.Survey
	b := check.Baseline
	expected := b.expect(s.Catalog)
	s.Managed = expected.byListing()
	if len(b.Locks) == 0 && s.Request.Snapshot == "" {
		inheritRoots(s, expected.roots)
	}
	if !chosenTypes {
		b.fitTypes(s)
	}
	if check.ManagedOnly {
		readOnlyManaged(s, expected)
	}
}

// expect sorts the baseline's resources. It does so once.
func (b *Baseline) expect(catalog *mappings.Catalog) *expectations {
	if b.expected == nil {
		b.expected = expectResources(catalog, b)
	}
	fresh := *b.expected // a check adds to these two
	fresh.claimed = maps.Clone(fresh.claimed)
	fresh.notChecked = maps.Clone(fresh.notChecked)
	return &fresh
}

func inheritRoots(s *survey.Survey, found map[discover.Root]bool) {
	if len(found) == 0 || s.Platform.ScopeOf == nil {
		return
	}
	roots := slices.SortedFunc(maps.Keys(found), func(a, b discover.Root) int { return cmp.Compare(a.ID, b.ID) })
	scope := discover.Scope{}
	for flag, values := range s.Platform.ScopeOf(roots) {
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" }) // known only by their kind
		if len(values) > 0 {
			scope[flag] = values
		}
	}
	s.Request.Scope = survey.Inherit(s.Platform, s.Request.Scope, scope)
}

func (b *Baseline) fitTypes(s *survey.Survey) {
	clear(s.Selection.Named) // the lock file may name types that this part of the directory cannot hold
	wanted := map[string]bool{}
	for listing := range s.Managed {
		wanted[listing.Type] = true
	}
	if b.Snapshot != nil {
		for _, listing := range b.Snapshot.Whole {
			wanted[listing.Type] = true
		}
		for _, gap := range b.Snapshot.Gaps {
			wanted[gap.Type] = true
		}
		s.Selection.Types = slices.DeleteFunc(s.Selection.Types, func(t *mappings.Type) bool { return !wanted[t.Name] })
	}
	for _, t := range s.Catalog.Types {
		if !t.OptIn || !wanted[t.Name] || s.Selection.Has(t.Name) {
			continue
		}
		if _, excluded := s.Catalog.Select([]string{t.Name}, s.Request.ExcludeTypes); excluded == nil {
			s.Selection.Types = append(s.Selection.Types, t)
		}
	}
}

// readOnlyManaged narrows a survey to the listings of what is managed, and of its children.
func readOnlyManaged(s *survey.Survey, expected *expectations) {
	s.Only = map[discover.Listing]bool{}
	for listing := range s.Managed {
		s.Only[listing] = true
		for _, t := range s.Catalog.Types {
			if t.Parent == listing.Type {
				s.Only[discover.Listing{Type: t.Name, Root: listing.Root}] = true
			}
		}
	}
	types := map[string]bool{}
	for listing := range s.Only {
		types[listing.Type] = true
	}
	for _, resource := range expected.untranslated { // they are unknown, and not outside the scope
		for _, claim := range s.Catalog.Claims(resource.Type, resource.Attributes) {
			types[claim.Type] = true
		}
	}
	s.Selection.Types = slices.DeleteFunc(s.Selection.Types, func(t *mappings.Type) bool { return !types[t.Name] })
}
