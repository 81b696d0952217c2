package cloudflare

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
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

// estateOf returns one zone with some routes, in which ~ stands for the zone's path.
func estateOf(t *testing.T, routes string) fake.Estate {
	t.Helper()
	text := `"/zones": {"list": [
		{"id": "` + testZoneID + `", "name": "xn--bcher-kva.example", "account": {"id": "acc", "name": "Acme"}}
	]},` + strings.ReplaceAll(routes, "~", "/zones/"+testZoneID)
	var estate fake.Estate
	if err := json.Unmarshal([]byte("{"+strings.TrimSuffix(text, ",")+"}"), &estate); err != nil {
		t.Fatal(err)
	}
	return estate
}

// failing is a route that answers with an error, for estateOf.
func failing(path string, status, code int) string {
	return fmt.Sprintf(`%q: {"error": {"status": %d, "code": %d}},`, path, status, code)
}

func openWith(t *testing.T, handler http.Handler, scope discover.Scope, env map[string]string) (*source, error) {
	t.Helper()
	return openAccess(t, handler, discover.Access{Scope: scope}, env)
}

func openAccess(t *testing.T, handler http.Handler, access discover.Access, env map[string]string) (*source, error) {
	t.Helper()
	if env == nil {
		env = map[string]string{"CLOUDFLARE_API_TOKEN": fake.Token}
	}
	env["CLOUDFLARE_BASE_URL"] = "https://api.test/client/v4"
	access.Getenv = func(name string) string { return env[name] }
	return open(t.Context(), access, rest.Options{Transport: inMemory{handler}})
}

// listFrom returns, as text, what an endpoint lists in a zone where some ids are managed: the
// bodies, "(id: cause)" for an unread object, "(id?: cause)" for an unread guess, or the error's kind.
func listFrom(t *testing.T, handler http.Handler, endpoint discover.Endpoint, managed ...string) (listed string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		kind := discover.Kind{Type: "thing", Endpoint: &endpoint}
		s, err := openAccess(t, handler, discover.Access{
			Scope: discover.Scope{ZoneFlag: {testZoneID}}, Kinds: []discover.Kind{kind},
			Managed: map[discover.Listing][]string{{Type: "thing", Root: testZoneID}: managed},
		}, nil)
		if err != nil {
			t.Fatal(err)
		}
		objects, err := s.List(t.Context(), discover.Request{Kind: kind, Root: s.Roots()[0]})
		if discover.IsRefusal(err) {
			listed = "refused: " + nameOf(discover.CauseOf(err))
		} else if err != nil {
			listed = "failed"
		}
		for _, object := range objects {
			listed += describe(object)
		}
	})
	return listed
}

func describe(object *discover.Object) string {
	switch {
	case object.Refused == "":
		return strings.ReplaceAll(object.Body, " ", "")
	case object.Guessed:
		return fmt.Sprintf("(%s?: %s)", object.ID, nameOf(object.Cause))
	}
	return fmt.Sprintf("(%s: %s)", object.ID, nameOf(object.Cause))
}

func nameOf(cause discover.Cause) string {
	if cause == discover.MissingPermission {
		return "permission"
	}
	return string(cause)
}

// answering serves the zone, and leaves the paths under its /x to a function.
func answering(t *testing.T, answer func(*http.Request) (status int, body string)) http.Handler {
	t.Helper()
	api := fake.New(estateOf(t, ""), nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, testZoneID+"/x") {
			api.ServeHTTP(w, r)
			return
		}
		status, body := answer(r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}
