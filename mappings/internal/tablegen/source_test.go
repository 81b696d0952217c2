package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/mappings/schema"
)

// widgetSource is only ever parsed, so it needs no imports. It serves a
// hand-written schema, beside a generated one that says otherwise.
const widgetSource = `package widget

func (r *Widget) Metadata() { resp.TypeName = req.ProviderTypeName + "_widget" }
func (r *Widget) Schema()   { resp.Schema = customSchema(ctx) }
func (r *Widget) Read()     { var data *WidgetModel }

type WidgetModel struct {
	Zone types.String 'tfsdk:"zone" path:"zone,required"'
	SharedModel
}

type SharedModel struct {
	Size   types.Int64 'tfsdk:"size" json:"sizeInBytes,optional,no_refresh"'
	Paint  *PaintModel 'tfsdk:"paint" json:"paint,optional"'
	Labels *map[string]types.String 'tfsdk:"labels" json:"labels,optional"'
	Extra  jsontypes.Normalized 'tfsdk:"extra" json:"extra,optional"'
	Until  timetypes.RFC3339 'tfsdk:"until" json:"until,optional"'
}

type PaintModel struct {
	Colour types.String 'tfsdk:"colour" json:"colour,optional,decode_null_to_zero"'
}

var colours = []string{"red", "green"}

func ResourceSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: describe("Widgets Read", "Widgets Write"),
		Attributes: map[string]schema.Attribute{
			"zone": schema.StringAttribute{Default: stringdefault.StaticString("unused")},
		},
	}
}

func customSchema() schema.Schema {
	return schema.Schema{Attributes: map[string]schema.Attribute{
		"zone": schema.StringAttribute{PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"size": schema.Int64Attribute{
			Default:    int64default.StaticInt64(1_024),
			Validators: []validator.Int64{int64validator.Between(-1, 4096)},
		},
		"paint": schema.SingleNestedAttribute{Attributes: map[string]schema.Attribute{
			"colour": schema.StringAttribute{Validators: []validator.String{stringvalidator.OneOf(colours...)}},
		}},
	}}
}
`

// widgetFacts reads a provider that has one resource, with the given source.
func widgetFacts(t *testing.T, source string) (*schema.Resource, error) {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "internal", "services", "widget")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	source = strings.ReplaceAll(source, "'", "`")
	if err := os.WriteFile(filepath.Join(dir, "resource.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	widget := &schema.Resource{Attributes: attributes{
		"zone": {}, "size": {}, "paint": {}, "paint.colour": {}, "labels": {}, "extra": {},
		"until": {Type: "string", Optional: true},
	}}
	return widget, addSourceFacts(root, map[string]*schema.Resource{"tiny_widget": widget})
}

func TestFactsComeFromTheServedSchemaAndFromEmbeddedModels(t *testing.T) {
	got, err := widgetFacts(t, widgetSource)
	if err != nil {
		t.Fatal(err)
	}
	want := &schema.Resource{NoImporter: true, Permissions: []string{"Widgets Read"}, Attributes: attributes{
		"zone": {JSON: "-", Replaces: true},
		"size": {JSON: "sizeInBytes", NotReadBack: true, Default: json.RawMessage("1024"),
			Limits: schema.Limits{Min: new(-1.0), Max: new(4096.0)}},
		"paint": {},
		"paint.colour": {
			AbsentAsZero: true, Limits: schema.Limits{OneOf: []string{"red", "green"}, CaseSensitive: true},
		},
		"labels": {EmptyAsNull: true},
		"extra":  {JSONText: true},
		"until":  {Type: "string", Optional: true, Limits: schema.Limits{Pattern: schema.TimePattern}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("facts (-want +got):\n%s", diff)
	}
}

func TestAnImporterIsNoticed(t *testing.T) {
	if got, err := widgetFacts(t, widgetSource+"func (r *Widget) ImportState() {}\n"); err != nil || got.NoImporter {
		t.Errorf("NoImporter = %t, error %v; want an importer", got.NoImporter, err)
	}
}

func TestADefaultThatCannotBeReadIsAnError(t *testing.T) {
	_, err := widgetFacts(t, strings.Replace(widgetSource, "1_024", "sizes.Usual()", 1))
	if !errors.Is(err, errUnreadableDefault) || !strings.Contains(err.Error(), "tiny_widget: size") {
		t.Errorf("error = %v, want one that names the attribute", err)
	}
}

func TestASourceWithoutTheResourceIsAnError(t *testing.T) {
	_, err := widgetFacts(t, strings.Replace(widgetSource, `"_widget"`, `"_gadget"`, 1))
	if err == nil || !strings.Contains(err.Error(), "no source for tiny_widget") {
		t.Errorf("error = %v, want one that names the resource", err)
	}
}
