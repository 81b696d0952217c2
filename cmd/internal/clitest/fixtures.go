package clitest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/cloudflare"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

// The zone and the account that fixtures spell as {zone} and {account}.
const (
	ZoneID    = "5f1e0c7a9b3d4e26a8c1f0d2b7e49a63"
	AccountID = "a7c30e5d1f6b48929d04e8b3c5a1f726"
	ZonePath  = "/zones/" + ZoneID
)

var placeholders = strings.NewReplacer("{zone}", ZoneID, "{account}", AccountID)

// CloudflareCatalog is loaded once for all the tests of a package.
var CloudflareCatalog = sync.OnceValue(func() *mappings.Catalog { return Must(cloudflare.Catalog()) })

// CloudflareProvider is the provider at the mapped version.
func CloudflareProvider() plantest.Provider {
	return plantest.Provider{Source: CloudflareCatalog().Table.Source, Version: CloudflareCatalog().Table.Version}
}

// Fixture is a file of testdata/cloudflare, which docs/adding-a-type.md describes.
type Fixture struct {
	// Type is the file's name.
	Type                   string `json:"-"`
	Written, Held, Skipped int
	Contains, Secrets      []string
	Routes                 fake.Estate
}

// LoadFixtures reads every fixture afresh, so that a test may change them.
func LoadFixtures(t testing.TB) []Fixture {
	t.Helper()
	var fixtures []Fixture
	for _, path := range Must(filepath.Glob(RepositoryPath("testdata/cloudflare/*.json"))) {
		text := placeholders.Replace(string(Must(os.ReadFile(path))))
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		f := Fixture{Type: "cloudflare_" + strings.TrimSuffix(filepath.Base(path), ".json")}
		if err := decoder.Decode(&f); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		fixtures = append(fixtures, f)
	}
	return fixtures
}

// FixtureEstate joins the fixtures of some types, by short name, with the zone's. With none it joins all.
func FixtureEstate(t testing.TB, types ...string) fake.Estate {
	t.Helper()
	estate := fake.Estate{}
	for _, f := range LoadFixtures(t) {
		name := CloudflareCatalog().Short(f.Type)
		if len(types) == 0 || name == "zone" || slices.Contains(types, name) {
			if err := estate.Merge(f.Routes); err != nil {
				t.Fatalf("%s: %v", f.Type, err)
			}
		}
	}
	return estate
}
