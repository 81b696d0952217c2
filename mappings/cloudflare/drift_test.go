package cloudflare

import (
	"maps"
	"slices"
	"testing"
)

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
