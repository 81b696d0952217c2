package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers"
)

// CheckScope refuses a flag of another platform, and a value that a flag does not take.
func CheckScope(platform *providers.Platform, scope discover.Scope) error {
	for _, name := range slices.Sorted(maps.Keys(scope)) {
		i := slices.IndexFunc(platform.Flags, func(flag providers.Flag) bool { return flag.Name == name })
		if i < 0 {
			return fmt.Errorf("--%s does not apply to %s; drop it, or choose another --platform", name, platform.Name)
		}
		for _, value := range scope[name] {
			if choices := platform.Flags[i].Choices; choices != nil && !slices.Contains(choices, value) {
				return fmt.Errorf("--%s must be one of %s, not %q", name, strings.Join(choices, ", "), value)
			}
			if strings.TrimSpace(value) == "" {
				return fmt.Errorf("--%s is empty; give it a value", name)
			}
		}
	}
	return nil
}

// RootKinds returns the kinds of root that a scope's flags select.
func RootKinds(platform *providers.Platform, scope discover.Scope) []string {
	var kinds []string
	for _, flag := range platform.Flags {
		if flag.Root != "" && len(scope[flag.Name]) > 0 && !slices.Contains(kinds, flag.Root) {
			kinds = append(kinds, flag.Root)
		}
	}
	return kinds
}

// Inherit completes a scope that selects no root from an earlier one.
func Inherit(platform *providers.Platform, scope, earlier discover.Scope) discover.Scope {
	if len(RootKinds(platform, scope)) > 0 {
		return scope
	}
	inherited := discover.Scope{}
	maps.Copy(inherited, earlier)
	maps.Copy(inherited, scope)
	return inherited
}

// Repeat completes a request from the one that made a directory. A request that
// selects roots, or a snapshot, takes over nothing but the platform. Any other adds
// its --exclude to the earlier ones, as taking an object back unasked would import it.
func Repeat(earlier, request Request) (Request, error) {
	platform, err := providers.Named(earlier.Platform)
	if err != nil {
		return request, err
	}
	if request.Platform != "" && !strings.EqualFold(request.Platform, platform.Name) {
		return request, fmt.Errorf("the directory holds %s, not %s; give each platform a directory of its own",
			platform.Name, request.Platform)
	}
	// Where no flag selects a root, naming the platform is the whole scope.
	selectsRoot := func(flag providers.Flag) bool { return flag.Root != "" }
	whole := request.Platform != "" && !slices.ContainsFunc(platform.Flags, selectsRoot)
	request.Platform = platform.Name
	if whole || len(RootKinds(platform, request.Scope)) > 0 || request.Snapshot != "" {
		return request, nil
	}
	request.Scope = Inherit(platform, request.Scope, earlier.Scope)
	request.Demo = request.Demo || earlier.Demo
	if request.Types == nil && request.ExcludeTypes == nil && request.Match == nil {
		request.Types, request.ExcludeTypes, request.Match = earlier.Types, earlier.ExcludeTypes, earlier.Match
	}
	request.Exclude = union(earlier.Exclude, request.Exclude)
	if request.Excludes == nil {
		request.Excludes = earlier.Excludes
	}
	request.IncludeOwned = request.IncludeOwned || earlier.IncludeOwned
	return request, nil
}
