package clitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// toyRelease is where a mirror, or .terraform/providers, has the toy provider.
const toyRelease = "example.com/test/toy/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH

// ToyMirror builds the provider of providers/internal/plugin/toy, and returns a mirror that holds it.
func ToyMirror(t testing.TB) string {
	t.Helper()
	mirror := t.TempDir()
	program := filepath.Join(mirror, toyRelease, "terraform-provider-toy_v1.0.0")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, ".")
	build.Dir = RepositoryPath("providers/internal/plugin/toy/serve")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("cannot build the toy provider: %v\n%s", err, output)
	}
	return mirror
}

// ToyCommands gives scripts `install-toy DIR`. It leaves a directory as init would, and puts
// a tofu on PATH that only fails, so that the script needs no real one.
func ToyCommands(t testing.TB) map[string]Command {
	t.Helper()
	mirror := ToyMirror(t)
	install := func(script *testscript.TestScript, _ bool, args []string) {
		dir := script.MkAbs(args[0])
		installed := filepath.Join(dir, ".terraform", "providers", toyRelease)
		script.Check(os.MkdirAll(filepath.Dir(installed), 0o755))
		script.Check(os.Symlink(filepath.Join(mirror, toyRelease), installed))
		lock := "provider \"example.com/test/toy\" {\n  version = \"1.0.0\"\n}\n"
		script.Check(os.WriteFile(filepath.Join(dir, ".terraform.lock.hcl"), []byte(lock), 0o600))

		bin := script.MkAbs("bin")
		const tofu = "#!/bin/sh\nprintf '\\nError: No network\\n\\nThe registry is\\nout of reach.\\n' >&2\nexit 1\n"
		script.Check(os.MkdirAll(bin, 0o755))
		script.Check(os.WriteFile(filepath.Join(bin, "tofu"), []byte(tofu), 0o700))
		script.Setenv("PATH", fmt.Sprintf("%s%c%s", bin, os.PathListSeparator, script.Getenv("PATH")))
	}
	return map[string]Command{"install-toy": install}
}
