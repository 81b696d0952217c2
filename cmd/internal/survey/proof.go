package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

const (
	// sampleSize is how many of the objects that one listing lacks are read by id.
	sampleSize = 50
	// batchSize is how many of those are read at a time, and how many listings are checked at a time.
	batchSize = 6
)

// Held is an object that a lock file, a state or a baseline holds.
type Held struct {
	mappings.ID
	// Root is the id of a root in which the object would be listed.
	Root string
}

func (h Held) listing() discover.Listing { return discover.Listing{Type: h.Type, Root: h.Root} }

// outcome is what came of reading one object by its id.
type outcome struct {
	// absent says that the platform has no such object.
	absent bool
	// doubt is why the object cannot be called gone. It is empty if the API can only list the type.
	doubt string
	// unlisted is an object that the API returns and that its listing rightly leaves out.
	unlisted *discover.Object
}

func (s *Survey) attach(ctx context.Context, source discover.Source) {
	s.source = source
	s.interrupted = ctx.Err
	s.lookups = map[Held]outcome{}
	if finder, ok := source.(discover.Finder); ok {
		s.find = func(lookup discover.Lookup) (*discover.Object, error) {
			if s.Catalog.Type(lookup.Kind.Type).Solved != nil {
				return s.findSolved(ctx, lookup)
			}
			return finder.Find(ctx, lookup)
		}
	}
}

// Detach makes the inventory the last word, as a snapshot's is. It is for a demo that alters the inventory.
func (s *Survey) Detach() { s.find = nil }

// ProvedGone reports whether ItemsWithProof read an object by its id, and was told
// that there is none. That holds even where the object's listing is not whole.
func (s *Survey) ProvedGone(id mappings.ID, root string) bool {
	return s.lookups[Held{ID: id, Root: root}].absent
}

// ItemsWithProof is Items for a caller that will take a held object for gone if a
// whole listing lacks it. Each such object is read by its id, or a sample of them if
// there are many. If one exists, or a read proves nothing, the listing leaves
// Inventory.Whole and becomes a failed gap, as do those of its children.
//
// A listing in which only single objects were not read is not whole to begin with.
// What it lacks is read by id as well, and is gone only if ProvedGone says so.
func (s *Survey) ItemsWithProof(keys map[string]string, held []Held) ([]*mappings.Item, error) {
	items, err := s.Items(keys)
	if err != nil || s.find == nil {
		return items, err
	}
	listed := len(s.Inventory.Objects)
	for _, generation := range s.unseenByDepth(items, held) {
		s.prove(generation)
	}
	if err := s.interrupted(); err != nil {
		return nil, err
	}
	if len(s.Inventory.Objects) > listed {
		return s.Items(keys)
	}
	return items, nil
}

// unseenByDepth returns the held objects that are not among the items, by
// listing. Those without a parent come first, then their children.
func (s *Survey) unseenByDepth(items []*mappings.Item, held []Held) []map[discover.Listing][]Held {
	seen := make(map[mappings.ID]bool, len(items))
	for _, item := range items {
		seen[item.ID()] = true
	}
	var generations []map[discover.Listing][]Held
	for _, h := range held {
		if seen[h.ID] || !s.Selection.Has(h.Type) {
			continue
		}
		depth := len(s.ancestors(h.Type))
		for len(generations) <= depth {
			generations = append(generations, map[discover.Listing][]Held{})
		}
		generations[depth][h.listing()] = append(generations[depth][h.listing()], h)
	}
	return generations
}

func (s *Survey) ancestors(typeName string) []string {
	var names []string
	for t := s.Catalog.Type(typeName); t != nil && t.Parent != ""; t = s.Catalog.Type(t.Parent) {
		names = append(names, t.Parent)
	}
	return names
}

// prove checks several listings side by side, and then amends the inventory.
func (s *Survey) prove(unseen map[discover.Listing][]Held) {
	whole := s.Inventory.WholeSet()
	listings := slices.SortedFunc(maps.Keys(unseen), func(a, b discover.Listing) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Root, b.Root))
	})
	samples := make([][]Held, len(listings))
	outcomes := make([][]outcome, len(listings))
	var group errgroup.Group
	group.SetLimit(batchSize)
	for i, listing := range listings {
		samples[i] = s.sample(listing, unseen[listing], whole[listing])
		group.Go(func() error {
			outcomes[i] = s.readAll(samples[i], whole[listing])
			return nil
		})
	}
	_ = group.Wait() // a failed read is an outcome
	for i, listing := range listings {
		s.record(listing, samples[i], outcomes[i], whole[listing])
	}
}

// sample chooses which of the objects that a listing lacks to read.
func (s *Survey) sample(listing discover.Listing, unseen []Held, isWhole bool) []Held {
	slices.SortFunc(unseen, func(a, b Held) int { return cmp.Compare(a.ImportID, b.ImportID) })
	unseen = s.withoutUnwalked(listing, slices.Compact(unseen))
	if !isWhole {
		return s.sampleAroundGaps(listing, unseen)
	}
	if len(unseen) <= sampleSize {
		return unseen
	}
	// An even spread reaches every large run of ids, and so every parent with many children.
	sample := make([]Held, sampleSize)
	for i := range sample {
		sample[i] = unseen[i*(len(unseen)-1)/(sampleSize-1)]
	}
	return sample
}

// withoutUnwalked drops the children of parents that were seen and not listed under, such
// as deleted ones that the API still returns. Their listing makes no claim about them.
func (s *Survey) withoutUnwalked(listing discover.Listing, unseen []Held) []Held {
	parent := s.Catalog.Type(s.Catalog.Type(listing.Type).Parent)
	if parent == nil {
		return unseen
	}
	unwalked := map[string]bool{}
	for _, object := range s.Inventory.Objects {
		if object.Type == parent.Name && object.Root.ID == listing.Root && parent.Endpoint.Shallow.Holds(object.Body) {
			unwalked[object.ID] = true
		}
	}
	return slices.DeleteFunc(unseen, func(h Held) bool {
		return slices.ContainsFunc(strings.Split(h.ImportID, "/"), func(part string) bool { return unwalked[part] })
	})
}

// sampleAroundGaps prefers the objects that no gap seems to account for. It returns
// none if the listing as a whole was not read.
func (s *Survey) sampleAroundGaps(listing discover.Listing, unseen []Held) []Held {
	var unread []string
	for _, gap := range s.Inventory.Gaps {
		if gap.Listing == listing {
			unread = append(unread, gap.Object)
		}
	}
	if len(unread) == 0 || slices.Contains(unread, "") {
		return nil
	}
	var unexplained, explained []Held
	for _, h := range unseen {
		if slices.ContainsFunc(unread, func(id string) bool { return strings.Contains(h.ImportID, id) }) {
			explained = append(explained, h)
		} else {
			unexplained = append(unexplained, h)
		}
	}
	return slices.Concat(unexplained, explained)[:min(len(unseen), sampleSize)]
}

// readAll returns the outcomes of a sample, in its order. With stopAtDoubt it may return only the first few.
func (s *Survey) readAll(sample []Held, stopAtDoubt bool) []outcome {
	var outcomes []outcome
	for batch := range slices.Chunk(sample, batchSize) {
		read := make([]outcome, len(batch))
		var group errgroup.Group
		for i, h := range batch {
			group.Go(func() error {
				read[i] = s.read(h)
				return nil
			})
		}
		_ = group.Wait() // a failed read is an outcome
		outcomes = append(outcomes, read...)
		if stopAtDoubt && slices.ContainsFunc(read, outcome.isDoubtful) {
			break
		}
	}
	return outcomes
}

func (o outcome) isDoubtful() bool { return o.doubt != "" }

func (s *Survey) read(h Held) outcome {
	if earlier, done := s.lookups[h]; done {
		return earlier
	}
	t := s.Catalog.Type(h.Type)
	root := s.Inventory.Root(h.Root)
	kind := s.Catalog.Kinds([]*mappings.Type{t})[0]
	object, err := s.find(discover.Lookup{Kind: kind, Root: root, Reference: h.ImportID})
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return outcome{}
	case err != nil:
		return outcome{
			doubt: fmt.Sprintf("the listing lacks %s, and reading that by its id failed: %v", h.ImportID, err),
		}
	case object == nil:
		return outcome{absent: true}
	}
	object.Type = t.Name
	object.Root = root
	if object.Parent != nil {
		object.Parent.Type = t.Parent
		object.Parent.Root = root
	}
	if s.isRightlyUnlisted(t, object, h.ID) {
		return outcome{unlisted: object}
	}
	return outcome{doubt: fmt.Sprintf("the listing is not whole: it lacks %s, which still exists", h.ImportID)}
}

// isRightlyUnlisted reports whether an object is marked as deleted, or is of a type
// whose listing is declared to leave objects out.
func (s *Survey) isRightlyUnlisted(t *mappings.Type, object *discover.Object, id mappings.ID) bool {
	if object.Body == "" {
		return false
	}
	alone := &discover.Inventory{Scope: s.Inventory.Scope, Objects: []*discover.Object{object}}
	items, err := s.Catalog.Convert(alone, s.Selection)
	if err != nil || len(items) != 1 || items[0].ID() != id {
		return false
	}
	return items[0].Skip.Class == mappings.Deleted || len(t.Endpoint.Known) > 0
}

// record amends the inventory by the outcomes of one listing's sample. Nothing is
// proved gone from a listing that has been caught leaving an object out.
func (s *Survey) record(listing discover.Listing, sample []Held, outcomes []outcome, isWhole bool) {
	if i := slices.IndexFunc(outcomes, outcome.isDoubtful); i >= 0 && isWhole {
		s.distrust(listing, outcomes[i].doubt)
		return
	}
	for i, o := range outcomes {
		s.lookups[sample[i]] = o
		if o.unlisted != nil {
			s.Inventory.Objects = append(s.Inventory.Objects, o.unlisted)
		}
	}
}

// distrust fails a listing and those under it: nothing was listed under a parent that was left out.
func (s *Survey) distrust(listing discover.Listing, reason string) {
	for _, whole := range slices.Clone(s.Inventory.Whole) {
		isBelow := whole.Root == listing.Root && slices.Contains(s.ancestors(whole.Type), listing.Type)
		if whole == listing || isBelow {
			s.Inventory.Distrust(whole, reason)
		}
	}
}
