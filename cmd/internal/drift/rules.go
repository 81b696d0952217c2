package drift

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

// Rule is an ignore rule, ready to match. A part that it leaves out matches anything.
type Rule struct {
	settings.Ignore
	types          map[string]bool
	key, attribute *regexp.Regexp
}

// CompileRules checks ignore rules against a catalog. Those for another platform's types are left out.
func CompileRules(catalog *mappings.Catalog, written []settings.Ignore) ([]Rule, error) {
	var rules []Rule
	for _, ignore := range written {
		if slices.ContainsFunc(providers.All(), func(p *providers.Platform) bool {
			return p.Name != catalog.Prefix && strings.HasPrefix(ignore.Type, p.Name+"_")
		}) {
			continue
		}
		rule := Rule{Ignore: ignore, key: optionalGlob(ignore.Key), attribute: optionalGlob(ignore.Attribute)}
		if ignore.Type != "" {
			var err error
			if rule.types, err = catalog.Matching([]string{ignore.Type}); err != nil {
				return nil, ignore.At.Errorf("%w", err)
			}
		}
		rules = append(rules, rule)
	}
	return rules, nil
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

func (r Rule) takesObject(f Finding) bool {
	names := []string{f.Key, f.Address, f.ID}
	if f.Key == "" {
		names[0] = f.Root.Name
	}
	return (r.types == nil || r.types[f.Type]) && (r.key == nil || slices.ContainsFunc(names, r.key.MatchString))
}

// takesChange matches the change's attribute or one that encloses it, with positions or without.
func (r Rule) takesChange(change Change) bool {
	for path := change.Exact.Path; len(path) > 0; path = path[:len(path)-1] {
		if r.attribute.MatchString(path.String()) || r.attribute.MatchString(path.Dotted()) {
			return true
		}
	}
	return false
}

// applyRules returns what the ignore rules leave of a finding, and whether that is anything.
func (c *checker) applyRules(f Finding) (_ Finding, kept bool) {
	for _, rule := range c.Rules {
		if rule.expired(c.Now) || !rule.takesObject(f) {
			continue
		}
		if before := len(f.Changes); rule.attribute != nil {
			if f.Changes = slices.DeleteFunc(f.Changes, rule.takesChange); len(f.Changes) == before {
				continue
			}
		}
		c.ignored[Tally{Type: f.Type, Attribute: rule.Attribute, Reason: rule.Reason}]++
		c.hushed[mappings.ID{Type: f.Type, ImportID: f.ID}] = true
		if rule.attribute == nil || len(f.Changes) == 0 {
			return f, false
		}
	}
	return f, true
}

func (c *checker) expiredRules() []string {
	var warnings []string
	for _, rule := range c.Rules {
		if rule.expired(c.Now) {
			warnings = append(warnings, fmt.Sprint(rule.At.Errorf("the ignore rule %q expired on %s; renew or remove it", rule.Reason, rule.Expires.Format(time.DateOnly))))
		}
	}
	return warnings
}
