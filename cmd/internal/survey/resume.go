package survey

import (
	"context"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// discover runs the discovery. With a Journal, a run that is cut short, or in
// which a listing fails, leaves what it has read there.
func (s *Survey) discover(
	ctx context.Context, user *console.Console, source discover.Source, kinds []discover.Kind,
) (*discover.Inventory, error) {
	if s.Journal != nil {
		s.Journal.begin(s.Request)
		s.Resumed = len(s.Journal.earlier) > 0
		source = journalled{Source: source, journal: s.Journal, catalog: s.Catalog}
	}
	report, done := user.Progress()
	inventory, err := discover.Run(ctx, source, kinds, report)
	done()
	switch {
	case s.Journal == nil:
	case err == nil && !slices.ContainsFunc(inventory.Gaps, func(gap discover.Gap) bool { return gap.Failed }):
		s.Journal.Discard()
	default:
		if err := s.Journal.save(s.Catalog, 0); err != nil {
			user.Warn("what was read could not be kept for --resume: " + err.Error())
		} else {
			user.Note("Run again with --resume to go on from what was read.")
		}
	}
	s.Journal = nil // it holds a second copy of every listing
	return inventory, err
}

// journalled is a Source that answers from a journal, and adds to it.
type journalled struct {
	discover.Source
	journal *Journal
	catalog *mappings.Catalog
}

func (s journalled) List(ctx context.Context, request discover.Request) ([]*discover.Object, error) {
	entry := journalEntry{Listing: keyOf(request), parent: request.Parent}
	if earlier, done := s.journal.earlier[entry.Listing]; done {
		objects := make([]*discover.Object, len(earlier))
		for i, o := range earlier {
			objects[i] = &discover.Object{
				ID: o.ID, Body: o.Body, Refused: o.Refused, Guessed: o.Guessed, Cause: o.Cause,
			}
		}
		return objects, nil
	}
	_ = s.journal.save(s.catalog, journalInterval) // a failure is reported if the journal comes to be needed
	objects, err := s.Source.List(ctx, request)
	// A refusal is asked for again, as mending the token may be why the run is repeated.
	isUnread := func(o *discover.Object) bool { return o.Refused != "" && !o.Guessed }
	if err != nil || slices.ContainsFunc(objects, isUnread) {
		return objects, err
	}
	for _, o := range objects {
		entry.Objects = append(entry.Objects, journalObject{
			ID: o.ID, Body: o.Body, Refused: o.Refused, Guessed: o.Guessed, Cause: o.Cause,
		})
	}
	s.journal.mu.Lock()
	defer s.journal.mu.Unlock()
	s.journal.unsaved = append(s.journal.unsaved, entry)
	return objects, nil
}

// Connection passes on that of the Source.
func (s journalled) Connection() map[string]string {
	if connected, ok := s.Source.(discover.Connected); ok {
		return connected.Connection()
	}
	return nil
}

func keyOf(request discover.Request) listingKey {
	key := listingKey{Type: request.Kind.Type, Root: request.Root}
	for parent := request.Parent; parent != nil; parent = parent.Parent {
		key.Parents += fmt.Sprintf("%q", parent.ID)
	}
	if request.Parent != nil {
		key.Parents += mappings.Digest(request.Parent.Body)
	}
	return key
}
