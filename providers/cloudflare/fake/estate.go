// Package fake is a read-only stand-in for Cloudflare's API. It serves the demo
// and the tests, Terraform's own provider included.
package fake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// Estate maps each path to what it answers. A path may end in "#" and the value
// of a cf-r2-jurisdiction header other than the default.
type Estate map[string]*Route

// Route is a listing, a single result, a raw document, or an error.
type Route struct {
	// List holds a listing's entries. Each is also served, whole, at the
	// listing's path followed by its id.
	List []json.RawMessage `json:"list,omitzero"`
	// ID is the field that identifies an entry. The default is "id".
	ID string `json:"id,omitempty"`
	// Paging is "page", "page-without-totals", "cursor", "cursors", or empty for none.
	Paging string `json:"paging,omitempty"`
	// MaxPage caps the page size. The default is 50.
	MaxPage int `json:"max_page,omitempty"`
	// Within is the field of the result that holds the entries, if any.
	Within string `json:"within,omitempty"`
	// Brief names the fields that the listing leaves out of its entries.
	Brief []string `json:"brief,omitempty"`

	Result json.RawMessage `json:"result,omitempty"`

	Raw         string `json:"raw,omitempty"`
	ContentType string `json:"content_type,omitempty"`

	Error *Error `json:"error,omitempty"`
}

// Error is a refusal or a failure.
type Error struct {
	Status  int    `json:"status"`
	Code    int    `json:"code,omitempty"`
	Message string `json:"message"`
}

func (r *Route) idOf(entry json.RawMessage) string {
	return gjson.GetBytes(entry, cmp.Or(r.ID, "id")).String()
}

// Merge adds another estate's routes. Listings at one path are joined, and an
// entry that is already there is not added again.
func (e Estate) Merge(other Estate) error {
	for _, path := range slices.Sorted(maps.Keys(other)) {
		route := e[path]
		added := *other[path]
		if route == nil {
			e[path] = &added
			continue
		}
		if route.List == nil || added.List == nil {
			return fmt.Errorf("two routes answer %s", path)
		}
		for _, entry := range added.List {
			isSame := func(known json.RawMessage) bool { return route.idOf(known) == route.idOf(entry) }
			if !slices.ContainsFunc(route.List, isSame) {
				route.List = append(slices.Clip(route.List), entry)
			}
		}
	}
	return nil
}
