// Package clitest runs the whole program in tests: in-process, or from a testscript file.
package clitest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
)

// Result is what one in-process run of the program gave.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Output joins both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Run runs the program with nothing in its environment but env.
func Run(t testing.TB, env console.Env, args ...string) Result {
	t.Helper()
	return RunWithInput(t, env, "", args...)
}

// RunWithInput is Run with text on standard input.
func RunWithInput(t testing.TB, env console.Env, stdin string, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := cmd.Run(t.Context(), args, env, strings.NewReader(stdin), &stdout, &stderr)
	return Result{code, stdout.String(), stderr.String()}
}

// Want fails the test unless the run had an exit code and printed each of the texts.
func (r Result) Want(t testing.TB, code int, texts ...string) Result {
	t.Helper()
	if r.Code != code {
		t.Fatalf("exit code %d, want %d\n%s", r.Code, code, r.Output())
	}
	WantText(t, "the output", r.Output(), texts...)
	return r
}

// WantText fails the test unless text holds each part, white space aside.
func WantText(t testing.TB, what, text string, wanted ...string) {
	t.Helper()
	squeezed := Squeeze(text)
	for _, part := range wanted {
		if !strings.Contains(squeezed, Squeeze(part)) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
}

// WantNoText fails the test if text holds any of the parts.
func WantNoText(t testing.TB, what, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%s holds %q", what, part)
		}
	}
}

// Squeeze makes alignment and line breaks irrelevant to a comparison.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
