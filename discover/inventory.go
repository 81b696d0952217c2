package discover

import (
	"cmp"
	"slices"
)

// Inventory is what one discovery saw, in an order that does not depend on the
// order of the API's answers.
type Inventory struct {
	Platform string
	Scope    Scope
	// Connection is set for a Source that is Connected.
	Connection map[string]string
	Roots      []Root
	Objects    []*Object
	// Whole lists what was read in full: an object that is not among Objects
	// there does not exist.
	Whole []Listing
	Gaps  []Gap
	// Census is set for a Source that is a CensusTaker, and Caveats for one that is Cautious.
	Census  []Census
	Caveats []Caveat
	// Omitted names the objects that were seen, and then left out on purpose. Their listings still count as whole.
	Omitted []Omission
}

// Omission names an object that an inventory leaves out.
type Omission struct {
	Type string `json:"type"`
	// Reference is as in a Lookup.
	Reference string `json:"reference"`
}

// Listing names all the objects of one type in one root.
type Listing struct {
	Type string `json:"type"`
	// Root is the root's id.
	Root string `json:"root"`
}

// Gap is something that could not be read.
type Gap struct {
	Listing
	// Object is set when only one object, or the children of one, is affected.
	Object string `json:"object,omitempty"`
	// Guessed marks an Object that was only asked for in case it exists.
	Guessed bool `json:"guessed,omitempty"`
	// Failed is false for a refusal, and true for anything that might work another time.
	Failed bool   `json:"failed,omitempty"`
	Reason string `json:"reason"`
	// Cause is the kind of a refusal. It means nothing where Failed is set.
	Cause Cause `json:"cause,omitempty"`
}

// Root finds a root by its id.
func (inv *Inventory) Root(id string) Root {
	if i := slices.IndexFunc(inv.Roots, func(root Root) bool { return root.ID == id }); i >= 0 {
		return inv.Roots[i]
	}
	return Root{ID: id, Name: id}
}

// WholeSet returns Whole as a set.
func (inv *Inventory) WholeSet() map[Listing]bool {
	set := make(map[Listing]bool, len(inv.Whole))
	for _, listing := range inv.Whole {
		set[listing] = true
	}
	return set
}

func (inv *Inventory) sort() {
	slices.SortFunc(inv.Roots, func(a, b Root) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	slices.SortFunc(inv.Objects, compareObjects)
	slices.SortFunc(inv.Whole, compareListings)
	slices.SortFunc(inv.Gaps, compareGaps)
}

func compareGaps(a, b Gap) int {
	return cmp.Or(compareListings(a.Listing, b.Listing), cmp.Compare(a.Object, b.Object),
		cmp.Compare(a.Reason, b.Reason))
}

func compareListings(a, b Listing) int {
	return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Root, b.Root))
}

func compareObjects(a, b *Object) int {
	order := cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Root.Kind, b.Root.Kind),
		cmp.Compare(a.Root.ID, b.Root.ID))
	if order == 0 && a.Parent != nil && b.Parent != nil && a.Parent != b.Parent {
		order = compareObjects(a.Parent, b.Parent)
	}
	order = cmp.Or(order, cmp.Compare(a.ID, b.ID))
	if order != 0 {
		return order
	}
	return cmp.Compare(a.Body, b.Body)
}

// Narrow drops everything outside the wanted listings. One of those that the
// inventory knows nothing of becomes a gap, for the given reason.
func (inv *Inventory) Narrow(wanted map[Listing]bool, reason string) {
	inv.Objects = slices.DeleteFunc(inv.Objects, func(o *Object) bool {
		return !wanted[Listing{Type: o.Type, Root: o.Root.ID}]
	})
	inv.Whole = slices.DeleteFunc(inv.Whole, func(listing Listing) bool { return !wanted[listing] })
	inv.Gaps = slices.DeleteFunc(inv.Gaps, func(gap Gap) bool { return !wanted[gap.Listing] })
	known := inv.WholeSet()
	for _, gap := range inv.Gaps {
		known[gap.Listing] = true
	}
	for listing := range wanted {
		if !known[listing] {
			inv.Gaps = append(inv.Gaps, Gap{Listing: listing, Reason: reason})
		}
	}
	inv.sort()
}
