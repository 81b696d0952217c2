package cloudflare

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

const testZoneID = "0123456789abcdef0123456789abcdef"

// inMemory reaches a handler without a network, so that retries run on synctest's clock.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

func estateOf(t *testing.T, routes string) fake.Estate {
	t.Helper()
	var estate fake.Estate
	zones := `"/zones": {"list": [{"id": "` + testZoneID + `", "name": "xn--bcher-kva.example", "account": {"id": "acc", "name": "Acme"}}]}`
	if err := json.Unmarshal([]byte("{"+strings.TrimSuffix(zones+","+strings.ReplaceAll(routes, "~", "/zones/"+testZoneID), ",")+"}"), &estate); err != nil {
		t.Fatal(err)
	}
	return estate
}

func openWith(t *testing.T, handler http.Handler, scope discover.Scope, env map[string]string) (*source, error) {
	t.Helper()
	if env == nil {
		env = map[string]string{"CLOUDFLARE_API_TOKEN": fake.Token}
	}
	env["CLOUDFLARE_BASE_URL"] = "https://api.test/client/v4"
	access := discover.Access{Scope: scope, Getenv: func(name string) string { return env[name] }}
	return open(t.Context(), access, rest.Options{Transport: inMemory{handler}})
}

// listFrom returns what an endpoint lists, as text.
func listFrom(t *testing.T, handler http.Handler, endpoint discover.Endpoint) (listed string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, err := openWith(t, handler, discover.Scope{ZoneFlag: {testZoneID}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		objects, err := s.List(t.Context(), discover.Request{Kind: discover.Kind{Endpoint: &endpoint}, Root: s.Roots()[0]})
		if err != nil {
			listed = fmt.Sprintf("refused=%t", discover.IsRefusal(err))
		}
		for _, object := range objects {
			if object.Refused != "" {
				object.Body = "refused:" + object.ID
			}
			listed += strings.ReplaceAll(object.Body, " ", "")
		}
	})
	return listed
}

func TestEveryPagingStyleIsReadWholeUnderACap(t *testing.T) {
	const entries = `[{"id":"a"},{"id":"b"},{"id":"c"},{"id":"d"},{"id":"e"}]`
	for _, paging := range []string{"", "page", "page-without-totals", "cursor", "cursors"} {
		for _, within := range []string{"", "items"} {
			estate := estateOf(t, fmt.Sprintf(`"~/things": {"paging": %q, "within": %q, "max_page": 2, "list": %s}`, paging, within, entries))
			got := listFrom(t, fake.New(estate, nil), discover.Endpoint{List: "/zones/{root}/things", Items: within, PerPage: 100, SizeParameter: "limit"})
			if want := strings.ReplaceAll(strings.Trim(entries, "[]"), ",", ""); got != want {
				t.Errorf("paging %q within %q: got %s", paging, within, got)
			}
		}
	}
}

func TestAListingThatPagesByItsLastEntryIsReadWhole(t *testing.T) {
	api := fake.New(estateOf(t, `"~/x": {"list": [{"id": "a"}]}, "~/x-a": {"list": [{"id": "b"}]}, "~/x-b": {"list": []}`), nil)
	paging := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.TrimSuffix(r.URL.Path+"-"+r.FormValue("after"), "-")
		api.ServeHTTP(w, r)
	})
	endpoint := discover.Endpoint{List: "/zones/{root}/x", After: discover.After{Parameter: "after", Field: "id"}}
	if got := listFrom(t, paging, endpoint); got != `{"id":"a"}{"id":"b"}` {
		t.Errorf("got %s", got)
	}
}

func TestAnswersAreToldApart(t *testing.T) {
	failing := func(path string, status, code int) string {
		return fmt.Sprintf(`%q: {"error": {"status": %d, "code": %d}}`, path, status, code)
	}
	list := discover.Endpoint{List: "/zones/{root}/x", Get: "/zones/{root}/x/{id}"}
	detail, known, parts := list, list, list
	detail.Detail, known.Known, known.Absent = true, []string{"a", "b", "c"}, []int{1003}
	parts.Parts = []discover.Part{{Field: "code", From: discover.Endpoint{Get: "/zones/{root}/x/{parent}/code", Raw: true}}}
	single, two := discover.Endpoint{Get: "/zones/{root}/x"}, `"~/x": {"brief": ["n"], "list": [{"id": "a", "n": 1}, {"id": "b"}]},`
	for name, c := range map[string]struct {
		endpoint     discover.Endpoint
		routes, want string
	}{
		"no permission":          {list, failing("~/x", 403, 10000), "refused=true"},
		"not entitled":           {single, failing("~/x", 401, 1015), "refused=true"},
		"a refusal by its code":  {list, failing("~/x", 400, 1011), "refused=true"},
		"an unknown bad request": {list, failing("~/x", 400, 1), "refused=false"},
		"a server error":         {list, failing("~/x", 500, 10000), "refused=false"},
		"no success, status 200": {list, failing("~/x", 200, 10000), "refused=false"},
		"a login page":           {list, `"~/x": {"raw": "<html>", "content_type": "text/html"}`, "refused=false"},
		"an object for a list":   {list, `"~/x": {"result": {"id": "a"}}`, "refused=false"},
		"no singleton":           {single, "", ""},
		"a detail is denied":     {detail, two + failing("~/x/b", 403, 10000), `{"id":"a","n":1}refused:b`},
		"a detail fails":         {detail, two + failing("~/x/b", 500, 0), "refused=false"},
		"a detail is not found":  {detail, two + failing("~/x/b", 404, 0), "refused=false"},
		"the bulk call omits":    {known, `"~/x": {"list": [{"id": "z"}]}, "~/x/a": {"result": {"id": "a"}},` + failing("~/x/b", 400, 1003), `{"id":"z"}{"id":"a"}`},
		"the bulk call is gone":  {known, failing("~/x", 410, 0) + `, "~/x/c": {"result": {"id": "c"}}`, `{"id":"c"}`},
		"nothing is allowed":     {known, failing("~/x", 403, 10000) + "," + failing("~/x/a", 403, 10000), "refused=true"},
		"another type's entry": {
			discover.Endpoint{List: list.List, Except: discover.Match{Field: "default"}}, `"~/x": {"list": [{"default": true}, {"id": "a"}]}`, `{"id":"a"}`,
		},
		"a raw part": {
			parts, `"~/x": {"list": [{"id": "a"}]}, "~/x/a/code": {"raw": "f()", "content_type": "text/javascript"}`,
			`{"id":"a","code":{"files":[{"content_type":"text/javascript","content":"f()"}]}}`,
		},
	} {
		if got := listFrom(t, fake.New(estateOf(t, c.routes), nil), c.endpoint); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnObjectDeletedBetweenListAndDetailIsDropped(t *testing.T) {
	api := fake.New(estateOf(t, `"~/x": {"list": [{"id": "a"}, {"id": "b"}]}`), nil)
	deleting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if api.ServeHTTP(w, r); strings.HasSuffix(r.URL.Path, "/x") {
			api.Load(estateOf(t, `"~/x": {"list": [{"id": "a"}]}`))
		}
	})
	if got := listFrom(t, deleting, discover.Endpoint{List: "/zones/{root}/x", Get: "/zones/{root}/x/{id}", Detail: true}); got != `{"id":"a"}` {
		t.Errorf("got %s", got)
	}
}

func TestAZoneIsTheSameHoweverItIsTyped(t *testing.T) {
	spellings := []string{"xn--bcher-kva.example", "Bücher.EXAMPLE.", " https://bücher.example/path?q ", "bücher.example:443", strings.ToUpper(testZoneID)}
	s, err := openWith(t, fake.New(estateOf(t, ""), nil), discover.Scope{ZoneFlag: spellings}, nil)
	if want := []discover.Root{{Kind: "zone", ID: testZoneID, Name: "xn--bcher-kva.example", Owner: "acc"}}; err != nil || !slices.Equal(s.Roots(), want) {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestEveryKindOfCredentialWorks(t *testing.T) {
	accountToken := `"/user/tokens/verify": {"error": {"status": 401, "code": 1000}}, "/accounts": {"error": {"status": 403, "code": 9109}}`
	for name, c := range map[string]struct {
		env           map[string]string
		routes, fault string
	}{
		"pasted":          {env: map[string]string{"CLOUDFLARE_API_TOKEN": "Bearer " + fake.Token + "\r\n"}},
		"key":             {env: map[string]string{"CLOUDFLARE_API_KEY": fake.Token, "CLOUDFLARE_EMAIL": "a@example.com"}},
		"account token":   {routes: accountToken},
		"expired":         {routes: `"/user/tokens/verify": {"result": {"status": "expired"}}`, fault: "is expired"},
		"key, no address": {env: map[string]string{"CLOUDFLARE_API_KEY": fake.Token}, fault: "needs CLOUDFLARE_EMAIL"},
		"wrong":           {env: map[string]string{"CLOUDFLARE_API_TOKEN": "wrong"}, fault: "rejected CLOUDFLARE_API_TOKEN"},
	} {
		s, err := openWith(t, fake.New(estateOf(t, c.routes), nil), discover.Scope{AccountFlag: {"acme"}, AllZonesFlag: {"true"}}, c.env)
		if c.fault == "" && (err != nil || len(s.Roots()) != 2) || c.fault != "" && !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
