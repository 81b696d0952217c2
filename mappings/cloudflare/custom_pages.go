package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

func customPagesArea() area {
	permissions := map[string][]string{inZone: {"Custom Pages Read"}, inAccount: {"Account Custom Pages Read"}}
	return area{file: "custom_pages", types: []*mappings.Type{
		{
			Name:          "cloudflare_custom_pages",
			Endpoint:      listed(zonesOrAccounts + "/custom_pages"),
			PermissionsIn: permissions,
			Set:           map[string]string{"identifier": "{id}"},
			ImportID:      customPageImportID,
			Key:           mappings.Fields("id"),
			Skip:          mappings.Unowned.Because("Cloudflare's default page").When("state", "default"),
			Rules:         mappings.Rules{"url": {mappings.OmitEmpty, mappings.SecretIf(secret.InURL)}},
		},
		{
			Name:          "cloudflare_custom_page_asset",
			Endpoint:      knownBy("name", inPagesOf(0, zonesOrAccounts+"/custom_pages/assets")),
			PermissionsIn: permissions,
			Rules:         mappings.Rules{"url": {mappings.SecretIf(secret.InURL)}},
		},
	}}
}

// customPageImportID also knows version 4, which calls the identifier "type".
func customPageImportID(attributes model.Object) string {
	if attributes["identifier"] == nil {
		return importID("{scope}/{type}")(attributes)
	}
	return importID("{scope}/{identifier}")(attributes)
}
