// Package cloudflare declares the resource types of the cloudflare/cloudflare
// provider, one file to a product area.
package cloudflare

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/schema"
)

//go:generate go run ../internal/tablegen -provider cloudflare/cloudflare -version 5.22.0 -with-source

//go:embed table.json
var table []byte

// The kinds of root.
const (
	inZone    = "zone"
	inAccount = "account"
)

// area is a product area: the types that share a file of output.
type area struct {
	file  string
	types []*mappings.Type
	// unsupported gives the reason for each of the area's types that is left out.
	unsupported map[string]string
}

func areas() []area {
	return slices.Concat(
		edgeAreas(),
		developerAreas(),
		zeroTrustAreas(),
	)
}

// Catalog returns the declarations, joined with the provider's schema table.
func Catalog() (*mappings.Catalog, error) {
	parsed, err := schema.Parse(table)
	if err != nil {
		return nil, err
	}
	catalog := &mappings.Catalog{
		Table: parsed, Prefix: "cloudflare", Unsupported: map[string]string{},
		BasePermissions: map[string][]string{inZone: {"Zone Read"}, inAccount: {"Account Settings Read"}},
		Label:           label, Partition: inZone,
		ProviderComment: "Credentials come from CLOUDFLARE_API_TOKEN, " +
			"or from CLOUDFLARE_API_KEY with CLOUDFLARE_EMAIL.",
		Drift:    platformDrift(),
		Starter:  starter(),
		Meanings: meanings,
	}
	for _, a := range areas() {
		for _, t := range a.types {
			t.File = a.file
			applyConventions(t)
			declareDrift(t, parsed)
		}
		catalog.Types = slices.Concat(catalog.Types, a.types)
		maps.Copy(catalog.Unsupported, a.unsupported)
	}
	return catalog, nil
}

// label names a zone's blocks after it. A directory holds one account, whose
// name may change or be closed to the token, so that goes by its kind.
func label(root discover.Root) string {
	if root.Kind == inAccount {
		return inAccount
	}
	return mappings.Slug(root.Name)
}
