package starter

import (
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// finder returns the start and end of each thing that it finds in text, in order.
type finder func(text string) [][]int

// replaceSpans replaces what find finds, in those parts of v that are still literal.
func replaceSpans(v model.Value, find finder, replace func(found string) model.Value) model.Value {
	return model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value {
		text, literal := part.(model.String)
		if !literal {
			return part
		}
		var parts []model.Value
		done := 0
		for _, span := range find(string(text)) {
			parts, done = append(parts, text[done:span[0]], replace(string(text[span[0]:span[1]]))), span[1]
		}
		return model.Join(append(parts, text[done:])...)
	})
}

func wholeSpan(text string) [][]int { return [][]int{{0, len(text)}} }

func wordFinder(word string) finder {
	return func(text string) (spans [][]int) {
		for done := 0; ; {
			i := strings.Index(text[done:], word)
			if i < 0 {
				return spans
			}
			spans, done = append(spans, []int{done + i, done + i + len(word)}), done+i+len(word)
		}
	}
}

// groupFinder finds the references that a link has within longer text.
func groupFinder(link mappings.Link) finder {
	return func(text string) (spans [][]int) {
		for _, match := range link.Within.FindAllStringSubmatchIndex(text, -1) {
			if match[2] >= 0 {
				spans = append(spans, match[2:4])
			}
		}
		return spans
	}
}
