package survey

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/schema"
	"github.com/import-infra/import-infra/providers"
)

// None returns a survey that has been read, of no platform. It is for a state of which only providers can tell.
func None() *Survey {
	return &Survey{
		Platform:  &providers.Platform{Name: "provider"},
		Catalog:   &mappings.Catalog{Table: &schema.Table{}},
		Inventory: &discover.Inventory{},
	}
}
