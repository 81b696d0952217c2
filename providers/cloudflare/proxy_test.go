package cloudflare_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// proxied is a proxy in front of a fake API.
type proxied struct {
	*cloudflare.Proxy
	t   *testing.T
	api *fake.API
}

func startProxied(t *testing.T, estate fake.Estate, cache bool) proxied {
	t.Helper()
	kinds := []discover.Kind{
		{
			Type: "cloudflare_dns_record",
			Endpoint: &discover.Endpoint{
				List: "/zones/{root}/dns_records", Get: "/zones/{root}/dns_records/{id}", PerPage: 50_000, Paged: true,
			},
		},
		{
			Type:     "cloudflare_thing",
			Endpoint: &discover.Endpoint{List: "/zones/{root}/things", Get: "/zones/{root}/things/{id}"},
		},
	}
	api := fake.New(estate, kinds)
	server, err := fake.Serve(t.Context(), fake.Unmetered(api))
	if err != nil {
		t.Fatal(err)
	}
	proxy, err := cloudflare.StartProxy(t.Context(),
		discover.Access{Kinds: kinds, Getenv: func(name string) string { return server.Env[name] }}, cache)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = proxy.Close(), server.Close() })
	return proxied{proxy, t, api}
}

// ask sends the good token, unless headers, in pairs, say otherwise.
func (p proxied) ask(method, path string, headers ...string) (status int, body string) {
	request, _ := http.NewRequestWithContext(p.t.Context(), method, p.Env()["CLOUDFLARE_BASE_URL"]+path, nil)
	request.Header.Set("Authorization", "Bearer "+fake.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	return answer.StatusCode, string(text)
}

func (p proxied) wantName(path, name string, headers ...string) {
	p.t.Helper()
	if status, body := p.ask(http.MethodGet, path, headers...); status != http.StatusOK ||
		gjson.Get(body, "result.name").Str != name {
		p.t.Errorf("%s: %d %s, want the name %q", path, status, body, name)
	}
}

func (p proxied) wantSent(want int) {
	p.t.Helper()
	if _, counted := p.Requests(); len(p.api.Requests()) != want || counted != want {
		p.t.Errorf("the API got %d requests and the proxy counts %d, want %d", len(p.api.Requests()), counted, want)
	}
}

func namedEntries(count int) (entries []json.RawMessage) {
	for i := range count {
		entries = append(entries, fmt.Appendf(nil, `{"id":"r%d","name":"n%d"}`, i, i))
	}
	return entries
}

func TestProxyAnswersThousandsOfRecordReadsFromOneListing(t *testing.T) {
	const records, readers = 2000, 10
	p := startProxied(t, fake.Estate{
		"/zones/z/dns_records":      {List: namedEntries(records), Paging: "page", MaxPage: 500},
		"/zones/z/dns_records/late": {Result: json.RawMessage(`{"name":"unlisted"}`)},
	}, true)
	var group sync.WaitGroup
	for reader := range readers {
		group.Go(func() {
			for i := reader; i < 2*records; i += readers {
				p.wantName(fmt.Sprintf("/zones/z/dns_records/r%d", i%records), fmt.Sprintf("n%d", i%records))
			}
			p.wantName("/zones/z/dns_records/late", "unlisted")
		})
	}
	group.Wait()
	p.wantSent(records/500 + 1)
	if status, _ := p.ask(http.MethodGet, "/zones/z/dns_records/gone"); status != http.StatusNotFound {
		t.Errorf("a record that is gone answers %d", status)
	}
}

func TestProxyTrustsAnotherListingOnlyIfItAgreesWithSingleReads(t *testing.T) {
	p := startProxied(t, fake.Estate{
		"/zones/whole/things": {List: namedEntries(30)},
		"/zones/brief/things": {List: namedEntries(30), Brief: []string{"name"}},
	}, true)
	for _, zone := range []string{"whole", "brief"} {
		for i := range 30 {
			p.wantName(fmt.Sprintf("/zones/%s/things/r%d", zone, i), fmt.Sprintf("n%d", i))
		}
	}
	p.wantSent(20 + 1 + 30 + 1)
}

func TestProxyWithoutCacheForwardsEachRead(t *testing.T) {
	p := startProxied(t, fake.Estate{"/zones/z/dns_records": {List: namedEntries(3)}}, false)
	for range 3 {
		p.wantName("/zones/z/dns_records/r1", "n1")
	}
	p.wantSent(3)
}

func TestProxyKeepsCallersAndJurisdictionsApart(t *testing.T) {
	p := startProxied(t, fake.Estate{
		"/bucket":              {Result: json.RawMessage(`{"name":"default"}`)},
		"/bucket#eu":           {Result: json.RawMessage(`{"name":"eu"}`)},
		"/zones/z/dns_records": {List: namedEntries(1), Paging: "page"},
	}, true)
	p.wantName("/bucket", "default")
	p.wantName("/bucket", "eu", "cf-r2-jurisdiction", "eu")
	p.wantName("/bucket", "default", "Authorization", "Bearer Bearer "+fake.Token, "X-Stainless-Retry-Count", "1")
	p.wantName("/zones/z/dns_records/r0", "n0")
	p.wantSent(3)
	for _, path := range []string{"/bucket", "/zones/z/dns_records/r0"} {
		if status, _ := p.ask(http.MethodGet, path, "Authorization", "Bearer another"); status != http.StatusForbidden {
			t.Errorf("%s answers %d to a token that the API refuses", path, status)
		}
	}
	if err := p.Trouble(); err != nil {
		t.Errorf("one refused caller is trouble: %v", err)
	}
}

func TestProxyForwardsOnlyReadsThatBringCredentials(t *testing.T) {
	p := startProxied(t, fake.Estate{}, true)
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if status, body := p.ask(method, "/zones/z"); status != http.StatusMethodNotAllowed ||
			!strings.Contains(body, "refused this "+method) {
			t.Errorf("%s: %d %s", method, status, body)
		}
	}
	if status, _ := p.ask(http.MethodGet, "/../other"); status != http.StatusBadRequest {
		t.Errorf("a path outside the API answers %d", status)
	}
	if status, _ := p.ask(http.MethodGet, "/zones/z", "Authorization", ""); status != http.StatusUnauthorized ||
		p.Trouble() == nil {
		t.Errorf("a caller without credentials gets %d, and the trouble is %v", status, p.Trouble())
	}
	p.wantSent(0)
}
