package limits_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/internal/limits"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

func compile(t *testing.T, text string) *limits.Validator {
	t.Helper()
	var demanded schema.Limits
	if err := json.Unmarshal([]byte(text), &demanded); err != nil {
		t.Fatal(err)
	}
	validator, err := limits.Compile(&demanded)
	if err != nil {
		t.Fatal(err)
	}
	return validator
}

func TestAValueIsCheckedAtEveryDepth(t *testing.T) {
	for _, test := range []struct{ limits, accepted, refused string }{
		{`{"one_of": ["a"]}`, `["a", "A", ["a"], null]`, `["b", ["a", "b"]]`},
		{`{"one_of": ["a"], "case_sensitive": true}`, `["a"]`, `["A"]`},
		{`{"min_size": 1, "max_size": 2}`, `["é", [1], {"a": 1}, "(secret removed)"]`, `["", "éa", [], {}, [1, 2, 3]]`},
		{`{"any_of": [{"one_of": ["0"]}, {"min": 30, "max": 300}]}`, `[0, 30, 3e2]`, `[1, 301]`},
		{`{"keys": {"pattern": "^[a-z]+$"}}`, `[{"a": "B"}]`, `[{"a": 1, "B": 1}]`},
		{`{"elements": {"min_size": 2}}`, `[[], ["ab", null]]`, `[["ab", "c"]]`},
		{
			`{"elements": {"min_size": 1, "elements": {"pattern": "^[0-9]$"}}}`,
			`[{"k": ["1", "2"]}]`, `[{"k": []}, {"j": ["1"], "k": ["1", "x"]}]`,
		},
	} {
		validator := compile(t, test.limits)
		for values, want := range map[string]bool{test.accepted: true, test.refused: false} {
			for _, v := range fieldstest.Object(t, `{"all": `+values+`}`).List("all") {
				if validator.Accepts(v) != want {
					t.Errorf("%s: Accepts(%s) should be %t", test.limits, model.JSON(v), want)
				}
			}
		}
	}
}

func TestAnAttributeIsCheckedBesideTheOthers(t *testing.T) {
	const whenB = `{"path": "b", "values": ["x"]}`
	for _, test := range []struct{ limits, object, want string }{
		{`{"conflicts_with": ["b"]}`, `{"b": 1}`, ""},
		{`{"conflicts_with": ["b"]}`, `{"a": 0, "b": false}`, "refuses it together with b"},
		{`{"also_requires": ["a.c"]}`, `{"a": {"c": 1}}`, ""},
		{`{"also_requires": ["a.c"]}`, `{"a": {}}`, "refuses it without a.c"},
		{`{"exactly_one_of": ["b"]}`, `{"b": 1}`, ""},
		{`{"exactly_one_of": ["b"]}`, `{}`, "requires either it or b"},
		{`{"exactly_one_of": ["b"]}`, `{"a": 1, "b": 1}`, "refuses it together with b"},
		{`{"at_least_one_of": ["b"]}`, `{"a": 1, "b": 1}`, ""},
		{`{"at_least_one_of": ["b"]}`, `{}`, "requires it or b"},
		{`{"not_with": ` + whenB + `}`, `{"a": 1, "b": "x"}`, `refuses it when b is "x"`},
		{`{"also_only_with": [` + whenB + `]}`, `{"a": 1, "b": "y"}`, `refuses it when b is "y"`},
		{`{"required_with": ` + whenB + `}`, `{"b": "y"}`, ""},
		{`{"required_with": ` + whenB + `}`, `{"b": "x"}`, `requires it when b is "x"`},
		{`{"elements": {"max_attributes": 1}}`, `{"a": [{"c": 1}, {"d": 1}]}`, ""},
		{
			`{"elements": {"max_attributes": 1}}`, `{"a": [{"c": 1, "d": 1}]}`,
			"refuses an object with more than 1 of its attributes",
		},
	} {
		object := fieldstest.Object(t, test.object)
		got := compile(t, test.limits).Combination(object["a"], limits.Owners{{Values: object}})
		if strings.TrimPrefix(got, "the provider ") != test.want {
			t.Errorf("%s on %s: %q, want %q", test.limits, test.object, got, test.want)
		}
	}
}
