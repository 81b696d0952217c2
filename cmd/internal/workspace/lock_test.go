package workspace

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/mappings/model"
)

func TestAnOutlineKeepsALongListThatNoStateMayHave(t *testing.T) {
	long := model.Object{"items": slices.Repeat(model.List{model.String("192.0.2.1")}, 100_000)}
	ignored := model.Lifecycle{Ignored: []model.Ignored{{Path: model.PathTo("items")}}}
	for name, test := range map[string]struct {
		entry  Entry
		isKept bool
	}{
		"in a state": {Entry{Model: long}, false},
		"ignored":    {Entry{Model: long, Lifecycle: ignored}, true},
		"watched":    {Entry{Watched: long}, true},
	} {
		text, err := (&Lock{Platform: "cloudflare", Objects: []Entry{test.entry}}).Encode()
		if err != nil {
			t.Fatal(err)
		}
		lock, err := parseOutline(text)
		if err != nil {
			t.Fatal(err)
		}
		entry := lock.Objects[0]
		if isKept := model.Equal(entry.Model, long) || model.Equal(entry.Watched, long); isKept != test.isKept {
			t.Errorf("%s: the list is kept: %t", name, isKept)
		}
	}
}
