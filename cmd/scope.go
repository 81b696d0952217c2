package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/providers"
)

// scopeFlags are the flags that say what to read. Each platform brings its own.
type scopeFlags struct {
	app      *app
	base     survey.Request
	values   map[string]*[]string
	switches map[string]*bool
	// lists holds the flags whose values are split at commas.
	lists map[string]bool
}

func addPlatformFlag(flags *pflag.FlagSet, target *string) {
	var names []string
	for _, platform := range providers.All() {
		names = append(names, platform.Name)
	}
	flags.StringVar(target, "platform", "", strings.Join(names, ", ")+" (default "+names[0]+")")
	allowSettings(flags, "", "platform")
}

func (a *app) addScopeFlags(flags *pflag.FlagSet) *scopeFlags {
	s := &scopeFlags{app: a, values: map[string]*[]string{}, switches: map[string]*bool{}, lists: map[string]bool{}}
	flags.SortFlags = false
	addPlatformFlag(flags, &s.base.Platform)
	for _, platform := range providers.All() {
		for _, flag := range platform.Flags {
			s.add(flags, platform.Name, flag)
		}
	}
	flags.StringSliceVar(&s.base.Types, "type", nil,
		"read only these types: globs, with or without the provider's prefix")
	flags.StringSliceVar(&s.base.ExcludeTypes, "exclude-type", nil, "leave these types out")
	flags.StringArrayVar(&s.base.Match, "match", nil, "take only objects whose key matches this glob")
	flags.StringArrayVar(&s.base.Exclude, "exclude", nil,
		"leave out objects whose key matches this `glob`; TYPE:GLOB and TYPE@ZONE:GLOB narrow it")
	flags.BoolVar(&s.base.IncludeOwned, "include-owned", false,
		"take what another controller owns too: records of external-dns, and ACME tokens")
	allowSettings(flags, "", "type", "exclude-type", "match", "exclude", "include-owned")
	return s
}

// withSources adds the flags that stand in for a live platform.
func (s *scopeFlags) withSources(flags *pflag.FlagSet) *scopeFlags {
	flags.StringVar(&s.base.Snapshot, "snapshot", "", "read this snapshot in place of the API")
	flags.BoolVar(&s.base.Demo, "demo", false, "read a built-in sample estate")
	allowSettings(flags, rootsGroup, "snapshot", "demo")
	return s
}

func (s *scopeFlags) add(flags *pflag.FlagSet, platform string, flag providers.Flag) {
	usage := platform + ": " + flag.Usage
	shared := flags.Lookup(flag.Name)
	switch {
	case shared != nil:
		shared.Usage += "; " + usage
		return
	case flag.Switch:
		s.switches[flag.Name] = flags.Bool(flag.Name, false, usage)
	default:
		s.values[flag.Name] = flags.StringArray(flag.Name, nil, usage)
		s.lists[flag.Name] = flag.List
	}
	allowSettings(flags, "", flag.Name)
	if flag.Root != "" {
		allowSettings(flags, rootsGroup, flag.Name)
	}
}

// request returns what the flags ask for.
func (s *scopeFlags) request() survey.Request {
	request := s.base
	request.NewExclude = request.Exclude
	request.Excludes = s.app.settings.Excludes
	request.Scope = discover.Scope{}
	for name, given := range s.values {
		values := *given
		if s.lists[name] {
			values = splitAtCommas(values)
		}
		if len(values) > 0 {
			request.Scope[name] = slices.Compact(slices.Sorted(slices.Values(values)))
		}
	}
	for name, on := range s.switches {
		if *on {
			request.Scope[name] = []string{"true"}
		}
	}
	return request
}

// splitAtCommas keeps an empty value, which is an error. pflag's own lists would drop
// it, and a script with an unset variable would then read more than it meant to.
func splitAtCommas(given []string) (values []string) {
	for _, text := range given {
		for value := range strings.SplitSeq(text, ",") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// choice is a flag's value that must be one of a few words.
type choice[T ~string] struct {
	target  *T
	allowed []T
}

// addChoice adds a flag whose default is the first of the allowed values.
func addChoice[T ~string](flags *pflag.FlagSet, target *T, name, usage string, allowed ...T) {
	*target = allowed[0]
	flags.Var(choice[T]{target, allowed}, name, usage)
}

func (c choice[T]) String() string { return string(*c.target) }

func (c choice[T]) Type() string {
	words := make([]string, len(c.allowed))
	for i, word := range c.allowed {
		words[i] = string(word)
	}
	return strings.Join(words, "|")
}

func (c choice[T]) Set(value string) error {
	if !slices.Contains(c.allowed, T(value)) {
		return fmt.Errorf("choose one of %s", c.Type())
	}
	*c.target = T(value)
	return nil
}
