package secrets_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/secrets"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func known() secrets.Set {
	set := secrets.Set{}
	set.Add("-----BEGIN KEY-----\nMIIEvQIBADAN\n-----END KEY-----\n")
	set.AddValue(model.List{model.String("ab"), model.Int(1234)})
	set.AddCty(cty.TupleVal([]cty.Value{cty.StringVal(`p "${w}`).Mark("sensitive"), cty.UnknownVal(cty.String)}))
	set.AddItems([]*mappings.Item{{Attributes: model.Object{"token": model.Variable{Secret: "hunter2"}}}})
	return set
}

func TestEverySpellingOfASecretIsMasked(t *testing.T) {
	for message, want := range map[string]string{
		`got p "${w}.`:          "got (sensitive).",
		`got "p \"${w}"`:        `got "(sensitive)"`,
		`x = "p \"$${w}"`:       `x = "(sensitive)"`,
		`?q=p+%22%24%7Bw%7D`:    "?q=(sensitive)",
		`"ab" is not a table`:   "(sensitive) is not a table",
		"pin 1234, or hunter2":  "pin (sensitive), or (sensitive)",
		"at MIIEvQIBADAN there": "at (sensitive) there",
	} {
		if got := known().Mask(message); got != want {
			t.Errorf("%s is masked as %s, want %s", message, got, want)
		}
	}
}

func TestAShortSecretCountsInAValueButNotInAFile(t *testing.T) {
	for _, test := range []struct {
		text         string
		holds, shown bool
	}{
		{"ab", true, false},
		{"table", false, false},
		{"port = 12345", true, false},
		{"+  MIIEvQIBADAN", true, true},
		{"-----END KEY-----", false, false},
	} {
		set := known()
		if set.Holds(test.text) != test.holds || set.Within(test.text).ShownIn(test.text) != test.shown {
			t.Errorf("%q: Holds = %t, ShownIn = %t", test.text, set.Holds(test.text), set.ShownIn(test.text))
		}
	}
}
