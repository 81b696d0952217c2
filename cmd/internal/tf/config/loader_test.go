package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

func TestTofuFilesCountWhereTheDirectoryIsOpenTofus(t *testing.T) {
	const files = "-- a.tf --\n-- a.tofu --\n-- a.tf.json --\n{}\n-- b.tofu.json --\n{}\n-- .c.tf --\n-- d.tf~ --\n"
	const lock = "-- .terraform.lock.hcl --\nprovider \"registry.%s/hashicorp/aws\" {}\n"
	const forTofu, forTerraform = "a.tf.json a.tofu b.tofu.json", "a.tf a.tf.json"
	for name, test := range map[string]struct{ lock, binary, want string }{
		"nothing to go by":          {"", "", forTofu},
		"OpenTofu's lock file":      {fmt.Sprintf(lock, "opentofu.org"), "", forTofu},
		"Terraform's lock file":     {fmt.Sprintf(lock, "terraform.io"), "", forTerraform},
		"the binary beats the lock": {fmt.Sprintf(lock, "opentofu.org"), "/opt/tofu/terraform-1.9", forTerraform},
		"a wrapper says nothing":    {fmt.Sprintf(lock, "terraform.io"), "tf.sh", forTerraform},
	} {
		loaded := load(t, extract(t, files+test.lock), config.Options{Binary: test.binary})
		if got := strings.Join(loaded.Root.Files, " "); got != test.want {
			t.Errorf("%s: read %s", name, got)
		}
	}
}

func TestModulesAreFoundWhereInitPutThem(t *testing.T) {
	dir := extract(t, `
module "local" { source = ".\\modules\\local" }
module "remote" { source = "example/remote/any" }
module "absent" { source = "example/absent/any" }
module "itself" { source = "./" }
-- modules/local/main.tf --
resource "t" "a" {}
-- data/modules/modules.json --
{"Modules": [{"Key": "remote", "Source": "example/remote/any", "Dir": "data\\modules\\remote"}]}
-- data/modules/remote/main.tf --
module "inner" { source = "./inner" }
-- data/modules/remote/inner/main.tf --
resource "t" "b" {}
-- data/environment --
staging
`)
	for _, data := range []string{"data", filepath.Join(dir, "data")} {
		loaded := load(t, dir, config.Options{Env: console.Env{"TF_DATA_DIR=" + data}})
		root := loaded.Evaluate(nil)
		var got []string
		for _, instance := range root.Instances() {
			got = append(got, fmt.Sprintln(instance.Address, instance.Resource.DefRange.Filename,
				instance.Module.Module.Installed))
		}
		got = append(got, fmt.Sprint(root.Unexpanded(), " ", loaded.Workspace))
		want := []string{
			"module.local.t.a modules/local/main.tf false\n",
			"module.remote.module.inner.t.b data/modules/remote/inner/main.tf true\n",
			"[module.absent module.itself] staging",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestSettingsAndDirectives(t *testing.T) {
	loaded := load(t, extract(t, `
terraform {
  backend "s3" {}
  required_providers {
    cf  = { source = "Cloudflare/cloudflare", version = "~> 4.0" }
    aws = ">= 5"
  }
}
resource "t" "twice" {}
resource "t" "twice" {}
removed {
  from = module.old
  lifecycle { destroy = false }
}
-- override.tf.json --
{"terraform": {"cloud": {}, "required_providers": {"aws": {"version": "6.0.0"}}},
 "resource": {"t": {"no_original": {}}}}
-- .terraform.lock.hcl --
provider "registry.opentofu.org/cloudflare/cloudflare" { version = "4.52.0" }
`), config.Options{})
	root := loaded.Root
	got := fmt.Sprintln(root.Backend.Type, root.RequiredProviders, loaded.Locks[root.ProviderSource("cf")].Version,
		root.ProviderSource("aws"), len(root.Resources), len(root.Duplicates), root.Removed[0].From,
		root.Removed[0].Destroy)
	want := "cloud map[aws:{ 6.0.0} cf:{Cloudflare/cloudflare ~> 4.0}] 4.52.0 hashicorp/aws 1 1 module.old false\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestMovedBlocksChainAcrossModules(t *testing.T) {
	loaded := load(t, extract(t, `
module "new" { source = "./m" }
moved {
  from = t.a
  to   = t.b
}
moved {
  from = t.b["k"]
  to   = module.new["x"].t.old
}
moved {
  from = module.old
  to   = module.new
}
moved {
  from = t.left
  to   = t.right
}
moved {
  from = t.right
  to   = t.left
}
-- m/main.tf.json --
{"moved": [{"from": "t.old", "to": "t.new"}]}
`), config.Options{})
	for from, to := range map[string]string{
		`t.a["j"]`:              `t.b["j"]`,
		`t.a["k"]`:              `module.new["x"].t.new`,
		`module.old["y"].t.old`: `module.new["y"].t.new`,
		`t.left`:                `t.left`,
		`t.old`:                 `t.old`,
	} {
		if got := loaded.Moved(address(t, from)); got.String() != to {
			t.Errorf("%s moves to %s, want %s", from, got, to)
		}
	}
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	files := map[string]string{
		"main.tf":          "variable \"a\" {}\noutput \"o\" {\n  value = [var.a, csvdecode(file(\"a.csv\"))]\n}\n",
		"terraform.tfvars": "a = \"é\"\n",
		"a.csv":            "name\nü\n",
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, encode := range []func(string) (string, error){unicode.UTF8BOM.NewEncoder().String,
		utf16.NewEncoder().String} {
		dir := t.TempDir()
		for name, text := range files {
			saved, err := encode(strings.ReplaceAll(text, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			write(t, dir, name, saved)
		}
		if got := show(load(t, dir, config.Options{}).Evaluate(nil).Output("o")); got != `["é",[{"name":"ü"}]]` {
			t.Errorf("got %s", got)
		}
	}
}

func TestAnOverlayChangesEveryKindOfFile(t *testing.T) {
	loader := config.NewLoader(extract(t, `
variable "a" {}
output "o" { value = [var.a, try(module.m.o, 0), [for f in fileset(".", "data/*") : yamldecode(file(f))]] }
-- terraform.tfvars --
a = 1
-- data/a.yaml --
1
-- data/b.yaml --
2
`), config.Options{})
	edits := map[string][]byte{
		"terraform.tfvars": []byte("a = 2"), "data/a.yaml": nil, "data/b.yaml": []byte("3"), "data/c.yaml": []byte("4"),
		"more.tf": []byte(`module "m" { source = "./m" }`), "m/main.tf": []byte(`output "o" { value = 5 }`),
	}
	var outputs []*config.Block
	for i, overlay := range []map[string][]byte{nil, edits, nil} {
		loaded, err := loader.Load(overlay)
		if err != nil {
			t.Fatal(err)
		}
		want := []string{`[1,"?",[1,2]]`, `[2,5,[3,4]]`}[i%2]
		if got := show(loaded.Evaluate(nil).Output("o")); got != want {
			t.Errorf("load %d gives %s, want %s", i, got, want)
		}
		outputs = append(outputs, loaded.Root.Outputs["o"])
	}
	if outputs[0] != outputs[1] || outputs[0] != outputs[2] {
		t.Error("a file that did not change was parsed again")
	}
}

func TestAReloadTakesOtherOptionsAndParsesNoFileAgain(t *testing.T) {
	dir := extract(t, "output \"a\" { value = 1 }\n-- b.tf --\noutput \"b\" { value = 2 }\n")
	first := load(t, dir, config.Options{Skip: func(name string) bool { return name == "b.tf" }})
	second, err := first.Reload(config.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(first.Root.Outputs) != 1 || len(second.Root.Outputs) != 2 {
		t.Errorf("%d outputs and then %d, want 1 and 2", len(first.Root.Outputs), len(second.Root.Outputs))
	}
	if first.Root.Outputs["a"] != second.Root.Outputs["a"] {
		t.Error("a file was parsed again")
	}
}

func TestBadFilesAreRefusedWithTheirPlace(t *testing.T) {
	deep := strings.Repeat("[", 100_000)
	for _, test := range []struct{ name, text, want string }{
		{"a.tf", "\nlocals { a = }", "a.tf:2"},
		{"a.tf", "locals {\n a = " + deep, "a.tf: it is nested too deeply at line 2"},
		{"a.tf.json", deep, "nested too deeply"},
		{"a.auto.tfvars", "a = " + deep, "a.auto.tfvars: it is nested too deeply"},
		{"terraform.tfvars.json", `{"a": `, "terraform.tfvars.json:1"},
		{"a.tf", "huge", "a.tf: it is larger than the limit of 64 MiB"},
		{"terraform.tfvars", "huge", "larger than the limit of 64 MiB"},
		{"data.yaml", "huge", "data.yaml: it is larger than the limit of 64 MiB"},
		{"data.yaml", deep, "data.yaml: it is nested too deeply"},
		{"data.yaml", strings.Repeat("- ", 201) + "a", "data.yaml: it is nested too deeply"},
		{"data.yaml", "a: 1\n b: [", "data.yaml: on line"},
		{"data.yaml", aliasBomb(), "its aliases expand"},
		{"data.json", deep, "data.json: it is nested too deeply"},
		{"data.json", "{\n\"a\": nope}", "data.json: on line 2"},
		{"data.csv", "a,b\n1\n", "data.csv: CSV parse error on line 2"},
		{"data.csv", "a;b\n1,5;2\n", "one header row and then data, with commas between fields"},
		{"terraform.tfvars", "a\u00a0=\u00a01\n", "not used within the language. Mend the file"},
		{"data.tftpl", "\n${", "data.tftpl:2"},
	} {
		dir := extract(t, `
output "o" {
  value = [
    [for f in fileset(".", "data.yaml") : yamldecode(file(f))],
    [for f in fileset(".", "data.json") : jsondecode(file(f))],
    [for f in fileset(".", "data.csv") : csvdecode(file(f))],
    [for f in fileset(".", "*.tftpl") : templatefile(f, {})],
  ]
}`)
		write(t, dir, test.name, test.text)
		if test.text == "huge" {
			if err := os.Truncate(filepath.Join(dir, test.name), textfile.MaxTerraformSize+1); err != nil {
				t.Fatal(err)
			}
		}
		loaded, err := config.Load(dir, config.Options{})
		if err == nil {
			root := loaded.Evaluate(nil)
			root.Output("o")
			err = root.Err()
		}
		if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), dir) {
			t.Errorf("%s %.20q: got %v, want %q", test.name, test.text, err, test.want)
		}
	}
	_, err := config.Load(t.TempDir(), config.Options{VarFiles: []string{"absent.tfvars"}})
	if err == nil || !strings.Contains(err.Error(), "absent.tfvars") {
		t.Errorf("a missing variable file: %v", err)
	}
}

// aliasBomb is a short document of 10^12 values.
func aliasBomb() string {
	text := "a0: &a0 x\n"
	for i := range 12 {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}

// The race detector is the judge of this.
func TestAForkIsEvaluatedBesideItsOriginal(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "main.tf", `locals { a = [yamldecode(file("a.yaml")).b, templatefile("a.yaml", {})] }`)
	write(t, dir, "a.yaml", "b: c")
	loaded := load(t, dir, config.Options{Origins: true})
	loaded.EvaluateValues(nil).Local("a")
	var group sync.WaitGroup
	for _, each := range []*config.Config{loaded, loaded.Fork(), loaded.Fork()} {
		group.Go(func() {
			again, err := each.With(map[string][]byte{"b.tf": []byte("")})
			if err != nil {
				t.Error(err)
				return
			}
			for _, c := range []*config.Config{each, again} {
				if got := show(c.Evaluate(nil).Local("a")); got != `["c","b: c"]` {
					t.Errorf("the value is %s", got)
				}
			}
		})
	}
	group.Wait()
}
