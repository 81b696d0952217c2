package aws

import (
	"slices"
	"sync"

	"github.com/import-infra/import-infra/discover"
)

// caveats collects what the listers have had to do without.
type caveats struct {
	mu   sync.Mutex
	list []discover.Caveat
}

func (c *caveats) add(caveat discover.Caveat) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = append(c.list, caveat)
}

// newCaveat gives the consequence of a call that went wrong. An answer that another try would not change is no failure.
func newCaveat(root, consequence string, err error) discover.Caveat {
	explained := explain(err)
	return discover.Caveat{
		Root:   root,
		Text:   consequence + ": " + explained.Error(),
		Failed: !discover.IsRefusal(explained) && !concernsOneObject(err),
	}
}

func (r *region) addCaveat(consequence string, err error) {
	r.caveats.add(newCaveat(r.name, consequence, err))
}

// Caveats returns what could not be read beside the listings.
func (s *source) Caveats() []discover.Caveat {
	s.home.caveats.mu.Lock()
	defer s.home.caveats.mu.Unlock()
	return slices.Clone(s.home.caveats.list)
}
