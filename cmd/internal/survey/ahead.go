package survey

import (
	"slices"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// conversion is that of one inventory, which runs beside the survey's reading.
type conversion struct {
	inventory *discover.Inventory
	types     []*mappings.Type
	// wait returns the result.
	wait func() ([]*mappings.Item, error)
}

// ConvertAhead starts to convert an earlier inventory, which must not change, for the next ItemsOf it.
// Call it before Read, which mostly waits for the platform.
func (s *Survey) ConvertAhead(inventory *discover.Inventory) {
	selection, err := s.Selection.Within(s.Request.Scope)
	if err != nil {
		return // Read reports it
	}
	wait := sync.OnceValues(func() ([]*mappings.Item, error) { return s.Catalog.Convert(inventory, selection) })
	s.ahead = &conversion{inventory, selection.Types, wait}
	go wait() //nolint:errcheck // the result is kept for convert
}

// convert gives the items of ConvertAhead only once, as its callers change them.
func (s *Survey) convert(inventory *discover.Inventory) ([]*mappings.Item, error) {
	if ahead := s.ahead; ahead != nil && ahead.inventory == inventory && slices.Equal(ahead.types, s.Selection.Types) {
		s.ahead = nil
		return ahead.wait()
	}
	return s.Catalog.Convert(inventory, s.Selection)
}
