package cloudflare

import "github.com/import-infra/import-infra/mappings"

func flagshipArea() area {
	return area{file: "flagship", types: []*mappings.Type{
		{
			Name:     "cloudflare_flagship_app",
			Endpoint: listed(accounts + "/flagship/apps"),
		},
		{
			Name:     "cloudflare_flagship_flag",
			Parent:   "cloudflare_flagship_app",
			Endpoint: knownBy("key", listed(accounts+"/flagship/apps/{parent}/flags")),
			Set:      map[string]string{"app_id": "{parent}"},
			ImportID: importID("{account_id}/{app_id}/{key}"),
			Key:      mappings.Fields("key"),
		},
	}}
}
