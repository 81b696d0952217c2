package mappings_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// widgets returns a catalog of one type, and an inventory of one object with a body.
func widgets(t *testing.T, body string) (*mappings.Catalog, *discover.Inventory) {
	t.Helper()
	table := &schema.Table{}
	err := table.Add("x_widget", &schema.Resource{Attributes: map[string]*schema.Attribute{
		"size":       {Type: "number", Optional: true},
		"policy":     {Type: "string", Optional: true, JSONText: true},
		"login":      {Type: "object", Optional: true, Nesting: "single"},
		"login.word": {Type: "string", Optional: true, Sensitive: true},
	}})
	if err != nil {
		t.Fatal(err)
	}
	widget := &mappings.Type{Name: "x_widget", ImportID: func(values model.Object) string { return values.Text("id") }}
	root := discover.Root{Kind: "site", ID: "here"}
	return &mappings.Catalog{Table: table, Types: []*mappings.Type{widget}}, &discover.Inventory{
		Platform: "x", Roots: []discover.Root{root},
		Objects: []*discover.Object{{Type: widget.Name, Root: root, ID: "1", Body: body}},
	}
}

func convertOne(t *testing.T, catalog *mappings.Catalog, inventory *discover.Inventory) *mappings.Item {
	t.Helper()
	items, err := catalog.Convert(inventory, mappings.Selection{Types: catalog.Types})
	if err != nil {
		t.Fatal(err)
	}
	return items[0]
}

func TestReplacedStepsShareTheRestOfTheEngine(t *testing.T) {
	catalog, inventory := widgets(t, `{"size": 1}`)
	hold := mappings.Hold{Attribute: "size", From: "1", To: "2"}
	catalog.Steps.Decode = func(_ *discover.Object, body model.Object) (model.Object, error) {
		return model.Object{"size": body["size"], "login": model.Object{"word": model.String("hunter2")}}, nil
	}
	catalog.Steps.Configure = func(_ *discover.Object, values model.Object) (mappings.Configuration, error) {
		ignored := []model.Ignored{{Path: model.PathTo("policy"), Reason: "unread"}}
		holds := []mappings.Hold{hold}
		return mappings.Configuration{Attributes: values.Pick("login"), Ignored: ignored, Holds: holds}, nil
	}
	item := convertOne(t, catalog, inventory)
	want := model.Object{"login": model.Blocks{model.Object{"word": model.Variable{Secret: "hunter2"}}}}
	if !model.Equal(item.Attributes, want) || item.ImportID != "1" || len(item.Lifecycle.Ignored) != 1 {
		t.Errorf("the item is %+v", item)
	}
	if !slices.Equal(item.HoldList(), []mappings.Hold{hold}) || !slices.Equal(item.Holds, []string{"size: 1 -> 2"}) {
		t.Errorf("the holds are %+v, as text %q", item.HoldList(), item.Holds)
	}
}

func TestAStepsErrorNamesTheObject(t *testing.T) {
	catalog, inventory := widgets(t, `{}`)
	catalog.Steps.Decode = func(*discover.Object, model.Object) (model.Object, error) { return nil, io.EOF }
	_, err := catalog.Convert(inventory, mappings.Selection{Types: catalog.Types})
	if !errors.Is(err, io.EOF) || !strings.HasPrefix(err.Error(), "x_widget 1: ") {
		t.Errorf("got %v", err)
	}
}

func TestAHoldBelongsToItsAttribute(t *testing.T) {
	catalog, inventory := widgets(t, `{}`)
	item := convertOne(t, catalog, inventory)
	item.Hold("login.word: unknown")
	item.Hold("size matters: a plan said so")
	if item.HoldAt(model.PathTo("login")) != "login.word: unknown" || item.HoldAt(model.PathTo("size")) != "" {
		t.Errorf("the holds are %+v", item.HoldList())
	}
	item.Release("login")
	if !slices.Equal(item.Holds, []string{"size matters: a plan said so"}) {
		t.Errorf("%q are left", item.Holds)
	}
}

func TestASnapshotKeepsPrettyPrintedJSONText(t *testing.T) {
	const policy = "{\n    \"b\": [ 1 ],\n    \"a\": 2\n  }"
	catalog, inventory := widgets(t, "{\n  \"size\": 1,\n  \"policy\": "+policy+"\n}")
	live := convertOne(t, catalog, inventory)
	if err := catalog.Redact(inventory); err != nil {
		t.Fatal(err)
	}
	data, err := inventory.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	saved, err := discover.ParseSnapshot(data)
	if err != nil {
		t.Fatal(err)
	}
	again := convertOne(t, catalog, saved)
	if live.Attributes.Text("policy") != policy || !model.Equal(again.Attributes, live.Attributes) {
		t.Errorf("live, %s; from the snapshot, %s", model.JSON(live.Attributes), model.JSON(again.Attributes))
	}
}
