package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func secretsStoreArea() area {
	return area{file: "secrets_store", types: []*mappings.Type{
		{
			Name:           "cloudflare_secrets_store",
			Endpoint:       inPagesOf(100, accounts+"/secrets_store/stores"),
			PreventDestroy: true,
		},
		{
			Name:     "cloudflare_secrets_store_secret",
			Parent:   "cloudflare_secrets_store",
			Endpoint: inPagesOf(100, accounts+"/secrets_store/stores/{parent}/secrets"),
			OptIn:    true,
			Set:      map[string]string{"store_id": "{parent}"},
			Skip:     mappings.Deleted.Because("the secret is deleted").When("status", "deleted"),
			Rules:    mappings.Rules{"comment": {mappings.Offer}, "scopes": {mappings.NullMeans(model.List{})}},
		},
	}}
}
