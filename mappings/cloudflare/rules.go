package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func rulesArea() area {
	return area{file: "rules", types: []*mappings.Type{
		pageRule(),
		{
			Name:        "cloudflare_managed_transforms",
			Endpoint:    single(zones + "/managed_headers"),
			Permissions: []string{"Managed headers Read"},
			Aliases:     formerly("cloudflare_managed_headers"),
			Skip:        skipUnusedTransforms,
			Reshape:     keepEnabledTransforms,
			Order:       []string{"id"},
		},
		{
			Name:        "cloudflare_url_normalization_settings",
			Endpoint:    single(zones + "/url_normalization"),
			Permissions: []string{"Sanitize Read"},
		},
		{
			Name:     "cloudflare_cloud_connector_rules",
			Endpoint: single(zones + "/cloud_connector/rules"),
			Skip:     offWithout("items"),
			Rules:    mappings.Rules{"rules": {mappings.From("items")}, "rules.expression": {namesLists}},
		},
	}}
}

var transformSides = []string{"managed_request_headers", "managed_response_headers"}

func enabledTransforms(body model.Object, side string) model.List {
	enabled := model.List{}
	for _, transform := range body.Objects(side) {
		if transform.Flag("enabled") {
			enabled = append(enabled, transform)
		}
	}
	return enabled
}

func skipUnusedTransforms(live *mappings.Live) mappings.Skip {
	for _, side := range transformSides {
		if len(enabledTransforms(live.Body, side)) > 0 {
			return mappings.Skip{}
		}
	}
	return skipOff
}

// keepEnabledTransforms follows the provider, which imports only those.
func keepEnabledTransforms(live *mappings.Live) {
	for _, side := range transformSides {
		live.Body[side] = enabledTransforms(live.Body, side)
	}
}
