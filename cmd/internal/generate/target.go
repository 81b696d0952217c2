package generate

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
)

// authorship is who wrote a configuration file.
type authorship int

const (
	// theirs is the user's own.
	theirs authorship = iota
	// untouched is generated, and as the lock file has it.
	untouched
	// edited is generated, and not as the lock file has it, or the lock file is missing.
	edited
)

// target is the directory of one root module, as it was before the run.
type target struct {
	// name is its path within the output directory: empty, or ending in a slash.
	name string
	path string
	// lock is empty, not nil, if the directory had none.
	lock *workspace.Lock
	// files holds the configuration files by name.
	files map[string]authorship
	code  *code
}

func (j *Job) openTarget(name string) (*target, error) {
	lock, err := workspace.ReadLock(filepath.Join(j.Out, filepath.FromSlash(name)))
	if err != nil {
		return nil, err
	}
	return j.targetWith(name, lock)
}

// targetWith is openTarget for a caller that has read the lock file.
func (j *Job) targetWith(name string, lock *workspace.Lock) (t *target, err error) {
	t = &target{name: name, path: filepath.Join(j.Out, filepath.FromSlash(name)), lock: &workspace.Lock{}}
	if lock != nil {
		t.lock = lock
	}
	if err := t.sortFiles(); err != nil {
		return nil, err
	}
	t.code, err = loadCode(t, j.Code, j.parsed)
	return t, err
}

func (t *target) sortFiles() error {
	names, err := config.Files(t.path)
	if err != nil {
		return err
	}
	t.files = map[string]authorship{}
	for _, name := range names {
		content, err := workspace.ReadFile(t.path, name)
		if err != nil {
			return err
		}
		hash, locked := t.lock.Files[name]
		switch {
		case locked && workspace.Matches(content, hash):
			t.files[name] = untouched
		case locked || (t.isNew() && isGenerated(content) && !isTofuFile(name)):
			t.files[name] = edited
		default:
			t.files[name] = theirs
		}
	}
	return nil
}

func isGenerated(content []byte) bool {
	const near = 400
	return bytes.Contains(content[:min(len(content), near)], []byte(emit.Header))
}

func isTofuFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tofu")
}

func (t *target) isNew() bool { return t.lock.Platform == "" }

func (t *target) has(author authorship) bool {
	for _, found := range t.files {
		if found == author {
			return true
		}
	}
	return false
}

func (t *target) hasTheirFiles() bool { return t.has(theirs) }

// lockIsMissing reports whether there are generated files and no lock file.
func (t *target) lockIsMissing() bool { return t.isNew() && t.has(edited) }

// missingLock is the refusal of something that a missing lock file makes unsafe.
func (t *target) missingLock(consequence string) error {
	return fmt.Errorf("%s is not empty: it holds generated files, but %s is missing, so %s. Restore that from "+
		"version control; or pass --force with --state %[1]s, or with --no-state if nothing was ever applied",
		t.path, workspace.LockFile, consequence)
}
