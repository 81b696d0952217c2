package fake

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
)

// Token is the only credential that the API accepts.
const Token = "demo-token-000000000000000000000000000000" //nolint:gosec // guards nothing

// API is an http.Handler that serves an Estate. It is safe for concurrent use.
type API struct {
	lists *regexp.Regexp

	mu       sync.RWMutex
	estate   Estate
	entries  map[string]json.RawMessage
	requests []string
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// New serves an estate. The listing of a kind is empty if the estate leaves it
// out; any other path that it lacks is not found.
func New(estate Estate, kinds []discover.Kind) *API {
	var patterns []string
	for _, kind := range kinds {
		endpoints := []discover.Endpoint{*kind.Endpoint}
		for _, part := range kind.Endpoint.Parts {
			endpoints = append(endpoints, part.From)
		}
		for _, endpoint := range endpoints {
			path, _, _ := strings.Cut(endpoint.List, "?")
			patterns = append(patterns, placeholder.ReplaceAllString(path, `[^/]+`))
		}
	}
	api := &API{lists: regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")(#.*)?$")}
	api.Load(estate)
	return api
}

// Load replaces the estate, which must not be changed afterwards.
func (a *API) Load(estate Estate) {
	entries := map[string]json.RawMessage{}
	for key, route := range estate {
		path, jurisdiction, _ := strings.Cut(key, "#")
		for _, entry := range route.List {
			entries[strings.TrimSuffix(path+"/"+route.idOf(entry)+"#"+jurisdiction, "#")] = entry
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.estate, a.entries = estate, entries
}

// Requests returns the method and target of each request so far.
func (a *API) Requests() []string {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return slices.Clone(a.requests)
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	a.requests = append(a.requests, r.Method+" "+r.URL.RequestURI())
	a.mu.Unlock()
	switch route := a.route(r); {
	case route.Error != nil:
		route.Error.ServeHTTP(w, r)
	case route.List != nil:
		route.listing(r.URL.Query()).send(w, http.StatusOK)
	case route.ContentType != "":
		w.Header().Set("Content-Type", route.ContentType)
		_, _ = io.WriteString(w, route.Raw) // a client that hangs up is not our concern
	default:
		envelope{Success: true, Result: route.Result}.send(w, http.StatusOK)
	}
}

func (a *API) route(r *http.Request) *Route {
	key := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, prefix), "/")
	if jurisdiction := r.Header.Get("cf-r2-jurisdiction"); jurisdiction != "" && jurisdiction != "default" {
		key += "#" + jurisdiction
	}
	a.mu.RLock()
	defer a.mu.RUnlock()
	switch {
	case r.Method != http.MethodGet:
		return &Route{Error: &Error{Status: http.StatusMethodNotAllowed, Code: 10405, Message: "This stand-in only reads"}}
	case r.Header.Get("Authorization") != "Bearer "+Token && r.Header.Get("X-Auth-Key") != Token:
		return &Route{Error: &Error{Status: http.StatusForbidden, Code: 9109, Message: "Invalid access token"}}
	case a.estate[key] != nil:
		return a.estate[key]
	case a.entries[key] != nil:
		return &Route{Result: a.entries[key]}
	case strings.HasSuffix(key, "/tokens/verify"):
		return &Route{Result: json.RawMessage(`{"status":"active"}`)}
	case a.lists.MatchString(key):
		return &Route{List: []json.RawMessage{}}
	}
	return &Route{Error: &Error{Status: http.StatusNotFound, Code: 7003, Message: "No route for that URI"}}
}

// ServeHTTP answers with the error.
func (e *Error) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	envelope{Errors: []*Error{e}}.send(w, e.Status)
}

type envelope struct {
	Success bool            `json:"success"`
	Errors  []*Error        `json:"errors"`
	Result  json.RawMessage `json:"result"`
	Info    *pageInfo       `json:"result_info,omitempty"`
}

func (e envelope) send(w http.ResponseWriter, status int) {
	e.Errors = append([]*Error{}, e.Errors...)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(e) // a client that hangs up is not our concern
}
