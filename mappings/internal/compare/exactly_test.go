package compare_test

import (
	"fmt"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestExactlyOverlooksNothing(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`{"a": 1.0, "b": null}`, `{"a": 1}`, "[]"},
		{`{"a": false, "b": "1", "c": []}`, `{"b": 1}`, `[["a"] ["b"] ["c"]]`},
		{`{"a": [1, 2]}`, `{"a": [2, 2, 3]}`, `[["a"][0] ["a"][2]]`},
		{`{"a": {}}`, `{"a": {"b": 1, "c": 2}}`, `[["a"]]`},
		{`{"a": "\u00e9"}`, `{"a": "e\u0301"}`, `[["a"]]`},
	} {
		var paths []model.Path
		for _, change := range compare.Exactly(fieldstest.Object(t, test.before), fieldstest.Object(t, test.after)) {
			paths = append(paths, change.Path)
		}
		if got := fmt.Sprint(paths); got != test.want {
			t.Errorf("%s to %s: %s, want %s", test.before, test.after, got, test.want)
		}
	}
}
