package decode_test

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/decode"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/model"
)

const widget = `{
	"size": {"type": "number", "json": "limits.bytes"},
	"on": {"type": "bool", "absent_as_zero": true},
	"zone": {"type": "string", "json": "-"},
	"tags": {"type": "set string"},
	"labels": {"type": "map string", "empty_as_null": true},
	"rules": {"type": "map list object"},
	"rules.policy": {"type": "string", "json_text": true}
}`

func TestABodyIsDecodedAsAnImportWould(t *testing.T) {
	all := fieldstest.Build(t, widget)
	for body, want := range map[string]string{
		`{"unknown": 1, "zone": "z", "labels": {}}`:  `{"on":false}`,
		`{"limits": {"bytes": "12"}, "on": true}`:    `{"on":true,"size":12}`,
		`{"limits": {"bytes": "many"}, "tags": "a"}`: `{"on":false}`,
		`{"tags": ["b", "a", "b"]}`:                  `{"on":false,"tags":["a","b"]}`,
		`{"rules": {"a.*": [{"policy": [ 1]}]}}`:     `{"on":false,"rules":{"a.*":[{"policy":"[ 1]"}]}}`,
	} {
		if got := model.JSON(decode.Body(fieldstest.Object(t, body), body, all).Values); got != want {
			t.Errorf("%s gives %s, want %s", body, got, want)
		}
	}
}

func TestASettingThatTheProviderLacksIsAWarningWhereAllAreTheUsers(t *testing.T) {
	const body = `{"rules": {"a": [{"novel": 1, "empty": ""}]}}`
	all := fieldstest.Build(t, widget)
	if got := decode.Body(fieldstest.Object(t, body), body, all).Warnings; got != nil {
		t.Errorf("without the rule Whole, it warns: %q", got)
	}
	all.Named("rules").Whole = true
	want := []string{"the provider has no attribute for rules.novel, and will drop it at the next update"}
	if got := decode.Body(fieldstest.Object(t, body), body, all).Warnings; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
