package patch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

func levelsUp(name string) int { return strings.Count("/"+name, "/..") }

// Copy is a copy of a directory in which changes can be tried.
type Copy struct {
	Dir string
	// applied are the changes that it has.
	applied []workspace.Change
}

// Copy copies a directory to somewhere under scratch. Installed providers, and what lies
// beside the directory for its configuration to reach, are linked and not copied.
func (result *Result) Copy(dir, scratch string) (*Copy, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	target, err := surround(dir, filepath.Join(scratch, "copy"), result.reach)
	if err != nil {
		return nil, err
	}
	return &Copy{Dir: target}, copyTree(dir, target)
}

// Apply makes some changes in place of any earlier ones.
func (c *Copy) Apply(changes []workspace.Change) error {
	copied, err := workspace.Open(c.Dir)
	if err != nil {
		return err
	}
	defer copied.Close()
	undo := make([]workspace.Change, len(c.applied))
	for i, change := range c.applied {
		undo[i] = workspace.Change{Path: change.Path, Old: change.New, New: change.Old}
	}
	if err := copied.Commit(undo); err != nil {
		return err
	}
	c.applied = changes
	return copied.Commit(changes)
}

// surround links the neighbours of a directory, for some levels up, and returns the place that is left for it.
func surround(dir, top string, levels int) (string, error) {
	parent := filepath.Dir(dir)
	if levels == 0 || parent == dir {
		return top, nil
	}
	above, err := surround(parent, top, levels-1)
	if err == nil {
		err = os.MkdirAll(above, 0o700)
	}
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(parent)
	for _, entry := range entries {
		if err == nil && entry.Name() != filepath.Base(dir) {
			err = os.Symlink(filepath.Join(parent, entry.Name()), filepath.Join(above, entry.Name()))
		}
	}
	return filepath.Join(above, filepath.Base(dir)), err
}

func copyTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source, target := filepath.Join(from, name), filepath.Join(to, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == config.TerragruntCache):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case entry.Type()&fs.ModeSymlink != 0, strings.Contains(name, ".terraform/providers/"):
			if os.Symlink(source, target) == nil || !entry.Type().IsRegular() {
				return nil
			}
		case !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".import-infra."):
			return nil
		}
		content, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.WriteFile(target, content, 0o700)
	})
}
