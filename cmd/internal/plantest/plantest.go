// Package plantest runs a real tofu or terraform, with real providers from a
// local mirror, for tests. A test that lacks either is skipped, and says so.
package plantest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

const (
	mirrorVariable = "IMPORT_INFRA_TEST_MIRROR"
	// toolsVariable narrows the tests to "tofu" or to "terraform".
	toolsVariable = "IMPORT_INFRA_TEST_TOOL"
)

// Mirror returns the directory of the provider mirror.
func Mirror() string {
	if dir := os.Getenv(mirrorVariable); dir != "" {
		return dir
	}
	cache, _ := os.UserCacheDir() // without one, nothing is found, and tests skip
	return filepath.Join(cache, "import-infra", "mirror")
}

// MirrorOnly returns an environment in which tofu and terraform install
// providers from the mirror alone. It writes their settings into home.
func MirrorOnly(home string) (console.Env, error) {
	settings := filepath.Join(home, "cli.tfrc")
	env := console.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TF_CLI_CONFIG_FILE=" + settings, "CHECKPOINT_DISABLE=1",
	}
	text := fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", Mirror())
	return env, os.WriteFile(settings, text, 0o600)
}

// Provider names a release of a provider.
type Provider struct{ Source, Version string }

// Builtin is the provider of terraform_data, which both tools have without a mirror.
var Builtin = Provider{Source: "terraform.io/builtin/terraform"}

func (p Provider) isInMirror() bool {
	unpacked, _ := filepath.Glob(filepath.Join(Mirror(), "*", p.Source, p.Version, "*", "*"))
	packed, _ := filepath.Glob(filepath.Join(Mirror(), "*", p.Source, "*_"+p.Version+"_*.zip"))
	return len(unpacked)+len(packed) > 0
}

// Tool is tofu or terraform, set up to find providers in the mirror alone.
type Tool struct {
	Name string
	// Env holds no credentials and no proxy: only what the tool needs, and what a test adds.
	Env console.Env
}

// EachTool runs a test with tofu, and with terraform.
func EachTool(t *testing.T, provider Provider, test func(*testing.T, Tool)) {
	t.Helper()
	for _, name := range []string{"tofu", "terraform"} {
		t.Run(name, func(t *testing.T) { test(t, Need(t, name, provider)) })
	}
}

// Need returns a tool, or skips the test if it or the provider is missing.
func Need(t *testing.T, name string, provider Provider) Tool {
	t.Helper()
	if only := os.Getenv(toolsVariable); testing.Short() || (only != "" && only != name) {
		t.Skipf("a real plan with %s is ruled out by -short or by %s", name, toolsVariable)
	}
	NeedProgram(t, name)
	if provider != Builtin && !provider.isInMirror() {
		t.Skipf("provider %s %s is not in the mirror %s (set %s)",
			provider.Source, provider.Version, Mirror(), mirrorVariable)
	}
	env, err := MirrorOnly(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return Tool{Name: name, Env: env}
}

// NeedProgram returns a program's path, or skips the test if it is not on PATH.
func NeedProgram(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	return path
}

// With returns the tool with more variables in its environment.
func (tool Tool) With(variables map[string]string) Tool {
	tool.Env = tool.Env.With(variables)
	return tool
}

// Try runs the tool in a directory, and returns its standard output.
func (tool Tool) Try(t *testing.T, dir string, args ...string) ([]byte, error) {
	t.Helper()
	return tool.binary(t).Run(t.Context(), dir, args...)
}

func (tool Tool) binary(t *testing.T) *run.Binary {
	t.Helper()
	return &run.Binary{Path: NeedProgram(t, tool.Name), Env: tool.Env}
}

// Run is Try for a command that must succeed.
func (tool Tool) Run(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	output, err := tool.Try(t, dir, args...)
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return output
}

// Init initialises a directory, unless it already is.
func (tool Tool) Init(t *testing.T, dir string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, ".terraform.lock.hcl")); err != nil {
		tool.Run(t, dir, "init", "-no-color")
	}
}

// Lint checks a directory with fmt, validate, and tflint's recommended rules.
func (tool Tool) Lint(t *testing.T, dir string) {
	t.Helper()
	tool.Init(t, dir)
	tool.Run(t, dir, "fmt", "-check", "-diff", "-recursive")
	tool.Run(t, dir, "validate", "-no-color")
	t.Run("tflint", func(t *testing.T) { Tool{Name: "tflint", Env: tool.Env}.Run(t, dir, "--no-color") })
}
