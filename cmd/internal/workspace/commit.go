package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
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
		return fmt.Errorf("cannot write to %s, which is left as it was: %w; check its permissions and free space", d.Path, err)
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
		if steps[i].Path = change.Path; change.New == nil {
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
		for dir := path.Dir(s.Path); dir != "." && root.Remove(dir) == nil; { // only an empty one goes
			dir = path.Dir(dir)
		}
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

// recover completes a journalled write, and discards one that got no journal.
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
	return apply(root, steps)
}
