package drift

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// Fit completes a survey that has not been read yet. Without a lock file, a scope
// that names no root gets those of the resources.
// Unless the user chose the types, the survey reads the
// opt-in ones that the baseline holds, and of a snapshot's no more than it did.
func (b *Baseline) Fit(s *survey.Survey, chosenTypes bool) {
	types, roots := b.Holdings(s.Catalog)
	if len(roots) > 0 && len(b.Locks) == 0 && s.Platform.ScopeOf != nil && s.Request.Snapshot == "" {
		scope := s.Platform.ScopeOf(roots)
		for flag, values := range scope { // some roots are known only by their kind
			if scope[flag] = slices.DeleteFunc(values, func(value string) bool { return value == "" }); len(scope[flag]) == 0 {
				delete(scope, flag)
			}
		}
		s.Request.Scope = survey.Inherit(s.Platform, s.Request.Scope, scope)
	}
	if chosenTypes {
		return
	}
	clear(s.Selection.Named) // the lock file may name types that this part of the directory cannot hold
	if b.Snapshot != nil {
		types = slices.DeleteFunc(slices.Clone(s.Catalog.Types), func(t *mappings.Type) bool { return !b.snapshotTried(t) })
		s.Selection.Types = slices.DeleteFunc(s.Selection.Types, func(t *mappings.Type) bool { return !slices.Contains(types, t) })
	}
	for _, t := range types {
		if !t.OptIn || s.Selection.Has(t.Name) {
			continue
		}
		if _, excluded := s.Catalog.Select([]string{t.Name}, s.Request.ExcludeTypes); excluded == nil {
			s.Selection.Types = append(s.Selection.Types, t)
		}
	}
}

func (b *Baseline) snapshotTried(t *mappings.Type) bool {
	return slices.ContainsFunc(b.Snapshot.Whole, func(listing discover.Listing) bool { return listing.Type == t.Name }) ||
		slices.ContainsFunc(b.Snapshot.Gaps, func(gap discover.Gap) bool { return gap.Type == t.Name })
}
