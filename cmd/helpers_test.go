package cmd_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// result is what one in-process run of the program gave.
type result struct {
	code           int
	stdout, stderr string
}

func (r result) output() string { return r.stdout + r.stderr }

// run runs the program with nothing in its environment but env.
func run(t testing.TB, env console.Env, args ...string) result {
	t.Helper()
	return runWithInput(t, env, "", args...)
}

func runWithInput(t testing.TB, env console.Env, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := cmd.Run(t.Context(), args, env, strings.NewReader(stdin), &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

// want fails the test unless the run had an exit code and printed each of the texts.
func (r result) want(t testing.TB, code int, texts ...string) result {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit code %d, want %d\n%s", r.code, code, r.output())
	}
	wantText(t, "the output", r.output(), texts...)
	return r
}

func wantText(t testing.TB, what, text string, wanted ...string) {
	t.Helper()
	squeezed := squeeze(text)
	for _, part := range wanted {
		if !strings.Contains(squeezed, squeeze(part)) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
}

func wantNoText(t testing.TB, what, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%s holds %q", what, part)
		}
	}
}

// squeeze makes alignment and line breaks irrelevant to a comparison.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// readTree returns a directory's files by path, without Terraform's own.
func readTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, ".terraform") || strings.Contains(path, ".tfstate") {
			return err
		}
		files[path] = readFile(t, dir, path)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// configText joins the configuration files under a directory, those in review/ too.
func configText(t testing.TB, dir string) string {
	t.Helper()
	var text strings.Builder
	for path, content := range readTree(t, dir) {
		if strings.HasSuffix(path, ".tf") || strings.HasSuffix(path, ".tf.json") {
			text.WriteString(content)
		}
	}
	return text.String()
}

func readFile(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t testing.TB, dir, name, content string) string {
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

// editFile replaces text that a file must hold.
func editFile(t testing.TB, dir, name, old, replacement string) {
	t.Helper()
	content := readFile(t, dir, name)
	if !strings.Contains(content, old) {
		t.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	writeFile(t, dir, name, strings.ReplaceAll(content, old, replacement))
}

func deleteFile(t *testing.T, dir, name string) {
	t.Helper()
	if err := os.Remove(filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

func renameFile(t testing.TB, dir, from, to string) {
	t.Helper()
	if err := os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)); err != nil {
		t.Fatal(err)
	}
}

func readLock(t testing.TB, dir string) *workspace.Lock {
	t.Helper()
	lock, err := workspace.ReadLock(dir)
	if err != nil || lock == nil {
		t.Fatalf("no lock file in %s: %v", dir, err)
	}
	return lock
}

// newOut returns the path of a directory that does not exist yet.
func newOut(t testing.TB) string {
	t.Helper()
	return filepath.Join(t.TempDir(), "out")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
