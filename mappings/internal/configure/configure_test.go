package configure_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestWhatIsWrittenIgnoredAndHeld(t *testing.T) {
	const optional = `"type": "string", "optional": true`
	for _, test := range []struct{ name, attribute, values, written, ignored, held string }{
		{"computed", `"type": "string", "computed": true`, `{"a": "x"}`, `{}`, "[]", "[]"},
		{"the default", optional + `, "default": "x"`, `{"a": "x"}`, `{}`, "[]", "[]"},
		{"null under a default", optional + `, "default": "x"`, `{}`, `{}`, "[]", `[a: null -> "x"]`},
		{"not read back", optional + `, "not_read_back": true`, `{"a": "x"}`, `{"a":"x"}`, "[a]", "[]"},
		{"masked", optional + `, "sensitive": true`, `{"a": "*****"}`, `{}`, "[a]", "[]"},
		{"refused empty", optional + `, "min_size": 1`, `{"a": ""}`, `{}`, "[a]", "[]"},
		{"refused", optional + `, "max_size": 1`, `{"a": "xy"}`, `{"a":"xy"}`, "[]", `[a: the provider refuses "xy"]`},
		{
			"a secret under a default", optional + `, "sensitive": true, "not_read_back": true, "default": "x"`,
			`{"a": "y"}`, `{"a":"y"}`, "[]", "[a: null -> (sensitive)]",
		},
		{
			"a key with an empty list", `"type": "map list string", "optional": true, "elements": {"min_size": 1}`,
			`{"a": {"k": []}}`, `{"a":{"k":[]}}`, "[]", `[a: the provider refuses {"k":[]}]`,
		},
		{
			"required and absent", `"type": "number", "required": true`,
			`{}`, `{}`, "[]", "[a: the provider requires it, and the API does not return it]",
		},
	} {
		all := fieldstest.Build(t, `{"a": {`+test.attribute+`}}`)
		result := configure.FromSchema(fieldstest.Object(t, test.values), all, false)
		var ignored []model.Path
		for _, entry := range result.Ignored {
			ignored = append(ignored, entry.Path)
		}
		got := []string{model.JSON(result.Attributes), fmt.Sprint(ignored), fmt.Sprint(result.Holds)}
		if diff := cmp.Diff([]string{test.written, test.ignored, test.held}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestLiteralsBecomeVariablesFilesAndBlocks(t *testing.T) {
	all := fieldstest.Build(t, `{
		"one": {"type": "object", "nesting": "single"}, "one.key": {"type": "string", "sensitive": true},
		"many": {"type": "blocks object"}, "many.url": {"type": "string"},
		"script": {"type": "string"}, "policy": {"type": "string"}
	}`)
	all.Named("many").FindSecret = secret.ByName
	all.Named("script").Extension = ".js"
	all.Named("policy").JSONEncoded = true
	literals := fieldstest.Object(t,
		`{"one": {"key": "k"}, "many": [{"url": "a://u:p@h"}], "script": "s", "policy": "1"}`)
	url := model.Template{model.String("a://u:"), model.Variable{Secret: "p", Nonsensitive: true}, model.String("@h")}
	want := model.Object{
		"one":    model.Blocks{model.Object{"key": model.Variable{Secret: "k"}}},
		"many":   model.Blocks{model.Object{"url": url}},
		"script": model.File{Path: ".js", Content: "s"},
		"policy": model.Call{Function: "jsonencode", Arguments: model.List{model.Int(1)}},
	}
	if diff := cmp.Diff(want, configure.Express(literals, all).Attributes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACombinationIsCheckedWithinEachElement(t *testing.T) {
	all := fieldstest.Build(t, `{
		"m": {"type": "map list object"},
		"m.a": {"type": "number", "conflicts_with": ["m.b"]}, "m.b": {"type": "number"}
	}`)
	for attributes, want := range map[string]string{
		`{"m": {"k": [{"a": 1}, {"b": 1}]}}`:         "[]",
		`{"m": {"k": [{"a": 1}, {"a": 1, "b": 1}]}}`: "[m.a: the provider refuses it together with m.b]",
	} {
		if got := fmt.Sprint(configure.Combinations(fieldstest.Object(t, attributes), all)); got != want {
			t.Errorf("%s: %s, want %s", attributes, got, want)
		}
	}
}

func TestEachPartOfALongBulkListHasItsHoldsAndSecrets(t *testing.T) {
	all := fieldstest.Build(t, `{
		"items": {"type": "set object", "optional": true},
		"items.name": {"type": "string", "optional": true, "max_size": 5},
		"items.password": {"type": "string", "optional": true}
	}`)
	all.Named("items").Bulk = true
	all.Named("items").FindSecret = secret.ByName
	items := make(model.List, 20_000)
	for i := range items {
		items[i] = model.Object{"name": model.String(fmt.Sprint(i))}
	}
	items[0] = model.Object{"name": model.String("the first"), "password": model.String("one")}
	items[len(items)-1] = model.Object{"name": model.String("the last"), "password": model.String("two")}

	result := configure.FromSchema(model.Object{"items": items}, all, false)
	const holds = `[items.name: the provider refuses its value items.name: the provider refuses its value]`
	if got := fmt.Sprint(result.Holds); got != holds || !model.Equal(result.Attributes["items"], items) {
		t.Errorf("the items have changed, or the holds are %s", got)
	}
	found := configure.Express(result.Attributes, all).Secrets
	if len(found) != 2 || found[0].Text != "one" || found[1].Text != "two" {
		t.Errorf("the secrets are %+v", found)
	}
}
