package clitest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// ReadTree returns a directory's files by path, without Terraform's own.
func ReadTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, ".terraform") || strings.Contains(path, ".tfstate") {
			return err
		}
		files[path] = ReadFile(t, dir, path)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// ConfigText joins the configuration files under a directory, those in review/ too.
func ConfigText(t testing.TB, dir string) string {
	t.Helper()
	var text strings.Builder
	files := ReadTree(t, dir)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(path, ".tf") || strings.HasSuffix(path, ".tf.json") {
			text.WriteString(files[path])
		}
	}
	return text.String()
}

// ReadFile returns the text of a file that must exist.
func ReadFile(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// WriteFile writes a file, with its directories, and returns its path.
func WriteFile(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// EditFile replaces text that a file must hold.
func EditFile(t testing.TB, dir, name, old, replacement string) {
	t.Helper()
	content := ReadFile(t, dir, name)
	if !strings.Contains(content, old) {
		t.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	WriteFile(t, dir, name, strings.ReplaceAll(content, old, replacement))
}

// DeleteFile deletes a file that must exist.
func DeleteFile(t testing.TB, dir, name string) {
	t.Helper()
	if err := os.Remove(filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

// RenameFile renames a file within a directory.
func RenameFile(t testing.TB, dir, from, to string) {
	t.Helper()
	if err := os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)); err != nil {
		t.Fatal(err)
	}
}

// ReadLock returns the lock file that a directory must have.
func ReadLock(t testing.TB, dir string) *workspace.Lock {
	t.Helper()
	lock, err := workspace.ReadLock(dir)
	if err != nil || lock == nil {
		t.Fatalf("no lock file in %s: %v", dir, err)
	}
	return lock
}

// NewOut returns the path of a directory that does not exist yet.
func NewOut(t testing.TB) string {
	t.Helper()
	return filepath.Join(t.TempDir(), "out")
}

// Must returns a value, or panics with the error beside it.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// RepositoryPath returns the absolute path of a file of the repository, from the tests of any package.
func RepositoryPath(name string) string { return filepath.Join(repository(), filepath.FromSlash(name)) }

var repository = sync.OnceValue(func() string {
	for dir := Must(os.Getwd()); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the repository")
})
