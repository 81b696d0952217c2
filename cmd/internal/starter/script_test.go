package starter_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// TestScripts has two commands of its own:
//
//	files DIR NAME...  the directory holds these names, and no others
//	lacks DIR TEXT     no path or file under the directory holds the text
func TestScripts(t *testing.T) {
	clitest.Scripts(t, "testdata", map[string]clitest.Command{
		"files": func(script *testscript.TestScript, _ bool, args []string) {
			var names []string
			for _, entry := range clitest.Must(os.ReadDir(script.MkAbs(args[0]))) {
				names = append(names, entry.Name())
			}
			if !slices.Equal(names, args[1:]) {
				script.Fatalf("%s holds %v", args[0], names)
			}
		},
		"lacks": func(script *testscript.TestScript, _ bool, args []string) {
			if strings.Contains(moduleText(t, script.MkAbs(args[0])), args[1]) {
				script.Fatalf("%s holds %q", args[0], args[1])
			}
		},
	})
}
