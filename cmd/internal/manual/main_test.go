package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesExplainEachCommandAndFlag(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"man/import-infra.1":            ".TP\n\\fBpermissions\\fR\n\\&Print the least",
		"man/import-infra-generate.1":   ".TP\n\\fB\\-o, \\-\\-out string\\fR\n\\&the directory to write\n",
		"completions/import-infra.bash": "complete ",
	} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}
