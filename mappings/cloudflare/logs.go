package cloudflare

import (
	"regexp"

	"github.com/import-infra/import-infra/mappings"
)

func logsArea() area {
	return area{file: "logs", types: []*mappings.Type{
		{
			Name:     "cloudflare_logpush_job",
			Endpoint: listed(zonesOrAccounts + "/logpush/jobs"),
			// The API's description asks for Logs Write even to list jobs. That is never
			// advised: a token that is refused leaves the type not read.
			Permissions: []string{"Logs Read"},
			Plain:       true,
			Key:         mappings.Fields("dataset", "name"),
			Skip: mappings.Unowned.Because("an Instant Logs session, which ends by itself").When("kind",
				"instant-logs"),
			Order: []string{"name", "dataset", "enabled", "destination_conf"},
			Rules: mappings.Rules{
				"dataset":          {mappings.Keep},
				"destination_conf": {mappings.SecretIf(secretInDestination)},
			},
		},
		{
			Name:     "cloudflare_logpull_retention",
			Endpoint: single(zones + "/logs/control/retention/flag"),
		},
	}}
}

var (
	bucketDestination = regexp.MustCompile(`^(?:s3|gs|r2)://[^?@]*(?:\?|$)`)
	publicParameters  = regexp.MustCompile(`^(?:(?:region|sse|endpoint)=[^&@]*(?:&|$))*`)
)

// secretInDestination shows only what is known to be public: a bucket, its path
// and its region. Other services take credentials anywhere in the URL, even in its path.
func secretInDestination(_, text string) (start, end int) {
	start = len(bucketDestination.FindString(text))
	if start > 0 {
		start += len(publicParameters.FindString(text[start:]))
	}
	return start, len(text)
}
