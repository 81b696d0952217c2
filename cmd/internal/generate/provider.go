package generate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// provider declares the provider so that it fits in with the user's own declarations.
func (m *module) provider() model.Provider {
	options := m.job.Options
	provider := m.job.Survey.Catalog.Provider(m.job.Survey.Inventory)
	provider.Alias = options.ProviderAlias
	provider.Source = cmp.Or(options.ProviderSource, provider.Source)
	provider.Version = cmp.Or(options.ProviderVersion, provider.Version)
	requirements := m.code.own.RequiredProviders
	provider.Override = requirements != nil
	for _, name := range slices.Sorted(maps.Keys(requirements)) {
		source := "/" + strings.ToLower(requirements[name].Source)
		if name == provider.Name || strings.HasSuffix(source, "/"+provider.Source) {
			provider.Name = name
			provider.Required = true
			break
		}
	}
	provider.Configured = m.code.own.Providers[config.ProviderRef{Name: provider.Name, Alias: provider.Alias}] != nil
	return provider
}

// fitToProvider returns what amends an item for the provider block, if the user has written or edited that.
func (m *module) fitToProvider() func(*mappings.Item) {
	fit := m.job.Survey.Catalog.FitToProvider
	provider := m.provider()
	keepsEdit := m.code.hasEditedProvider && !m.job.Force
	if fit == nil || (!provider.Configured && !keepsEdit) {
		return func(*mappings.Item) {}
	}
	block := m.evaluated.root.Provider(config.ProviderRef{Name: provider.Name, Alias: provider.Alias})
	arguments, _ := model.FromCty(block.Body.Value()).(model.Object)
	return func(item *mappings.Item) { fit(arguments, item) }
}

// checkRequirement compares the version that the user's files require with the one that the output is made for.
func (m *module) checkRequirement() error {
	provider := m.provider()
	constraint := m.code.own.RequiredProviders[provider.Name].Version
	switch {
	case !provider.Required || !Excludes(constraint, provider.Version):
	case ExcludesMajor(constraint, provider.Version):
		return fmt.Errorf("%s requires %s at %q, which does not take configuration made for %s; "+
			"upgrade the provider there, or choose another --out and pass this directory's state with --state",
			m.path, provider.Name, constraint, provider.Version)
	default:
		m.report.warnf("the directory requires %s at %q, and this output was made for %s; "+
			"check it with `import-infra verify`", provider.Name, constraint, provider.Version)
	}
	return nil
}

// Excludes reports whether a constraint rules out a version. It is false if either does not parse.
func Excludes(constraint, mapped string) bool {
	allowed, err := version.NewConstraint(constraint)
	wanted, otherErr := version.NewVersion(mapped)
	return err == nil && otherErr == nil && !allowed.Check(wanted)
}

var versionNumber = regexp.MustCompile(`\d[\d.]*`)

// ExcludesMajor reports whether a constraint allows no release of a version's major version.
// It is false if either does not parse, which Terraform will report.
func ExcludesMajor(constraint, mapped string) bool {
	allowed, err := version.NewConstraint(constraint)
	wanted, otherErr := version.NewVersion(mapped)
	if err != nil || otherErr != nil {
		return false
	}
	// If a range holds any release of that major version, it holds one of these.
	major := wanted.Segments()[0]
	candidates := []string{mapped, fmt.Sprint(major), fmt.Sprint(major, ".999")}
	for _, bound := range versionNumber.FindAllString(constraint, -1) {
		candidates = append(candidates, bound, bound+".1")
	}
	return !slices.ContainsFunc(candidates, func(text string) bool {
		candidate, err := version.NewVersion(text)
		return err == nil && candidate.Segments()[0] == major && allowed.Check(candidate)
	})
}
