package cloudflare

import (
	"cmp"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	r2Buckets          = accounts + "/r2/buckets"
	jurisdictionHeader = "cf-r2-jurisdiction"

	codeNoCORS          = 10059
	codeNoNotifications = 11015
)

func r2Area() area {
	const bucket = r2Buckets + "/{parent}"
	return area{file: "r2", types: []*mappings.Type{
		{
			Name: "cloudflare_r2_bucket",
			Endpoint: discover.Endpoint{
				List: r2Buckets, Get: r2Buckets + "/{id}", ID: "name", Items: "buckets", PerPage: 1000, Detail: true,
				Variants: discover.Variants{Field: "jurisdiction", Values: []string{"default", "eu", "fedramp", "us"}},
				Headers:  map[string]string{jurisdictionHeader: "{jurisdiction}"},
			},
			Permissions:    []string{"Workers R2 Storage Read"},
			ImportID:       bucketImportID,
			Key:            bucketKey,
			PreventDestroy: true,
			Rules: mappings.Rules{
				"jurisdiction": {mappings.ReadBack, mappings.Offer}, "storage_class": {mappings.Offer},
			},
		},
		{
			Name: "cloudflare_r2_data_catalog",
			Endpoint: discover.Endpoint{
				List: accounts + "/r2-catalog", Get: accounts + "/r2-catalog/{id}", ID: "bucket", Items: "warehouses",
			},
			Set:      map[string]string{"bucket_name": "{id}"},
			ImportID: importID("{account_id}/{bucket_name}"),
			Key:      mappings.Fields("bucket"),
			Skip:     skipOff.When("status", "inactive"),
			Rules:    mappings.Rules{"bucket_name": {refersToBucket}},
		},
		bucketSetting("cloudflare_r2_bucket_cors", discover.Endpoint{Get: bucket + "/cors", Absent: []int{codeNoCORS}},
			offWithout("rules")),
		bucketSetting("cloudflare_r2_bucket_lifecycle", single(bucket+"/lifecycle"), skipUsualLifecycle),
		bucketSetting("cloudflare_r2_bucket_lock", single(bucket+"/lock"), offWithout("rules")),
		bucketSetting("cloudflare_r2_bucket_sippy", single(bucket+"/sippy"), offWithout("enabled")),
		bucketSetting("cloudflare_r2_managed_domain", single(bucket+"/domains/managed"), offWithout("enabled")),
		bucketCollection("cloudflare_r2_custom_domain", "domain", "domain",
			discover.Endpoint{List: bucket + "/domains/custom", ID: "domain", Items: "domains"}),
		bucketCollection("cloudflare_r2_bucket_event_notification", "queue_id", "queueName", discover.Endpoint{
			List: accounts + "/event_notifications/r2/{parent}/configuration", ID: "queueId", Items: "queues",
			Absent: []int{codeNoNotifications},
		}),
	}}
}

// bucketImportID also serves a state of provider 4, which knows no jurisdictions.
func bucketImportID(attributes model.Object) string {
	return importID("{account_id}/{name}/")(attributes) + cmp.Or(attributes.Text("jurisdiction"), "default")
}

// bucketKey names the jurisdiction too, as each has names of its own.
func bucketKey(live *mappings.Live) string {
	return strings.TrimSuffix(mappings.Fields("name", "jurisdiction")(live), "/default")
}

// bucketSetting declares something that a bucket has one of.
func bucketSetting(name string, endpoint discover.Endpoint, skip func(*mappings.Live) mappings.Skip) *mappings.Type {
	endpoint.Headers = map[string]string{jurisdictionHeader: "{parent.jurisdiction}"}
	return &mappings.Type{
		Name: name, Parent: "cloudflare_r2_bucket", Endpoint: endpoint, Skip: skip,
		Set:      map[string]string{"bucket_name": "{parent}", "jurisdiction": "{parent.jurisdiction}"},
		ImportID: importID("{account_id}/{bucket_name}/{jurisdiction}"),
	}
}

// bucketCollection declares something that a bucket has many of, told apart by an attribute.
func bucketCollection(name, idAttribute, keyField string, endpoint discover.Endpoint) *mappings.Type {
	t := bucketSetting(name, endpoint, nil)
	t.Set[idAttribute] = "{id}"
	t.ImportID = importID("{account_id}/{bucket_name}/{jurisdiction}/{" + idAttribute + "}")
	t.Key = mappings.Fields(keyField)
	return t
}

func skipUsualLifecycle(live *mappings.Live) mappings.Skip {
	if rules := live.Body.Objects("rules"); len(rules) == 1 && rules[0].Text("id") == "Default Multipart Abort Rule" {
		return mappings.Unowned.Because("only the rule that every bucket starts with")
	}
	return offWithout("rules")(live)
}
