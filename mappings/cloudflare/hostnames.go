package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func hostnamesArea() area {
	const noFallbackOrigin = 1551
	return area{file: "hostnames", types: []*mappings.Type{
		{
			Name:     "cloudflare_custom_hostname",
			Endpoint: inPagesOf(1000, zones+"/custom_hostnames"),
			Key:      mappings.Fields("hostname"),
			Skip:     skipWithdrawn,
			Reshape:  quoteMetadata,
			Adjust:   adjustCustomHostname,
			Order:    []string{"hostname"},
			Rules: mappings.Rules{
				"custom_metadata":        {mappings.Offer, mappings.SecretIf(mappings.SecretByName)},
				"custom_origin_server":   {mappings.Offer},
				"ssl.custom_certificate": {mappings.InFile(".pem")},
				"ssl.custom_csr_id":      {mappings.Refers("cloudflare_custom_csr")},
			},
		},
		{
			Name: "cloudflare_custom_hostname_fallback_origin",
			Endpoint: discover.Endpoint{
				Get: zones + "/custom_hostnames/fallback_origin", Absent: []int{noFallbackOrigin},
			},
			Skip: mappings.FirstOf(skipWithdrawn, offWithout("origin")),
		},
		{
			Name:     "cloudflare_regional_hostname",
			Endpoint: knownBy("hostname", listed(zones+"/addressing/regional_hostnames")),
			Key:      mappings.Fields("hostname"),
		},
		{
			Name:     "cloudflare_web3_hostname",
			Endpoint: listed(zones + "/web3/hostnames"),
			Skip:     mappings.Deleted.Because("being deleted").When("status", "deleting"),
		},
	}}
}

// quoteMetadata turns metadata into the text that the provider's schema demands.
func quoteMetadata(live *mappings.Live) {
	metadata := live.Body.Object("custom_metadata")
	for key, value := range metadata {
		if _, isText := value.(model.String); !isText && value != nil {
			metadata[key] = model.String(model.JSON(value))
			live.Body["quoted_metadata"] = model.Bool(true)
		}
	}
}

func adjustCustomHostname(item *mappings.Item, live *mappings.Live) {
	if live.Body.Flag("quoted_metadata") {
		item.Ignore(model.PathTo("custom_metadata"), mappings.ReasonNotReadBack)
		item.Warn("custom_metadata holds values that are not text, which the provider can only send as text")
	}
	if !model.IsEmpty(live.Body.At("ssl.custom_certificate")) && model.IsEmpty(live.Body.At("ssl.custom_key")) {
		item.Warn("the API does not reveal the key of the uploaded certificate: set ssl.custom_key before you edit ssl")
	}
}
