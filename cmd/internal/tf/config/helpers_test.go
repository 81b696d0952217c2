package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// extract writes a txtar archive into a new directory. Text before the first file is main.tf.
func extract(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	parsed := txtar.Parse([]byte(archive))
	if strings.TrimSpace(string(parsed.Comment)) != "" {
		write(t, dir, "main.tf", string(parsed.Comment))
	}
	for _, file := range parsed.Files {
		write(t, dir, file.Name, string(file.Data))
	}
	return dir
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func load(t testing.TB, dir string, options config.Options) *config.Config {
	t.Helper()
	loaded, err := config.Load(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func address(t testing.TB, text string) addrs.Address {
	t.Helper()
	parsed, err := addrs.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func expression(t testing.TB, text string) hcl.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr
}

const unknown = model.String("?")

// show spells a value as JSON, with "?" for what is unknown.
func show(value cty.Value) string {
	value, _ = value.UnmarkDeep()
	return model.JSON(toModel(value))
}

func toModel(value cty.Value) model.Value {
	switch ty := value.Type(); {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return nil
	case ty == cty.String:
		return model.String(value.AsString())
	case ty == cty.Bool:
		return model.Bool(value.True())
	case ty == cty.Number:
		return model.Number(value.AsBigFloat().Text('f', -1))
	case ty.IsMapType(), ty.IsObjectType():
		object := model.Object{}
		for key, element := range value.AsValueMap() {
			object[key] = toModel(element)
		}
		return object
	}
	list := model.List{}
	for _, element := range value.AsValueSlice() {
		list = append(list, toModel(element))
	}
	return list
}
