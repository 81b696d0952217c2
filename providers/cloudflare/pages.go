package cloudflare

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// entries reads every page of an endpoint's listing. The answer, not the
// declaration, tells which paging style is in use: several endpoints page
// although the SDK says that they do not.
func (s *source) entries(ctx context.Context, endpoint *discover.Endpoint, in *discover.Object) ([]gjson.Result, error) {
	read := func(at rest.Position) (rest.Page[gjson.Result], error) {
		envelope, err := s.get(ctx, pagePath(in.Expand(endpoint.List, escape), endpoint, at), headers(endpoint, in))
		if err != nil {
			return rest.Page[gjson.Result]{}, err
		}
		page, err := pageOf(envelope, endpoint)
		if last := len(page.Entries) - 1; endpoint.After.Field != "" && last >= 0 {
			if position := page.Entries[last].Get(endpoint.After.Field).String(); position != at.Cursor {
				page.Cursor = position
			}
		}
		return page, err
	}
	entries, err := rest.CollectChecked(read, func(entry gjson.Result) string { return cmp.Or(idOf(entry, endpoint), entry.Raw) })
	if hasCode(err, endpoint.Absent) {
		return nil, nil
	}
	return entries, err
}

func pagePath(path string, endpoint *discover.Endpoint, at rest.Position) string {
	path, fixed, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(fixed) // declared in code, and filled with escaped values
	if endpoint.PerPage > 0 {
		query.Set(cmp.Or(endpoint.SizeParameter, "per_page"), strconv.Itoa(endpoint.PerPage))
	}
	if at.Cursor != "" {
		query.Set(cmp.Or(endpoint.After.Parameter, "cursor"), at.Cursor)
	} else if at.Number > 1 {
		query.Set("page", strconv.Itoa(at.Number))
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

func pageOf(envelope gjson.Result, endpoint *discover.Endpoint) (rest.Page[gjson.Result], error) {
	list := resultOf(envelope)
	if endpoint.Items != "" && !list.Exists() {
		list = envelope // a few listings keep their entries beside "success", with no result
	}
	if endpoint.Items != "" && list.IsObject() {
		list = list.Get(endpoint.Items)
	}
	if list.Type != gjson.Null && !list.IsArray() {
		return rest.Page[gjson.Result]{}, errors.New("the answer is not a list")
	}
	info := envelope.Get("result_info")
	cursor := cmp.Or(info.Get("cursors.after").String(), info.Get("cursor").String())
	hasCursors := info.Get("cursors").Exists() || info.Get("cursor").Exists()
	return rest.Page[gjson.Result]{
		Entries: list.Array(), Cursor: cursor,
		Numbered:   !hasCursors && (endpoint.Paged || info.Get("page").Exists()),
		TotalPages: int(info.Get("total_pages").Int()), TotalCount: int(info.Get("total_count").Int()),
	}, nil
}

func idOf(entry gjson.Result, endpoint *discover.Endpoint) string {
	if entry.Type == gjson.String {
		return entry.Str
	}
	return entry.Get(cmp.Or(endpoint.ID, "id")).String()
}

// escape makes a value safe in a path and in a query alike.
func escape(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

func headers(endpoint *discover.Endpoint, in *discover.Object) http.Header {
	header := http.Header{}
	for name, template := range endpoint.Headers {
		if value := in.Expand(template, strings.TrimSpace); value != "" {
			header.Set(name, value)
		}
	}
	return header
}
