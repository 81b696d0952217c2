package cloudflare

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// developerAreas are the products that run code and store data, and the account's own affairs.
func developerAreas() []area {
	return []area{
		accountArea(), membersArea(), tokensArea(), sharesArea(), notificationsArea(), webAnalyticsArea(),
		workersArea(), snippetsArea(), pagesArea(), flagshipArea(), secretsStoreArea(),
		kvArea(), r2Area(), databasesArea(), queuesArea(), pipelinesArea(),
		aiArea(), mediaArea(), magicArea(), addressingArea(), scannerArea(), cloudforceArea(),
	}
}

// References to the objects that other products know by name.
var (
	refersToScript = mappings.RefersBy("cloudflare_workers_script", "script_name")
	refersToBucket = mappings.RefersBy("cloudflare_r2_bucket", "name")
	refersToQueue  = mappings.RefersBy("cloudflare_queue", "queue_name")
)

// markWithheld puts a mask where a secret is known to exist although the API
// returns nothing. It suits the secrets that only some objects of a type have.
func markWithheld(owner model.Object, field string) {
	if model.IsEmpty(owner[field]) {
		owner[field] = model.String("********")
	}
}
