package workspace

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// UsualContext is how many unchanged lines a diff shows around a change.
const UsualContext = udiff.DefaultContextLines

// Diff shows the change to a person: line ends and encodings do not count.
func (c Change) Diff() string {
	if c.Secret {
		return "Secret values in " + c.Path + " differ; they are not shown.\n"
	}
	before, _ := textfile.Decode(c.Old) // what cannot be decoded shows as replaced
	after, _ := textfile.Decode(c.New)
	return Unified(c.Path, before, after, UsualContext)
}

// Unified returns a diff, byte for byte; nil content is no file. It has no "diff --git"
// line, with which git would take the paths from the top of the repository.
func Unified(name string, before, after []byte, context int) string {
	label := func(side string, content []byte) string {
		switch {
		case content == nil:
			return "/dev/null"
		case strings.ContainsAny(name, "\"\\\t\n\r"):
			return `"` + side + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`).Replace(name) + `"`
		case strings.Contains(name, " "):
			return side + name + "\t"
		}
		return side + name
	}
	edits := udiff.Lines(string(before), string(after))
	diff, _ := udiff.ToUnifiedDiff(label("a/", before), label("b/", after), string(before), edits, context) // the edits are its own
	// The library miscounts new lines after it joins two hunks, and git looks there first.
	shift := 0
	for _, hunk := range diff.Hunks {
		hunk.ToLine = hunk.FromLine + shift
		for _, line := range hunk.Lines {
			shift += map[udiff.OpKind]int{udiff.Insert: 1, udiff.Delete: -1}[line.Kind]
		}
	}
	return diff.String()
}
