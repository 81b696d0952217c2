package report_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func knownSecrets() report.Secrets {
	set := report.Secrets{}
	set.Add("-----BEGIN KEY-----\nMIIEvQIBADAN\n-----END KEY-----\n")
	set.AddValue(model.List{model.String("ab"), model.Int(1234)})
	set.AddCty(cty.TupleVal([]cty.Value{cty.StringVal(`p "${w}`).Mark("sensitive"), cty.UnknownVal(cty.String)}))
	set.AddLive(&mappings.Item{Attributes: model.Object{"token": model.Variable{Secret: "hunter2"}}})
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
		if got := knownSecrets().Mask(message); got != want {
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
		set := knownSecrets()
		shown := set.ShownBy([]byte(test.text+"\n"), []byte("other\n"))
		if set.Within(test.text) != test.holds || shown != test.shown {
			t.Errorf("%q: Within = %t, ShownBy = %t", test.text, set.Within(test.text), shown)
		}
	}
}
