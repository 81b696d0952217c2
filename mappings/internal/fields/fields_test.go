package fields_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

const nested = `{
	"rules": {"type": "set object", "optional": true, "sensitive": true},
	"rules.headers": {"type": "map string", "optional": true, "default": {}}
}`

func TestAPathLeadsToItsFieldThroughIndicesAndKeys(t *testing.T) {
	all := fieldstest.Build(t, nested)
	for _, test := range []struct {
		path, field string
		exact       bool
	}{
		{"rules", "rules", true},
		{"rules[0]", "rules", false},
		{"rules[0].headers", "rules.headers", true},
		{`rules[0].headers["headers"]`, "rules.headers", false},
	} {
		f, exact := all.At(model.ParsePath(test.path))
		if f.Path != test.field || exact != test.exact {
			t.Errorf("%s leads to %s, exactly: %t", test.path, f.Path, exact)
		}
	}
}

func TestAPlaceInheritsFromWhatEnclosesIt(t *testing.T) {
	rules := fieldstest.Build(t, nested).Named("rules")
	at := fields.Place{}.Attribute(rules).Index(0, rules.Type).Attribute(rules.Children[0]).Key("Host")
	if !at.InSet || !at.Sensitive || at.Name() != "Host" {
		t.Errorf("the place is %+v", at)
	}
	if !at.IsMasked(model.String("ab****")) || at.IsMasked(model.String("ab")) {
		t.Error("a mask is not told from a secret")
	}
}

func TestADamagedSchemaIsAnError(t *testing.T) {
	for path, attribute := range map[string]*schema.Attribute{
		"no.owner": {},
		"pattern":  {Limits: schema.Limits{Elements: &schema.Limits{Pattern: "("}}},
		"default":  {Default: json.RawMessage("{")},
	} {
		_, err := fields.Build(&schema.Resource{Attributes: map[string]*schema.Attribute{path: attribute}})
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") {
			t.Errorf("%s: got %v, want an error that names it", path, err)
		}
	}
}
