package discover

import (
	"context"
	"slices"
)

// Finder is a Source that can read one object by its own id. A listing that lacks
// an object suggests that it is gone; this read proves it.
type Finder interface {
	// Find asks the platform, and never answers from what List has read.
	//
	// It returns nil and no error only if the platform says that there is no such
	// object. An object that exists may come without a Body. The error is
	// errors.ErrUnsupported for a type that the API can only list; any other error
	// means that the answer proves nothing.
	Find(ctx context.Context, lookup Lookup) (*Object, error)
}

// Lookup names one object that an earlier run saw.
type Lookup struct {
	Kind Kind
	Root Root
	// Reference is the id that the object's declaration gives it between runs. Unlike
	// an Object's ID it also names the parent, if the API needs that.
	Reference string
}

// Distrust records that a listing has proved not to be whole. Its objects stay.
func (inv *Inventory) Distrust(listing Listing, reason string) {
	inv.Whole = slices.DeleteFunc(inv.Whole, func(whole Listing) bool { return whole == listing })
	inv.Gaps = append(inv.Gaps, Gap{Listing: listing, Failed: true, Reason: reason})
	slices.SortFunc(inv.Gaps, compareGaps)
}
