package starter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// Output is what one directory is to hold.
type Output struct {
	Dir   string
	Files map[string][]byte
	// Secrets are the variables whose values go into the secrets file.
	Secrets []model.Variable
}

// CheckDir refuses a directory that must not be written to. flag is what named it.
func CheckDir(dir, flag string, force bool) error {
	empty, err := workspace.IsEmpty(dir)
	if err != nil {
		return fmt.Errorf("cannot use %s: %w; choose another %s", dir, err, flag)
	}
	lock, _ := workspace.ReadFile(dir, workspace.LockFile) // without one, the directory is judged as any other
	switch {
	case lock != nil:
		return fmt.Errorf("%s holds what generate wrote, which would then declare the same objects twice; "+
			"choose another %s (--force does not allow this)", dir, flag)
	case !empty && !force:
		return fmt.Errorf("%s is not empty; choose another %s, or pass --force to write there", dir, flag)
	}
	return nil
}

// PathFrom returns the source by which a configuration in one directory calls the module in another.
func PathFrom(root, module string) (string, error) {
	from, errFrom := filepath.Abs(root)
	to, errTo := filepath.Abs(module)
	path, err := filepath.Rel(from, to)
	path = filepath.ToSlash(path)
	switch {
	case errors.Join(errFrom, errTo, err) != nil:
		return "", fmt.Errorf("there is no relative path from %s to %s; "+
			"choose an --adopt on the same drive as --out", root, module)
	case path == ".":
		return "", errors.New("--adopt and --out name the same directory; give each its own")
	case path == "..":
		return "../", nil
	case strings.HasPrefix(path, "../"):
		return path, nil
	}
	return "./" + path, nil
}

// Write claims every directory and works out its changes before it writes to any.
// Each is then written whole or not at all.
func Write(ctx context.Context, outputs []Output) error {
	dirs := make([]*workspace.Dir, len(outputs))
	changes := make([][]workspace.Change, len(outputs))
	for i, output := range outputs {
		dir, err := workspace.Open(output.Dir)
		if err != nil {
			return err
		}
		defer dir.Close()
		dirs[i] = dir
		changes[i], err = output.changes()
		if err != nil {
			return fmt.Errorf("cannot write to %s: %w", output.Dir, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, dir := range dirs {
		if err := dir.Commit(changes[i]); err != nil {
			return err
		}
	}
	return nil
}

const ignoreRules = `# States, saved plans and variable files hold secrets.
*.tfstate
*.tfstate.*
*.tfplan
*secrets.auto.tfvars
.terraform/
`

func (o Output) changes() ([]workspace.Change, error) {
	files := maps.Clone(o.Files)
	rules, err := workspace.ReadFile(o.Dir, ".gitignore")
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(rules, []byte(workspace.SecretsFile)) {
		files[".gitignore"] = bytes.TrimLeft(append(rules, "\n"+ignoreRules...), "\n")
	}
	for _, path := range o.generatedBefore() {
		files[path] = o.Files[path] // nil removes it
	}
	var changes []workspace.Change
	for _, path := range slices.Sorted(maps.Keys(files)) {
		old, err := workspace.ReadFile(o.Dir, path)
		if err != nil {
			return nil, err
		}
		changes = append(changes, workspace.Change{Path: path, Old: old, New: files[path]})
	}
	if len(o.Secrets) == 0 {
		return changes, nil
	}
	secrets, err := workspace.SecretsChange(o.Dir, workspace.SecretsFile, o.Secrets)
	return append(changes, secrets...), err
}

// generatedBefore finds the configuration of an earlier run, which would clash with this one's.
func (o Output) generatedBefore() (paths []string) {
	for _, pattern := range []string{"*.tf", emit.ReviewDir + "*.tf", "examples/*/*.tf"} {
		found, _ := fs.Glob(os.DirFS(o.Dir), pattern) // the patterns are well formed
		for _, path := range found {
			content, _ := workspace.ReadFile(o.Dir, path) // a file that cannot be read is left alone
			if bytes.HasPrefix(content, []byte("# "+emit.Header)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
