package cloudflare

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file picks out what decides access or traffic, and what the provider cannot hold.

// ownPolicies is the member of an application's watched values that holds the policies which only it uses.
const ownPolicies = "own_policies"

// selectorNames gives the provider's names for the selectors that the API spells in another way.
var selectorNames = map[string]string{"azureAD": "azure_ad", "github-organization": "github_organization"}

func declareWatched(t *mappings.Type, known attributeTable) {
	switch t.Name {
	case accessApplicationType:
		t.Drift.Watched = watchApplication
		t.Drift.WatchedInState = writtenPolicies
	case "cloudflare_zero_trust_access_policy", accessGroupType:
		t.Drift.Watched = watchUnknownFields(known, accessRuleSides...)
	case "cloudflare_ruleset":
		t.Drift.Watched = watchUnknownFields(known, "rules.action_parameters", "rules.ratelimit")
	case "cloudflare_zero_trust_gateway_policy":
		t.Drift.Watched = watchUnknownFields(known, "rule_settings")
	}
}

// watchApplication takes the policies of which an import keeps only the id, and the
// attributes that the provider refuses on the application's kind.
func watchApplication(live *mappings.Live) model.Object {
	policies := slices.DeleteFunc(live.Body.Objects("policies"), func(policy model.Object) bool {
		return policy.Flag("reusable") || policy["decision"] == nil
	})
	watched := model.Object{ownPolicies: policiesByName(policies)}
	for field, kinds := range settableOn {
		if !slices.Contains(kinds, live.Body.Text("type")) && !model.IsZero(live.Body[field]) {
			watched[field] = model.WithoutNulls(live.Body[field])
		}
	}
	return watched
}

// writtenPolicies takes the policies that a hand-written resource has spelt out.
func writtenPolicies(application model.Object) model.Object {
	policies := slices.DeleteFunc(application.Objects("policies"), func(policy model.Object) bool {
		return policy["decision"] == nil
	})
	if len(policies) == 0 {
		return nil
	}
	return model.Object{ownPolicies: policiesByName(policies)}
}

func policiesByName(policies []model.Object) model.Object {
	named := model.Object{}
	names := model.Names{}
	for _, policy := range policies {
		rules := model.Object{"decision": policy["decision"]}
		for _, side := range accessRuleSides {
			for _, selector := range policy.Objects(side) {
				rules[side] = append(rules.List(side), withProvidersNames(selector))
			}
		}
		named[names.Claim(cmp.Or(policy.Text("name"), "unnamed"))] = rules
	}
	return named
}

func withProvidersNames(selector model.Object) model.Value {
	renamed := model.Object{}
	for name, value := range selector {
		renamed[cmp.Or(selectorNames[name], name)] = value
	}
	return model.WithoutNulls(renamed)
}

// watchUnknownFields takes the fields of the objects at some dotted paths for which the schema has no attribute.
func watchUnknownFields(known attributeTable, paths ...string) func(*mappings.Live) model.Object {
	return func(live *mappings.Live) model.Object {
		watched := model.Object{}
		for _, path := range paths {
			for _, object := range objectsAt(live.Body, model.PathTo(path)) {
				for _, name := range object.Keys() {
					field := path + "." + cmp.Or(selectorNames[name], name)
					if known()[field] == nil && object[name] != nil && name != "version" {
						unknown, _ := watched[field].(model.List)
						watched[field] = append(unknown, model.WithoutNulls(object[name]))
					}
				}
			}
		}
		return watched
	}
}

// objectsAt follows a path through objects, and through each element of the lists on its way.
func objectsAt(v model.Value, path model.Path) []model.Object {
	switch v := v.(type) {
	case model.List:
		var objects []model.Object
		for _, element := range v {
			objects = append(objects, objectsAt(element, path)...)
		}
		return objects
	case model.Object:
		if len(path) == 0 {
			return []model.Object{v}
		}
		return objectsAt(v[path[0].Name], path[1:])
	}
	return nil
}

// alertOnDevelopmentMode reports the one passing setting that changes how a zone is served.
func alertOnDevelopmentMode(setting *mappings.Item) string {
	if setting.ObjectID == "development_mode" && setting.Values.Text("value") == "on" {
		return "development mode is on, so the cache is bypassed"
	}
	return ""
}
