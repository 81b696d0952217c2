package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

func mediaArea() area {
	const images = accounts + "/images/v1"
	const stream = accounts + "/stream"
	return area{
		file: "media",
		types: []*mappings.Type{
			{
				Name: "cloudflare_image",
				Endpoint: discover.Endpoint{
					List: images, Get: images + "/{id}", Items: "images", PerPage: 1000, Paged: true,
				},
				OptIn:          true,
				Key:            mappings.Fields("filename"),
				PreventDestroy: true,
				Adjust: func(item *mappings.Item, _ *mappings.Live) {
					item.Warn("the picture itself is not exported, so a rebuild needs its file or url")
				},
				Rules: mappings.Rules{"metadata": {mappings.From("meta"), mappings.JSONEncoded}},
			},
			{
				Name: "cloudflare_image_variant",
				// The listing is a map, by id.
				Endpoint: discover.Endpoint{List: images + "/variants", Items: "variants.@values"},
				// In 5.22.0, it looks for the id outside the answer's "variant" wrapper.
				BrokenImporter: "the provider loses a variant's id on import, and then cannot read it",
			},
			{
				Name:     "cloudflare_stream_live_input",
				Endpoint: discover.Endpoint{List: stream + "/live_inputs", ID: "uid", Items: "liveInputs"},
				ImportID: importID("{account_id}/{uid}"),
				Key:      mappings.Fields("meta.name"),
			},
			{
				Name:     "cloudflare_stream_webhook",
				Endpoint: single(stream + "/webhook"),
				Rules:    mappings.Rules{"notification_url": {mappings.Secret}},
			},
			byUID("cloudflare_stream_watermark", stream+"/watermarks"),
			byUID("cloudflare_calls_sfu_app", accounts+"/calls/apps"),
			byUID("cloudflare_calls_turn_app", accounts+"/calls/turn_keys"),
			{
				Name: "cloudflare_moq_relay",
				Endpoint: discover.Endpoint{
					List: accounts + "/moq/relays?asc=true", Get: accounts + "/moq/relays/{id}", ID: "uid",
					Detail: true,
					After:  discover.After{Parameter: "created_after", Field: "created"},
				},
				Permissions: []string{"MoQ Read"},
				// A relay's token travels in its URL.
				Rules: mappings.Rules{"config.upstreams.upstreams.url": {mappings.Secret}},
			},
		},
		unsupported: map[string]string{
			"cloudflare_stream_key": "its importer takes only an account's id, which names no one key",
		},
	}
}

func byUID(name, path string) *mappings.Type {
	return &mappings.Type{Name: name, Endpoint: knownBy("uid", listed(path)), ImportID: importID("{account_id}/{uid}")}
}
