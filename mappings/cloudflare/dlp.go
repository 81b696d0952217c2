package cloudflare

import (
	"maps"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	dlpGroupType = "cloudflare_zero_trust_dlp_sensitivity_group"
	dlpLevelType = "cloudflare_zero_trust_dlp_sensitivity_level"
	dlpTagType   = "cloudflare_zero_trust_dlp_data_tag"
)

var entryInExpression = regexp.MustCompile(`\b([0-9a-f]{8}-[0-9a-f-]{27})\b`)

func dlpArea() area {
	return area{
		file:  "dlp",
		types: slices.Concat(dlpDetectionTypes(), dlpLabelTypes()),
		unsupported: map[string]string{
			"cloudflare_zero_trust_dlp_predefined_entry": "cloudflare_zero_trust_dlp_predefined_profile owns the " +
				"same objects, through enabled_entries",
		},
	}
}

// dlpDetectionTypes say what to look for. Profiles of every kind share one listing, and so do entries.
func dlpDetectionTypes() []*mappings.Type {
	uploaded := []string{"document_fingerprint", "exact_data", "word_list"}
	return []*mappings.Type{
		{
			Name: dlpProfileType,
			Endpoint: discover.Endpoint{
				List: accounts + "/dlp/profiles", Get: accounts + "/dlp/profiles/custom/{id}",
				Except: dlpKinds("predefined"),
			},
			Aliases: formerly("cloudflare_dlp_profile", "cloudflare_zero_trust_dlp_profile"),
			Plain:   true,
			Skip:    mappings.Unowned.Because("made by an integration").When("type", "integration"),
			Reshape: reshapeSharedEntries,
			Rules: mappings.Rules{
				"context_awareness":           {mappings.ReadBack},
				"data_classes":                {mappings.Refers("cloudflare_zero_trust_dlp_data_class")},
				"data_tags":                   {mappings.Refers(dlpTagType)},
				"entries":                     {mappings.Omit}, // each is a resource of its own
				"sensitivity_levels.group_id": {mappings.Refers(dlpGroupType)},
				"sensitivity_levels.level_id": {mappings.Refers(dlpLevelType)},
				"shared_entries.entry_id":     {mappings.Refers(dlpEntryType)},
			},
		},
		{
			Name: "cloudflare_zero_trust_dlp_predefined_profile",
			Endpoint: discover.Endpoint{
				List:   accounts + "/dlp/profiles",
				Except: dlpKinds("custom", "integration"),
				Parts: []discover.Part{
					{Field: "config", From: single(accounts + "/dlp/profiles/predefined/{parent}/config")},
				},
			},
			Set: map[string]string{"profile_id": "{id}"},
			Aliases: []mappings.Alias{
				{Type: "cloudflare_zero_trust_dlp_predefined_entry", ImportID: importID("{account_id}/{profile_id}")},
			},
			Plain:   true,
			Skip:    skipPredefinedProfile,
			Reshape: reshapePredefinedProfile,
		},
		{
			Name:     dlpEntryType,
			Endpoint: dlpEntriesExcept("predefined", "integration"),
			Aliases:  formerly("cloudflare_zero_trust_dlp_entry"),
			Skip: mappings.Unimportable.Because("the provider cannot import uploaded data").When("type",
				uploaded...),
			Rules: mappings.Rules{"profile_id": {mappings.Refers(dlpProfileType)}},
		},
		{
			Name:     "cloudflare_zero_trust_dlp_integration_entry",
			Endpoint: dlpEntriesExcept(append([]string{"custom", "predefined"}, uploaded...)...),
			Set:      map[string]string{"entry_id": "{id}"},
			Skip:     skipOtherEntry,
			Rules:    mappings.Rules{"entry_id": {mappings.ReadBack}},
		},
		{
			Name:     "cloudflare_zero_trust_dlp_dataset",
			Endpoint: listed(accounts + "/dlp/datasets"),
		},
		{
			Name:     "cloudflare_zero_trust_dlp_settings",
			Endpoint: single(accounts + "/dlp/settings"),
			Skip:     skipUsualDLPSettings,
		},
	}
}

func dlpKinds(kinds ...string) discover.Match { return discover.Match{Field: "type", Values: kinds} }

func dlpEntriesExcept(kinds ...string) discover.Endpoint {
	endpoint := listed(accounts + "/dlp/entries")
	endpoint.Except = dlpKinds(kinds...)
	return endpoint
}

// skipOtherEntry keeps a kind of entry that is newer than this code from having two owners.
func skipOtherEntry(live *mappings.Live) mappings.Skip {
	if live.Body.Text("type") != "integration" {
		return mappings.Unowned.Because("not an integration's entry")
	}
	return mappings.Skip{}
}

// reshapeSharedEntries gathers the entries that a profile uses and does not
// own. Older answers have them only among its entries.
func reshapeSharedEntries(live *mappings.Live) {
	var shared model.List
	for _, entry := range slices.Concat(live.Body.Objects("shared_entries"), live.Body.Objects("entries")) {
		if entry.Text("type") != "" && (entry.Text("type") != "custom" || entry.Text("profile_id") != live.ID) {
			shared = append(shared, model.Object{
				"entry_id": entry["id"], "entry_type": entry["type"], "enabled": entry["enabled"],
			})
		}
	}
	live.Body["shared_entries"] = shared
}

func skipPredefinedProfile(live *mappings.Live) mappings.Skip {
	isEnabled := func(entry model.Object) bool { return entry.Flag("enabled") }
	switch {
	case live.Body["config"] == nil:
		return mappings.Unowned.Because("Cloudflare offers no settings for it")
	case slices.ContainsFunc(live.Body.Objects("config.entries"), isEnabled):
		return mappings.Skip{}
	}
	return skipUnlessSet("config.enabled_entries", "config.allowed_match_count", "config.ocr_enabled")(live)
}

// reshapePredefinedProfile takes the answer that the provider reads in place of the listing's.
// The deprecated entries stay beside enabled_entries: without them an update is planned.
func reshapePredefinedProfile(live *mappings.Live) {
	config := live.Body.Object("config")
	clear(live.Body)
	maps.Copy(live.Body, config)
}

func skipUsualDLPSettings(live *mappings.Live) mappings.Skip {
	if masking := live.Body.Text("payload_logging.masking_level"); masking != "" && masking != "default" {
		return mappings.Skip{}
	}
	return skipUnlessSet("ai_context_analysis", "ocr", "payload_logging.public_key")(live)
}

// dlpLabelTypes classify what is found.
func dlpLabelTypes() []*mappings.Type {
	return []*mappings.Type{
		{
			Name:     "cloudflare_zero_trust_dlp_data_class",
			Endpoint: listed(accounts + "/dlp/data_classes"),
			Plain:    true,
			Rules: mappings.Rules{
				"data_tags":                   {mappings.Refers(dlpTagType)},
				"expression":                  {mappings.RefersWithin(entryInExpression, dlpEntryType, "id")},
				"sensitivity_levels.group_id": {mappings.Refers(dlpGroupType)},
				"sensitivity_levels.level_id": {mappings.Refers(dlpLevelType)},
			},
		},
		{
			Name:     "cloudflare_zero_trust_dlp_data_tag_category",
			Endpoint: listed(accounts + "/dlp/data_tag_categories"),
		},
		{
			Name:     dlpTagType,
			Parent:   "cloudflare_zero_trust_dlp_data_tag_category",
			Endpoint: listed(accounts + "/dlp/data_tag_categories/{parent}/data_tags"),
			Set:      map[string]string{"category_id": "{parent}"},
		},
		{
			Name:     dlpGroupType,
			Endpoint: listed(accounts + "/dlp/sensitivity_groups"),
		},
		{
			Name:     dlpLevelType,
			Parent:   dlpGroupType,
			Endpoint: listed(accounts + "/dlp/sensitivity_groups/{parent}/levels"),
			Set:      map[string]string{"sensitivity_group_id": "{parent}"},
		},
		{
			Name:     "cloudflare_zero_trust_dlp_sensitivity_level_order",
			Parent:   dlpGroupType,
			Endpoint: single(accounts + "/dlp/sensitivity_groups/{parent}/level_order"),
			Set:      map[string]string{"sensitivity_group_id": "{parent}"},
			Skip:     skipUnlessSet("level_ids"),
			Rules:    mappings.Rules{"level_ids": {mappings.Refers(dlpLevelType)}},
		},
	}
}
