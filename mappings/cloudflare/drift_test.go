package cloudflare

import (
	"maps"
	"slices"
	"testing"

	"github.com/import-infra/import-infra/mappings"
)

func TestADeclarationKeepsWhatItSaysOfDrift(t *testing.T) {
	declared := &mappings.Type{Name: "cloudflare_waiting_room", Drift: mappings.Drift{
		Risk:         func(mappings.Transition) string { return "declared" },
		ElementKeys:  map[string][]string{"additional_routes": {"host"}},
		Translations: []mappings.Translation{{Type: "cloudflare_queue_room"}},
	}}
	declareDrift(declared, nil)
	got := declared.Drift
	if got.Risk == nil || len(got.ElementKeys) != 1 || len(got.Translations) == 0 {
		t.Errorf("the declaration lost some of its drift: %+v", got)
	}
}

func TestTheTablesForDriftNameWhatExists(t *testing.T) {
	catalog, err := Catalog()
	if err != nil {
		t.Fatal(err)
	}
	named := maps.Clone(unorderedLists)
	for _, name := range slices.AppendSeq(slices.Clone(unaskedFor), maps.Keys(respellers)) {
		named[name] = unorderedLists[name]
	}
	for name, made := range factories {
		named[name] = slices.AppendSeq(slices.Clone(named[name]), maps.Keys(made))
	}
	for name, attributes := range named {
		resource, err := catalog.Table.Resource(name)
		if err != nil || catalog.Type(name) == nil {
			t.Errorf("%s is not declared", name)
			continue
		}
		for _, attribute := range attributes {
			if resource.Attributes[attribute] == nil {
				t.Errorf("%s has no %s", name, attribute)
			}
		}
	}
}
