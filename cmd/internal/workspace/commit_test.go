package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var (
	oldFiles = map[string]string{"a.tf": "old a", "review/b.tf": "old b", "mine.tf": "mine"}
	newFiles = map[string]string{"a.tf": "new a", "files/c.js": "new c", "mine.tf": "mine"}
	changes  = []Change{
		{Path: "a.tf", New: []byte("new a")}, {Path: "files/c.js", New: []byte("new c")}, {Path: "review/b.tf"},
	}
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

// killed leaves a directory as a run does that is killed after some steps.
func killed(t *testing.T, done int) string {
	t.Helper()
	dir := oldDirectory(t)
	root, err := os.OpenRoot(dir)
	check(t, err)
	defer root.Close()
	steps, err := stage(root, changes)
	check(t, err)
	for _, s := range steps[:done] {
		check(t, s.apply(root))
	}
	return dir
}

func TestRecoveryKeepsAnEditMadeSinceTheKill(t *testing.T) {
	for _, name := range []string{"a.tf", "files/c.js", "review/b.tf"} { // replaced, created, removed
		dir := killed(t, 0)
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("my edit"), 0o600))
		if err := commit(t, dir, nil); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want a refusal that names it", name, err)
		}
		if content, _ := ReadFile(dir, name); string(content) != "my edit" {
			t.Errorf("%s holds %q", name, content)
		}
		check(t, os.Remove(filepath.Join(dir, name))) // the remedy
		check(t, commit(t, dir, nil))
		wantFiles(t, dir, newFiles)
	}
}

func TestRecoveryGoesOnPastAnEditOfAFileThatWasAlreadyReplaced(t *testing.T) {
	dir := killed(t, 1)
	check(t, os.WriteFile(filepath.Join(dir, "a.tf"), []byte("my edit"), 0o600))
	check(t, commit(t, dir, nil))
	wantFiles(t, dir, map[string]string{"a.tf": "my edit", "files/c.js": "new c", "mine.tf": "mine"})
}

func TestRecoveryFromAJournalWithoutHashesGoesByTheTimes(t *testing.T) {
	for since, isEdit := range map[time.Duration]bool{-time.Hour: false, time.Hour: true} {
		dir := killed(t, 0)
		journal := `[{"staged": ".import-infra.staging/0", "path": "a.tf"}]`
		check(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(journal), 0o600))
		check(t, os.Chtimes(filepath.Join(dir, "a.tf"), time.Time{}, time.Now().Add(since)))
		if err := commit(t, dir, nil); (err != nil) != isEdit {
			t.Errorf("a file written %s after the journal: %v", since, err)
		}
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
