package cloudflare

import "github.com/import-infra/import-infra/mappings"

func queuesArea() area {
	return area{file: "queues", types: []*mappings.Type{
		{
			Name:        "cloudflare_queue",
			Endpoint:    knownBy("queue_id", listed(accounts+"/queues")),
			Permissions: []string{"Queues Read"},
			Key:         mappings.Fields("queue_name"),
			Rules:       mappings.Rules{"settings": {mappings.Offer}},
		},
		{
			Name:     "cloudflare_queue_consumer",
			Parent:   "cloudflare_queue",
			Endpoint: knownBy("consumer_id", listed(accounts+"/queues/{parent}/consumers")),
			Set:      map[string]string{"queue_id": "{parent}"},
			ImportID: importID("{account_id}/{queue_id}/{consumer_id}"),
			Key:      mappings.Fields("type", "script_name", "script"),
		},
	}}
}
