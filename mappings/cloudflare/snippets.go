package cloudflare

import "github.com/import-infra/import-infra/mappings"

func snippetsArea() area {
	return area{file: "snippets", types: []*mappings.Type{
		{
			Name:     "cloudflare_snippet",
			Endpoint: knownBy("snippet_name", listed(zones+"/snippets")),
			// In 5.22.0, Read sets a field of metadata, which an import leaves nil.
			BrokenImporter: "the provider crashes when it reads an imported snippet",
			Set:            map[string]string{"snippet_name": "{id}"},
			ImportID:       importID("{zone_id}/{snippet_name}"),
			Key:            mappings.Fields("snippet_name"),
		},
		{
			Name:     "cloudflare_snippet_rules",
			Endpoint: single(zones + "/snippets/snippet_rules"),
			Skip:     offWithout("items"),
			Rules: mappings.Rules{
				"rules":              {mappings.From("items")},
				"rules.enabled":      {mappings.Keep},
				"rules.snippet_name": {mappings.RefersBy("cloudflare_snippet", "snippet_name")},
			},
		},
	}}
}
