package verify

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestDifferencesShowWhatChangesAndNoSecret(t *testing.T) {
	for change, want := range map[string]string{
		`"before":{"a":1,"at":"x"},"after":{"a":2},"after_unknown":{"at":true}`:                   `a: 1 -> 2`,
		`"before":{"at":"x"},"after":{},"after_unknown":{"at":true}`:                              `at: "x" -> (known after apply)`,
		`"before":{"a":null,"r":[{"h":{"a b":0}}]},"after":{"a":[],"r":[{"h":{"a b":false}}]}`:    `a: null -> []; r[0].h["a b"]: 0 -> false`,
		`"before":{"a":"x"},"after":{"a":"x"},"after_sensitive":{"a":true}`:                       `a: (sensitive) -> (sensitive)`,
		`"before":{"a":null},"after":{"a":{"key":"x"}},"after_sensitive":{"a":{"key":true}}`:      `a: (sensitive) -> (sensitive)`,
		`"before":{"a":"Bearer rotated"},"after":{"a":"Bearer hush"}`:                             `a: (sensitive) -> (sensitive)`,
		`"before":{"b":[{"t":"rotated"},{"t":"open"}]},"after":{"b":[{"t":"open"},{"t":"hush"}]}`: `b[0].t: (sensitive) -> (sensitive); b[1].t: (sensitive) -> (sensitive)`,
	} {
		var planned run.ResourceChange
		if err := json.Unmarshal([]byte(`{"change":{`+change+`}}`), &planned); err != nil {
			t.Fatal(err)
		}
		found, _ := differences(planned, report.Secrets{"hush": true})
		var got []string
		for _, difference := range found {
			got = append(got, difference.String())
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %q\nwant %s", change, got, want)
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
	known := variableSecrets(dir, terraform.ReadOutline(dir), console.Env{"TF_VAR_s=in env", "TF_CLI_ARGS_plan=-var='j=ab'"}, []string{"-var-file", "named.tfvars", "--var=s=by flag"})
	got := known.Mask(`by default, two\nlines, in json, in%20a%2Ffile, in env, by flag, "ab", about public`)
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
	for name, test := range map[string]struct {
		findings []Finding
		want     []string
	}{
		"an attribute that one instance sets": {[]Finding{{Address: "t.b", Kind: Failure, attribute: "rare"}}, []string{"x"}},
		"the whole block":                     {[]Finding{{Address: "t.b", Kind: Failure}}, []string{"x", "y"}},
		"an instance that is in the state":    {[]Finding{{Address: `t.b["z"]`, Kind: Failure}}, nil},
		"no address":                          {[]Finding{{Kind: Failure}}, nil},
		"a cause before its effects":          {[]Finding{dependent, {Address: "t.parent", Kind: "replace", unknown: []string{"id"}}}, []string{"parent"}},
		"an effect that is left":              {[]Finding{dependent}, []string{"x"}},
		"the generated one of two addresses":  {[]Finding{{Address: "t.a", Kind: Duplicate, Others: []string{`t.b["y"]`}}}, []string{"y"}},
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
		"main.tf":      "resource \"t\" \"a\" {\n  ttl = 1\n}\nresource \"t\" \"b\" {\n  ttl = \"here\"\n  lifecycle {}\n}\n",
		"main.tf.json": `{"resource":{"t":{"a":{"ttl":1},"b":{"ttl":"here","lifecycle":{}}}}}`,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var d run.Diagnostic
		d.Range.Filename, d.Range.Start.Byte = name, strings.Index(text, "here")
		if address, attribute := terraform.ReadOutline(dir).Locate(d); address != "t.b" || attribute != "ttl" {
			t.Errorf("%s: the error is in %q of %q", name, attribute, address)
		}
	}
}
