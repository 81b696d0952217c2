package patch

import (
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// release is what a directory says of its provider's version, where that is not the mapped one.
type release struct {
	// version is the locked one, or else a constraint. It is "" if the mapped version will do.
	version      string
	mapped       string
	isOtherMajor bool
}

func (r *run) release() release {
	if r.provider == nil {
		r.provider = new(r.findRelease())
	}
	return *r.provider
}

func (r *run) findRelease() release {
	table := r.catalog.Table
	found := release{mapped: table.Version}
	constraints := []string{r.original.Locks[table.Source].Version}
	eachModule(r.original.Root, func(module *config.Module) {
		for name, requirement := range module.RequiredProviders {
			if module.ProviderSource(name) == table.Source {
				constraints = append(constraints, requirement.Version)
			}
		}
		for address := range module.Resources {
			if r.declaredType(address.Type) != address.Type { // only an earlier release has it
				found = release{version: "an earlier major release", mapped: table.Version, isOtherMajor: true}
			}
		}
	})
	for _, constraint := range constraints {
		if generate.ExcludesMajor(constraint, table.Version) {
			return release{version: constraint, mapped: table.Version, isOtherMajor: true}
		}
		if found.version == "" && generate.Excludes(constraint, table.Version) {
			found.version = constraint
		}
	}
	return found
}

func eachModule(module *config.Module, visit func(*config.Module)) {
	visit(module)
	for _, call := range module.Calls {
		if call.Module != nil {
			eachModule(call.Module, visit)
		}
	}
}

// declaredType returns the type of the objects that an earlier release writes under a name, or else the name.
func (r *run) declaredType(typeName string) string {
	if r.formerTypes == nil {
		r.formerTypes = map[string]string{}
		for _, t := range r.catalog.Types {
			if earlier := earlierWriter(t); earlier != nil {
				r.formerTypes[earlier.Type] = t.Name
			}
		}
	}
	if declared := r.formerTypes[typeName]; declared != "" {
		return declared
	}
	return typeName
}

// earlierWriter returns the translation that writes a type's objects for an earlier release, or nil.
func earlierWriter(t *mappings.Type) *mappings.Translation {
	all := t.Drift.Translations
	writes := func(translation mappings.Translation) bool { return translation.Write != nil }
	if i := slices.IndexFunc(all, writes); i >= 0 {
		return &all[i]
	}
	return nil
}

func (v release) String() string {
	return "the directory's provider is " + strings.TrimSpace(v.version)
}

// objectionToSetting keeps an attribute out of the code unless the state shows that the provider has it.
func (v release) objectionToSetting(resource *drift.Resource, path model.Path) string {
	if _, isKnown := resource.Attributes[path[0].Name]; isKnown || v.version == "" {
		return ""
	}
	return v.String() + ", whose state has no " + path[0].Name + "; " + v.mapped + " has"
}
