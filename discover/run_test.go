package discover_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/discover"
)

// source lists two objects wherever it is asked, except where faults says otherwise.
type source struct {
	roots      []discover.Root
	faults     map[string]error
	lapsed     error
	open, peak atomic.Int32
}

func (s *source) Roots() []discover.Root        { return s.roots }
func (s *source) Confirm(context.Context) error { return s.lapsed }
func (s *source) Close() error                  { return nil }

func (s *source) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	if open := s.open.Add(1); open > s.peak.Load() {
		s.peak.Store(open)
	}
	defer s.open.Add(-1)
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(time.Second):
	}
	in := discover.Object{Root: request.Root, Parent: request.Parent}
	if err := s.faults[request.Kind.Type+in.Expand(" {root} {parent}", strings.Clone)]; err != nil {
		return nil, err
	}
	return []*discover.Object{{ID: "2", Body: `{"n":2}`}, {ID: "1", Body: `{"n":1}`}}, nil
}

var kinds = []discover.Kind{
	{Type: "child", Roots: []string{"site"}, Parent: "parent"}, {Type: "parent", Roots: []string{"site"}},
}

func roots(count int) []discover.Root {
	roots := make([]discover.Root, count)
	for i := range roots {
		roots[i] = discover.Root{Kind: "site", ID: fmt.Sprint("z", i)}
	}
	return roots
}

func inventoryOf(t *testing.T, s *source) (inventory *discover.Inventory) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var err error
		inventory, err = discover.Run(t.Context(), s, kinds, func(discover.Progress) {})
		if err != nil {
			t.Fatal(err)
		}
	})
	return inventory
}

func describe(inventory *discover.Inventory) string {
	var lines []string
	for _, object := range inventory.Objects {
		lines = append(lines, object.Type+object.Expand(" {parent}/{id}", strings.Clone))
	}
	for _, gap := range inventory.Gaps {
		lines = append(lines, fmt.Sprintf("gap %s %s failed=%t", gap.Type, gap.Object, gap.Failed))
	}
	return fmt.Sprintf("%s; %d whole", strings.Join(lines, ", "), len(inventory.Whole))
}

func TestWhatCannotBeReadIsAGapAndNeverNone(t *testing.T) {
	refusal := &discover.Refusal{Reason: "no"}
	failure := errors.New("down")
	for want, s := range map[string]*source{
		"child 1/1, child 1/2, child 2/1, child 2/2, parent /1, parent /2; 2 whole": {},
		"child 1/1, child 1/2, parent /1, parent /2, gap child 2 failed=false; 1 whole": {
			faults: map[string]error{"child z0 2": refusal},
		},
		"parent /1, parent /2, gap child  failed=true; 1 whole": {
			faults: map[string]error{"child z0 2": failure},
		},
		"gap child  failed=false, gap parent  failed=false; 0 whole": {
			faults: map[string]error{"parent z0 ": refusal},
		},
		"gap child  failed=true, gap parent  failed=true; 0 whole": {
			faults: map[string]error{"parent z0 ": refusal}, lapsed: failure,
		},
	} {
		s.roots = roots(1)
		if got := describe(inventoryOf(t, s)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestListingsAreConcurrentAndBounded(t *testing.T) {
	s := &source{roots: roots(100)}
	if inventory := inventoryOf(t, s); len(inventory.Objects) != 600 || s.peak.Load() < 2 ||
		s.peak.Load() > discover.Concurrency {
		t.Errorf("%d objects, with %d listings at once", len(inventory.Objects), s.peak.Load())
	}
}

func TestACancelledRunGivesNoInventory(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := discover.Run(ctx, &source{roots: roots(3)}, kinds, func(discover.Progress) {}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestASnapshotReadsBackAsTheSameInventory(t *testing.T) {
	inventory := inventoryOf(t, &source{roots: roots(2), faults: map[string]error{"child z1 1": errors.New("down")}})
	inventory.Platform = "test"
	inventory.Scope = discover.Scope{"site": {"z0", "z1"}}
	inventory.Objects[0].Body = "{\"text\":\"<\u2028\\u00e9\",\"n\":1.50}" // a provider may keep it byte for byte
	saved, err := inventory.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	read, err := discover.ParseSnapshot(saved)
	if diff := cmp.Diff(inventory, read); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
