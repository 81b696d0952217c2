package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

const (
	stagingDir  = ".import-infra.staging"
	journalFile = stagingDir + "/journal.json"
)

// step is one rename or removal in a journal.
type step struct {
	// Staged is the new content's file, or empty to remove Path.
	Staged string `json:"staged,omitempty"`
	Path   string `json:"path"`
	// Before is the hash of what Path held when the step was staged.
	Before string `json:"before,omitempty"`
}

// Commit makes all the changes or none. New content is first written aside; a
// journal then commits the run to renaming it into place, which the next Open
// completes if this process dies. No path can lead outside the directory.
func (d *Dir) Commit(changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	root, err := os.OpenRoot(d.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	steps, err := stage(root, changes)
	if err != nil {
		_ = root.RemoveAll(stagingDir) // the next run removes it otherwise
		return fmt.Errorf("cannot write to %s, which is left as it was: %w; check its permissions and free space",
			d.Path, err)
	}
	if err := apply(root, steps); err != nil {
		return fmt.Errorf("the write to %s stopped halfway: %w; mend that and run again to complete it", d.Path, err)
	}
	return nil
}

func stage(root *os.Root, changes []Change) ([]step, error) {
	if err := root.Mkdir(stagingDir, 0o700); err != nil {
		return nil, err
	}
	steps := make([]step, len(changes))
	for i, change := range changes {
		old, _ := root.ReadFile(change.Path) // a file that is missing has the hash of no content
		steps[i] = step{Path: change.Path, Before: Hash(old)}
		if change.New == nil {
			continue
		}
		steps[i].Staged = stagingDir + "/" + strconv.Itoa(i)
		if err := writeDurably(root, steps[i].Staged, change.New, modeFor(root, change)); err != nil {
			return nil, err
		}
		if err := root.MkdirAll(path.Dir(change.Path), 0o755); err != nil {
			return nil, err
		}
	}
	journal, err := json.Marshal(steps)
	if err == nil {
		err = writeDurably(root, journalFile+".new", journal, 0o600)
	}
	if err != nil {
		return nil, err
	}
	return steps, root.Rename(journalFile+".new", journalFile)
}

func modeFor(root *os.Root, change Change) fs.FileMode {
	if change.Secret {
		return 0o600
	}
	if info, err := root.Stat(change.Path); err == nil {
		return info.Mode().Perm()
	}
	return 0o644
}

func writeDurably(root *os.Root, name string, content []byte, mode fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// apply may be repeated: a step that is already done finds its file gone.
func apply(root *os.Root, steps []step) error {
	for _, s := range steps {
		if err := s.apply(root); err != nil {
			return err
		}
	}
	return root.RemoveAll(stagingDir)
}

func (s step) apply(root *os.Root) error {
	if s.Staged == "" {
		if err := root.Remove(s.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		removeEmptyParents(root, s.Path)
		return nil
	}
	if _, err := root.Lstat(s.Staged); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := root.MkdirAll(path.Dir(s.Path), 0o755); err != nil {
		return err
	}
	return root.Rename(s.Staged, s.Path)
}

func removeEmptyParents(root *os.Root, name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if err := root.Remove(dir); err != nil {
			return
		}
	}
}

// recover completes a journalled write, and discards one that got no journal. It
// changes nothing if a step that is still to do would undo an edit made since.
func (d *Dir) recover() error {
	root, err := os.OpenRoot(d.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	var steps []step
	journal, err := root.ReadFile(journalFile)
	if err == nil {
		err = json.Unmarshal(journal, &steps)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var edited []string
	for _, s := range steps {
		if s.undoesEdit(root) {
			edited = append(edited, s.Path)
		}
	}
	if len(edited) > 0 {
		return fmt.Errorf("it was stopped before it could replace %s, which you have edited since. Move that out "+
			"of the directory, run again, and then repeat your edit", strings.Join(edited, ", "))
	}
	return apply(root, steps)
}

// undoesEdit reports whether the step is still to do, and its file has changed since it was staged.
func (s step) undoesEdit(root *os.Root) bool {
	if _, err := root.Lstat(s.Staged); s.Staged != "" && errors.Is(err, fs.ErrNotExist) {
		return false
	}
	content, err := root.ReadFile(s.Path)
	if err != nil {
		return false // there is nothing to lose
	}
	if s.Before != "" {
		return !Matches(content, s.Before)
	}
	// A journal without hashes leaves only the times to go by.
	file, err := root.Stat(s.Path)
	journal, journalErr := root.Stat(journalFile)
	return err != nil || journalErr != nil || file.ModTime().After(journal.ModTime())
}
