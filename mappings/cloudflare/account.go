package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func accountArea() area {
	return area{file: "account", types: []*mappings.Type{
		{
			Name:           "cloudflare_account",
			Endpoint:       single(accounts),
			Permissions:    []string{"Account Settings Read"},
			Set:            map[string]string{"account_id": ""},
			ImportID:       importID("{id}"),
			PreventDestroy: true,
			Reshape:        unitFromManager,
			Rules: mappings.Rules{
				"managed_by": {mappings.Omit}, "unit": {mappings.ReadBack},
				"unit.id": {mappings.Refers("cloudflare_organization")},
			},
		},
		{
			Name:     "cloudflare_account_subscription",
			Endpoint: discover.Endpoint{List: accounts + "/subscriptions"},
			Key:      mappings.Fields("rate_plan.public_name"),
			Skip: mappings.Unowned.Because("a zone's plan, which cloudflare_zone_subscription manages").
				When("zone.id"),
		},
		{
			// Organizations stand above the account, and are shared with its siblings.
			Name: "cloudflare_organization",
			Endpoint: discover.Endpoint{
				List: "/organizations?containing.account={root}", Get: "/organizations/{id}", PerPage: 100,
				SizeParameter: "page_size",
			},
			Roots:       []string{inAccount},
			Permissions: []string{"User Details Read"},
			OptIn:       true,
			Set:         map[string]string{"account_id": ""},
			ImportID:    importID("{id}"),
			Plain:       true,
			Rules:       mappings.Rules{"parent.id": {mappings.Refers("cloudflare_organization")}},
		},
		{
			// The provider's own path, registrar/domains, reached its end of life on 27 September 2026.
			Name:        "cloudflare_registrar_domain",
			Endpoint:    knownBy("domain_name", listed(accounts+"/registrar/registrations")),
			Permissions: []string{"Registrar Domains Read"},
			Set:         map[string]string{"domain_name": "{id}"},
			ImportID:    importID("{account_id}/{domain_name}"),
		},
	}}
}

// unitFromManager does as the provider does: the unit is the organization that manages the account.
func unitFromManager(live *mappings.Live) {
	delete(live.Body, "unit")
	if organization := live.Body.At("managed_by.parent_org_id"); organization != nil {
		live.Body["unit"] = model.Object{"id": organization}
	}
}
