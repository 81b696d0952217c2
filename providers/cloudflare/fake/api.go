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

// The credentials that the API accepts.
const (
	// Token is a user's token, and serves as a global key too.
	Token = "demo-token-000000000000000000000000000000" //nolint:gosec // guards nothing
	// AccountToken is an account's token, to which some products are closed.
	AccountToken = "demo-account-token-0000000000000000000000" //nolint:gosec // guards nothing
)

// API is an http.Handler that serves an Estate. It is safe for concurrent use.
type API struct {
	lists *regexp.Regexp

	mu       sync.RWMutex
	estate   Estate
	entries  map[string]json.RawMessage
	requests []string
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// New serves an estate. Where the estate is silent, a zone answers as one on the Free
// plan does, the listing of a kind is empty, and any other path is not found.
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
	a.estate = estate
	a.entries = entries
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
	route := a.route(r)
	switch {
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
	isUser := r.Header.Get("Authorization") == "Bearer "+Token || r.Header.Get("X-Auth-Key") == Token
	isAccount := r.Header.Get("Authorization") == "Bearer "+AccountToken
	below := belowZone(key)
	a.mu.RLock()
	defer a.mu.RUnlock()
	switch {
	case r.Method != http.MethodGet:
		return refusal(http.StatusMethodNotAllowed, 10405, "This stand-in only reads")
	case !isUser && !isAccount:
		return refusal(http.StatusForbidden, 9109, "Invalid access token")
	case isAccount && closedToAccountTokens[below] != nil:
		return closedToAccountTokens[below]
	case key == "/zones" && a.estate[key] != nil:
		zones := *a.estate[key]
		zones.List = zonesOfType(zones.List, r.URL.Query().Get("type"))
		return &zones
	case a.estate[key] != nil:
		return a.estate[key]
	case a.entries[key] != nil:
		return &Route{Result: a.entries[key]}
	case freeZone[below] != nil:
		return freeZone[below]
	case strings.HasSuffix(key, "/tokens/verify"):
		return &Route{Result: json.RawMessage(`{"status":"active"}`)}
	case a.lists.MatchString(key):
		return &Route{List: []json.RawMessage{}}
	}
	return refusal(http.StatusNotFound, 7003, "No route for that URI")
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
