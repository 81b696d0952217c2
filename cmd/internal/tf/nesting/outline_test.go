package nesting_test

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

func TestOnlyLongListsAtTheDepthAreLeftOut(t *testing.T) {
	many := strings.Repeat("1,", 1<<20) + "1"
	for text, want := range map[string]string{
		`{"a": [MANY], "b": [1], "c": ["]\"", [MANY]], "d": 4}`: `{"a": null, "b": [1], "c": null, "d": 4}`,
		`{"a": {"b": [MANY]}, "c": "[MANY]"}`:                   "",
		`]]][MANY`:                                              "",
	} {
		if got := nesting.WithoutLongLists([]byte(strings.ReplaceAll(text, "MANY", many)), 2); string(got) != want {
			t.Errorf("%s gives %.100s, want %s", text, got, want)
		}
	}
}
