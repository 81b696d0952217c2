package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers"
)

// WantsCensus reports whether the request takes in all of its roots. Only then is the rest of them its concern.
func (s *Survey) WantsCensus() bool {
	narrows := func(flag providers.Flag) bool { return flag.Narrows && len(s.Request.Scope[flag.Name]) > 0 }
	return len(s.Request.Types) == 0 && s.Only == nil && !slices.ContainsFunc(s.Platform.Flags, narrows)
}

// WithCensusPermissions adds to sorted permissions those of a census, if the request takes one.
func (s *Survey) WithCensusPermissions(needed []string) []string {
	if !s.WantsCensus() {
		return needed
	}
	needed = append(needed, s.Catalog.CensusPermissions...)
	slices.Sort(needed)
	return slices.Compact(needed)
}

// completeInventory adds the census and the caveats, and warns of the latter.
func (s *Survey) completeInventory(ctx context.Context, user *console.Console) error {
	if taker, hasIndex := s.source.(discover.CensusTaker); hasIndex && s.WantsCensus() {
		s.Inventory.TakeCensus(ctx, taker)
	}
	if cautious, isCautious := s.source.(discover.Cautious); isCautious {
		s.Inventory.AddCaveats(cautious.Caveats()...)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, caveat := range s.Remainder(s.Inventory.Roots).Caveats {
		user.Warn(caveat)
	}
	return nil
}

// Remainder is what some roots hold, or may hold, beyond their listings.
type Remainder struct {
	// Unsupported holds the user's objects of types that are not supported, the largest service first.
	Unsupported []Sighted
	// Unowned holds those that are another controller's, the platform's own, or data.
	Unowned []Sighted
	// Limits says what each index that was asked cannot see. It is empty if no census was taken.
	Limits []string
	// Caveats says what else could not be read.
	Caveats []string
}

// Sighted is the objects of one service that a census saw.
type Sighted struct {
	Service, Reason string
	IDs             []string
}

// First returns as many of the ids as a page has room for.
func (s Sighted) First() []string {
	const most = 200
	return s.IDs[:min(len(s.IDs), most)]
}

// More counts the others.
func (s Sighted) More() int { return len(s.IDs) - len(s.First()) }

// Remainder sums up the census and the caveats of some roots.
func (s *Survey) Remainder(roots []discover.Root) Remainder {
	names := map[string]string{}
	for _, root := range roots {
		names[root.ID] = root.Name
	}
	var remainder Remainder
	var sightings []discover.Sighting
	for _, census := range s.Inventory.Census {
		if names[census.Root] != "" && s.WantsCensus() {
			remainder.Limits = append(remainder.Limits, census.Limit)
			sightings = append(sightings, census.Sightings...)
		}
	}
	remainder.Limits = slices.Compact(slices.Sorted(slices.Values(remainder.Limits)))
	for _, sighted := range byService(sightings) {
		if sighted.Reason == "" {
			remainder.Unsupported = append(remainder.Unsupported, sighted)
		} else {
			remainder.Unowned = append(remainder.Unowned, sighted)
		}
	}
	for _, caveat := range s.Inventory.Caveats {
		if name := names[caveat.Root]; name != "" {
			remainder.Caveats = append(remainder.Caveats, name+": "+caveat.Text)
		}
	}
	return remainder
}

func byService(sightings []discover.Sighting) []Sighted {
	ids := map[discover.Sighting][]string{}
	for _, sighting := range sightings {
		key := discover.Sighting{Service: sighting.Service, Unowned: sighting.Unowned}
		ids[key] = append(ids[key], sighting.ID)
	}
	var all []Sighted
	for key := range ids {
		all = append(all, Sighted{Service: key.Service, Reason: key.Unowned, IDs: ids[key]})
	}
	slices.SortFunc(all, func(a, b Sighted) int {
		return cmp.Or(
			cmp.Compare(len(b.IDs), len(a.IDs)),
			cmp.Compare(a.Service, b.Service),
			cmp.Compare(a.Reason, b.Reason),
		)
	})
	return all
}

// Count is the number of unsupported objects.
func (r Remainder) Count() int {
	count := 0
	for _, sighted := range r.Unsupported {
		count += len(sighted.IDs)
	}
	return count
}

// Counts gives that number for each service, as in "3 athena".
func (r Remainder) Counts() []string {
	counts := make([]string, len(r.Unsupported))
	for i, sighted := range r.Unsupported {
		counts[i] = fmt.Sprintf("%d %s", len(sighted.IDs), sighted.Service)
	}
	return counts
}

// HasRemainder reports whether anything unsupported was seen, or anything beside the listings could not be read.
func (s *Survey) HasRemainder() bool {
	remainder := s.Remainder(s.Inventory.Roots)
	return len(remainder.Unsupported)+len(remainder.Caveats) > 0
}
