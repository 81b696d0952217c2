// Package aws declares the resource types of the hashicorp/aws provider, one
// file to a product area.
package aws

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

//go:generate go run ../internal/tablegen -provider hashicorp/aws -version 6.46.0 -only types.txt

//go:embed table.json
var table []byte

// area is a product area: the types that share a file of output.
type area struct {
	file, root string
	// narrowedBy is the flag, besides --tag, that can choose among the area's objects.
	narrowedBy string
	types      []*mappings.Type
}

func areas() []area {
	return []area{
		networkArea(), routingArea(), firewallArea(), computeArea(), loadBalancingArea(), s3Area(), databaseArea(),
		dynamoDBArea(), messagingArea(), logsArea(), ecrArea(), kmsArea(), iamArea(), dnsArea(),
	}
}

// Catalog returns the declarations, joined with the provider's schema table.
func Catalog() (*mappings.Catalog, error) {
	parsed, err := schema.Parse(table)
	if err != nil {
		return nil, err
	}
	catalog := &mappings.Catalog{
		Table: parsed, Prefix: "aws", ZeroIsAbsent: true, Label: label, Partition: InRegion, Configure: configure,
		Drift:           platformDrift(),
		Starter:         starter(),
		FitToProvider:   fitToProvider,
		BasePermissions: map[string][]string{InRegion: stackActions(), InGlobal: stackActions()},
		CensusPermissions: []string{
			"ec2:DescribeNetworkInterfaces", "resource-explorer-2:ListIndexes", "resource-explorer-2:Search",
			"tag:GetResources",
		},
		Common:          map[string]string{InGlobal: GlobalRoot},
		ProviderComment: "Credentials come from the usual AWS chain. Each regional resource names its own region.",
	}
	for _, a := range areas() {
		for _, t := range a.types {
			resource, err := parsed.Resource(t.Name)
			if err != nil {
				return nil, err
			}
			a.applyConventions(t, resource)
		}
		catalog.Types = slices.Concat(catalog.Types, a.types)
	}
	return catalog, addSolvedTypes(catalog)
}

// label names a region's blocks after it. There is only one global root.
func label(root discover.Root) string {
	if root.Kind == InGlobal {
		return ""
	}
	return strings.ReplaceAll(mappings.Slug(root.Name), "-", "_")
}

// configure gives the provider a region to sign in at, and the profile that was read.
func configure(inventory *discover.Inventory) model.Object {
	var region, partition string
	disabled := strings.Fields(inventory.Connection[DisabledRegions])
	for _, root := range inventory.Roots {
		partition = root.Mode
		if root.Kind == InRegion && !slices.Contains(disabled, root.Name) {
			region = cmp.Or(region, root.Name)
		}
	}
	arguments := model.Object{"region": model.String(cmp.Or(region, homeOf(partition), HomeRegion("")))}
	profile := inventory.Scope.One(ProfileFlag)
	if profile != "" && inventory.Connection[SignedInWith] == "" {
		arguments["profile"] = model.String(profile)
	}
	return arguments
}
