package platformtest_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/plantest"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

var withGenerators = flag.Bool("generate-config-out", false,
	"measure each tool's own generator on the objects that fill is given")

// fillCase is a provider, a server for it, and the objects to import from that.
type fillCase struct {
	provider plantest.Provider
	// header requires and configures the provider, and variables point it at the server.
	header    string
	variables map[string]string
	// ids are the import ids, by address.
	ids map[string]string
}

func requiring(provider plantest.Provider) string {
	const format = "terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n"
	return fmt.Sprintf(format, provider.Source[strings.Index(provider.Source, "/")+1:], provider.Source)
}

func (c fillCase) tool(t *testing.T, name string) plantest.Tool {
	t.Helper()
	return plantest.Need(t, name, c.provider).With(c.variables)
}

func (c fillCase) addresses() []string { return slices.Sorted(maps.Keys(c.ids)) }

// writeImports gives a directory the header, and an import block for each of the addresses.
func (c fillCase) writeImports(t *testing.T, dir string, addresses []string) {
	t.Helper()
	var blocks []string
	for _, address := range addresses {
		blocks = append(blocks, fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, c.ids[address]))
	}
	clitest.WriteFile(t, dir, "main.tf", c.header)
	clitest.WriteFile(t, dir, "imports.tf", strings.Join(blocks, "\n"))
}

// fill fills a new directory, and checks that its secrets are in their file alone.
func (c fillCase) fill(t *testing.T) (string, clitest.Result) {
	t.Helper()
	tool := c.tool(t, "tofu")
	dir := t.ArtifactDir() // -artifacts keeps it
	c.writeImports(t, dir, c.addresses())
	tool.Link(t, dir, c.provider)
	result := clitest.Run(t, tool.Env, "fill", dir)
	t.Log(result.Output())
	clitest.WantNoText(t, "the output", result.Output(), "seed-secret")
	clitest.WantNoText(t, "imported.tf", clitest.ReadFile(t, dir, "imported.tf"), "seed-secret")
	tool.Run(t, dir, "fmt", "-check", "-diff")
	return dir, result
}

func wantSecrets(t *testing.T, dir string, secrets ...string) {
	t.Helper()
	clitest.WantText(t, workspace.SecretsFile, clitest.ReadFile(t, dir, workspace.SecretsFile), secrets...)
}

// wantClean checks with a real plan of each tool that every object is a clean import but those that are named.
func (c fillCase) wantClean(t *testing.T, dir string, except ...string) {
	t.Helper()
	plantest.EachTool(t, c.provider, func(t *testing.T, tool plantest.Tool) {
		tool = tool.With(c.variables)
		tool.Link(t, dir, c.provider)
		plan := tool.Plan(t, dir)
		for _, change := range plan.Changes {
			if change.IsCleanImport() == slices.Contains(except, change.Address) {
				t.Errorf("fill did not foresee %s", change)
			}
		}
		t.Logf("fill: %d of %d objects are clean", plan.Imports(), len(c.ids))
		if *withGenerators {
			t.Logf("-generate-config-out: %d of %d objects are clean", c.generated(t, tool), len(c.ids))
		}
	})
}

var (
	generatedBlock = regexp.MustCompile(`(?ms)^resource "(\w+)" "([\w-]+)" \{(?:\}$|$.*?^\}$)`)
	// blamed finds an address in an error, whether that gives it or quotes its block.
	blamed = regexp.MustCompile(`(\w+)(?:\.|" ")([\w-]+)`)
)

// generated counts the clean imports in what a tool's own generator writes. An error
// stops a whole plan, so each object that one names is taken out, and the rest are planned again.
func (c fillCase) generated(t *testing.T, tool plantest.Tool) int {
	t.Helper()
	dir := t.TempDir()
	c.writeImports(t, dir, c.addresses())
	tool.Link(t, dir, c.provider)
	_, _ = tool.Try(t, dir, "plan", "-generate-config-out=generated.tf") // it writes what it then refuses, too
	blocks := map[string]string{}
	for _, found := range generatedBlock.FindAllStringSubmatch(clitest.ReadFile(t, dir, "generated.tf"), -1) {
		blocks[found[1]+"."+found[2]] = found[0]
	}
	for {
		c.writeImports(t, dir, slices.Sorted(maps.Keys(blocks)))
		clitest.WriteFile(t, dir, "generated.tf", strings.Join(slices.Sorted(maps.Values(blocks)), "\n\n")+"\n")
		plan := tool.TryPlan(t, dir)
		if len(plan.Errors) == 0 {
			return plan.Imports()
		}
		before := len(blocks)
		for _, failure := range plan.Errors {
			if found := blamed.FindStringSubmatch(failure); found != nil {
				delete(blocks, found[1]+"."+found[2])
			}
		}
		if len(blocks) == before {
			t.Fatalf("the plan failed, and names no object: %q", plan.Errors)
		}
	}
}

// adopt applies a filled directory's imports.
func (c fillCase) adopt(t *testing.T, dir string) plantest.Tool {
	t.Helper()
	tool := c.tool(t, "tofu")
	tool.Link(t, dir, c.provider)
	tool.Adopt(t, dir)
	return tool
}
