package clitest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// Cloud is a running fake API whose estate a test can change between runs.
type Cloud struct {
	*fake.API
	Estate fake.Estate
	// Variables point the program and the provider at the API; Env is the same as an environment.
	Variables map[string]string
	Env       console.Env
}

// Serve starts a fake API. Each wrapper stands in front of it, to add faults.
func Serve(t testing.TB, estate fake.Estate, wrappers ...func(http.Handler) http.Handler) *Cloud {
	t.Helper()
	c := &Cloud{API: fake.New(estate, CloudflareCatalog().Kinds(CloudflareCatalog().Types)), Estate: estate}
	handler := fake.Unmetered(c.API)
	for _, wrap := range wrappers {
		handler = wrap(handler)
	}
	server := Must(fake.Serve(t.Context(), handler))
	t.Cleanup(func() {
		_ = server.Close()
		for _, request := range c.Requests() {
			if !strings.HasPrefix(request, http.MethodGet) {
				t.Errorf("a request that is not a read: %s", request)
			}
		}
	})
	c.Variables = server.Env
	c.Env = console.Env{}.With(server.Env)
	return c
}

// Route replaces what a path answers; nil removes it.
func (c *Cloud) Route(path string, route *fake.Route) {
	c.Estate[path] = route
	if route == nil {
		delete(c.Estate, path)
	}
	c.Load(c.Estate)
}

// Refuse makes a path answer as it does to a token without the permission.
func (c *Cloud) Refuse(path string) {
	refusal := &fake.Error{Status: http.StatusForbidden, Code: 10000, Message: "Authentication error"}
	c.Route(path, &fake.Route{Error: refusal})
}

// Add puts an entry in a listing.
func (c *Cloud) Add(path, entry string) {
	c.Estate[path].List = append(c.Estate[path].List, json.RawMessage(entry))
	c.Load(c.Estate)
}

// Remove deletes the entries of a listing in which a field has a value.
func (c *Cloud) Remove(path, field, value string) {
	c.Estate[path].List = slices.DeleteFunc(c.Estate[path].List, func(entry json.RawMessage) bool {
		return gjson.GetBytes(entry, field).String() == value
	})
	c.Load(c.Estate)
}

// Set gives a field a JSON value, in the entries of a listing in which another field has a value.
func (c *Cloud) Set(path, whereField, whereValue, field, value string) {
	for i, entry := range c.Estate[path].List {
		if gjson.GetBytes(entry, whereField).String() == whereValue {
			c.Estate[path].List[i] = Must(sjson.SetRawBytes(entry, field, []byte(value)))
		}
	}
	c.Load(c.Estate)
}

// RecordsPath lists the DNS records of the fixtures' zone.
const RecordsPath = ZonePath + "/dns_records"

// ServeZoneWith serves the fixtures' zone with nothing in it but records.
func ServeZoneWith(t testing.TB, records ...string) *Cloud {
	t.Helper()
	estate := FixtureEstate(t, "zone")
	estate[RecordsPath] = &fake.Route{List: RawEntries(records...), Paging: "page", MaxPage: 5_000_000}
	return Serve(t, estate)
}

// RawEntries makes a listing of JSON texts.
func RawEntries(entries ...string) []json.RawMessage {
	list := make([]json.RawMessage, len(entries))
	for i, entry := range entries {
		list[i] = json.RawMessage(entry)
	}
	return list
}
