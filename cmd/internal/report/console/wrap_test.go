package console

import "testing"

func TestWrapped(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"it fits in the line":                 "it fits in the line",
		"  pass --include-owned to take them": "  pass\n    --include-owned\n    to take them",
		"see https://example.com/a/long/link": "see\n  https://example.com/a/long/link",
		"tofu -chdir=infra apply  # or plan":  "tofu \\\n  -chdir=infra \\\n  apply\n# or plan",
		"tofu '-chdir=my infra' apply":        "tofu '-chdir=my infra' apply",
	} {
		if got := Wrapped(text, 20); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := Wrapped(text, 0); got != text {
			t.Errorf("without a terminal, got %q", got)
		}
	}
}
