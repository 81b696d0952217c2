package config_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
)

// Whatever a file holds, loading and evaluating end without a panic, and origins change no value.
func FuzzLoad(f *testing.F) {
	archives, _ := filepath.Glob("testdata/plans/*.txtar") // the pattern is well formed
	for _, path := range archives {
		for _, file := range txtar.Parse([]byte(read(f, ".", path))).Files {
			f.Add(file.Data)
		}
	}
	f.Add([]byte("\ufeffname,ttl\r\n\"a,\"\"b\"\"\",1\r\n"))
	f.Add([]byte("%{ for x in list ~}\n${upper(x)}\n%{ endfor }"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		if text == nil {
			return
		}
		for _, overlay := range []map[string][]byte{
			{"main.tf": text},
			{"main.tf.json": text},
			{"main.tf": []byte(`resource "t" "a" { a = var.a }`), "override.tf": text, "terraform.tfvars": text},
			{"main.tf": []byte(`resource "t" "a" { a = yamldecode(file("a")) }`), "a": text},
			{"main.tf": []byte(`resource "t" "a" { a = csvdecode(file("a")) }`), "a": text},
			{"main.tf": []byte(`resource "t" "a" { a = jsondecode(file("a")) }`), "a": text},
			{"main.tf": []byte(`resource "t" "a" { a = templatefile("a", { list = ["x"] }) }`), "a": text},
			{"main.tf": []byte(`module "m" { source = "./m" }`), "m/main.tf": text, "a.auto.tfvars.json": text},
		} {
			plain := evaluateAll(dir, overlay, false)
			if marked := evaluateAll(dir, overlay, true); marked != plain {
				t.Errorf("without origins:\n%s\nwith origins:\n%s", plain, marked)
			}
		}
	})
}

func evaluateAll(dir string, overlay map[string][]byte, origins bool) string {
	loaded, err := config.NewLoader(dir, config.Options{Lenient: true, Origins: origins}).Load(overlay)
	if err != nil {
		return err.Error()
	}
	root := loaded.Evaluate(nil)
	var text string
	for _, instance := range root.Instances() {
		config.Origins(instance.Body().Value())
		text += loaded.Moved(instance.Address).String() + show(instance.Body().Value()) +
			show(instance.Provider().Body.Value())
	}
	for _, block := range root.Imports() {
		text += block.To.String() + show(block.ID)
	}
	return text
}
