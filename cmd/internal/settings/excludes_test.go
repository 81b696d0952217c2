package settings

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/survey"
)

func TestWithExcludes(t *testing.T) {
	t.Parallel()
	wanted := []survey.Exclusion{{Type: "list", Key: `\*${a}`}, {Key: "kept"}}
	const added = `  { type = "list", key = "\\*$${a}" },` + "\n"
	for before, want := range map[string]string{
		"strict = true # ours": "strict = true # ours\n\nexcludes = [\n" + added + "  { key = \"kept\" },\n]\n",
		"excludes = [\n  \"gone\",\n  # Why.\n  \"kept\", # since May\n  { zone = \"gone\" }\n]\nstrict = true\n": "" +
			"excludes = [\n" + added + "  # Why.\n  \"kept\", # since May\n]\nstrict = true\n",
		`excludes = ["gone", "kept", "gone"]`: "excludes = [\n" + added + "  \"kept\",\n]",
		`exclude = "kept"`:                    "exclude = [\n" + added + "  \"kept\"\n]",
	} {
		got, err := WithExcludes([]byte(before), FileName, wanted)
		if err != nil || string(got) != want {
			t.Fatalf("from:\n%s\ngot %v:\n%s", before, err, got)
		}
		file, err := Parse(got, FileName, []string{"strict"})
		if err != nil || !slices.Equal(file.Excludes, wanted) {
			t.Errorf("%s\nreads as %v, %v", got, file, err)
		}
	}
}
