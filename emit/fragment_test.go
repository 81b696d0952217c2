package emit_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestFragments(t *testing.T) {
	row := model.Object{"ttl": model.Int(1), "name": model.String("www")}
	for _, c := range []struct{ got, want string }{
		{emit.Key("ttl"), `ttl`},
		{emit.Key("for"), `"for"`},
		{emit.Key("X-Frame"), `"X-Frame"`},
		{emit.Attribute(emit.Argument{Name: "a", Value: row, Order: []string{"ttl"}}), `a = { ttl = 1, name = "www" }`},
		{emit.Attribute(emit.Argument{Name: "a", Value: row, Tall: true}), "a = {\n  name = \"www\"\n  ttl  = 1\n}"},
		{emit.Entry(emit.Argument{Comments: []string{"Why."}, Name: "www"}, false), "# Why.\n\"www\" = null"},
		{emit.Entry(emit.Argument{Name: "my-host"}, true), `my-host = null`},
		{emit.Entry(emit.Argument{Name: "www/A"}, true), `"www/A" = null`},
		{emit.Entry(emit.Argument{Name: "for"}, true), `"for" = null`},
		{string(emit.When("var.on", model.Int(1), nil)), `var.on ? 1 : null`},
	} {
		wantText(t, c.got, c.want)
	}
}

func TestComposeFillsWholeIdentifiersOnce(t *testing.T) {
	for pattern, want := range map[string]string{
		`var._1[_2]`:        `var._2["_1"]`,
		`_2 == _2`:          `"_1" == "_1"`,
		`f("_1", a_1, _1x)`: `f("_1", a_1, _1x)`,
		`"%d ${_1}"`:        `"%d ${_2}"`,
		`[_0, _3]`:          `[_0, _3]`,
		"f(\n  _1,\n)":      "f(\n  _2,\n)",
	} {
		wantText(t, string(emit.Compose(pattern, model.Keyword("_2"), model.String("_1"))), want)
	}
}

func TestComposedTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText().Draw(t, "text")
		wantEvaluation(t, emit.Argument{Value: emit.Compose("[_1][0]", model.String(text))}, cty.StringVal(text))
	})
}
