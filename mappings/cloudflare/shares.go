package cloudflare

import (
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func sharesArea() area {
	const inline = "cloudflare_share owns the same objects, and requires them inline"
	return area{
		file: "shares",
		types: []*mappings.Type{{
			Name: "cloudflare_share",
			Endpoint: discover.Endpoint{
				List: accounts + "/shares?kind=sent", Get: accounts + "/shares/{id}",
				Parts: []discover.Part{
					{Field: "recipients", From: discover.Endpoint{List: accounts + "/shares/{parent}/recipients"}},
					{Field: "resources", From: discover.Endpoint{List: accounts + "/shares/{parent}/resources"}},
				},
			},
			Permissions: []string{"Resource Sharing Read"},
			Plain:       true,
			Skip: mappings.FirstOf(
				mappings.Deleted.Because("the share is deleted").When("status", "deleting", "deleted"),
				mappings.Unowned.Because("shared by another account").When("kind", "received"),
			),
			Reshape: reshapeShare,
			Adjust:  settleSharedResources,
			Rules: mappings.Rules{
				// The API leaves resources out unless it is asked for them, and the provider does not ask.
				"resources":                     {mappings.NotReadBack},
				"resources.resource_account_id": {mappings.Refers("cloudflare_account")},
				"resources.resource_id": {mappings.Refers("cloudflare_ruleset"),
					mappings.Refers("cloudflare_zero_trust_gateway_policy")},
			},
		}},
		unsupported: map[string]string{"cloudflare_share_recipient": inline, "cloudflare_share_resource": inline},
	}
}

// reshapeShare writes recipients as they are asked for, less those that have left.
func reshapeShare(live *mappings.Live) {
	share := live.Body
	recipients := model.List{}
	for _, recipient := range share.Objects("recipients") {
		if status := recipient.Text("association_status"); status != "disassociating" && status != "disassociated" {
			recipients = append(recipients, model.Object{"recipient_account_id": recipient["account_id"]})
		}
	}
	if share.Text("target_type") == "organization" {
		recipients = model.List{model.Object{"organization_id": share["organization_id"]}}
	}
	sortByFields(recipients, "recipient_account_id")
	share["recipients"] = recipients
}

// settleSharedResources drops the resources that have left the share, and orders the rest.
func settleSharedResources(item *mappings.Item, live *mappings.Live) {
	written := item.Attributes.List("resources")
	kept := model.List{}
	for i, resource := range live.Body.Objects("resources") {
		if status := resource.Text("status"); status != "deleting" && status != "deleted" {
			kept = append(kept, written[i])
		}
	}
	sortByFields(kept, "resource_type", "resource_id")
	item.Attributes["resources"] = kept
}
