package run

import (
	"slices"
	"testing"
)

func TestEachManagedObjectIsReportedOnce(t *testing.T) {
	const output = `Warning: not JSON
{"type":"refresh_start","hook":{"resource":{"addr":"t.waiting"}}}
{"type":"refresh_complete","hook":{"resource":{"addr":"t.a[\"data.x\"]"}}}
{"type":"refresh_complete","hook":{"resource":{"addr":"module.m[0].t.b"}}}
{"type":"planned_change","change":{"resource":{"addr":"module.m[0].t.b"},"action":"import"}}
{"type":"planned_change","change":{"resource":{"addr":"module.m[0].data.t.c"},"action":"read"}}
{"type":"planned_change","change":{"resource":{"addr":"t.new"},"action":"create"}}
`
	for _, size := range []int{1, 50, len(output)} {
		count := 0
		events := &planEvents{report: func() { count++ }, seen: map[string]bool{}}
		for piece := range slices.Chunk([]byte(output), size) {
			if _, err := events.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		if count != 3 {
			t.Errorf("in pieces of %d bytes: %d objects, want 3", size, count)
		}
	}
}
