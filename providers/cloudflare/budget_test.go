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

// meter keeps Cloudflare's bucket in front of an API, and sends no Ratelimit header.
type meter struct {
	api http.Handler

	mu           sync.Mutex
	left, lowest float64
	updated      time.Time
	served       int
}

func (m *meter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(100 * time.Millisecond)
	m.mu.Lock()
	m.left = min(1200, m.left+4*time.Since(m.updated).Seconds()) - 1
	m.updated = time.Now()
	m.lowest = min(m.lowest, m.left)
	m.served++
	m.mu.Unlock()
	m.api.ServeHTTP(w, r)
}

func usualKinds(t *testing.T) []discover.Kind {
	t.Helper()
	catalog, err := declarations.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	selection, err := catalog.Select(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return catalog.Kinds(selection.Types)
}

func TestManyZonesKeepToTheBucket(t *testing.T) {
	const count = 40
	kinds := usualKinds(t)
	zones := &fake.Route{Paging: "page"}
	for i := range count {
		zones.List = append(zones.List, json.RawMessage(fmt.Sprintf(`{"id":"%032x","name":"zone-%d.example"}`, i, i)))
	}
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		api := &meter{api: fake.New(fake.Estate{"/zones": zones}, kinds), left: 1200, lowest: 1200, updated: start}
		s, err := openAccess(t, api, discover.Access{Scope: discover.Scope{AllZonesFlag: {"true"}}, Kinds: kinds}, nil)
		if err != nil {
			t.Fatal(err)
		}
		inventory, err := discover.Run(t.Context(), s, kinds, func(discover.Progress) {})
		if err != nil || len(inventory.Roots) != count || api.lowest < 55 {
			t.Fatalf("the bucket fell to %.0f: %v", api.lowest, err)
		}
		took := time.Since(start)
		t.Logf("%d requests in %s on the fake clock; the bucket fell to %.0f", api.served, took, api.lowest)
		if least := Limit().Duration(api.served); took > least*101/100 {
			t.Errorf("the budget would have allowed it in %s", least)
		}
	})
}
