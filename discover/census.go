package discover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

// CensusTaker is a Source whose platform keeps an index of objects of all types.
type CensusTaker interface {
	// TakeCensus asks the index of a root for what no type lists. The error is
	// errors.ErrUnsupported for a root that was not read at all.
	TakeCensus(ctx context.Context, root Root) (Census, error)
}

// Census is what an index shows of one root, beyond the supported types.
type Census struct {
	// Root is the root's id.
	Root string `json:"root"`
	// Limit names the index and says, in a sentence, what it cannot see.
	Limit     string     `json:"limit"`
	Sightings []Sighting `json:"sightings,omitempty"`
}

// Sighting is an object of a type that is not supported.
type Sighting struct {
	Service string `json:"service"`
	ID      string `json:"id"`
	// Unowned is the reason why no configuration of the user's should manage it, if there is one.
	Unowned string `json:"unowned,omitempty"`
}

// Cautious is a Source that asks for more than its listings, and goes on if it gets no answer.
type Cautious interface {
	// Caveats returns what it has had to do without so far.
	Caveats() []Caveat
}

// Caveat is something that could not be read, and that leaves every listing whole.
type Caveat struct {
	// Root is the root's id.
	Root string `json:"root"`
	// Text says what is not known as a result, and why.
	Text string `json:"text"`
	// Failed is false for a refusal, and true for anything that might work another time.
	Failed bool `json:"failed,omitempty"`
}

// TakeCensus adds a census of each root, or a caveat for a root whose index cannot be read.
func (inv *Inventory) TakeCensus(ctx context.Context, taker CensusTaker) {
	taken := make([]Census, len(inv.Roots))
	failures := make([]error, len(inv.Roots))
	var group sync.WaitGroup
	for i, root := range inv.Roots {
		group.Go(func() { taken[i], failures[i] = taker.TakeCensus(ctx, root) })
	}
	group.Wait()
	for i, root := range inv.Roots {
		switch err := failures[i]; {
		case err == nil:
			census := taken[i]
			census.Root = root.ID
			slices.SortFunc(census.Sightings, func(a, b Sighting) int { return cmp.Compare(a.ID, b.ID) })
			census.Sightings = slices.Compact(census.Sightings)
			inv.Census = append(inv.Census, census)
		case !errors.Is(err, errors.ErrUnsupported):
			// No object that is written depends on the census, so its failure does not fail the run.
			text := "no census was taken, so objects of unsupported types may exist: " + err.Error()
			inv.AddCaveats(Caveat{Root: root.ID, Text: text})
		}
	}
}

// AddCaveats keeps each once, and in order.
func (inv *Inventory) AddCaveats(caveats ...Caveat) {
	inv.Caveats = append(inv.Caveats, caveats...)
	slices.SortFunc(inv.Caveats, func(a, b Caveat) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Text, b.Text))
	})
	inv.Caveats = slices.Compact(inv.Caveats)
}
