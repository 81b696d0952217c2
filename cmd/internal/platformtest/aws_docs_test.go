package platformtest_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/mappings"
)

var updateDocs = flag.Bool("update", false, "rewrite the table of types in docs/aws.md")

func unplannedTypes(t *testing.T) []string {
	return strings.Fields(clitest.ReadFile(t, clitest.RepositoryPath("testdata/aws"), "unplanned.txt"))
}

func awsTypeRow(declared *mappings.Type, isUnplanned bool) string {
	reader := "import-infra"
	if isSolved(declared) {
		reader = "provider"
	}
	var notes []string
	switch {
	case declared.BrokenImporter != "":
		notes = append(notes, "listed as skipped: "+declared.BrokenImporter)
	case isUnplanned:
		notes = append(notes, "**never planned**")
	}
	if declared.PreventDestroy {
		notes = append(notes, "`prevent_destroy`")
	}
	if declared.OptIn {
		notes = append(notes, "only when `--type` names it")
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", declared.Name, declared.Roots[0], reader, strings.Join(notes, "; "))
}

func TestDocsHoldTheAWSSupportTable(t *testing.T) {
	const page, marker = "aws.md", "<!-- types -->\n"
	if err := awsCatalog().Validate(); err != nil {
		t.Error(err)
	}
	var rows []string
	for _, declared := range awsCatalog().Types {
		rows = append(rows, awsTypeRow(declared, slices.Contains(unplannedTypes(t), declared.Name)))
	}
	slices.Sort(rows)
	docs := clitest.RepositoryPath("docs")
	text := clitest.ReadFile(t, docs, page)
	prose, _, _ := strings.Cut(text, marker)
	want := prose + marker + "| Type | Scope | Read by | Notes |\n| --- | --- | --- | --- |\n" + strings.Join(rows, "")
	if *updateDocs {
		clitest.WriteFile(t, docs, page, want)
	} else if text != want {
		t.Errorf("docs/%s is out of date; run go test ./cmd/internal/platformtest -run Docs -update", page)
	}
	listed := clitest.Run(t, nil, "types", "--platform", "aws").Want(t, 0).Stdout
	if known := strings.Count(listed, " yes") + strings.Count(listed, " listed as skipped"); known != len(rows) {
		t.Errorf("types knows %d of the %d declared types", known, len(rows))
	}
}
