package plantest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

var registries = map[string]string{"tofu": "registry.opentofu.org", "terraform": "registry.terraform.io"}

// Link leaves a directory as the tool's init would, if it needs just one provider and no module, but with no
// checksum in the lock file. Summing the AWS provider takes seconds, in init and again in each plan.
func (tool Tool) Link(t *testing.T, dir string, provider Provider) {
	t.Helper()
	source := registries[tool.Name] + "/" + provider.Source
	release := filepath.Join(source, provider.Version, runtime.GOOS+"_"+runtime.GOARCH)
	if _, err := os.Stat(filepath.Join(Mirror(), release)); err != nil { // the mirror has it packed
		tool.Run(t, dir, "init", "-no-color")
		return
	}
	installed := filepath.Join(dir, ".terraform", "providers", release)
	lock := fmt.Appendf(nil, "provider %q {\n  version = %q\n}\n", source, provider.Version)
	for _, err := range []error{
		os.RemoveAll(installed),
		os.MkdirAll(filepath.Dir(installed), 0o700),
		os.Symlink(filepath.Join(Mirror(), release), installed),
		os.WriteFile(filepath.Join(dir, ".terraform.lock.hcl"), lock, 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
}
