package cmd_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// The zone and the account that fixtures spell as {zone} and {account}.
const (
	zoneID    = "5f1e0c7a9b3d4e26a8c1f0d2b7e49a63"
	accountID = "a7c30e5d1f6b48929d04e8b3c5a1f726"
	zonePath  = "/zones/" + zoneID
)

var cloudflareCatalog = sync.OnceValue(func() *mappings.Catalog { return must(cloudflare.Catalog()) })

func cloudflareProvider() plantest.Provider {
	return plantest.Provider{Source: cloudflareCatalog().Table.Source, Version: cloudflareCatalog().Table.Version}
}

// fixture is a file of testdata/cloudflare, which docs/adding-a-type.md describes.
type fixture struct {
	// Type is the file's name.
	Type                   string `json:"-"`
	Written, Held, Skipped int
	Contains, Secrets      []string
	Routes                 fake.Estate
}

func loadFixtures(t testing.TB) []fixture {
	t.Helper()
	var fixtures []fixture
	for _, path := range must(filepath.Glob("../testdata/cloudflare/*.json")) {
		text := strings.NewReplacer("{zone}", zoneID, "{account}", accountID).Replace(string(must(os.ReadFile(path))))
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		f := fixture{Type: "cloudflare_" + strings.TrimSuffix(filepath.Base(path), ".json")}
		if err := decoder.Decode(&f); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		fixtures = append(fixtures, f)
	}
	return fixtures
}

// fixtureEstate joins the fixtures of some types, by short name, with the zone's. With none it joins all.
func fixtureEstate(t testing.TB, types ...string) fake.Estate {
	t.Helper()
	estate := fake.Estate{}
	for _, f := range loadFixtures(t) {
		if name := cloudflareCatalog().Short(f.Type); len(types) == 0 || name == "zone" || slices.Contains(types, name) {
			if err := estate.Merge(f.Routes); err != nil {
				t.Fatalf("%s: %v", f.Type, err)
			}
		}
	}
	return estate
}

// cloud is a running fake API whose estate a test can change between runs.
type cloud struct {
	*fake.API
	estate fake.Estate
	// variables point the program and the provider at the API; env is the same as an environment.
	variables map[string]string
	env       console.Env
}

// serve starts a fake API. Each wrapper stands in front of it, to add faults.
func serve(t testing.TB, estate fake.Estate, wrappers ...func(http.Handler) http.Handler) *cloud {
	t.Helper()
	c := &cloud{API: fake.New(estate, cloudflareCatalog().Kinds(cloudflareCatalog().Types)), estate: estate}
	handler := fake.Unmetered(c.API)
	for _, wrap := range wrappers {
		handler = wrap(handler)
	}
	server := must(fake.Serve(t.Context(), handler))
	t.Cleanup(func() {
		_ = server.Close()
		for _, request := range c.Requests() {
			if !strings.HasPrefix(request, http.MethodGet) {
				t.Errorf("a request that is not a read: %s", request)
			}
		}
	})
	c.variables, c.env = server.Env, console.Env{}.With(server.Env)
	return c
}

// route replaces what a path answers; nil removes it.
func (c *cloud) route(path string, route *fake.Route) {
	if c.estate[path] = route; route == nil {
		delete(c.estate, path)
	}
	c.Load(c.estate)
}

// refuse makes a path answer as it does to a token without the permission.
func (c *cloud) refuse(path string) {
	c.route(path, &fake.Route{Error: &fake.Error{Status: http.StatusForbidden, Code: 10000, Message: "Authentication error"}})
}

// add puts an entry in a listing.
func (c *cloud) add(path, entry string) {
	c.estate[path].List = append(c.estate[path].List, json.RawMessage(entry))
	c.Load(c.estate)
}

// remove deletes the entries of a listing in which a field has a value.
func (c *cloud) remove(path, field, value string) {
	c.estate[path].List = slices.DeleteFunc(c.estate[path].List, func(entry json.RawMessage) bool {
		return gjson.GetBytes(entry, field).String() == value
	})
	c.Load(c.estate)
}

// set gives a field a JSON value, in the entries of a listing in which another field has a value.
func (c *cloud) set(path, whereField, whereValue, field, value string) {
	for i, entry := range c.estate[path].List {
		if gjson.GetBytes(entry, whereField).String() == whereValue {
			c.estate[path].List[i] = must(sjson.SetRawBytes(entry, field, []byte(value)))
		}
	}
	c.Load(c.estate)
}

// fixtureScope reads the types of the fixtures, opt-in ones too, in the fixtures' account.
func fixtureScope(fixtures []fixture) []string {
	args := []string{"--account", accountID, "--all-zones"}
	for _, f := range fixtures {
		args = append(args, "--type", f.Type)
	}
	return args
}

func generateFixtures(t *testing.T, c *cloud, fixtures []fixture, flags ...string) string {
	t.Helper()
	out := newOut(t)
	run(t, c.env, slices.Concat([]string{"generate", "--out", out}, fixtureScope(fixtures), flags)...).want(t, 0)
	return out
}

// fixtureItems converts every object of the fixtures.
func fixtureItems(t *testing.T, c *cloud) []*mappings.Item {
	t.Helper()
	request := survey.Request{Scope: discover.Scope{"account": {accountID}, "all-zones": {"true"}}}
	for _, f := range loadFixtures(t) {
		request.Types = append(request.Types, f.Type)
	}
	s := must(survey.Take(t.Context(), &console.Console{Env: c.env, Quiet: true}, request))
	defer s.Close()
	for _, gap := range s.Gaps() {
		t.Errorf("not read: %+v", gap)
	}
	return mappings.Deduplicate(must(s.Items(nil)), func(*mappings.Item) bool { return false })
}

var chosenFixtures = loadFixtures
