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
	// Type, Zone, Key and Attribute are globs, and so is Value, which the Attribute must have.
	Type, Zone, Key, Attribute, Value string
	// Status is that of the findings to hide.
	Status string
	Reason string
	// Expires is the last day on which the rule holds, or zero.
	Expires time.Time
	// At is where the block stands.
	At Setting
}

func (f *File) addIgnore(block *hclsyntax.Block) (err error) {
	rule := Ignore{At: Setting{Range: block.TypeRange}}
	var expires string
	targets := map[string]*string{
		"type": &rule.Type, "zone": &rule.Zone, "key": &rule.Key, "status": &rule.Status,
		"attribute": &rule.Attribute, "value": &rule.Value, "reason": &rule.Reason, "expires": &expires,
	}
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		setting, err := settingOf(block.Body.Attributes[name])
		switch {
		case targets[name] == nil:
			return setting.Errorf("an ignore rule has no %q; "+
				"it takes type, zone, key, status, attribute, value, reason and expires", name)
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
	case rule.Value != "" && rule.Attribute == "":
		return rule.At.Errorf(`an ignore rule with a value needs the attribute that has it, such as "comment"`)
	case rule.Type+rule.Zone+rule.Key+rule.Status+rule.Attribute == "":
		return rule.At.Errorf(
			"this ignore rule would hide everything; give it a type, a zone, a key, a status or an attribute")
	case rule.Reason == "":
		return rule.At.Errorf("an ignore rule needs a reason, which reports show")
	}
	f.Ignores = append(f.Ignores, rule)
	return nil
}
