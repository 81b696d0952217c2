// Package workspace looks after an output directory: its lock file, the user's
// edits, and writes that happen altogether or not at all.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// busyFile is locked for as long as a run may write.
const busyFile = ".import-infra.busy"

// Dir is a directory that this run alone may write to.
type Dir struct {
	Path string
	busy *flock.Flock
	// made lists the directories that Open created, innermost first.
	made []string
}

// Open claims a directory, creating it if need be, and finishes any write that
// an earlier run began. The caller must Close it.
func Open(path string) (*Dir, error) {
	d := &Dir{Path: path, busy: flock.New(filepath.Join(path, busyFile))}
	for dir := filepath.Clean(path); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		d.made = append(d.made, dir)
	}
	if err := os.MkdirAll(path, 0o755); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w; choose another --out", path, err)
	}
	locked, err := d.busy.TryLock()
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot write to %s: %w; check its permissions", path, err)
	case !locked || !d.holdsCurrentBusyFile():
		_ = d.busy.Close()
		return nil, fmt.Errorf("another import-infra run is using %s; wait for it to end", path)
	}
	if err := d.recover(); err != nil {
		d.Close()
		return nil, fmt.Errorf("cannot finish an earlier run's write in %s: %w", path, err)
	}
	return d, nil
}

// holdsCurrentBusyFile catches a lock on a file that its last holder has just removed.
func (d *Dir) holdsCurrentBusyFile() bool {
	held, err := d.busy.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(d.busy.Path())
	return err == nil && os.SameFile(held, current)
}

// Close releases the directory, and removes it if Open made it and it is still empty.
func (d *Dir) Close() {
	// What cannot be removed is harmless. Windows removes only a closed file.
	err := os.Remove(d.busy.Path())
	_ = d.busy.Close()
	if err != nil {
		_ = os.Remove(d.busy.Path())
	}
	for _, dir := range d.made {
		_ = os.Remove(dir)
	}
}

// IsEmpty reports whether a directory is missing, or holds nothing that writing
// there could be mixed up with.
func IsEmpty(path string) (bool, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	harmless := []string{busyFile, stagingDir, ".git", ".DS_Store", "import-infra.hcl"}
	matters := func(entry fs.DirEntry) bool { return !slices.Contains(harmless, entry.Name()) }
	return !slices.ContainsFunc(entries, matters), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
