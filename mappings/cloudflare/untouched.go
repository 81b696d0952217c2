package cloudflare

import (
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// factoryValues are what a new zone or account has, by type and dotted attribute,
// where that is neither zero nor off.
var factoryValues = map[string]map[string][]string{
	"cloudflare_bot_management": {
		"auto_update_model": {"true"}, "bm_cookie_enabled": {"true"},
		"sbfm_definitely_automated": {"allow"}, "sbfm_likely_automated": {"allow"}, "sbfm_verified_bots": {"allow"},
	},
	"cloudflare_url_normalization_settings": {"type": {"cloudflare"}, "scope": {"incoming"}},
}

// untouchedTest returns the test for a type whose objects every zone or account has unasked.
func untouchedTest(t *mappings.Type) func(*mappings.Item) bool {
	switch {
	case t.Name == "cloudflare_zone_setting":
		return func(item *mappings.Item) bool { return model.IsEmpty(item.Values["modified_on"]) }
	case t.Key != nil:
		return nil
	}
	return func(item *mappings.Item) bool { return isFactory(item.Chosen(), "", factoryValues[t.Name]) }
}

func isFactory(v model.Value, path string, factory map[string][]string) bool {
	switch v := v.(type) {
	case model.Object:
		if path != "" {
			path += "."
		}
		return !slices.ContainsFunc(v.Keys(), func(name string) bool { return !isFactory(v[name], path+name, factory) })
	case model.List:
		return !slices.ContainsFunc(v, func(element model.Value) bool { return !isFactory(element, path, factory) })
	}
	if known, listed := factory[path]; listed {
		return slices.Contains(known, model.Text(v)) || slices.Contains(known, "*")
	}
	return model.IsZero(v) || slices.Contains([]string{"off", "disabled", "none"}, model.Text(v))
}
