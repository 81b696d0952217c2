package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// DefaultWorkspace is the workspace that is selected when no other is.
const DefaultWorkspace = "default"

// IsConfigFile reports whether a name has one of the extensions of configuration.
func IsConfigFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// Files returns the names of the files in a directory that Terraform or OpenTofu could
// load, including those that another hides. Module.Files has the ones that count.
func Files(dir string) ([]string, error) {
	names, err := listFiles(dir)
	return slices.DeleteFunc(names, func(name string) bool { return !isVisibleConfig(name) }), err
}

func isVisibleConfig(name string) bool { return IsConfigFile(name) && !strings.HasPrefix(name, ".") }

// listFiles returns the sorted names of the regular files and the links in a directory.
func listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() || entry.Type()&fs.ModeSymlink != 0 {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// selectFiles picks the files to load. Terraform reads no .tofu file, and OpenTofu reads
// x.tofu in place of x.tf, and x.tofu.json in place of x.tf.json.
func selectFiles(sorted []string, openTofu bool) []string {
	var selected []string
	for _, name := range sorted {
		native := strings.TrimSuffix(name, ".json")
		stem, isTerraform := strings.CutSuffix(native, ".tf")
		_, hasTwin := slices.BinarySearch(sorted, stem+".tofu"+name[len(native):])
		switch {
		case !isVisibleConfig(name):
		case isTerraform && openTofu && hasTwin:
		case isTerraform || openTofu:
			selected = append(selected, name)
		}
	}
	return selected
}

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// DataDir returns the path of the directory in which init keeps a root module's modules,
// providers and backend settings.
func DataDir(dir string, env console.Env) string {
	data := cmp.Or(env.Get("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(data) {
		return data
	}
	return filepath.Join(dir, data)
}

// Workspace returns the workspace that is selected for a root module.
func Workspace(dir string, env console.Env) string {
	selected, _ := textfile.Read(filepath.Join(DataDir(dir, env), "environment")) // the default has no file
	return cmp.Or(env.Get("TF_WORKSPACE"), strings.TrimSpace(string(selected)), DefaultWorkspace)
}
