package workspace

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Reservations holds the addresses that a new object must not take. An import
// block is ignored if a state has its address, so an address that was ever
// given out stays with its object, even after that is gone.
type Reservations struct {
	// owners has a zero id for an address that no live object may claim.
	owners map[model.Address]mappings.ID
	// others holds what model.Address cannot: addresses in modules, and instances of count.
	others map[string]mappings.ID
	// collections holds the for_each blocks that the lock file has instances in.
	collections map[model.Address]bool
}

// Reserve starts from every address that a lock file has given out, in any layout. The lock may be nil.
func Reserve(lock *Lock) *Reservations {
	r := &Reservations{
		owners:      map[model.Address]mappings.ID{},
		others:      map[string]mappings.ID{},
		collections: map[model.Address]bool{},
	}
	if lock == nil {
		return r
	}
	for i := range lock.Objects {
		entry := &lock.Objects[i]
		for _, address := range entry.Name.Addresses(entry.Type) {
			r.give(address, entry.ID())
		}
		for _, address := range entry.Former {
			r.giveText(address, entry.ID())
		}
		if entry.Fixed || entry.Status != Managed {
			r.giveText(entry.Address, entry.ID())
		}
	}
	return r
}

func (r *Reservations) give(address model.Address, owner mappings.ID) {
	r.owners[address] = owner
	if address.Key != "" && owner != (mappings.ID{}) {
		r.collections[address.Block()] = true
	}
}

func (r *Reservations) giveText(text string, owner mappings.ID) {
	address, err := model.ParseAddress(text)
	if err != nil {
		r.others[text] = owner
		return
	}
	r.give(address, owner)
}

// Take reserves an address that a state or the user's code has. That of a plain
// block also rules out a for_each block of the same name.
func (r *Reservations) Take(address string) { r.giveText(address, mappings.ID{}) }

// Release frees an address, so that the object which once had it can be given it again.
func (r *Reservations) Release(address model.Address) { delete(r.owners, address) }

// IsFreeFor reports whether an object may have an address: it is nobody's, or was always this object's.
func (r *Reservations) IsFreeFor(text string, id mappings.ID) bool {
	owner, reserved := r.others[text]
	if address, err := model.ParseAddress(text); err == nil {
		owner, reserved = r.owners[address]
	}
	return !reserved || owner == id
}

// IsCollection reports whether the lock file has instances in a for_each block.
func (r *Reservations) IsCollection(block model.Address) bool { return r.collections[block] }

// Addresses returns those of the root module, for mappings.Reserved.
func (r *Reservations) Addresses() map[model.Address]bool {
	addresses := make(map[model.Address]bool, len(r.owners))
	for address := range r.owners {
		addresses[address] = true
	}
	return addresses
}
