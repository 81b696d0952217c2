package fill_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// unpack returns the root module of a script.
func unpack(t *testing.T, script string) string {
	t.Helper()
	root := t.TempDir()
	if err := txtar.Write(clitest.Must(txtar.ParseFile("testdata/scripts/"+script+".txtar")), root); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(root, "infra")
}

func TestTheScriptsPlanAsImportsOnly(t *testing.T) {
	if testing.Short() {
		t.Skip("a real plan is ruled out by -short")
	}
	t.Setenv("IMPORT_INFRA_TEST_MIRROR", clitest.ToyMirror(t))
	toy := plantest.Provider{Source: "test/toy", Version: "1.0.0"}
	plantest.EachTool(t, toy, func(t *testing.T, tool plantest.Tool) {
		for script, count := range map[string]int{"blocks": 7, "modules": 2} {
			dir := unpack(t, script)
			clitest.Run(t, tool.Env, "fill", dir, "--terraform-binary", tool.Name, "--verify").
				Want(t, 0, "Running "+tool.Name+" init", fmt.Sprintf("Filled %d objects", count))
			tool.Run(t, dir, "fmt", "-check", "-diff", "-recursive")
			tool.Adopt(t, dir).WantImports(t, count)
			if info := clitest.Must(filepath.Glob(dir + "/*secrets.auto.tfvars")); !isPrivate(info[0]) {
				t.Errorf("others can read %s", info[0])
			}
		}
	})
}

func isPrivate(path string) bool { return clitest.Must(os.Stat(path)).Mode().Perm() == 0o600 }

func TestWithoutABinaryTheRemedyIsOneLine(t *testing.T) {
	result := clitest.Run(t, console.Env{"PATH=" + t.TempDir()}, "fill", unpack(t, "blocks"))
	result.Want(t, 1, "neither tofu nor terraform is on PATH; install one")
	if strings.Count(result.Output(), "\n") != 1 {
		t.Errorf("got:\n%s", result.Output())
	}
}
