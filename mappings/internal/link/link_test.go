package link_test

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/fields/fieldstest"
	"github.com/import-infra/import-infra/mappings/internal/link"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestOnlyDeclaredFieldsReferAndNeverInACycle(t *testing.T) {
	all := fieldstest.Build(t, `{
		"note": {"type": "string"}, "peer": {"type": "object", "nesting": "single"}, "peer.id": {"type": "string"}
	}`)
	id := fields.Target{Type: "x", Attribute: "id"}
	all.Named("peer").Children[0].References = []fields.Reference{{Target: id}}
	object := func(name, root string) link.Object {
		return link.Object{Address: model.Address{Type: "x", Name: name}, Root: discover.Root{ID: root, Owner: root}}
	}
	withPeer := func(v model.Value) model.Object {
		return model.Object{"note": model.String("2"), "peer": model.Blocks{model.Object{"id": v}}}
	}
	a, b := object("a", "here"), object("b", "here")
	linker := link.New()
	linker.Export(object("far", "there"), id, "2")
	linker.Export(a, id, "1")
	linker.Export(b, id, "2")

	got := linker.Link(a, withPeer(model.String("2")), all).Attributes
	if !model.Equal(got, withPeer(model.Reference{To: b.Address, Attribute: "id"})) {
		t.Errorf("a does not refer to its neighbour b: %s", model.JSON(got))
	}
	linked := linker.Link(b, withPeer(model.String("1")), all)
	got, comments := linked.Attributes, linked.Comments
	want := []string{"peer.id names x.a literally: a reference would close a cycle."}
	if !model.Equal(got, withPeer(model.String("1"))) || !slices.Equal(comments, want) {
		t.Errorf("b closes the cycle: %s, %q", model.JSON(got), comments)
	}
}
