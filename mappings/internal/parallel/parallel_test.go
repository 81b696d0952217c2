package parallel_test

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/parallel"
)

func TestResultsAndNotesKeepTheOrderOfTheList(t *testing.T) {
	for _, length := range []int{0, 1, 9_999, 10_000, 30_001} {
		list := make([]int, length)
		for i := range list {
			list[i] = i
		}
		doubled, notes := parallel.MapWith(list, nil, func(seen *[]int, i, element int) int {
			*seen = append(*seen, element)
			return i + element
		})
		if !slices.Equal(slices.Concat(notes...), list) {
			t.Errorf("of %d elements, the notes do not hold each once and in order", length)
		}
		if !slices.EqualFunc(list, doubled, func(element, got int) bool { return got == 2*element }) {
			t.Errorf("of %d elements, not each has its own result", length)
		}
	}
}
