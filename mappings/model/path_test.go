package model_test

import (
	"fmt"
	"testing"

	"github.com/import-infra/import-infra/mappings/model"
)

func TestAPathIsReadSpeltAndFollowed(t *testing.T) {
	value := model.Object{"rules": model.Blocks{model.Object{"headers": model.Object{"X.Y": model.Int(1)}}}}
	for _, test := range []struct{ text, dotted, found string }{
		{`rules[0].headers["X.Y"]`, "rules.headers.X.Y", "1"},
		{`rules[0].headers`, "rules.headers", `{"X.Y":1}`},
		{`rules[1].headers`, "rules.headers", "null"},
		{`rules.headers`, "rules.headers", "null"},
	} {
		path := model.ParsePath(test.text)
		if path.String() != test.text || path.Dotted() != test.dotted || model.JSON(path.In(value)) != test.found {
			t.Errorf("%s is %s, or %s, and leads to %s", test.text, path, path.Dotted(), model.JSON(path.In(value)))
		}
	}
}

func TestAKeyAndAnAttributeOfOneNameAreOneStep(t *testing.T) {
	inner, outer := model.ParsePath(`tags["a"].b`), model.ParsePath("tags.a")
	if !inner.Within(outer) || outer.Within(inner) || !outer.Overlaps(inner) || inner.Overlaps(model.PathTo("tags.b")) {
		t.Errorf("%s should be within %s, and within nothing beside it", inner, outer)
	}
}

func TestMarkedPathsAreTheTrueLeavesOfAMask(t *testing.T) {
	mask, err := model.ParseJSON(`{"a": true, "b": [false, {"c": true}], "d": {}}`)
	if got := fmt.Sprint(model.MarkedPaths(mask)); err != nil || got != "[a b[1].c]" {
		t.Errorf("got %s, %v", got, err)
	}
}
