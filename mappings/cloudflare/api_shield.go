package cloudflare

import (
	"regexp"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// tokenConfigInExpression finds the argument of is_jwt_valid and is_jwt_present.
var tokenConfigInExpression = regexp.MustCompile(`\bis_jwt_\w+\(\s*"([0-9a-f-]{36})"`)

// The provider looks for both kinds of validation settings outside the API's
// envelope, and so reads back none of their values.
func apiShieldArea() area {
	types := []*mappings.Type{
		{
			Name:     "cloudflare_api_shield",
			Endpoint: single(zones + "/api_gateway/configuration"),
			Skip:     offWithout("auth_id_characteristics"),
		},
		{
			Name:     "cloudflare_api_shield_operation",
			Endpoint: knownBy("operation_id", inPagesOf(50, zones+"/api_gateway/operations")),
			Key: func(live *mappings.Live) string {
				return live.Body.Text("method") + "/" + live.Body.Text("host") + live.Body.Text("endpoint")
			},
			Order: []string{"method", "host", "endpoint"},
		},
		{
			Name:     "cloudflare_api_shield_schema_validation_settings",
			Endpoint: single(zones + "/api_gateway/settings/schema_validation"),
			Aliases:  []mappings.Alias{{Type: "cloudflare_schema_validation_settings"}},
			Skip:     skipIdleValidation,
			Rules: mappings.Rules{
				"validation_default_mitigation_action":  {mappings.NotReadBack},
				"validation_override_mitigation_action": {mappings.NotReadBack},
			},
		},
		{
			// Deprecated, but its successor has no importer.
			Name: "cloudflare_api_shield_operation_schema_validation_settings",
			Endpoint: discover.Endpoint{
				List: zones + "/schema_validation/settings/operations",
				Get:  zones + "/api_gateway/operations/{id}/schema_validation",
				ID:   "operation_id", PerPage: 50, Paged: true,
			},
			Set:      map[string]string{"operation_id": "{id}"},
			ImportID: importID("{zone_id}/{operation_id}"),
			Aliases:  []mappings.Alias{{Type: "cloudflare_schema_validation_operation_settings"}},
			Key:      mappings.Fields("operation_id"),
			Skip:     offWithout("mitigation_action"),
			Rules: mappings.Rules{
				"mitigation_action": {mappings.NotReadBack},
				"operation_id":      {mappings.Refers("cloudflare_api_shield_operation")},
			},
		},
		{
			Name:     "cloudflare_schema_validation_schemas",
			Endpoint: knownBy("schema_id", inPagesOf(50, zones+"/schema_validation/schemas")),
			Aliases: []mappings.Alias{
				{Type: "cloudflare_api_shield_schema"},
				{Type: "cloudflare_api_shield_schema", ImportID: importID("{zone_id}/{schema_id}")},
			},
			Rules: mappings.Rules{"source": {mappings.InFile(".yaml")}}, // JSON is YAML too
		},
		{
			Name:     "cloudflare_token_validation_config",
			Endpoint: inPagesOf(50, zones+"/token_validation/config"),
			Plain:    true,
			Key:      mappings.Fields("title"),
		},
		{
			Name:     "cloudflare_token_validation_rules",
			Endpoint: inPagesOf(50, zones+"/token_validation/rules"),
			Plain:    true,
			Key:      mappings.Fields("title"),
			Rules: mappings.Rules{
				"expression": {mappings.RefersWithin(tokenConfigInExpression,
					"cloudflare_token_validation_config", "id")},
				"selector.exclude.operation_ids": {mappings.Refers("cloudflare_api_shield_operation")},
			},
		},
	}
	for _, t := range types {
		t.Permissions = []string{"Domain API Gateway Read"}
	}
	return area{file: "api_shield", types: types}
}

func skipIdleValidation(live *mappings.Live) mappings.Skip {
	if live.Body.Text("validation_override_mitigation_action") != "" {
		return mappings.Skip{}
	}
	return skipOff.When("validation_default_mitigation_action", "none", "")(live)
}
