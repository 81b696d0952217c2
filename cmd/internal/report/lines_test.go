package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestDiffOfManyChangesRemovesOnlyTheChangedLines(t *testing.T) {
	var before, after strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&before, "name = %d\nttl = 1\n", i)
		ttl := 1
		if i%20 == 0 {
			ttl = 60
		}
		fmt.Fprintf(&after, "name = %d\nttl = %d\n", i, ttl)
	}
	diff := Secrets{}.Diff("dns.tf", []byte(before.String()), []byte(after.String()))
	if removed := strings.Count(diff, "\n-"); removed != 1000 {
		t.Errorf("the diff removes %d lines, want 1000", removed)
	}
}

func TestLineEditsAreRightAndFewest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (lines []string) {
		for range random.IntN(12) {
			lines = append(lines, fmt.Sprintln(random.IntN(5)))
		}
		return lines
	}
	for range 2000 {
		oldLines, newLines := draw(), draw()
		before, after := strings.Join(oldLines, ""), strings.Join(newLines, "")
		edits := lineEdits(before, after)
		if got, err := udiff.Apply(before, edits); err != nil || got != after {
			t.Fatalf("%q with its edits is %q (%v), want %q", before, got, err, after)
		}
		removed := 0
		for _, edit := range edits {
			removed += strings.Count(before[edit.Start:edit.End], "\n")
		}
		if want := len(oldLines) - commonLength(oldLines, newLines); removed != want {
			t.Fatalf("from %q to %q, %d lines are removed, want %d", before, after, removed, want)
		}
	}
}

// commonLength is the length of a longest common subsequence, by the textbook's table.
func commonLength(a, b []string) int {
	previous := make([]int, len(b)+1)
	for i := range a {
		row := make([]int, len(b)+1)
		for j := range b {
			row[j+1] = max(row[j], previous[j+1])
			if a[i] == b[j] {
				row[j+1] = previous[j] + 1
			}
		}
		previous = row
	}
	return previous[len(b)]
}
