package cloudflare

import (
	"net/http"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// listCase is what listFrom gives for some routes.
type listCase struct{ name, routes, want string }

func wantListed(t *testing.T, endpoint discover.Endpoint, cases []listCase, managed ...string) {
	t.Helper()
	for _, c := range cases {
		if got := listFrom(t, fake.New(estateOf(t, c.routes), nil), endpoint, managed...); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func things() discover.Endpoint {
	return discover.Endpoint{List: "/zones/{root}/x", Get: "/zones/{root}/x/{id}"}
}

func TestWhatIsNoListIsAFailure(t *testing.T) {
	wantListed(t, things(), []listCase{
		{"a login page", `"~/x": {"raw": "<html>", "content_type": "text/html"}`, "failed"},
		{"an object", `"~/x": {"result": {"id": "a"}}`, "failed"},
	})
}

func TestOneUnreadDetailCostsOnlyItsObject(t *testing.T) {
	const two = `"~/x": {"brief": ["n"], "list": [{"id": "a", "n": 1}, {"id": "b"}]},`
	endpoint := things()
	endpoint.Detail = true
	wantListed(t, endpoint, []listCase{
		{"denied", two + failing("~/x/b", 403, 10000), `{"id":"a","n":1}(b: permission)`},
		{"not in the plan", two + failing("~/x/b", 400, 50002), `{"id":"a","n":1}(b: not_in_plan)`},
		{"a bad request", two + failing("~/x/b", 400, 1), `{"id":"a","n":1}(b: unexplained)`},
		{"listed and not found", two + failing("~/x/b", 404, 0), `{"id":"a","n":1}(b: unexplained)`},
		{"an outage", two + failing("~/x/b", 500, 0), "failed"},
	})
}

func TestOneParentsBadRequestCostsOnlyItsChildren(t *testing.T) {
	api := fake.New(estateOf(t, failing("~/x/a/y", 400, 1)), nil)
	s, err := openWith(t, api, discover.Scope{ZoneFlag: {testZoneID}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := s.List(t.Context(), discover.Request{
		Kind: discover.Kind{Endpoint: &discover.Endpoint{List: "/zones/{root}/x/{parent}/y"}},
		Root: s.Roots()[0], Parent: &discover.Object{ID: "a"},
	})
	if err != nil || len(objects) != 1 || describe(objects[0]) != "(a: unexplained)" {
		t.Errorf("got %v, %v", objects, err)
	}
}

func settings() discover.Endpoint {
	endpoint := things()
	endpoint.Known = []string{"a", "b", "c"}
	endpoint.Absent = []int{1003}
	return endpoint
}

func TestKnownIDsCompleteAListing(t *testing.T) {
	const bulk = `"~/x": {"list": [{"id": "z"}]},`
	const c = `"~/x/c": {"result": {"id": "c"}},`
	gone := failing("~/x", 410, 0)
	wantListed(t, settings(), []listCase{
		{"the bulk call omits", bulk + c + failing("~/x/b", 400, 1003), `{"id":"z"}{"id":"c"}`},
		{"the bulk call is gone", gone + c, `{"id":"c"}`},
		{"it is gone, and says so badly", failing("~/x", 403, 10000) + c, `{"id":"c"}`},
		{"nothing is allowed", failing("~/x", 403, 10000) + failing("~/x/a", 403, 10000), "refused: permission"},
		{"it is gone, and nothing is allowed", gone + failing("~/x/a", 403, 10000), "refused: permission"},
		{"it is gone, and nothing answers", gone + failing("~/x/a", 400, 1), "failed"},
		{"a guess is not in the plan", bulk + failing("~/x/b", 400, 1135), `{"id":"z"}(b?: not_in_plan)`},
		{"a guess is a bad request", bulk + failing("~/x/b", 400, 1), `{"id":"z"}(b?: unexplained)`},
		{"a guess meets an outage", bulk + c + failing("~/x/b", 500, 0), `{"id":"z"}(b: unexplained){"id":"c"}`},
	})
}

func TestManagedIDsAreReadAndAreNoGuesses(t *testing.T) {
	const routes = `"~/x": {"list": [{"id": "z"}]}, "~/x/new": {"result": {"id": "new"}},`
	wantListed(t, settings(), []listCase{
		{"one that nothing else names", routes, `{"id":"z"}{"id":"new"}`},
		{"one that is refused", routes + failing("~/x/b", 400, 1135), `{"id":"z"}(b: not_in_plan){"id":"new"}`},
	}, "b", testZoneID+"/new", "z")
}

func TestAProductIsListedUnlessItsSwitchIsSeenToBeOff(t *testing.T) {
	const list = `"~/x": {"list": [{"id": "a"}]},`
	const off = list + `"~/switch": {"result": {"enabled": false}}`
	endpoint := things()
	endpoint.Switch.Get = "/zones/{root}/switch"
	endpoint.Switch.Off = discover.Match{Field: "enabled", Values: []string{"false"}}
	wantListed(t, endpoint, []listCase{
		{"on", list + `"~/switch": {"result": {"enabled": true}}`, `{"id":"a"}`},
		{"off", off, "refused: not_in_plan"},
		{"not in the plan", list + failing("~/switch", 403, 1135), "refused: not_in_plan"},
		{"closed to the token", list + failing("~/switch", 403, 10000), `{"id":"a"}`},
		{"not found", list, `{"id":"a"}`},
	})
	wantListed(t, endpoint, []listCase{{"off, with a managed object", off, `{"id":"a"}`}}, "a")
}

func TestEveryVariantIsListed(t *testing.T) {
	const home = `"~/x": {"list": [{"id": "a"}]},`
	const a = `{"id":"a","jurisdiction":"default"}`
	const rejected = `"~/x#us": {"error": {"status": 400, "message": "Invalid jurisdiction"}}`
	endpoint := things()
	endpoint.Variants = discover.Variants{Field: "jurisdiction", Values: []string{"default", "us"}}
	endpoint.Headers = map[string]string{"cf-r2-jurisdiction": "{jurisdiction}"}
	wantListed(t, endpoint, []listCase{
		{"both", home + `"~/x#us": {"list": [{"id": "b"}]}`, a + `{"id":"b","jurisdiction":"us"}`},
		{"one is not the account's", home + failing("~/x#us", 403, 10003), a},
		{"one is unknown", home + rejected, a},
		{"one is closed to the token", home + failing("~/x#us", 403, 10000), a + "(jurisdiction us?: permission)"},
		{"one fails", home + failing("~/x#us", 400, 1), "failed"},
		{"the first is refused", failing("~/x", 403, 10042), "refused: not_in_plan"},
		{
			"only the first is refused", failing("~/x", 403, 10000) + `"~/x#us": {"list": [{"id": "b"}]}`,
			`{"id":"b","jurisdiction":"us"}(jurisdiction default: permission)`,
		},
	})
}

func TestAnotherTypesEntryIsDropped(t *testing.T) {
	endpoint := things()
	endpoint.Except = discover.Match{Field: "default"}
	wantListed(t, endpoint, []listCase{
		{"the default", `"~/x": {"list": [{"default": true}, {"id": "a"}]}`, `{"id":"a"}`},
	})
}

func TestARawPartIsStoredAsFiles(t *testing.T) {
	endpoint := things()
	code := discover.Endpoint{Get: "/zones/{root}/x/{parent}/code", Raw: true}
	endpoint.Parts = []discover.Part{{Field: "code", From: code}}
	const list = `"~/x": {"list": [{"id": "a"}]},`
	wantListed(t, endpoint, []listCase{
		{
			"a script", list + `"~/x/a/code": {"raw": "f()", "content_type": "text/javascript"}`,
			`{"id":"a","code":{"files":[{"content_type":"text/javascript","content":"f()"}]}}`,
		},
		{"a refusal with status 200", list + failing("~/x/a/code", 200, 1135), "(a: not_in_plan)"},
	})
}

func TestAnObjectDeletedBetweenListAndDetailIsDropped(t *testing.T) {
	api := fake.New(estateOf(t, `"~/x": {"list": [{"id": "a"}, {"id": "b"}]}`), nil)
	deleting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.ServeHTTP(w, r)
		if strings.HasSuffix(r.URL.Path, "/x") {
			api.Load(estateOf(t, `"~/x": {"list": [{"id": "a"}]}`))
		}
	})
	endpoint := things()
	endpoint.Detail = true
	if got := listFrom(t, deleting, endpoint); got != `{"id":"a"}` {
		t.Errorf("got %s", got)
	}
}
