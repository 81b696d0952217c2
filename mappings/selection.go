package mappings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/import-infra/import-infra/discover"
)

// Selection is the types that a run reads.
type Selection struct {
	Types []*Type
	// Named holds the types that were asked for by their exact names.
	Named map[string]bool
}

// Has reports whether the selection takes in a type.
func (s Selection) Has(name string) bool {
	return slices.ContainsFunc(s.Types, func(t *Type) bool { return t.Name == name })
}

// Within returns the selection without the types that a scope does not want.
func (s Selection) Within(scope discover.Scope) (Selection, error) {
	within := Selection{Named: s.Named}
	for _, t := range s.Types {
		if t.Wanted == nil || t.Wanted(scope) {
			within.Types = append(within.Types, t)
		} else if s.Named[t.Name] {
			return within, fmt.Errorf("the scope takes in no %s; widen it, or drop that --type", t.Name)
		}
	}
	if len(within.Types) == 0 && len(s.Types) > 0 {
		return within, errors.New("the scope takes in none of the types to be read; widen it, or drop --type")
	}
	return within, nil
}

// Select resolves the patterns of --type and --exclude-type. With none to
// include, it takes every type. An opt-in type needs its exact name.
func (c *Catalog) Select(include, exclude []string) (Selection, error) {
	selection := Selection{Named: map[string]bool{}}
	included, err := c.Matching(include)
	if err != nil {
		return selection, err
	}
	excluded, err := c.matching(exclude, true)
	if err != nil {
		return selection, err
	}
	for _, t := range c.Types {
		named := slices.ContainsFunc(include, func(pattern string) bool { return c.fullName(pattern) == t.Name })
		if !excluded[t.Name] && (named || !t.OptIn && (len(include) == 0 || included[t.Name])) {
			selection.Types = append(selection.Types, t)
			selection.Named[t.Name] = named
		}
	}
	if len(selection.Types) == 0 {
		return selection, fmt.Errorf("--type and --exclude-type leave no type to read; `import-infra types` lists them")
	}
	return selection, nil
}

// Matching returns the declared types that patterns match. A pattern is a glob,
// with or without the provider's prefix, and must match something.
func (c *Catalog) Matching(patterns []string) (map[string]bool, error) {
	return c.matching(patterns, false)
}

func (c *Catalog) matching(patterns []string, undeclaredToo bool) (map[string]bool, error) {
	matched := map[string]bool{}
	for _, pattern := range patterns {
		glob := Glob(c.fullName(pattern))
		found := false
		for name := range c.Table.Resources {
			if (undeclaredToo || c.Type(name) != nil) && glob.MatchString(name) {
				matched[name] = true
				found = true
			}
		}
		if !found {
			return nil, c.unknownType(pattern)
		}
	}
	return matched, nil
}

func (c *Catalog) fullName(pattern string) string {
	return c.Prefix + "_" + c.Short(strings.ToLower(strings.TrimSpace(pattern)))
}

func (c *Catalog) unknownType(pattern string) error {
	name := c.fullName(pattern)
	if row, err := c.support(name); err == nil {
		return fmt.Errorf("%s is not supported: %s; `import-infra types` lists the types that are", name, row.Reason)
	}
	if closest := c.closest(name); closest != "" {
		return fmt.Errorf("unknown type %q: did you mean %s?", pattern, closest)
	}
	return fmt.Errorf("unknown type %q; `import-infra types` lists them", pattern)
}

// closest finds the type that a name once meant, or that it is a misspelling of.
func (c *Catalog) closest(name string) string {
	const likeEnough = 0.6
	best, bestScore := "", likeEnough
	for _, t := range c.Types {
		if slices.ContainsFunc(t.Aliases, func(alias Alias) bool { return alias.Type == name }) {
			return t.Name
		}
		if score := levenshtein.Similarity(c.Short(name), c.Short(t.Name), nil); score > bestScore {
			best, bestScore = t.Name, score
		}
	}
	return best
}

// Glob compiles a pattern in which "*" is any run of characters, slashes
// included, and "?" is any one, unless a backslash stands before them. Everything else stands for itself.
func Glob(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	wildcards := strings.NewReplacer(`\\\*`, `\*`, `\\\?`, `\?`, `\*`, ".*", `\?`, ".")
	return regexp.MustCompile("(?s)^" + wildcards.Replace(quoted) + "$")
}

// QuoteGlob returns the pattern that matches only a key, which never holds a backslash.
func QuoteGlob(key string) string { return strings.NewReplacer("*", `\*`, "?", `\?`).Replace(key) }
