package cmd

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
)

func addOutputOptions(flags *pflag.FlagSet, o *workspace.Options) {
	addChoice(flags, &o.Layout, "layout", "a block for each collection, or for each object",
		mappings.ForEach, mappings.Flat)
	addChoice(flags, &o.Syntax, "syntax", "write .tf or .tf.json files", emit.HCL, emit.JSON)
	flags.StringVar(&o.Split, "split", "", `"zone" writes a root module for each zone, and one for the account`)
	flags.StringSliceVar(&o.IncludeReview, "include-review", nil,
		"write the held objects of these types too, although they will plan a change")
	flags.BoolVar(&o.NoSecrets, "no-secrets", false, "write no secret value to disk")
	flags.StringVar(&o.ProviderAlias, "provider-alias", "", "use this alias of the provider")
	flags.StringVar(&o.ProviderSource, "provider-source", "", "the provider's address, for a private registry")
	flags.StringVar(&o.ProviderVersion, "provider-version", "",
		"the provider's version constraint (default: the version that the mappings are for)")
	allowSettings(flags, "", "layout", "syntax", "split", "include-review", "no-secrets",
		"provider-alias", "provider-source", "provider-version")
}

// inheritOptions gives each option whose flag is unset the value that it had last time.
func inheritOptions(flags *pflag.FlagSet, o *workspace.Options, last workspace.Options) {
	inherit(flags, "layout", &o.Layout, last.Layout)
	inherit(flags, "syntax", &o.Syntax, last.Syntax)
	inherit(flags, "split", &o.Split, last.Split)
	inherit(flags, "include-review", &o.IncludeReview, last.IncludeReview)
	inherit(flags, "no-secrets", &o.NoSecrets, last.NoSecrets)
	inherit(flags, "provider-alias", &o.ProviderAlias, last.ProviderAlias)
	inherit(flags, "provider-source", &o.ProviderSource, last.ProviderSource)
	inherit(flags, "provider-version", &o.ProviderVersion, last.ProviderVersion)
	o.Keys = last.Keys
}

func inherit[T any](flags *pflag.FlagSet, name string, target *T, last T) {
	if !flags.Changed(name) {
		*target = last
	}
}

var (
	providerAddress   = regexp.MustCompile(`^([\w.:-]+/)?[\w-]+/[\w-]+$`)
	versionConstraint = regexp.MustCompile(`^(\s*(=|!=|>=?|<=?|~>)?\s*\d[\w.+-]*\s*(,|$))+$`)
)

func checkOptions(o workspace.Options) error {
	switch {
	case o.ProviderAlias != "" && !hclsyntax.ValidIdentifier(o.ProviderAlias):
		return fmt.Errorf("--provider-alias %q is not a name; use letters, digits and underscores", o.ProviderAlias)
	case o.ProviderSource != "" && !providerAddress.MatchString(o.ProviderSource):
		return fmt.Errorf("--provider-source %q is not an address; write it as HOST/NAMESPACE/NAME", o.ProviderSource)
	case o.ProviderVersion != "" && !versionConstraint.MatchString(o.ProviderVersion):
		return fmt.Errorf(`--provider-version %q is not a version constraint; write it as 5.22.0 or "~> 5.22"`,
			o.ProviderVersion)
	}
	return nil
}

// keyTemplates checks the settings file's key templates, and returns them by full type name.
func keyTemplates(catalog *mappings.Catalog, keys map[string]settings.Setting) (map[string]string, error) {
	templates := map[string]string{}
	for _, spelt := range slices.Sorted(maps.Keys(keys)) {
		setting := keys[spelt]
		types, err := catalog.Matching([]string{spelt})
		if err != nil {
			return nil, setting.Errorf("%w", err)
		}
		template := setting.Values[0]
		for name := range types {
			if unknown := catalog.UnknownInKey(catalog.Type(name), template); unknown != "" {
				return nil, setting.Errorf("%s has no attribute %q; use the names in the provider's documentation",
					name, unknown)
			}
			if !strings.Contains(template, "{") {
				return nil, setting.Errorf(
					`the key of %s is the same for every object; name an attribute, as in "{name}"`, name)
			}
			templates[name] = template
		}
	}
	return templates, nil
}
