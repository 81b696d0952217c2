package config

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// FindTool returns the path of the named program or, without a name, of tofu or terraform
// on the environment's PATH, preferring the one that initialised dir. It is "" if there is none.
func FindTool(name, dir string, env console.Env) string {
	if name != "" {
		return lookPath(name, env)
	}
	for _, candidate := range []string{initialisedBy(dir), "tofu", "terraform"} {
		if path := lookPath(candidate, env); path != "" {
			return path
		}
	}
	return ""
}

// isOpenTofu decides whose rules a directory is read by. With nothing to go by they are
// OpenTofu's, which differ only where there are .tofu files.
func isOpenTofu(binary, dir string, env console.Env) bool {
	for _, tool := range []string{binary, initialisedBy(dir), FindTool("", dir, env)} {
		switch name := strings.ToLower(filepath.Base(tool)); {
		case strings.Contains(name, "tofu"):
			return true
		case strings.Contains(name, "terraform"):
			return false
		}
	}
	return true
}

// initialisedBy returns the tool that wrote a directory's dependency lock file, or "".
func initialisedBy(dir string) string {
	lock, _ := textfile.Read(filepath.Join(dir, lockFile)) // there is none without providers
	switch {
	case bytes.Contains(lock, []byte(`"registry.opentofu.org/`)), bytes.Contains(lock, []byte(`"tofu init"`)):
		return "tofu"
	case bytes.Contains(lock, []byte(`"registry.terraform.io/`)), bytes.Contains(lock, []byte(`"terraform init"`)):
		return "terraform"
	}
	return ""
}

// lookPath is exec.LookPath on env's PATH, of which it takes only the absolute directories.
func lookPath(name string, env console.Env) string {
	var candidates []string
	switch {
	case name == "":
	case filepath.Base(name) != name:
		absolute, _ := filepath.Abs(name) // an empty path is not found
		candidates = append(candidates, absolute)
	default:
		for _, dir := range filepath.SplitList(env.Get("PATH") + env.Get("Path")) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(candidate) {
			return path
		}
	}
	return ""
}
