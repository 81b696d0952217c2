package cloudflare

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestEveryPagingStyleIsReadWholeUnderACap(t *testing.T) {
	const entries = `[{"id":"a"},{"id":"b"},{"id":"c"},{"id":"d"},{"id":"e"}]`
	const route = `"~/things": {"paging": %q, "within": %q, "max_page": 2, "list": %s}`
	for _, paging := range []string{"", "page", "page-without-totals", "cursor", "cursors"} {
		for _, within := range []string{"", "items"} {
			api := fake.New(estateOf(t, fmt.Sprintf(route, paging, within, entries)), nil)
			got := listFrom(t, api, discover.Endpoint{
				List: "/zones/{root}/things", Items: within, PerPage: 100, SizeParameter: "limit",
			})
			if want := strings.ReplaceAll(strings.Trim(entries, "[]"), ",", ""); got != want {
				t.Errorf("paging %q within %q: got %s", paging, within, got)
			}
		}
	}
}

func TestAListingThatPagesByItsLastEntryIsReadWhole(t *testing.T) {
	api := fake.New(estateOf(t, `
		"~/x": {"list": [{"id": "a"}]}, "~/x-a": {"list": [{"id": "b"}]}, "~/x-b": {"list": []}`), nil)
	paging := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.TrimSuffix(r.URL.Path+"-"+r.FormValue("after"), "-")
		api.ServeHTTP(w, r)
	})
	endpoint := discover.Endpoint{List: "/zones/{root}/x", After: discover.After{Parameter: "after", Field: "id"}}
	if got := listFrom(t, paging, endpoint); got != `{"id":"a"}{"id":"b"}` {
		t.Errorf("got %s", got)
	}
}

// numbered returns an envelope with the entries from one number up to another.
func numbered(from, to int, info string) string {
	var entries []string
	for i := from; i < to; i++ {
		entries = append(entries, fmt.Sprintf(`{"id":"%d"}`, i))
	}
	return `{"success":true,"result":[` + strings.Join(entries, ",") + `]` + info + `}`
}

func parameter(r *http.Request, name string) int {
	number, _ := strconv.Atoi(r.FormValue(name))
	return number
}

func TestAFullPageWithoutPagingInformationIsNotTheEnd(t *testing.T) {
	const failed = -1
	for name, c := range map[string]struct {
		perPage, want int
		answer        func(*http.Request) (int, string)
	}{
		"it has pages of the size asked for": {7, 16, func(r *http.Request) (int, string) {
			from := max(parameter(r, "page")-1, 0) * 7
			return http.StatusOK, numbered(from, min(from+7, 16), "")
		}},
		"it has pages of its own size": {0, 45, func(r *http.Request) (int, string) {
			from := max(parameter(r, "page")-1, 0) * 20
			return http.StatusOK, numbered(from, min(from+20, 45), "")
		}},
		"it has no pages": {7, 7, func(*http.Request) (int, string) { return http.StatusOK, numbered(0, 7, "") }},
		"it refuses a page number": {0, 20, func(r *http.Request) (int, string) {
			if r.FormValue("page") != "" {
				return http.StatusBadRequest, denial(1, "unknown parameter")
			}
			return http.StatusOK, numbered(0, 20, "")
		}},
		"it gives a cursor only while there is more": {7, 7, func(r *http.Request) (int, string) {
			from := parameter(r, "cursor")
			if to := from + parameter(r, "per_page"); to < 7 {
				return http.StatusOK, numbered(from, to, fmt.Sprintf(`,"result_info":{"cursor":"%d"}`, to))
			}
			return http.StatusOK, numbered(from, 7, "")
		}},
		"it is cut at the size asked for": {7, failed, func(r *http.Request) (int, string) {
			return http.StatusOK, numbered(0, parameter(r, "per_page"), "")
		}},
	} {
		got := listFrom(t, answering(t, c.answer), discover.Endpoint{List: "/zones/{root}/x", PerPage: c.perPage})
		count := strings.Count(got, "{")
		if got == "failed" {
			count = failed
		}
		if count != c.want {
			t.Errorf("%s: got %s, want %d entries", name, got, c.want)
		}
	}
}

func TestAnAnswerThatContradictsItselfIsAFailedListing(t *testing.T) {
	for _, body := range []string{
		`{"success":true,"result":null,"result_info":{"page":1,"total_count":3}}`,
		`{"success":true,"result":[],"result_info":{"count":3}}`,
		`{"success":true,"result":[],"result_info":{"page":1,"total_pages":2}}`,
		`{"success":true,"result":[{"id":"a"}],"result_info":{"cursors":{},"total_count":3}}`,
		`{"success":true,"result":[],"errors":[{"message":"a shard did not answer"}]}`,
	} {
		api := answering(t, func(*http.Request) (int, string) { return http.StatusOK, body })
		if got := listFrom(t, api, discover.Endpoint{List: "/zones/{root}/x"}); got != "failed" {
			t.Errorf("%s: got %q", body, got)
		}
	}
}
