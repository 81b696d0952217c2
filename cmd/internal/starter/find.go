package starter

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// shortestID is the length below which an id could turn up in text by chance.
const shortestID = 10

// opaqueID matches what platforms make their ids of: a UUID, a long run of hex digits, or a prefix and hex digits.
var opaqueID = regexp.MustCompile(`\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,64}|` +
	`[a-z]+(?:-[a-z]+)?-(?:[0-9a-f]{17}|[0-9a-f]{8}))\b`)

// referringField matches the dotted path of a field that is named after what it refers to, and by which attribute.
var referringField = regexp.MustCompile(`(\w+)[._](id|arn)s?$`)

func isOpaqueID(text string) bool { return opaqueID.FindString(text) == text }

// isBlank reports whether an id is all zeros, which means the same everywhere.
func isBlank(id string) bool { return strings.Trim(id, "0-") == "" }

// finder returns the start and end of each thing that it finds in text, in order.
type finder func(text string) [][]int

// replaceFound replaces what find finds, in those parts of v that are still literal.
func replaceFound(v model.Value, find finder, replace func(found string) model.Value) model.Value {
	return model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value {
		text, literal := part.(model.String)
		if !literal {
			return part
		}
		var parts []model.Value
		done := 0
		for _, span := range find(string(text)) {
			parts = append(parts, text[done:span[0]], replace(string(text[span[0]:span[1]])))
			done = span[1]
		}
		return model.Join(append(parts, text[done:])...)
	})
}

func findAll(text string) [][]int { return [][]int{{0, len(text)}} }

func findIDs(text string) [][]int { return opaqueID.FindAllStringIndex(text, -1) }

// findText finds each copy of a text that is not empty.
func findText(wanted string) finder {
	return func(text string) (spans [][]int) {
		for done := 0; strings.Contains(text[done:], wanted); {
			start := done + strings.Index(text[done:], wanted)
			done = start + len(wanted)
			spans = append(spans, []int{start, done})
		}
		return spans
	}
}

// findLinked finds the references that a link has within longer text.
func findLinked(link mappings.Link) finder {
	return func(text string) (spans [][]int) {
		for _, match := range link.Within.FindAllStringSubmatchIndex(text, -1) {
			if match[2] >= 0 {
				spans = append(spans, match[2:4])
			}
		}
		return spans
	}
}
