package settings

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Ignore is a rule that keeps findings out of drift reports.
type Ignore struct {
	// Type, Key and Attribute are globs. At least one is set.
	Type, Key, Attribute string
	Reason               string
	// Expires is the last day on which the rule holds, or zero.
	Expires time.Time
	// At is where the block stands.
	At Setting
}

func (f *File) addIgnore(block *hclsyntax.Block) (err error) {
	rule := Ignore{At: Setting{Range: block.TypeRange}}
	var expires string
	targets := map[string]*string{
		"type": &rule.Type, "key": &rule.Key, "attribute": &rule.Attribute, "reason": &rule.Reason, "expires": &expires,
	}
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		setting, err := settingOf(block.Body.Attributes[name])
		switch {
		case targets[name] == nil:
			return setting.Errorf("an ignore rule has no %q; it takes type, key, attribute, reason and expires", name)
		case err != nil || len(setting.Values) != 1 || strings.TrimSpace(setting.Values[0]) == "":
			return setting.Errorf("%s must be one quoted text that is not empty", name)
		}
		*targets[name] = setting.Values[0]
	}
	if expires != "" {
		rule.Expires, err = time.Parse(time.DateOnly, expires)
	}
	switch {
	case err != nil:
		return rule.At.Errorf(`expires must be a quoted date such as "2027-03-31", not %q`, expires)
	case rule.Type+rule.Key+rule.Attribute == "":
		return rule.At.Errorf("this ignore rule would hide everything; give it a type, a key or an attribute")
	case rule.Reason == "":
		return rule.At.Errorf("an ignore rule needs a reason, which reports show")
	}
	f.Ignores = append(f.Ignores, rule)
	return nil
}
