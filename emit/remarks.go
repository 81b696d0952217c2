package emit

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// withRemarks ends each line of a block that holds an explained string with a comment. No string
// that this package writes spans lines, so the end of a line is never inside one.
func withRemarks(block []byte, remarks map[string]string) []byte {
	var out bytes.Buffer
	for line := range strings.Lines(string(block)) {
		found := remarksOn(line, remarks)
		if len(found) == 0 || strings.HasPrefix(strings.TrimSpace(line), "#") {
			out.WriteString(line)
			continue
		}
		out.WriteString(strings.TrimSuffix(line, "\n") + " # ")
		out.WriteString(strings.Join(commentWords(strings.Join(found, "; ")), " ") + "\n")
	}
	if out.Len() == len(block) {
		return block
	}
	return hclwrite.Format(out.Bytes()) // it aligns the comments
}

// remarksOn returns the remarks on the strings that a line holds, in their order there.
func remarksOn(line string, remarks map[string]string) []string {
	var held []string
	for text := range remarks {
		if strings.Contains(line, text) {
			held = append(held, text)
		}
	}
	slices.SortFunc(held, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Index(line, a), strings.Index(line, b)), cmp.Compare(a, b))
	})
	for i, text := range held {
		held[i] = remarks[text]
	}
	return slices.Compact(held)
}

// remarksWithin returns the remarks on the strings of a row, as comments to stand above it.
func remarksWithin(row model.Object, remarks map[string]string) (comments []string) {
	for _, id := range slices.Sorted(maps.Keys(remarks)) {
		for text := range model.Find[model.String](row) {
			if strings.Contains(string(text), id) {
				comments = append(comments, id+": "+remarks[id])
				break
			}
		}
	}
	return comments
}
