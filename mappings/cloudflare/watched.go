package cloudflare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file picks out what decides access or traffic, and what the provider cannot hold.

// The members of an application's watched values for the policies which only it uses. The settings
// stand apart from the rules, as a resource that spells out its policies can hold only the rules.
const (
	ownPolicies       = "own_policies"
	ownPolicySettings = "own_policy_settings"
)

// policyBookkeeping are the fields of a policy that decide nothing, or that are compared in another place.
var policyBookkeeping = []string{
	"app_count", "created_at", "decision", "id", "name", "precedence", "reusable", "uid", "updated_at",
}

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
	watched := model.Object{
		ownPolicies:       byPolicyName(policies, rulesOfPolicy),
		ownPolicySettings: byPolicyName(policies, settingsOfPolicy),
	}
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
	return model.Object{ownPolicies: byPolicyName(policies, rulesOfPolicy)}
}

func byPolicyName(policies []model.Object, pick func(model.Object) model.Object) model.Object {
	named := model.Object{}
	names := model.Names{}
	for _, policy := range policies {
		name := names.Claim(cmp.Or(policy.Text("name"), "unnamed"))
		if picked := pick(policy); len(picked) > 0 {
			named[name] = picked
		}
	}
	return named
}

func rulesOfPolicy(policy model.Object) model.Object {
	rules := model.Object{"decision": policy["decision"]}
	for _, side := range accessRuleSides {
		for _, selector := range policy.Objects(side) {
			rules[side] = append(rules.List(side), withProvidersNames(selector))
		}
	}
	return rules
}

func settingsOfPolicy(policy model.Object) model.Object {
	settings := model.Object{}
	for name, value := range policy {
		isSetting := !slices.Contains(policyBookkeeping, name) && !slices.Contains(accessRuleSides, name)
		if isSetting && !model.IsZero(value) {
			settings[name] = model.WithoutNulls(value)
		}
	}
	return settings
}

// ownPolicy puts the rules and the settings of one of an application's own policies together again. It may be nil.
func ownPolicy(application model.Object, name string) model.Object {
	rules, _ := application.Object(ownPolicies)[name].(model.Object)
	settings, _ := application.Object(ownPolicySettings)[name].(model.Object)
	policy := maps.Clone(rules)
	if policy != nil {
		maps.Copy(policy, settings)
	}
	return policy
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
