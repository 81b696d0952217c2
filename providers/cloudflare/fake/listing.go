package fake

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// pageInfo is the envelope's result_info.
type pageInfo struct {
	Page       int               `json:"page,omitempty"`
	PerPage    int               `json:"per_page"`
	Count      int               `json:"count"`
	TotalCount *int              `json:"total_count,omitempty"`
	TotalPages *int              `json:"total_pages,omitempty"`
	Cursor     *string           `json:"cursor,omitempty"`
	Cursors    map[string]string `json:"cursors,omitzero"`
}

// listing answers one request for a listing.
func (r *Route) listing(query url.Values) envelope {
	entries, info := r.page(filtered(r.List, query), query)
	list := []byte{'['}
	for i, entry := range entries {
		if i > 0 {
			list = append(list, ',')
		}
		for _, field := range r.Brief {
			entry, _ = sjson.DeleteBytes(slices.Clone(entry), field) // fails only for an empty path
		}
		list = append(list, entry...)
	}
	list = append(list, ']')
	if r.Within != "" {
		list = slices.Concat([]byte(`{"`+r.Within+`":`), list, []byte(`}`))
	}
	return envelope{Success: true, Result: list, Info: info}
}

func filtered(entries []json.RawMessage, query url.Values) []json.RawMessage {
	for _, field := range []string{"name", "account.id"} {
		if query.Has(field) {
			entries = slices.DeleteFunc(slices.Clone(entries), func(entry json.RawMessage) bool {
				return gjson.GetBytes(entry, field).String() != query.Get(field)
			})
		}
	}
	return entries
}

// zonesOfType applies the filter of the zone listing, which hides internal zones unless it names them.
func zonesOfType(zones []json.RawMessage, types string) []json.RawMessage {
	return slices.DeleteFunc(slices.Clone(zones), func(zone json.RawMessage) bool {
		mode := gjson.GetBytes(zone, "type").String()
		if types == "" {
			return mode == "internal"
		}
		return !slices.Contains(strings.Split(types, ","), mode)
	})
}

func (r *Route) page(entries []json.RawMessage, query url.Values) ([]json.RawMessage, *pageInfo) {
	const defaultSize, defaultMax = 20, 50
	if r.Paging == "" {
		return entries, nil
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(query.Get(name))
		return max(n, 0)
	}
	total := len(entries)
	asked := cmp.Or(number("per_page"), number("limit"), defaultSize)
	info := &pageInfo{PerPage: min(asked, cmp.Or(r.MaxPage, defaultMax))}
	start := number("cursor")
	next := ""
	if start+info.PerPage < total {
		next = strconv.Itoa(start + info.PerPage)
	}
	switch r.Paging {
	case "cursor":
		info.Cursor = &next
	case "cursors":
		info.Cursors = map[string]string{"after": next}
	default:
		info.Page = max(number("page"), 1)
		start = (info.Page - 1) * info.PerPage
	}
	if r.Paging == "page" {
		info.TotalCount = &total
		info.TotalPages = new((total + info.PerPage - 1) / info.PerPage)
	}
	entries = entries[min(start, total):min(start+info.PerPage, total)]
	info.Count = len(entries)
	return entries, info
}
