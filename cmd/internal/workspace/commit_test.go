package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	oldFiles = map[string]string{"a.tf": "old a", "review/b.tf": "old b", "mine.tf": "mine"}
	newFiles = map[string]string{"a.tf": "new a", "files/c.js": "new c", "mine.tf": "mine"}
	changes  = []Change{{Path: "a.tf", New: []byte("new a")}, {Path: "files/c.js", New: []byte("new c")}, {Path: "review/b.tf"}}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldDirectory(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for path, content := range oldFiles {
		check(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600))
	}
	return dir
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := ReadFile(dir, path)
			got[path] = string(content)
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func commit(t *testing.T, dir string, changes []Change) error {
	t.Helper()
	d, err := Open(dir)
	if err != nil {
		return err
	}
	defer d.Close()
	return d.Commit(changes)
}

func TestAKillAtAnyStepIsRepairedByTheNextRun(t *testing.T) {
	for done := -1; done <= len(changes); done++ {
		dir, want := oldDirectory(t), newFiles
		root, err := os.OpenRoot(dir)
		check(t, err)
		steps, err := stage(root, changes)
		check(t, err)
		if done < 0 { // killed before the journal was in place
			want = oldFiles
			check(t, root.Remove(journalFile))
		}
		for _, s := range steps[:max(done, 0)] {
			check(t, s.apply(root))
		}
		check(t, root.Close())
		check(t, commit(t, dir, nil))
		wantFiles(t, dir, want)
	}
}

func TestNoPathLeadsOutside(t *testing.T) {
	dir, outside := oldDirectory(t), t.TempDir()
	check(t, os.Symlink(outside, filepath.Join(dir, "files")))
	if commit(t, dir, changes) == nil || commit(t, dir, []Change{{Path: "../x/y", New: []byte("x")}}) == nil {
		t.Error("a write outside the directory succeeded")
	}
	wantFiles(t, outside, map[string]string{})
	wantFiles(t, dir, oldFiles)
}

func TestAReadOnlyDirectoryIsLeftWhole(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not bind root, or Windows")
	}
	dir := oldDirectory(t)
	check(t, os.Chmod(dir, 0o500))
	t.Cleanup(func() { check(t, os.Chmod(dir, 0o700)) })
	if commit(t, dir, changes) == nil {
		t.Error("the write succeeded")
	}
	wantFiles(t, dir, oldFiles)
}
