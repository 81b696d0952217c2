package infer

import (
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

func TestSecrets(t *testing.T) {
	text := &schema.Attribute{Type: "string", Optional: true}
	marked := &schema.Attribute{Type: "string", Optional: true, Sensitive: true}
	all, err := fields.Build(&schema.Resource{Attributes: map[string]*schema.Attribute{
		"pin": marked, "db_password": text, "key_name": text, "secret_id": text, "creation_token": text, "text": text,
		"env":    {Type: "map string", Optional: true},
		"header": {Type: "blockset object", Optional: true}, "header.name": text, "header.value": text,
		"header.pin": marked,
	}})
	if err != nil {
		t.Fatal(err)
	}
	// A secret is in angle brackets if Terraform marks its attribute, and else in round ones.
	for _, want := range []string{
		`{"db_password":"(p)","pin":"<1234>"}`,
		`{"creation_token":"c","key_name":"k","secret_id":"s"}`,
		`{"env":{"API_KEY":"(k)","MODE":"m"}}`,
		`{"env":{"SECRET":"arn:aws:s","TOKEN_FILE":"/t"}}`,
		`{"header":[{"name":"Authorization","value":"(v)"}]}`,
		`{"header":[{"name":"Accept","pin":"(p)","value":"v"}]}`,
		`{"text":"mysql://me:(p)@db/shop"}`,
		`{"text":"run PASSWORD=(p) TOKEN=$T"}`,
		`{"text":"{\"token\": \"(abc)\"}"}`,
		`{"text":"(-----BEGIN PRIVATE KEY-----)"}`,
	} {
		attributes := strings.NewReplacer("(", "", ")", "", "<", "", ">", "").Replace(want)
		got := model.MapLeaves(Secrets(parse(attributes), all), nil, func(_ model.Path, v model.Value) model.Value {
			switch variable, ok := v.(model.Variable); {
			case !ok:
				return v
			case variable.Nonsensitive:
				return model.String("(" + variable.Secret + ")")
			default:
				return model.String("<" + variable.Secret + ">")
			}
		})
		if !model.Equal(got, parse(want)) {
			t.Errorf("got %s, want %s", model.JSON(got), want)
		}
	}
}
