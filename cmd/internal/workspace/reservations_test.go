package workspace

import (
	"testing"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestAnAddressStaysWithItsObject(t *testing.T) {
	gone := Entry{
		Type: "t", ImportID: "1", Status: Gone, Address: `t.zone["www"]`, Former: []string{"t.old", "t.counted[0]"},
		Name: mappings.Name{Block: "zone", Key: "www", Label: "zone_www"},
	}
	reserved := Reserve(&Lock{Objects: []Entry{gone}})
	reserved.Take("module.dns.t.theirs")
	other := mappings.ID{Type: "t", ImportID: "2"}
	for _, address := range []string{`t.zone["www"]`, "t.zone_www", "t.old", "t.counted[0]"} {
		if reserved.IsFreeFor(address, other) || !reserved.IsFreeFor(address, gone.ID()) {
			t.Errorf("%s must be free for its object alone", address)
		}
	}
	if reserved.IsFreeFor("module.dns.t.theirs", gone.ID()) || !reserved.IsFreeFor(`t.zone["api"]`, other) {
		t.Error("only what was taken or given out must be reserved")
	}
	if !reserved.IsCollection(model.Address{Type: "t", Name: "zone"}) {
		t.Error("the block of a keyed address must be a collection")
	}
}
