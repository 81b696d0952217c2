package cloudflare

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The beginnings of paths. The one that an endpoint uses says where its type lives.
const (
	zones           = "/zones/{root}"
	accounts        = "/accounts/{root}"
	zonesOrAccounts = "/{kind}s/{root}"
)

// listed is the endpoint of a collection whose list entries are whole objects.
func listed(path string) discover.Endpoint {
	base, _, _ := strings.Cut(path, "?")
	return discover.Endpoint{List: path, Get: base + "/{id}"}
}

// detailed is the endpoint of a collection whose objects must each be read.
func detailed(path string) discover.Endpoint {
	endpoint := listed(path)
	endpoint.Detail = true
	return endpoint
}

// single is the endpoint of what a zone, an account or a parent has one of.
func single(path string) discover.Endpoint { return discover.Endpoint{Get: path} }

// applyConventions fills in what a declaration leaves unsaid:
//   - Roots, from the beginning of the path;
//   - zone_id or account_id, as a reference to the root (Set one to "" if the type lacks it);
//   - a reference to the parent from the attribute that is Set to "{parent}";
//   - the import id: the root, the parent, and for a collection the object's id;
//   - a collection's key: the object's name.
func applyConventions(t *mappings.Type) {
	if t.Roots == nil {
		t.Roots = rootsOf(cmp.Or(t.Endpoint.List, t.Endpoint.Get))
	}
	t.Set = withRoot(t.Set, t.Roots)
	t.Rules = withLinks(t)
	isCollection := t.Endpoint.List != "" || t.Endpoint.Known != nil
	if t.ImportID == nil {
		t.ImportID = importID(usualImportID(t, isCollection))
	}
	if t.Key == nil && isCollection {
		t.Key = mappings.Fields("name")
	}
}

func rootsOf(path string) []string {
	switch {
	case strings.HasPrefix(path, zones):
		return []string{inZone}
	case strings.HasPrefix(path, accounts):
		return []string{inAccount}
	case strings.HasPrefix(path, zonesOrAccounts):
		return []string{inZone, inAccount}
	}
	return nil
}

func withRoot(declared map[string]string, roots []string) map[string]string {
	set := map[string]string{}
	for _, kind := range roots {
		set[kind+"_id"] = "{root:" + kind + "}"
	}
	maps.Copy(set, declared)
	maps.DeleteFunc(set, func(_, template string) bool { return template == "" })
	return set
}

func withLinks(t *mappings.Type) mappings.Rules {
	rules := mappings.Rules{}
	for attribute, template := range t.Set {
		switch template {
		case "{root:zone}":
			rules[attribute] = []mappings.Rule{mappings.Refers("cloudflare_zone")}
		case "{root:account}", "{owner}":
			rules[attribute] = []mappings.Rule{mappings.Refers("cloudflare_account")}
		case "{parent}":
			rules[attribute] = []mappings.Rule{mappings.Refers(t.Parent)}
		}
	}
	maps.Copy(rules, t.Rules)
	return rules
}

func usualImportID(t *mappings.Type, isCollection bool) string {
	template := "{scope}"
	if len(t.Roots) == 1 {
		template = "{" + t.Roots[0] + "_id}"
	}
	for _, attribute := range slices.Sorted(maps.Keys(t.Set)) {
		if t.Set[attribute] == "{parent}" {
			template += "/{" + attribute + "}"
		}
	}
	if isCollection {
		template += "/{id}"
	}
	return template
}

var (
	importPlaceholder = regexp.MustCompile(`\{[a-z0-9_.]+\}`)
	// The provider splits an import id on slashes, and percent-decodes each part.
	importEscaper = strings.NewReplacer("%", "%25", "/", "%2F")
)

// importID builds import ids from a template of attribute names. {scope} is
// "zones/ID" or "accounts/ID", for a type that lives in either.
func importID(template string) func(model.Object) string {
	return func(attributes model.Object) string {
		return importPlaceholder.ReplaceAllStringFunc(template, func(placeholder string) string {
			if placeholder != "{scope}" {
				return importEscaper.Replace(attributes.Text(strings.Trim(placeholder, "{}")))
			}
			if zone := attributes.Text("zone_id"); zone != "" {
				return "zones/" + zone
			}
			return "accounts/" + attributes.Text("account_id")
		})
	}
}

// formerly lists a type's names in version 4 of the provider.
func formerly(names ...string) []mappings.Alias {
	aliases := make([]mappings.Alias, len(names))
	for i, name := range names {
		aliases[i].Type = name
	}
	return aliases
}

// Shared reasons to skip.
var (
	skipOff    = mappings.Unowned.Because("the feature is off")
	skipLocked = func(live *mappings.Live) mappings.Skip {
		if live.Body["editable"] == model.Bool(false) {
			return mappings.Unowned.Because("the plan does not allow changing it")
		}
		return mappings.Skip{}
	}
)
