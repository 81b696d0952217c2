package redact_test

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/internal/decode"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/internal/redact"
	"github.com/import-infra/import-infra/mappings/internal/secret"
)

func TestSecretsGoAndTheRestStays(t *testing.T) {
	all := fieldstest.Build(t, `{
		"pin": {"type": "string", "optional": true, "sensitive": true},
		"issued": {"type": "string", "computed": true, "sensitive": true},
		"key": {"type": "string", "optional": true},
		"policy": {"type": "string", "optional": true, "json_text": true}
	}`)
	for body, want := range map[string]string{
		` {"z": [1, {}], "pin": "1"} `:                     `{"z":[1,{}],"pin":"@"}`,
		`{"issued": "0123456789ab", "u": "/0123456789ab"}`: `{"issued":"@","u":"/@"}`,
		`{"key": "written", "token": ["a", "b"]}`:          `{"key":"written","token":["@","@"]}`,
		`{"pin": "*****"}`:                                 `{"pin":"*****"}`,
		"{\"policy\": {\n \"b\" : [ 1 ],\n \"a\": 2 } }":   "{\"policy\":{\n \"b\" : [ 1 ],\n \"a\": 2 }}",
		`{"policy": { "password" : "p" }}`:                 `{"policy":{ "password" : "@" }}`,
	} {
		values := decode.Body(fieldstest.Object(t, body), body, all).Values
		written := configure.Express(configure.FromSchema(values, all, false).Attributes, all)
		object := redact.Object{Fields: all, Values: values, Attributes: written.Attributes, Secrets: written.Secrets}
		if got := strings.ReplaceAll(redact.Body(body, object), secret.Redacted, "@"); got != want {
			t.Errorf("%s becomes %s, want %s", body, got, want)
		}
	}
}
