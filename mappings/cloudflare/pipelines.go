package cloudflare

import (
	"regexp"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	sinkInSQL   = regexp.MustCompile(`(?i)\binsert\s+into\s+"?(\w+)`)
	streamInSQL = regexp.MustCompile(`(?i)\b(?:from|join)\s+"?(\w+)`)
)

func pipelinesArea() area {
	const base = accounts + "/pipelines/v1"
	return area{file: "pipelines", types: []*mappings.Type{
		{
			Name:     "cloudflare_pipeline",
			Endpoint: listed(base + "/pipelines"),
			Plain:    true,
			Rules: mappings.Rules{"sql": {
				mappings.RefersWithin(sinkInSQL, "cloudflare_pipeline_sink", "name"),
				mappings.RefersWithin(streamInSQL, "cloudflare_pipeline_stream", "name"),
			}},
		},
		{
			Name:     "cloudflare_pipeline_sink",
			Endpoint: listed(base + "/sinks"),
			Plain:    true,
			Adjust:   ignoreSinkCredentials,
			Rules: mappings.Rules{
				"config.account_id": {mappings.Refers("cloudflare_account")}, "config.bucket": {refersToBucket},
			},
		},
		{
			Name:     "cloudflare_pipeline_stream",
			Endpoint: listed(base + "/streams"),
			Plain:    true,
		},
	}}
}

func ignoreSinkCredentials(item *mappings.Item, live *mappings.Live) {
	attribute := "config.credentials"
	if live.Body.Text("type") == "r2_data_catalog" {
		attribute = "config.token"
	}
	if item.Attributes["config"] != nil {
		item.Ignore(model.PathTo(attribute),
			"The API does not reveal this. Supply it before any edit: every edit replaces the sink.")
	}
}
