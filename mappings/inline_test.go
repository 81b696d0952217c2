package mappings_test

import (
	"slices"
	"testing"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestAParentClaimsWhatItListsOnlyIfNothingElseManagesAnyOfIt(t *testing.T) {
	ports := func(group model.Object) (signatures []string) {
		for _, port := range group.List("ports") {
			signatures = append(signatures, "port "+model.Text(port))
		}
		return signatures
	}
	catalog := &mappings.Catalog{Types: []*mappings.Type{{
		Name:      "rule",
		ImportID:  func(rule model.Object) string { return rule.Text("id") },
		Signature: func(rule model.Object) string { return "port " + rule.Text("port") },
		Aliases:   []mappings.Alias{{Type: "group", Several: ports, Inline: true}, {Type: "rules", Several: ports}},
	}}}
	group := func(ports ...string) model.Object { return model.Object{"ports": model.Strings(ports...)} }
	claims := catalog.InlineClaims([]mappings.Holder{
		{Type: "group", Attributes: group("1", "2")},
		{Type: "group", Attributes: group("3", "4")},
		{Type: "group", Attributes: group("5", "6")},
		{Type: "group", Attributes: group("7"), Generated: true},
		{Type: "rule", Attributes: model.Object{"id": model.String("r3"), "port": model.String("3")}},
		{Type: "rules", Attributes: group("5")},
	})
	want := []mappings.Claim{
		{ID: mappings.ID{Type: "rule", ImportID: "port 1"}}, {ID: mappings.ID{Type: "rule", ImportID: "port 2"}},
	}
	if !slices.Equal(claims[0], want) || len(slices.Concat(claims[1:]...)) > 0 {
		t.Errorf("the claims are %v, want only the first group's %v", claims, want)
	}
	if plain := catalog.Claims("group", group("1")); len(plain) > 0 {
		t.Errorf("Claims returns the inline claims %v", plain)
	}
}
