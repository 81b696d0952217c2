package report

import (
	"testing"
	"testing/fstest"
)

func TestASecretIsMaskedInEverySpelling(t *testing.T) {
	secrets := Secrets{}
	secrets.Add(`pa"ss ${word}`)
	secrets.Add("abc")
	secrets.Add("-----BEGIN KEY-----\nfirst-line\n-----END KEY-----\n")
	for text, want := range map[string]string{
		`raw pa"ss ${word}.`:                    "raw (sensitive).",
		`json "pa\"ss ${word}"`:                 `json "(sensitive)"`,
		`hcl "pa\"ss $${word}"`:                 `hcl "(sensitive)"`,
		"?q=pa%22ss+%24%7Bword%7D":              "?q=(sensitive)",
		`abcdef is not "abc"`:                   "abcdef is not (sensitive)",
		"-  -----BEGIN KEY-----\n-  first-line": "-  -----BEGIN KEY-----\n-  (sensitive)",
	} {
		if got := secrets.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
	if !secrets.Within("abc") || secrets.Within("abcdef") || !secrets.Within("a first-line b") {
		t.Error("a short secret must count only alone, and a long one anywhere")
	}
}

func TestADiffKeepsAwayFromASecret(t *testing.T) {
	secrets := Secrets{}
	secrets.Add("hunter22")
	before := []byte("hunter22\nb\nc\nd\n")
	farEdit, nearEdit := []byte("hunter22\nb\nC\nd\n"), []byte("hunter22\nB\nc\nd\n")
	const want = "--- a/x y.tf\t\n+++ b/x y.tf\t\n@@ -2,3 +2,3 @@\n b\n-c\n+C\n d\n"
	if got := secrets.Diff("x y.tf", before, farEdit); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if secrets.ShownBy(before, farEdit) || !secrets.ShownBy(before, nearEdit) {
		t.Error("only an edit next to the secret must show it")
	}
}

func TestADiffSpellsOutTheControlsOfAPath(t *testing.T) {
	const want = "--- /dev/null\n+++ \"b/é\\342\\200\\256\\033\\t\\\".tf\"\n@@ -0,0 +1 @@\n+a\n"
	if got := (Secrets{}).Diff("é\u202e\x1b\t\".tf", nil, []byte("a\n")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProseJoinsLinesAndEscapesOnRequest(t *testing.T) {
	files := fstest.MapFS{"prose/a.md": {Data: []byte("{{count 2 \"zone\"}} of \\\n{{text .}}\n")}}
	got, err := MustParse(files, "prose/*").Render("a.md", "*.example")
	if want := "2 zones of \\*.example\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
