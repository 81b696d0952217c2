package cloudflare

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/import-infra/import-infra/discover"
	declarations "github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// enforcer answers 429 to any request beyond the allowance, and sends no Ratelimit header.
type enforcer struct {
	api http.Handler

	mu              sync.Mutex
	window          []time.Time
	served, refused int
}

func (e *enforcer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(100 * time.Millisecond)
	if !e.admit() {
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	e.api.ServeHTTP(w, r)
}

func (e *enforcer) admit() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for len(e.window) > 0 && time.Since(e.window[0]) >= 5*time.Minute {
		e.window = e.window[1:]
	}
	if len(e.window) >= 1200 {
		e.refused++
		return false
	}
	e.window, e.served = append(e.window, time.Now()), e.served+1
	return true
}

func TestFiveHundredZonesNeverDrawA429(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes some 70,000 requests")
	}
	catalog, err := declarations.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	selection, _ := catalog.Select(nil, nil)
	kinds, zones := catalog.Kinds(selection.Types), &fake.Route{Paging: "page"}
	for i := range 500 {
		zones.List = append(zones.List, json.RawMessage(fmt.Sprintf(`{"id":"%032x","name":"zone-%d.example"}`, i, i)))
	}
	synctest.Test(t, func(t *testing.T) {
		start, api := time.Now(), &enforcer{api: fake.New(fake.Estate{"/zones": zones}, kinds)}
		s, err := openWith(t, api, discover.Scope{AllZonesFlag: {"true"}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		inventory, err := discover.Run(t.Context(), s, kinds, func(discover.Progress) {})
		if err != nil || len(inventory.Roots) != 500 || api.refused > 0 {
			t.Fatalf("%d requests drew a 429: %v", api.refused, err)
		}
		took, least := time.Since(start), Limit().Duration(api.served)
		t.Logf("%d requests in %s on the fake clock", api.served, took)
		if took > least*21/20 {
			t.Errorf("the budget would have allowed it in %s", least)
		}
	})
}
