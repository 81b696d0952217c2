package run

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// State is the objects of one state.
type State struct {
	// Source is the file or directory that it came from, or "-".
	Source string
	// Instances holds the current object of each managed instance.
	Instances []Instance
	// Deposed holds the objects that were replaced at their address, and are yet to be
	// destroyed. They are managed still, but no configuration describes them.
	Deposed []Instance
	// Data holds the data sources, which manage nothing.
	Data []Instance
	// Whole is set in an outline, whose very long lists are null. It waits for the state itself, which has the
	// same instances in the same order.
	Whole func() (State, error)
}

// Managed returns every object that the state manages, deposed ones included.
func (s State) Managed() []Instance {
	if len(s.Deposed) == 0 {
		return s.Instances
	}
	return slices.Concat(s.Instances, s.Deposed)
}

// Instance is one object in a state.
type Instance struct {
	// Address is complete, as in module.dns.cloudflare_record.www["a"].
	Address string
	// Module is the address of its module instance, empty for the root.
	Module     string
	Type, Name string
	Attributes model.Object
	// Sensitive are the places that Terraform would not show.
	Sensitive []model.Path
	// SchemaVersion and Private, which is base64, are what its provider needs in order to read it again.
	SchemaVersion uint64
	Private       string
}

// Block is the address of the instance's block within its module.
func (i Instance) Block() model.Address { return model.Address{Type: i.Type, Name: i.Name} }

// Addr is Address, parsed.
func (i Instance) Addr() addrs.Address {
	address, err := addrs.Parse(i.Address)
	if err != nil {
		return addrs.Address{Module: addrs.Module(i.Module), Type: i.Type, Name: i.Name}
	}
	return address
}

// Values returns what states hold, for evaluating a configuration.
func Values(states ...State) config.State {
	values := config.State{}
	for _, state := range states {
		for _, instance := range slices.Concat(state.Instances, state.Data) {
			values[instance.Addr()] = instance.Attributes
		}
	}
	return values
}

// add takes a missing or strange mode to be managed: overlooking an object would import it twice.
func (s *State) add(instance Instance, mode string, deposed bool) {
	switch {
	case mode == "ephemeral":
	case mode == "data":
		s.Data = append(s.Data, instance)
	case deposed:
		s.Deposed = append(s.Deposed, instance)
	default:
		s.Instances = append(s.Instances, instance)
	}
}
