package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func kvArea() area {
	const namespaces = accounts + "/storage/kv/namespaces"
	return area{file: "kv", types: []*mappings.Type{
		{
			Name:           "cloudflare_workers_kv_namespace",
			Endpoint:       inPagesOf(1000, namespaces),
			Key:            mappings.Fields("title"),
			PreventDestroy: true,
		},
		{
			Name:   "cloudflare_workers_kv",
			Parent: "cloudflare_workers_kv_namespace",
			Endpoint: discover.Endpoint{
				List: namespaces + "/{parent}/keys", ID: "name", PerPage: 1000, SizeParameter: "limit",
				Shallow: discover.Match{Field: "expiration"},
				Parts: []discover.Part{
					{
						Field: "stored",
						From:  discover.Endpoint{Get: namespaces + "/{parent.parent}/values/{parent}", Raw: true},
					},
				},
			},
			OptIn:    true,
			Reads:    2,
			Set:      map[string]string{"namespace_id": "{parent}", "key_name": "{id}"},
			ImportID: importID("{account_id}/{namespace_id}/{key_name}{key}"), // provider 4 calls the name "key"
			Skip: mappings.FirstOf(
				mappings.Unimportable.Because("the key expires, which the provider cannot say").When("expiration"),
				skipBinaryValue,
			),
			Reshape: reshapeKVKey,
			Rules: mappings.Rules{
				"metadata": {mappings.ReadBack, mappings.From("stored_metadata"), mappings.JSONEncoded},
				// Nothing tells a session token from a setting.
				"value": {mappings.ReadBack, mappings.Secret},
			},
		},
	}}
}

func skipBinaryValue(live *mappings.Live) mappings.Skip {
	if firstFile(live.Body, "stored")["content_base64"] != nil {
		return mappings.Unimportable.Because("the value is not text")
	}
	return mappings.Skip{}
}

// reshapeKVKey moves the metadata away from the API's own bytes: the provider encodes it anew.
func reshapeKVKey(live *mappings.Live) {
	live.Body["value"] = model.String(firstFile(live.Body, "stored").Text("content"))
	live.Body["stored_metadata"] = live.Body["metadata"]
}
