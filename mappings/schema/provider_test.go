package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/schema"
)

const described = `{"version": 3, "block": {
	"attributes": {
		"key": {"type": "string", "optional": true, "write_only": true},
		"pairs": {"type": ["set", ["object", {"n": "number"}]], "required": true},
		"named": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {
			"any": {"type": "dynamic", "computed": true}}}}
	},
	"block_types": {
		"timeouts": {"nesting_mode": "single", "block": {"attributes": {"read": {"type": "bool", "optional": true}}}},
		"disk": {"nesting_mode": "list", "min_items": 1, "max_items": 2, "block": {}}
	}
}}`

func TestAProvidersSchemaSurvivesTheTable(t *testing.T) {
	var source tfjson.Schema
	if err := json.Unmarshal([]byte(described), &source); err != nil {
		t.Fatal(err)
	}
	identity := &tfjson.IdentitySchema{Version: 1, Attributes: map[string]*tfjson.IdentityAttribute{
		"name": {IdentityType: cty.String, RequiredForImport: true},
	}}
	var table schema.Table
	if err := table.Add("x_y", schema.FromProvider(&source, identity)); err != nil {
		t.Fatal(err)
	}
	got, err := table.Resource("x_y")
	if err != nil {
		t.Fatal(err)
	}
	want := &schema.Resource{
		Version: 3,
		Identity: &schema.Identity{
			Version: 1, Attributes: map[string]*schema.Attribute{"name": {Type: "string", Required: true}},
		},
		Attributes: map[string]*schema.Attribute{
			"key":           {Type: "string", Optional: true, WriteOnly: true, NotReadBack: true},
			"pairs":         {Type: "set object", Required: true},
			"pairs.n":       {Type: "number", Optional: true},
			"named":         {Type: "map object", Optional: true, NestedType: true},
			"named.any":     {Type: "dynamic", Computed: true},
			"timeouts":      {Type: "object", Optional: true, Nesting: "single"},
			"timeouts.read": {Type: "bool", Optional: true},
			"disk":          {Type: "blocks object", Required: true, Nesting: "list", MinItems: 1, MaxItems: 2},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	implied := cty.Object(map[string]cty.Type{
		"key":      cty.String,
		"pairs":    cty.Set(cty.Object(map[string]cty.Type{"n": cty.Number})),
		"named":    cty.Map(cty.Object(map[string]cty.Type{"any": cty.DynamicPseudoType})),
		"timeouts": cty.Object(map[string]cty.Type{"read": cty.Bool}),
		"disk":     cty.List(cty.EmptyObject),
	})
	if !got.ImpliedType().Equals(implied) {
		t.Errorf("the implied type is %#v", got.ImpliedType())
	}
}
