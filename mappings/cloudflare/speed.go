package cloudflare

import (
	"net/url"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// usualTestRegion is the only region in which the provider looks for a schedule.
const usualTestRegion = "us-central1"

func speedArea() area {
	return area{file: "speed", types: []*mappings.Type{
		{
			Name: "cloudflare_observatory_scheduled_test",
			// A page is listed once for each region that it was tested from.
			Endpoint: discover.Endpoint{List: zones + "/speed_api/pages", ID: "[url,region.value]"},
			ImportID: scheduleImportID,
			Key:      mappings.Fields("url", "region.value"),
			Skip:     mappings.FirstOf(offWithout("scheduleFrequency"), skipDistantSchedule),
			Reshape:  reshapeSchedule,
			Rules:    mappings.Rules{"url": {mappings.From("url")}},
		},
		{
			Name:     "cloudflare_google_tag_gateway",
			Endpoint: single(zones + "/settings/google-tag-gateway/config"),
			Skip:     offWithout("measurementId"),
		},
	}}
}

func skipDistantSchedule(live *mappings.Live) mappings.Skip {
	if live.Body.Text("region.value") != usualTestRegion {
		return mappings.Unimportable.Because("the provider can import only schedules in " + usualTestRegion)
	}
	return mappings.Skip{}
}

// reshapeSchedule makes a schedule of a tested page. The provider puts the URL in a path as it stands.
func reshapeSchedule(live *mappings.Live) {
	live.Body["url"] = model.String(url.PathEscape(live.Body.Text("url")))
	live.Body["frequency"] = live.Body["scheduleFrequency"]
	live.Body["region"] = live.Body.At("region.value")
}

// scheduleImportID keeps a page's schedules in other regions apart from the one that can be imported.
func scheduleImportID(attributes model.Object) string {
	if region := attributes.Text("region"); region != "" && region != usualTestRegion {
		return importID("{zone_id}/{url}/{region}")(attributes)
	}
	return importID("{zone_id}/{url}")(attributes)
}
