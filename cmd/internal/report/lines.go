package report

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// lineEdits returns the lines of two texts, so that the fewest are removed and added. udiff.Lines does not: it
// gives up after 100 edits.
func lineEdits(before, after string) []udiff.Line {
	oldLines := slices.Collect(strings.Lines(before))
	newLines := slices.Collect(strings.Lines(after))
	oldKept, newKept := keptLines(oldLines, newLines)

	lines := make([]udiff.Line, 0, len(oldLines))
	for i, j := 0, 0; i < len(oldLines) || j < len(newLines); {
		switch {
		case i < len(oldLines) && !oldKept[i]:
			lines = append(lines, udiff.Line{Kind: udiff.Delete, Content: oldLines[i]})
			i++
		case j < len(newLines) && !newKept[j]:
			lines = append(lines, udiff.Line{Kind: udiff.Insert, Content: newLines[j]})
			j++
		default:
			lines = append(lines, udiff.Line{Kind: udiff.Equal, Content: oldLines[i]})
			i++
			j++
		}
	}
	return lines
}

// hunksOf keeps the changed lines with their context. udiff.ToUnifiedDiff would count the lines from the top for
// each edit, and miscounts the new ones after it joins two hunks.
func hunksOf(lines []udiff.Line, context int) []*udiff.Hunk {
	isChange := func(line udiff.Line) bool { return line.Kind != udiff.Equal }
	var hunks []*udiff.Hunk
	var open *udiff.Hunk
	from, to := 1, 1
	for i, line := range lines {
		near := lines[max(i-context, 0):min(i+context+1, len(lines))]
		switch {
		case !slices.ContainsFunc(near, isChange):
			open = nil
		case open == nil:
			open = &udiff.Hunk{FromLine: from, ToLine: to, Lines: []udiff.Line{line}}
			hunks = append(hunks, open)
		default:
			open.Lines = append(open.Lines, line)
		}
		if line.Kind != udiff.Insert {
			from++
		}
		if line.Kind != udiff.Delete {
			to++
		}
	}
	return hunks
}

// LineMap returns, for each line of a text, the number of that line in another version of it, or of
// the line that stands in its place. Lines count from 1, and the first element is unused.
func LineMap(before, after []byte) []int {
	oldLines := slices.Collect(strings.Lines(string(before)))
	oldKept, newKept := keptLines(oldLines, slices.Collect(strings.Lines(string(after))))
	lines := make([]int, len(oldKept)+1)
	j := 0
	for i, isKept := range oldKept {
		for isKept && !newKept[j] {
			j++
		}
		lines[i+1] = min(j+1, max(len(newKept), 1))
		if j < len(newKept) && isKept == newKept[j] {
			j++
		}
	}
	return lines
}

// keptLines marks a longest common subsequence on both sides. Lines that only one side has are left out of
// the search, whose time grows with the square of the number of differences.
func keptLines(oldLines, newLines []string) (oldKept, newKept []bool) {
	symbols := sharedSymbols(oldLines, newLines)
	oldSymbols, oldPositions := encodeLines(oldLines, symbols)
	newSymbols, newPositions := encodeLines(newLines, symbols)
	oldKept = make([]bool, len(oldLines))
	newKept = make([]bool, len(newLines))

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // with a time limit it takes short cuts
	for _, run := range differ.DiffMainRunes(oldSymbols, newSymbols, false) {
		for range run.Text {
			if run.Type != diffmatchpatch.DiffInsert {
				oldKept[oldPositions[0]] = run.Type == diffmatchpatch.DiffEqual
				oldPositions = oldPositions[1:]
			}
			if run.Type != diffmatchpatch.DiffDelete {
				newKept[newPositions[0]] = run.Type == diffmatchpatch.DiffEqual
				newPositions = newPositions[1:]
			}
		}
	}
	return oldKept, newKept
}

// sharedSymbols gives a rune to each line that both sides have, as the library compares runes.
func sharedSymbols(oldLines, newLines []string) map[string]rune {
	const first, last = 0x10000, 0x10FFFF // all valid; a line beyond them counts as changed
	isOld := make(map[string]bool, len(oldLines))
	for _, line := range oldLines {
		isOld[line] = true
	}
	symbols := map[string]rune{}
	for _, line := range newLines {
		if isOld[line] && symbols[line] == 0 && first+len(symbols) <= last {
			symbols[line] = rune(first + len(symbols))
		}
	}
	return symbols
}

func encodeLines(lines []string, symbols map[string]rune) (encoded []rune, positions []int) {
	for i, line := range lines {
		if symbol := symbols[line]; symbol != 0 {
			encoded = append(encoded, symbol)
			positions = append(positions, i)
		}
	}
	return encoded, positions
}
