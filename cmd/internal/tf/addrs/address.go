// Package addrs names the resources and modules of a configuration, a state or
// a plan. Its types are comparable, and equal exactly when they name the same thing.
package addrs

import (
	"cmp"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// Mode is the kind of a resource's block.
type Mode string

// The modes. Each is what stands before the type in an address.
const (
	Managed   Mode = ""
	Data      Mode = "data."
	Ephemeral Mode = "ephemeral."
)

// Address names a resource or one of its instances. Without a Type it names the module alone.
type Address struct {
	Module     Module
	Mode       Mode
	Type, Name string
	Key        Key
}

// FromModel returns the address of a resource that is generated into a root module.
func FromModel(address model.Address) Address {
	converted := Address{Type: address.Type, Name: address.Name}
	if address.Key != "" {
		converted.Key = StringKey(address.Key)
	}
	return converted
}

// IsModule reports whether a names a module and no resource.
func (a Address) IsModule() bool { return a.Type == "" }

// String spells the address as Terraform does.
func (a Address) String() string {
	if a.IsModule() {
		return string(a.Module)
	}
	return a.Module.prefix() + string(a.Mode) + a.Type + "." + a.Name + a.Key.String()
}

// Block returns a without the resource's own instance key.
func (a Address) Block() Address {
	a.Key = NoKey
	return a
}

// Config returns a without any instance key: the block as it is written.
func (a Address) Config() Address {
	a.Module = a.Module.Config()
	return a.Block()
}

// Compare orders addresses by module, mode, type, name and key.
func (a Address) Compare(b Address) int {
	return cmp.Or(
		cmp.Compare(a.Module, b.Module),
		cmp.Compare(a.Mode, b.Mode),
		cmp.Compare(a.Type, b.Type),
		cmp.Compare(a.Name, b.Name),
		a.Key.Compare(b.Key),
	)
}

// Contains reports whether b is a, is one of its instances, or lies in the module that a names.
func (a Address) Contains(b Address) bool {
	if !a.IsModule() {
		return a == b || a == b.Block()
	}
	_, found := b.Module.cut(a.Module)
	return found || a.Module == Root
}

// Move returns where a moved block takes a, and false if it does not apply. If neither
// end has a key the block moves every instance; otherwise it moves exactly one.
func (a Address) Move(from, to Address) (Address, bool) {
	switch {
	case from.IsModule() != to.IsModule():
		return a, false
	case from.IsModule():
		return a.moveModule(from.Module, to.Module)
	case from.Key == NoKey && to.Key == NoKey && a.Block() == from:
		to.Key = a.Key
		return to, true
	case a == from:
		return to, true
	}
	return a, false
}

func (a Address) moveModule(from, to Module) (Address, bool) {
	rest, found := a.Module.cut(from)
	if !found || (to.hasKey() && strings.HasPrefix(rest, "[")) {
		return a, false
	}
	a.Module = to + Module(rest)
	return a, true
}
