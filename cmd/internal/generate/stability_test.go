package generate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestTheOrderOfTheAPIsAnswersChangesNoByte(t *testing.T) {
	t.Parallel()
	c, fixtures := clitest.Serve(t, clitest.FixtureEstate(t)), clitest.LoadFixtures(t)
	want := clitest.ReadTree(t, clitest.GenerateFixtures(t, c, fixtures))
	for seed := range 3 {
		for path, route := range c.Estate {
			if len(route.List) > 1 && !isOneObject(path) {
				route.List = append([]json.RawMessage{}, rapid.Permutation(route.List).Example(seed)...)
			}
		}
		c.Load(c.Estate)
		if diff := cmp.Diff(want, clitest.ReadTree(t, clitest.GenerateFixtures(t, c, fixtures))); diff != "" {
			t.Fatalf("shuffle %d changed the output:\n%s", seed, diff)
		}
	}
}

// isOneObject finds the listings that are the content of a singleton, such as a
// group's members. The provider keeps those in the API's order, and so must we.
func isOneObject(path string) bool {
	return slices.ContainsFunc(clitest.CloudflareCatalog().Types, func(t *mappings.Type) bool {
		pattern := regexp.MustCompile(`\{[^}]*\}`).ReplaceAllString(t.Endpoint.Get, "*")
		matches, _ := filepath.Match(pattern, path)
		return t.Endpoint.List == "" && matches
	})
}

// record is a DNS record's identity.
type record struct{ name, kind, content string }

func anyRecord() *rapid.Generator[record] {
	contents := map[string]*rapid.Generator[string]{
		"A":     rapid.StringMatching(`192\.0\.2\.1{1,3}`),
		"AAAA":  rapid.SampledFrom([]string{"2001:db8::1:2", "2001:db8:1::2", "2001:db8::1"}),
		"CNAME": rapid.Just("example.net"),
		"MX":    rapid.SampledFrom([]string{".", "a.b.example.net", "a-b.example.net", "a_b.example.net"}),
		"TXT": rapid.OneOf(rapid.StringMatching(`[ab.:/_=]{0,4}`),
			rapid.StringN(0, 100, -1).Filter(func(text string) bool { return text == strings.Trim(text, `"`) })),
	}
	return rapid.Custom(func(t *rapid.T) record {
		kind := rapid.SampledFrom(slices.Sorted(maps.Keys(contents))).Draw(t, "type")
		hosts := []string{"", "*.", "www.", "a-b.", "a.b.", "a_b.", "ab.", "wildcard.", "apex.", "1."}
		host := rapid.SampledFrom(hosts).Draw(t, "name")
		return record{name: host + "example.com", kind: kind, content: contents[kind].Draw(t, "content")}
	})
}

// addressesOf maps records, of which twins may share an identity, to their addresses by id.
func addressesOf(records []record, layout mappings.Layout) map[string]model.Address {
	catalog, inventory := clitest.CloudflareCatalog(), &discover.Inventory{}
	for i, r := range records {
		body := model.Object{
			"name":    model.String(r.name),
			"type":    model.String(r.kind),
			"content": model.String(r.content),
			"ttl":     model.Int(1),
			"proxied": model.Bool(false),
		}
		inventory.Objects = append(inventory.Objects, &discover.Object{
			Type: "cloudflare_dns_record",
			Root: discover.Root{Kind: "zone", ID: clitest.ZoneID, Name: "example.com"},
			ID:   fmt.Sprint(i),
			Body: model.JSON(body),
		})
	}
	items := clitest.Must(catalog.Convert(inventory,
		mappings.Selection{Types: []*mappings.Type{catalog.Type("cloudflare_dns_record")}}))
	catalog.Assign(items, mappings.Reserved{})
	if _, _, err := catalog.Assemble(items, layout); err != nil {
		panic(err)
	}
	addresses := map[string]model.Address{}
	for _, item := range items {
		addresses[item.ObjectID] = item.Address
	}
	return addresses
}

func TestAnObjectOfAnotherIdentityChangesNoOtherAddress(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(anyRecord(), 0, 30).Draw(t, "records")
		added := anyRecord().Filter(func(r record) bool { return !slices.Contains(records, r) }).Draw(t, "added")
		for _, layout := range []mappings.Layout{mappings.ForEach, mappings.Flat} {
			before, after := addressesOf(records, layout), addressesOf(append(records, added), layout)
			seen := map[model.Address]bool{}
			for id, address := range after {
				if parsed, err := model.ParseAddress(address.String()); seen[address] || err != nil ||
					parsed != address {
					t.Fatalf("%s is not a unique, valid address: %v", address, err)
				}
				if old, existed := before[id]; existed && old != address {
					t.Fatalf("%s moved to %s", old, address)
				}
				seen[address] = true
			}
		}
	})
}
