package aws

import (
	"cmp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
)

// A type that has a real name is keyed by it, as AWS keeps that unique. The others
// go by their Name tag, which modules often give to several objects alike.

// named returns a Key: the Name tag, or else the first of some fields that is set, or else the id.
func named(paths ...string) func(*mappings.Live) string {
	return firstSet(append([]string{"Tags/Name"}, paths...)...)
}

// firstSet returns a Key: the first of some fields that is set, or else the id.
func firstSet(paths ...string) func(*mappings.Live) string {
	return func(live *mappings.Live) (key string) {
		for _, path := range paths {
			key = cmp.Or(key, textAt(live.Body, path))
		}
		return key
	}
}

// byID is the Key of a type whose id is its name.
func byID(live *mappings.Live) string { return live.ID }

// toldApartBy returns a type's Qualifiers: each field alone, and then all of them together.
func toldApartBy(paths ...string) func(*mappings.Live) []string {
	return func(live *mappings.Live) []string {
		var qualifiers []string
		for _, path := range paths {
			if text := textAt(live.Body, path); text != "" {
				qualifiers = append(qualifiers, text)
			}
		}
		if len(qualifiers) > 1 {
			qualifiers = append(qualifiers, strings.Join(qualifiers, "/"))
		}
		return qualifiers
	}
}
