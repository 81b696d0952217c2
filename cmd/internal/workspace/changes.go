package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// Change is the writing or removal of one file.
type Change struct {
	// Path is relative to the directory, with forward slashes.
	Path string
	// Old is nil if the file does not exist, and New if it is to be removed.
	Old, New []byte
	// Edited says that the change would undo something that the user did.
	Edited bool
	// Secret files are private to their owner, and never shown.
	Secret bool
}

// Hash is how the lock file knows a file's content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Matches reports whether content has a hash, allowing for what git and editors
// do to line ends and encodings.
func Matches(content []byte, hash string) bool {
	if content == nil {
		return false
	}
	if Hash(content) == hash {
		return true
	}
	text, err := textfile.Decode(content)
	return err == nil && Hash(text) == hash
}

// Holds is Matches for a caller that has the generated content itself.
func Holds(content, generated []byte) bool {
	if content == nil {
		return false
	}
	if bytes.Equal(content, generated) {
		return true
	}
	text, err := textfile.Decode(content)
	return err == nil && bytes.Equal(text, generated)
}

// ReadFile returns a file of a directory as it is, or nil if it does not exist.
func ReadFile(dir, name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Update describes the files that a directory should come to hold.
type Update struct {
	// Files are the new contents by path. nil keeps a file as it is.
	Files map[string][]byte
	// Before holds the hashes of what the last run wrote.
	Before map[string]string
	// Disposable says which files the user may delete without that being an edit.
	Disposable func(path string) bool
	// Restore also undoes edits in files that would otherwise need no change.
	Restore bool
}

// Changes compares an update with a directory, and returns the hashes for the
// next lock file. A file whose generated content is the same as last time is
// left alone, however the user has edited it since.
func (u Update) Changes(dir string) (changes []Change, hashes map[string]string, err error) {
	hashes = map[string]string{}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(u.Files)), maps.Keys(u.Before))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		content, wanted := u.Files[path]
		before := u.Before[path]
		if content != nil {
			hashes[path] = Hash(content)
		} else if wanted {
			hashes[path] = before
		}
		if wanted && (content == nil || (hashes[path] == before && !u.Restore)) {
			continue
		}
		old, err := ReadFile(dir, path)
		if err != nil {
			return nil, nil, err
		}
		if (wanted && Matches(old, hashes[path])) || (!wanted && old == nil) {
			continue
		}
		untouched := Matches(old, before) || (old == nil && (before == "" || u.Disposable(path)))
		changes = append(changes, Change{Path: path, Old: old, New: content, Edited: !untouched})
	}
	return changes, hashes, nil
}
