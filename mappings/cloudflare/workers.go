package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
)

const workerScripts = accounts + "/workers/scripts"

func workersArea() area {
	const ownedByScript = "cloudflare_workers_script owns the same Worker"
	return area{
		file: "workers",
		types: []*mappings.Type{
			workerScript(),
			{
				Name:     "cloudflare_workers_route",
				Endpoint: listed(zones + "/workers/routes"),
				Aliases:  formerly("cloudflare_worker_route"),
				Key:      mappings.Fields("pattern"),
				Rules:    mappings.Rules{"script": {mappings.Offer, refersToScript}},
			},
			{
				Name:     "cloudflare_workers_cron_trigger",
				Parent:   "cloudflare_workers_script",
				Endpoint: single(workerScripts + "/{parent}/schedules"),
				Aliases:  formerly("cloudflare_worker_cron_trigger"),
				Set:      map[string]string{"script_name": "{parent}"},
				Skip:     offWithout("schedules"),
				Rules:    mappings.Rules{"script_name": {refersToScript}},
			},
			{
				Name:     "cloudflare_workers_script_subdomain",
				Parent:   "cloudflare_workers_script",
				Endpoint: single(workerScripts + "/{parent}/subdomain"),
				Aliases:  []mappings.Alias{{Type: "cloudflare_worker", ImportID: importID("{account_id}/{name}")}},
				Set:      map[string]string{"script_name": "{parent}"},
				Skip:     skipClosedSubdomain,
				Rules:    mappings.Rules{"script_name": {refersToScript}},
			},
			{
				Name:     "cloudflare_workers_custom_domain",
				Endpoint: listed(accounts + "/workers/domains"),
				Aliases:  formerly("cloudflare_worker_domain", "cloudflare_workers_domain"),
				Key:      mappings.Fields("hostname"),
				Order:    []string{"hostname", "service"},
				Rules: mappings.Rules{
					"service":   {refersToScript},
					"zone_id":   {mappings.Refers("cloudflare_zone")},
					"zone_name": {mappings.RefersBy("cloudflare_zone", "name")},
				},
			},
			{
				Name:        "cloudflare_workers_for_platforms_dispatch_namespace",
				Endpoint:    knownBy("namespace_name", listed(accounts+"/workers/dispatch/namespaces")),
				Permissions: []string{"Workers Scripts Read"},
				Aliases: []mappings.Alias{
					{Type: "cloudflare_workers_for_platforms_namespace", ImportID: importID("{account_id}/{name}")},
				},
				Key:   mappings.Fields("namespace_name"),
				Rules: mappings.Rules{"name": {mappings.From("namespace_name")}},
			},
			{
				Name:        "cloudflare_workflow",
				Endpoint:    knownBy("name", inPagesOf(100, accounts+"/workflows")),
				Permissions: []string{"Workers Scripts Read"},
				Set:         map[string]string{"workflow_name": "{id}"},
				ImportID:    importID("{account_id}/{workflow_name}"),
				Rules:       mappings.Rules{"script_name": {refersToScript}},
			},
		},
		unsupported: map[string]string{
			"cloudflare_worker":             ownedByScript,
			"cloudflare_worker_version":     ownedByScript + ", and makes a version at each upload",
			"cloudflare_workers_deployment": ownedByScript + ", and deploys at each upload",
		},
	}
}

func skipClosedSubdomain(live *mappings.Live) mappings.Skip {
	if live.Body.Flag("enabled") || live.Body.Flag("previews_enabled") {
		return mappings.Skip{}
	}
	return skipOff
}
