package patch_test

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	tfrun "github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers/cloudflare/fake"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	clitest.Main(m)
}

// Beside clitest's commands, these scripts have the following. The code is in infra, and a NAME is a record's in full.
//
//	applied [VAR-FILE]...     make live what the code declares, and write its state
//	hosts [ADDRESS LABEL]...  make A records live, and write a state that has them at those addresses
//	change NAME FIELD JSON    change a live record
//	create JSON, delete NAME  add and remove one
//	settled FLAG...           write the patch. git must make the same of its diff, and a second run have none
//	quiet PLAN-ARGUMENT...    demand a real plan without a change, in the test that has tofu and the provider
func runScripts(t *testing.T, dir string, quiet clitest.Command) {
	plantest.NeedProgram(t, "git")
	clitest.Scripts(t, dir, map[string]clitest.Command{
		"applied": applied,
		"hosts":   hosts,
		"change":  changeRecord,
		"create":  createRecord,
		"delete":  deleteRecord,
		"settled": func(script *testscript.TestScript, _ bool, flags []string) { settled(t, script, flags) },
		"quiet":   quiet,
	})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"styles", "edits", "refusals"} {
		t.Run(dir, func(t *testing.T) {
			runScripts(t, "testdata/"+dir, func(*testscript.TestScript, bool, []string) {})
		})
	}
}

func TestScriptsEndInQuietPlans(t *testing.T) {
	t.Parallel()
	tool := plantest.Need(t, "tofu", clitest.CloudflareProvider())
	runScripts(t, "testdata/styles", func(script *testscript.TestScript, _ bool, args []string) {
		script.Setenv("TF_CLI_CONFIG_FILE", tool.Env.Get("TF_CLI_CONFIG_FILE"))
		clitest.Exits(script, false, append([]string{"0", "verify", "infra", "--"}, args...))
	})
}

const requirements = `terraform {
  required_providers {
    cloudflare = { source = "cloudflare/cloudflare" }
  }
}
`

// requireProvider spares each module of a test that boilerplate.
func requireProvider(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Base(path) != "main.tf" {
			return err
		}
		return os.WriteFile(filepath.Join(filepath.Dir(path), "versions.tf"), []byte(requirements), 0o600)
	})
}

func applied(script *testscript.TestScript, _ bool, varFiles []string) {
	dir := script.MkAbs("infra")
	script.Check(requireProvider(script.MkAbs(".")))
	loaded, err := config.Load(dir, config.Options{VarFiles: varFiles, Binary: "tofu"})
	script.Check(err)
	state := apply(clitest.CloudOf(script), loaded)
	script.Check(os.WriteFile(filepath.Join(dir, tfrun.LocalState), []byte(state), 0o600))
	script.Setenv("IMPORT_INFRA_TYPE", "dns_record")
}

func changeRecord(script *testscript.TestScript, _ bool, args []string) {
	clitest.CloudOf(script).Set(recordsOf(args[0]), "name", args[0], args[1], args[2])
}

func createRecord(script *testscript.TestScript, _ bool, args []string) {
	given, _ := clitest.Must(model.ParseJSON(args[0])).(model.Object)
	clitest.CloudOf(script).Add(recordsOf(given.Text("name")), model.JSON(liveRecord(maps.Clone(given))))
}

func deleteRecord(script *testscript.TestScript, _ bool, args []string) {
	clitest.CloudOf(script).Remove(recordsOf(args[0]), "name", args[0])
}

// hosts takes pairs of an address and a name. The state spells the names as the code does, within the zone.
func hosts(script *testscript.TestScript, _ bool, args []string) {
	var live, saved []string
	for pair := range slices.Chunk(args, 2) {
		live = append(live, clitest.LiveHost(pair[1]))
		saved = append(saved, clitest.SavedHost(pair[0], pair[1]))
	}
	clitest.CloudOf(script).Route(clitest.RecordsPath, &fake.Route{List: clitest.RawEntries(live...), Paging: "page"})
	state := []byte(clitest.SavedState(saved...))
	script.Check(os.WriteFile(script.MkAbs("infra/"+tfrun.LocalState), state, 0o600))
	script.Setenv("IMPORT_INFRA_TYPE", "dns_record")
}

func settled(t *testing.T, script *testscript.TestScript, flags []string) {
	clitest.Exits(script, false, append([]string{"2", "patch", "infra"}, flags...))
	copied := t.TempDir()
	script.Check(os.CopyFS(filepath.Join(copied, "infra"), os.DirFS(script.MkAbs("infra"))))
	gitApply(t, copied, script.ReadFile("stdout"))
	clitest.Exits(script, false, append([]string{"2", "patch", "infra", "--write"}, flags...))
	printed, written := clitest.ReadTree(t, filepath.Join(copied, "infra")), clitest.ReadTree(t, script.MkAbs("infra"))
	if diff := cmp.Diff(printed, written); diff != "" {
		script.Fatalf("the diff and --write disagree:\n%s", diff)
	}
	code := "0"
	if strings.Contains(script.ReadFile("stderr"), "Left for you") {
		code = "2"
	}
	clitest.Exits(script, false, append([]string{code, "patch", "infra"}, flags...))
	if diff := script.ReadFile("stdout"); diff != "" {
		script.Fatalf("a second patch prints:\n%s", diff)
	}
}
