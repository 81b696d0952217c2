package run

import (
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// attributeDepth is how deeply an attribute's own list is nested in a state file, and in the root module of
// `show -json`. The lists of resources and instances are at even depths.
const attributeDepth = 7

// parse is ParseWholeState, except that a reader that takes Outlines may get one.
func (r StateReader) parse(data []byte) (State, error) {
	if !r.Outlines {
		return ParseWholeState(data)
	}
	short := nesting.WithoutLongLists(data, attributeDepth)
	if short == nil {
		return ParseWholeState(data)
	}
	outline, err := ParseWholeState(short)
	if err != nil {
		return ParseWholeState(data) // its error counts the state's own lines
	}
	outline.Whole = sync.OnceValues(func() (State, error) { return ParseWholeState(data) })
	go outline.Whole() //nolint:errcheck // the result is kept for the next call
	return outline, nil
}
