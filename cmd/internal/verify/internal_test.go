package verify

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestDifferencesShowWhatChangesAndNoSecret(t *testing.T) {
	const hidden = "(sensitive) -> (sensitive)"
	for _, test := range []struct{ change, want string }{
		{`"before":{"a":1,"at":"x"},"after":{"a":2},"after_unknown":{"at":true}`, `a: 1 -> 2`},
		{`"before":{"at":"x"},"after":{},"after_unknown":{"at":true}`, `at: "x" -> (known after apply)`},
		{
			`"before":{"a":null,"r":[{"h":{"a b":0}}]},"after":{"a":[],"r":[{"h":{"a b":false}}]}`,
			`a: null -> []; r[0].h["a b"]: 0 -> false`,
		},
		{`"before":{"a":"x"},"after":{"a":"x"},"after_sensitive":{"a":true}`, "a: " + hidden},
		{`"before":{"a":null},"after":{"a":{"key":"x"}},"after_sensitive":{"a":{"key":true}}`, "a: " + hidden},
		{`"before":{"a":"Bearer rotated"},"after":{"a":"Bearer hush"}`, "a: " + hidden},
		{
			`"before":{"b":[{"t":"rotated"},{"t":"open"}]},"after":{"b":[{"t":"open"},{"t":"hush"}]}`,
			"b[0].t: " + hidden + "; b[1].t: " + hidden,
		},
	} {
		text := `{"planned_values":{},"resource_changes":[{"mode":"managed","change":{` + test.change + `}}]}`
		plan, err := run.ParsePlan([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := differences(plan.Changes[0], report.Secrets{"hush": true})
		var got []string
		for _, difference := range found {
			got = append(got, difference.String())
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s\n got %q\nwant %s", test.change, got, test.want)
		}
	}
}

func TestSensitiveVariablesAreMaskedWhereverTheyAreSet(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"main.tf":            "variable \"s\" {\nsensitive = true\ndefault = \"by default\"\n}\nvariable \"open\" {}\n",
		"more.tf.json":       `{"variable":{"j":{"sensitive":true}}}`,
		"terraform.tfvars":   "\ufeffs = { nested = [\"two\\nlines\"] }\r\nopen = \"public\"\r\n",
		"a.auto.tfvars.json": `{"j":"in json"}`,
		"named.tfvars":       `s = "in a/file"`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	session := &Session{
		env:     console.Env{"TF_VAR_s=in env", "TF_CLI_ARGS_plan=-var='j=ab'"},
		options: Options{Args: []string{"-var-file", "named.tfvars", "--var=s=by flag"}},
	}
	e, err := session.newExplainer(dir, &run.Binary{})
	if err != nil {
		t.Fatal(err)
	}
	got := e.known.Mask(`by default, two\nlines, in json, in%20a%2Ffile, in env, by flag, "ab", about public`)
	if want := strings.Repeat(report.Masked+", ", 7) + "about public"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestBlameFallsOnAsFewObjectsAsItCan(t *testing.T) {
	entries := map[string]*workspace.Entry{
		"t.parent": {ImportID: "parent"},
		`t.b["x"]`: {ImportID: "x", Model: model.Object{"parent_id": model.String("1"), "rare": model.Bool(true)}},
		`t.b["y"]`: {ImportID: "y", Model: model.Object{"parent_id": model.String("1")}},
	}
	for address, entry := range entries {
		entry.Address = address
	}
	dependent := Finding{Address: `t.b["x"]`, Kind: "replace", unknown: []string{"parent_id"}}
	inOne := Finding{Address: "t.b", Kind: Failure, attribute: "rare"}
	cause := Finding{Address: "t.parent", Kind: "replace", unknown: []string{"id"}}
	twice := Finding{Address: "t.a", Kind: Duplicate, Others: []string{`t.b["y"]`}}
	for name, test := range map[string]struct {
		findings []Finding
		want     []string
	}{
		"an attribute that one instance sets": {[]Finding{inOne}, []string{"x"}},
		"the whole block":                     {[]Finding{{Address: "t.b", Kind: Failure}}, []string{"x", "y"}},
		"an instance that is in the state":    {[]Finding{{Address: `t.b["z"]`, Kind: Failure}}, nil},
		"no address":                          {[]Finding{{Kind: Failure}}, nil},
		"a cause before its effects":          {[]Finding{dependent, cause}, []string{"parent"}},
		"an effect that is left":              {[]Finding{dependent}, []string{"x"}},
		"the generated one of two addresses":  {[]Finding{twice}, []string{"y"}},
	} {
		var got []string
		for id := range maps.Keys(blame(test.findings, entries)) {
			got = append(got, id.ImportID)
		}
		slices.Sort(got)
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestOutlineLocatesErrorsInBothSyntaxes(t *testing.T) {
	for name, text := range map[string]string{
		"main.tf": "resource \"t\" \"a\" {\n  ttl = 1\n}\nresource \"t\" \"b\" {\n  ttl = \"here\"\n  lifecycle " +
			"{}\n}\n",
		"main.tf.json": `{"resource":{"t":{"a":{"ttl":1},"b":{"ttl":"here","lifecycle":{}}}}}`,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		e, err := (&Session{}).newExplainer(dir, &run.Binary{})
		if err != nil {
			t.Fatal(err)
		}
		before, _, _ := strings.Cut(text, "here")
		start := tfjson.Pos{
			Line: 1 + strings.Count(before, "\n"), Column: len(before) - strings.LastIndex(before, "\n"),
		}
		d := run.Diagnostic{Diagnostic: tfjson.Diagnostic{Range: &tfjson.Range{Filename: name, Start: start}}}
		if address, attribute := e.outline.locate(d); address != "t.b" || attribute != "ttl" {
			t.Errorf("%s: the error is in %q of %q", name, attribute, address)
		}
	}
}
