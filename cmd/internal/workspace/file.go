package workspace

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFile replaces one file, whole or not at all. A device or a pipe is simply written to.
func WriteFile(path string, content []byte) error {
	if err := replace(path, content); err != nil {
		return fmt.Errorf("cannot write %s: %w; check the path, its permissions and free space", path, err)
	}
	return nil
}

func replace(path string, content []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o644)
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.Base(path)
	staged := ".import-infra." + rand.Text()
	err = writeDurably(root, staged, content, modeFor(root, Change{Path: name}))
	if err == nil {
		err = root.Rename(staged, name)
	}
	if err != nil {
		_ = root.Remove(staged) // the first error is the one to report
	}
	return err
}
