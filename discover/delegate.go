package discover

import (
	"context"
	"slices"
)

// Delegator is a Source that lists only the ids of some types, and leaves it to their provider to read them.
type Delegator interface {
	// ProviderSettings returns the arguments with which the provider reads as the Source does. They may be secret.
	ProviderSettings(ctx context.Context) (map[string]string, error)
	// Supplement adds to the body of an object what the provider does not read, such as a function's code.
	Supplement(ctx context.Context, object *Object) error
}

// AddGaps records what could not be read of listings that were whole. Their objects stay.
func (inv *Inventory) AddGaps(gaps []Gap) {
	whole := inv.WholeSet()
	for _, gap := range gaps {
		whole[gap.Listing] = false
	}
	inv.Whole = slices.DeleteFunc(inv.Whole, func(listing Listing) bool { return !whole[listing] })
	inv.Gaps = append(inv.Gaps, gaps...)
	slices.SortFunc(inv.Gaps, compareGaps)
	inv.Gaps = slices.Compact(inv.Gaps)
}
