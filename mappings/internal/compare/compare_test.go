package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

const comparedTable = `{"resources": {"x_thing": {"attributes": {
	"id": {"type": "string", "computed": true},
	"updated": {"type": "string", "computed": true},
	"derived": {"type": "string", "optional": true},
	"size": {"type": "number", "optional": true},
	"on": {"type": "bool", "optional": true, "computed": true, "default": true},
	"extra": {"type": "string", "optional": true, "computed": true},
	"once": {"type": "string", "optional": true, "not_read_back": true},
	"password": {"type": "string", "optional": true, "sensitive": true},
	"policy": {"type": "string", "optional": true},
	"any": {"type": "dynamic", "optional": true},
	"tags": {"type": "set string", "optional": true},
	"env": {"type": "map string", "optional": true},
	"everyone": {"type": "object", "optional": true},
	"cache": {"type": "object", "optional": true},
	"cache.on": {"type": "bool", "optional": true},
	"port": {"type": "blockset object", "optional": true},
	"port.inside": {"type": "number", "required": true},
	"port.outside": {"type": "number", "optional": true},
	"rules": {"type": "list object", "optional": true},
	"rules.id": {"type": "string", "computed": true},
	"rules.ref": {"type": "string", "optional": true, "computed": true},
	"rules.echo": {"type": "string", "optional": true},
	"rules.when": {"type": "string", "required": true},
	"rules.then": {"type": "string", "required": true}
}}}}`

type failer interface{ Fatal(...any) }

// compareThing compares a state's attributes with a body, both as the members of a JSON object.
func compareThing(t failer, state, body string, zeroIsAbsent bool) mappings.Comparison {
	table, err := schema.Parse([]byte(comparedTable))
	if err != nil {
		t.Fatal(err)
	}
	catalog := &mappings.Catalog{Table: table, ZeroIsAbsent: zeroIsAbsent, Types: []*mappings.Type{{
		Name: "x_thing", ImportID: func(model.Object) string { return "1" },
		Reshape: func(live *mappings.Live) {
			for _, rule := range live.Body.Objects("rules") {
				delete(rule, "echo")
			}
		},
		Rules: mappings.Rules{
			"derived": {mappings.Omit}, "policy": {mappings.JSONEncoded}, "cache": {mappings.Whole},
			"env": {mappings.SecretIf(mappings.SecretByName)},
		},
	}}}
	inventory := &discover.Inventory{Objects: []*discover.Object{{Type: "x_thing", ID: "1", Body: "{" + body + "}"}}}
	items, err := catalog.Convert(inventory, mappings.Selection{Types: catalog.Types})
	var expected mappings.Expected
	if err == nil {
		err = expected.Attributes.UnmarshalJSON([]byte("{" + state + "}"))
	}
	if err != nil {
		t.Fatal(err)
	}
	comparison, err := catalog.Compare(expected, items[0])
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func outline(comparison mappings.Comparison) string {
	var parts []string
	for _, change := range comparison.Changes {
		part := fmt.Sprint(change.Path, " ", change.Edit)
		if change.Sensitive() {
			part += " in secret"
		}
		parts = append(parts, part)
	}
	for _, path := range comparison.Unchecked {
		parts = append(parts, path.String()+" unchecked")
	}
	return strings.Join(parts, ", ")
}

func TestCompareGoesByMeaning(t *testing.T) {
	for _, test := range []struct {
		name, state, body, want string
		zeroIsAbsent            bool
	}{
		{name: "computed", state: `"updated": "a"`, body: `"updated": "b"`},
		{name: "derived", state: `"derived": "a"`, body: `"derived": "b"`, want: "derived unchecked"},
		{name: "magnitude", state: `"size": 1e3`, body: `"size": 1000.0`},
		{
			name: "beyond a float", state: `"size": 9007199254740993`,
			body: `"size": 9007199254740992`, want: "size updated",
		},
		{name: "an omitted default", state: `"on": null`, body: `"on": true`},
		{name: "a default overridden by zero", state: `"on": null`, body: `"on": false`, want: "on updated"},
		{name: "zeros that the API fills in", body: `"size": 0, "tags": [], "env": {}, "cache": {}`},
		{name: "a zero that the user set", body: `"cache": {"on": false}`, want: "cache updated"},
		{name: "an object that is only present", body: `"everyone": {}`, want: "everyone updated"},
		{
			name: "cleared", state: `"size": 1, "env": {"A": ""}`,
			body: `"env": {}`, want: `env["A"] updated, size updated`,
		},
		{
			name: "zero as absent", state: `"size": 0, "port": [], "once": "", "cache": {"on": false}`,
			body: `"once": "x"`, zeroIsAbsent: true, want: "once unchecked",
		},
		{name: "an older provider", body: `"extra": "x"`, want: "extra unchecked"},
		{name: "newly set", state: `"extra": null`, body: `"extra": "x"`, want: "extra updated"},
		{name: "not read back", state: `"once": null`, body: `"once": "x"`, want: "once unchecked"},
		{name: "not read back, but known", state: `"once": "y"`, body: `"once": "x"`, want: "once updated"},
		{
			name: "reshaped away", state: `"rules": [{"echo": "a"}]`,
			body: `"rules": [{"echo": "a"}]`, want: "rules[0].echo unchecked",
		},
		{
			name: "gone before the reshaping", state: `"rules": [{"echo": "a"}]`,
			body: `"rules": [{"echo": ""}]`, want: "rules[0].echo updated",
		},
		{name: "JSON", state: `"policy": "{\"a\": 1, \"b\": 2}"`, body: `"policy": "{\"b\":2,\"a\":1.0}"`},
		{name: "other JSON", state: `"policy": "{\"a\": 1}"`, body: `"policy": "{\"a\": 2}"`, want: "policy updated"},
		{name: "normal form", state: `"env": {"A": "\u00e9"}`, body: `"env": {"A": "e\u0301"}`},
		{
			name: "a wrapped dynamic", state: `"any": {"type": ["object", {"a": "number"}], "value": {"a": 1}}`,
			body: `"any": {"a": 2, "b": false}`, want: `any["a"] updated`,
		},
		{name: "a withheld secret", state: `"password": "p"`, want: "password unchecked"},
		{name: "a masked secret", state: `"password": "p"`, body: `"password": "ab*****"`, want: "password unchecked"},
		{
			name: "a changed secret", state: `"password": "p"`,
			body: `"password": "q"`, want: "password updated in secret",
		},
		{
			name: "a redacted secret", state: `"env": {"U": "a://u:(secret removed)@h"}`,
			body: `"env": {"U": "a://u:p@h"}`, want: `env["U"] unchecked`,
		},
		{
			name: "around a redacted secret", state: `"env": {"U": "a://u:(secret removed)@h"}`,
			body: `"env": {"U": "a://u:p@i"}`, want: `env["U"] updated in secret`,
		},
		{
			name: "set order", state: `"tags": ["b", "a"], "port": [{"inside": 2}, {"inside": 1, "outside": 0}]`,
			body: `"tags": ["a", "b"], "port": [{"inside": 1}, {"inside": 2}]`,
		},
		{
			name: "a set's element", state: `"tags": ["b", "a"]`,
			body: `"tags": ["a", "c"]`, want: "tags[0] removed, tags[1] added",
		},
		{
			name: "a block", state: `"port": [{"inside": 2}, {"inside": 1, "outside": 5}]`,
			body: `"port": [{"inside": 1, "outside": 6}, {"inside": 2}]`, want: "port[1].outside updated",
		},
		{
			name: "a rule made anew", state: `"rules": [{"id": "a", "ref": "a", "when": "1", "then": "x"}]`,
			body: `"rules": [{"id": "b", "ref": "b", "when": "1", "then": "x"}]`,
		},
		{
			name: "another rule in its place", state: `"rules": [{"id": "a", "ref": "a", "when": "1", "then": "x"}]`,
			body: `"rules": [{"id": "b", "ref": "b", "when": "2", "then": "x"}]`,
			want: "rules[0] removed, rules[0] added",
		},
		{
			name: "likeness without ids", state: `"rules": [{"when": "1", "then": "x"}, {"when": "2", "then": "y"}]`,
			body: `"rules": [{"when": "0", "then": "w"}, {"when": "1", "then": "z"}, {"when": "2", "then": "y"}]`,
			want: "rules[0].then updated, rules[0] added",
		},
	} {
		if got := outline(compareThing(t, test.state, test.body, test.zeroIsAbsent)); got != test.want {
			t.Errorf("%s: %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOneEditToAListIsOneChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]string{`{"ref": "r%d", "when": "same", "then": "x"}`,
			`{"when": "w%d", "then": "x"}`}).Draw(t, "rule")
		before := make([]string, rapid.IntRange(2, 12).Draw(t, "length"))
		for i := range before {
			before[i] = fmt.Sprintf(format, i)
		}
		from, to := rapid.IntRange(0, len(before)-1).Draw(t, "from"), rapid.IntRange(0, len(before)-2).Draw(t, "to")
		if to >= from {
			to++
		}
		without := slices.Delete(slices.Clone(before), from, from+1)
		for edit, after := range map[mappings.Edit][]string{
			mappings.Removed: without,
			mappings.Added:   slices.Insert(slices.Clone(before), from, fmt.Sprintf(format, 99)),
			mappings.Moved:   slices.Insert(slices.Clone(without), to, before[from]),
		} {
			got := compareThing(t, `"rules": [`+strings.Join(before, ",")+"]",
				`"rules": [`+strings.Join(after, ",")+"]", false)
			neighbours := edit == mappings.Moved && max(from-to, to-from) == 1 // either may be said to have moved
			if len(got.Changes) != 1 || got.Changes[0].Edit != edit ||
				(got.Changes[0].Path[1].Index != from && !neighbours) {
				t.Fatalf("rule %d was %s: %s", from, edit, outline(got))
			}
		}
	})
}
