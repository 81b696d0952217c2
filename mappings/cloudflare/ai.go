package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func aiArea() area {
	const gateways = accounts + "/ai-gateway/gateways"
	const search = accounts + "/ai-search"
	searchRead := []string{"AI Search Read"}
	return area{file: "ai", types: []*mappings.Type{
		{
			Name:     "cloudflare_ai_gateway",
			Endpoint: inPagesOf(100, gateways),
			Plain:    true,
			Order:    []string{"id"},
			Rules:    aiGatewayRules(),
		},
		{
			Name:   "cloudflare_ai_gateway_dynamic_routing",
			Parent: "cloudflare_ai_gateway",
			Endpoint: discover.Endpoint{
				List: gateways + "/{parent}/routes", Get: gateways + "/{parent}/routes/{id}", Items: "data.routes",
				Paged:  true,
				Detail: true, // conditions are compared with this answer's own bytes
			},
			Set:   map[string]string{"gateway_id": "{parent}"},
			Plain: true,
		},
		{
			Name:        "cloudflare_ai_search_instance",
			Endpoint:    inPagesOf(100, search+"/instances"),
			Permissions: searchRead,
			Plain:       true,
			Order:       []string{"id"},
			Rules: mappings.Rules{
				"ai_gateway_id": {mappings.Refers("cloudflare_ai_gateway")},
				"source":        {refersToBucket},
				"token_id":      {mappings.Refers("cloudflare_ai_search_token")},

				"source_params.web_crawler.parse_options.include_headers": {mappings.SecretIf(mappings.SecretByName)},
				"source_params.web_crawler.store_options.storage_id":      {refersToBucket},
			},
		},
		{
			Name:        "cloudflare_ai_search_namespace",
			Endpoint:    knownBy("name", listed(search+"/namespaces")),
			Permissions: searchRead,
			ImportID:    importID("{account_id}/{name}"),
			Skip: mappings.Unowned.Because("the namespace that every account starts with").When("name",
				"default"),
		},
		{
			Name:        "cloudflare_ai_search_token",
			Endpoint:    inPagesOf(100, search+"/tokens"),
			Permissions: searchRead,
			OptIn:       true,
			Rules: mappings.Rules{
				"cf_api_id": {mappings.Refers("cloudflare_account_token"), mappings.Refers("cloudflare_api_token")},
			},
		},
	}}
}

func aiGatewayRules() mappings.Rules {
	off := mappings.NullMeans(model.Int(0))
	profiles := []mappings.Rule{
		mappings.Refers("cloudflare_zero_trust_dlp_custom_profile"),
		mappings.Refers("cloudflare_zero_trust_dlp_predefined_profile"),
	}
	return mappings.Rules{
		"cache_ttl":              {off},
		"rate_limiting_interval": {off},
		"rate_limiting_limit":    {off},
		"dlp.policies.profiles":  profiles,
		"dlp.profiles":           profiles,
		"otel.authorization":     {mappings.Secret},
		"otel.headers":           {mappings.SecretIf(mappings.SecretByName), mappings.NullMeans(model.Object{})},
		"otel.url":               {mappings.SecretIf(mappings.SecretByName)},
		"store_id":               {mappings.Refers("cloudflare_secrets_store")},
		"stripe.authorization":   {mappings.Secret},
	}
}
