package cloudflare

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestAZoneIsTheSameHoweverItIsTyped(t *testing.T) {
	spellings := []string{
		"xn--bcher-kva.example", "Bücher.EXAMPLE.", " https://bücher.example/path?q ", "bücher.example:443",
		strings.ToUpper(testZoneID),
	}
	want := []discover.Root{{Kind: "zone", ID: testZoneID, Name: "xn--bcher-kva.example", Owner: "acc"}}
	s, err := openWith(t, fake.New(estateOf(t, ""), nil), discover.Scope{ZoneFlag: spellings}, nil)
	if err != nil || !slices.Equal(s.Roots(), want) {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestInternalZonesAreFound(t *testing.T) {
	api := fake.New(fake.Estate{"/zones": {List: []json.RawMessage{
		[]byte(`{"id": "public", "name": "example.com", "type": "full"}`),
		[]byte(`{"id": "twin", "name": "example.com", "type": "internal"}`),
		[]byte(`{"id": "inner", "name": "corp.internal", "type": "internal"}`),
	}}}, nil)
	for want, scope := range map[string]discover.Scope{
		"inner, public, twin": {AllZonesFlag: {"true"}},
		"inner":               {ZoneFlag: {"corp.internal"}},
		"public":              {ZoneFlag: {"example.com"}},
	} {
		s, err := openWith(t, api, scope, nil)
		if err != nil || ids(s.Roots()) != want {
			t.Errorf("%v: got %v, %v", scope, s, err)
		}
	}
}

func TestEveryKindOfCredentialWorks(t *testing.T) {
	for name, c := range map[string]struct {
		env           map[string]string
		routes, fault string
	}{
		"pasted": {env: map[string]string{"CLOUDFLARE_API_TOKEN": "Bearer " + fake.Token + "\r\n"}},
		"key":    {env: map[string]string{"CLOUDFLARE_API_KEY": fake.Token, "CLOUDFLARE_EMAIL": "a@example.com"}},
		"account token": {
			env: map[string]string{"CLOUDFLARE_API_TOKEN": fake.AccountToken}, routes: failing("/accounts", 403, 9109),
		},
		"expired":         {routes: `"/user/tokens/verify": {"result": {"status": "expired"}}`, fault: "is expired"},
		"key, no address": {env: map[string]string{"CLOUDFLARE_API_KEY": fake.Token}, fault: "needs CLOUDFLARE_EMAIL"},
		"wrong": {
			env: map[string]string{"CLOUDFLARE_API_TOKEN": "wrong"}, fault: "rejected CLOUDFLARE_API_TOKEN",
		},
	} {
		scope := discover.Scope{AccountFlag: {"acme"}, AllZonesFlag: {"true"}}
		s, err := openWith(t, fake.New(estateOf(t, c.routes), nil), scope, c.env)
		if c.fault == "" && (err != nil || len(s.Roots()) != 2) || !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
