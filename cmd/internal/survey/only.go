package survey

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// narrowed is a source that reads only a survey's Only listings, and those of their parents.
type narrowed struct {
	discover.Source
	survey *Survey
}

func (s *Survey) narrow(source discover.Source) discover.Source {
	if s.Only == nil {
		return source
	}
	return narrowed{Source: source, survey: s}
}

// dropUnasked keeps the listings that narrowed passed over from counting as read.
func (s *Survey) dropUnasked() {
	if s.Only == nil {
		return
	}
	isUnasked := func(listing discover.Listing) bool { return !s.needs(listing.Type, listing.Root) }
	s.Inventory.Whole = slices.DeleteFunc(s.Inventory.Whole, isUnasked)
	s.Inventory.Gaps = slices.DeleteFunc(s.Inventory.Gaps, func(gap discover.Gap) bool {
		return isUnasked(gap.Listing)
	})
}

// needs reports whether a listing is wanted, or leads to one that is.
func (s *Survey) needs(typeName, root string) bool {
	if s.Only[discover.Listing{Type: typeName, Root: root}] || s.Only[discover.Listing{Type: typeName}] {
		return true
	}
	return slices.ContainsFunc(s.Catalog.Types, func(t *mappings.Type) bool {
		return t.Parent == typeName && s.needs(t.Name, root)
	})
}

func (n narrowed) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	if !n.survey.needs(request.Kind.Type, request.Root.ID) {
		return nil, nil
	}
	if request.Kind.Endpoint != nil && request.Parent == nil {
		request.Kind.Endpoint = cheapest(*request.Kind.Endpoint, n.survey.allWanted(request))
	}
	return n.Source.List(ctx, request)
}

// allWanted returns the ids of the only objects that are wanted of a listing, or nil if others may be:
// the parents of managed children, or objects whose state does not name their root.
func (s *Survey) allWanted(request discover.Request) []string {
	for listing := range s.Managed {
		isBelow := slices.Contains(s.ancestors(listing.Type), request.Kind.Type)
		if isBelow || listing == (discover.Listing{Type: request.Kind.Type}) {
			return nil
		}
	}
	return s.Managed[discover.Listing{Type: request.Kind.Type, Root: request.Root.ID}]
}

// cheapest guesses at no id. Where a listing would go on to read each of its objects, it reads the wanted ones alone.
func cheapest(endpoint discover.Endpoint, wanted []string) *discover.Endpoint {
	if len(wanted) == 0 || endpoint.List == "" {
		return &endpoint
	}
	readsEach := endpoint.Detail && endpoint.Variants.Field == "" && strings.HasSuffix(endpoint.Get, "/{id}")
	if readsEach {
		endpoint.List = ""
	}
	if readsEach || len(endpoint.Known) > 0 {
		endpoint.Known = nil
		for _, id := range wanted {
			endpoint.Known = append(endpoint.Known, path.Base(id))
		}
	}
	return &endpoint
}
