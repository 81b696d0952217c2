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

func TestHunksJoinWhereTheirContextsMeetAndCountBothSides(t *testing.T) {
	before := "a\nb\nc\nd\ne\nf\ng\nh\ni"
	after := "new\nnew\na\nb\nC\nd\ne\nf\nh\ni"
	const want = "--- a/f\n+++ b/f\n" +
		"@@ -1,4 +1,6 @@\n+new\n+new\n a\n b\n-c\n+C\n d\n" +
		"@@ -6,3 +8,2 @@\n f\n-g\n h\n"
	if got := unified("f", []byte(before), []byte(after), 1); got != want {
		t.Errorf("the diff is\n%s\nwant\n%s", got, want)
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
		var from, to string
		removed := 0
		for _, line := range lineEdits(before, after) {
			if line.Kind != udiff.Insert {
				from += line.Content
			}
			if line.Kind != udiff.Delete {
				to += line.Content
			} else {
				removed++
			}
		}
		if from != before || to != after {
			t.Fatalf("the edits from %q to %q lead from %q to %q", before, after, from, to)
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
