package drift

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

// Rule is an ignore rule, ready to match. A part that it leaves out matches anything.
type Rule struct {
	settings.Ignore
	types                       map[string]bool
	zone, key, attribute, value *regexp.Regexp
}

// CompileRules checks ignore rules against a catalog, and against the types
// that a state holds. Those for another platform's types are left out.
func CompileRules(catalog *mappings.Catalog, written []settings.Ignore, held ...string) ([]Rule, error) {
	var rules []Rule
	for _, ignore := range written {
		isAnothers := func(p *providers.Platform) bool {
			return p.Name != catalog.Prefix && strings.HasPrefix(ignore.Type, p.Name+"_")
		}
		inState := matching(ignore.Type, held)
		lacksPlatform := len(catalog.Types) == 0 && ignore.Type != ""
		if len(inState) == 0 && (lacksPlatform || slices.ContainsFunc(providers.All(), isAnothers)) {
			continue
		}
		if ignore.Status != "" && !slices.Contains(statuses, Status(ignore.Status)) {
			return nil, ignore.At.Errorf("status must be changed, missing, unmanaged or unknown, not %q", ignore.Status)
		}
		types, err := typesOf(catalog, ignore.Type)
		if len(inState) > 0 {
			maps.Copy(inState, types)
			types = inState
		} else if err != nil {
			return nil, ignore.At.Errorf("%w", err)
		}
		rules = append(rules, Rule{
			Ignore:    ignore,
			types:     types,
			zone:      optionalGlob(strings.ToLower(ignore.Zone)),
			key:       optionalGlob(ignore.Key),
			attribute: optionalGlob(ignore.Attribute),
			value:     optionalGlob(ignore.Value),
		})
	}
	return rules, nil
}

// matching returns the names that a glob matches.
func matching(pattern string, names []string) map[string]bool {
	glob := mappings.Glob(pattern)
	found := map[string]bool{}
	for _, name := range names {
		if glob.MatchString(name) {
			found[name] = true
		}
	}
	return found
}

// typesOf returns the types that a pattern matches: declared ones, or else one that only a state can have.
func typesOf(catalog *mappings.Catalog, pattern string) (map[string]bool, error) {
	if pattern == "" {
		return nil, nil
	}
	types, err := catalog.Matching([]string{pattern})
	name := catalog.Prefix + "_" + catalog.Short(pattern)
	if err != nil && (catalog.Table.Resources[name] != nil || len(catalog.Claims(name, nil)) > 0) {
		return map[string]bool{name: true}, nil
	}
	return types, err
}

func optionalGlob(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	return mappings.Glob(pattern)
}

// expired reports whether the rule's last day, in UTC, is over.
func (r Rule) expired(now time.Time) bool {
	return !r.Expires.IsZero() && !now.Before(r.Expires.AddDate(0, 0, 1))
}

func (r Rule) takesObject(f *Finding) bool {
	hasType := r.types == nil || r.types[f.Type] || (f.Instance != nil && r.types[f.Instance.Type])
	return hasType && (r.Status == "" || Status(r.Status) == f.Status) &&
		matchesAny(r.zone, f.Root.Name, f.Root.ID) &&
		matchesAny(r.key, cmp.Or(f.Key, f.Root.Name), f.Address, f.ID) &&
		(r.value == nil || r.takesValue(f.attributes()))
}

func matchesAny(glob *regexp.Regexp, names ...string) bool {
	return glob == nil || slices.ContainsFunc(names, glob.MatchString)
}

// takesValue reports whether the attribute, or an element or a member of it, has the value.
func (r Rule) takesValue(attributes model.Object) bool {
	found := false
	model.MapLeaves(attributes, nil, func(at model.Path, v model.Value) model.Value {
		found = found || (v != nil && r.takesPath(at) && r.value.MatchString(model.Text(v)))
		return v
	})
	return found
}

func (r Rule) takesChange(change Change) bool {
	return r.takesPath(change.Exact.Path) || r.takesPath(change.Own)
}

// takesPath matches an attribute or one that encloses it, with positions or without.
func (r Rule) takesPath(path model.Path) bool {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if matchesAny(r.attribute, path.String(), path.Dotted()) {
			return true
		}
	}
	return false
}

// applyRules takes out of a finding what the ignore rules hide, and reports whether anything is left.
func (c *checker) applyRules(f *Finding) bool {
	for _, rule := range c.Rules {
		if rule.expired(c.Now) || !rule.takesObject(f) {
			continue
		}
		hidesChanges := rule.attribute != nil && rule.value == nil
		if hidesChanges && !slices.ContainsFunc(f.Changes, rule.takesChange) {
			continue
		}
		c.ignored[Tally{Type: f.Type, Attribute: rule.Attribute, Reason: rule.Reason}]++
		c.hidden[mappings.ID{Type: f.Type, ImportID: f.ID}] = true
		if hidesChanges {
			f.Changes = slices.DeleteFunc(f.Changes, rule.takesChange)
		}
		if !hidesChanges || len(f.Changes) == 0 {
			c.countHidden(f)
			return false
		}
	}
	return true
}

// countHidden keeps the counts true for a finding that is hidden whole.
func (c *checker) countHidden(f *Finding) {
	switch f.Status {
	case Unknown:
		c.notChecked[Tally{Type: f.Type, Reason: f.Reason}]++
	case Changed, Missing:
		c.comparedAndHidden++
	}
}

func (c *checker) expiredRules() []string {
	var warnings []string
	for _, rule := range c.Rules {
		if rule.expired(c.Now) {
			day := rule.Expires.Format(time.DateOnly)
			warning := rule.At.Errorf("the ignore rule %q expired on %s; renew or remove it", rule.Reason, day)
			warnings = append(warnings, warning.Error())
		}
	}
	return warnings
}
