package cloudflare

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

// entries reads every page of an endpoint's listing. The answer, not the
// declaration, tells which paging style is in use: several endpoints page
// although the SDK says that they do not.
func (s *source) entries(
	ctx context.Context, endpoint *discover.Endpoint, in *discover.Object,
) ([]gjson.Result, error) {
	p := &pager{source: s, endpoint: *endpoint, in: in}
	entries, err := p.collect(ctx)
	if err == nil && p.endsFull && endpoint.PerPage > 1 {
		// With smaller pages the API either shows how to go on, or shows that it ignores the size.
		p.endpoint.PerPage--
		entries, err = p.collect(ctx)
		if err == nil && p.endsFull {
			err = errors.New("the listing ends on a full page, and the API does not say how to read on")
		}
	}
	if isEmpty(err, endpoint) {
		return nil, nil
	}
	return entries, err
}

// pager reads the pages of one listing.
type pager struct {
	source   *source
	endpoint discover.Endpoint
	in       *discover.Object

	// first is the first page.
	first rest.Page[gjson.Result]
	// furthest is the number of the furthest page that was read.
	furthest int
	// endsFull says that this page was as large as was asked for, and told nothing of others.
	endsFull bool
}

func (p *pager) collect(ctx context.Context) ([]gjson.Result, error) {
	p.furthest = 0
	return rest.CollectChecked(
		func(at rest.Position) (rest.Page[gjson.Result], error) { return p.read(ctx, at) },
		func(entry gjson.Result) string { return cmp.Or(idOf(entry, &p.endpoint), entry.Raw) },
	)
}

func (p *pager) read(ctx context.Context, at rest.Position) (rest.Page[gjson.Result], error) {
	endpoint := &p.endpoint
	path := pagePath(p.in.Expand(endpoint.List, escape), endpoint, at)
	envelope, err := p.source.get(ctx, path, headers(endpoint, p.in))
	isGuess := at == rest.Position{Number: 2} && !p.first.Numbered && p.first.TotalCount+p.first.TotalPages == 0
	if isGuess && is(err, failure) {
		return p.first, nil // the listing takes no page number
	}
	if err != nil {
		return rest.Page[gjson.Result]{}, err
	}
	page, err := pageOf(envelope, endpoint)
	if at.Number == 1 {
		p.first = page
	}
	count := len(page.Entries)
	silent := endpoint.After.Field == "" && !tellsOfPages(envelope)
	if at.Number >= p.furthest {
		p.furthest = at.Number
		p.endsFull = silent && count == endpoint.PerPage
	}
	if silent && (at.Number > 1 || mayBeFull(count, endpoint.PerPage, page.Size)) {
		page.Numbered = true
	}
	if endpoint.After.Field != "" && count > 0 {
		if position := page.Entries[count-1].Get(endpoint.After.Field).String(); position != at.Cursor {
			page.Cursor = position
		}
	}
	return page, err
}

// tellsOfPages reports whether an answer says anything of the pages after it.
func tellsOfPages(envelope gjson.Result) bool {
	info := envelope.Get("result_info")
	fields := []string{"page", "cursor", "cursors", "total_count", "total_pages"}
	return slices.ContainsFunc(fields, func(field string) bool { return info.Get(field).Exists() })
}

// mayBeFull reports whether a count of entries is the size that was asked for, the size
// that the answer states, or one to which the API's listings default or are capped.
func mayBeFull(count, asked, stated int) bool {
	const round = 50
	return count > 0 && (count%round == 0 || slices.Contains([]int{asked, stated, 10, 20, 25}, count))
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
		Numbered: !hasCursors && (endpoint.Paged || info.Get("page").Exists()),
		Size:     int(info.Get("per_page").Int()), Count: int(info.Get("count").Int()),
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
