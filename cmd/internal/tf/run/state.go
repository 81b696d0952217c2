package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// State is the managed resources of one state.
type State struct {
	// Source is the file or directory that it came from, or "-".
	Source    string
	Instances []Instance
	// Data holds the data sources, which manage nothing.
	Data []Instance
}

// Instance is one managed object in a state.
type Instance struct {
	// Address is complete, as in module.dns.cloudflare_record.www["a"].
	Address string
	// Module is the address of its module instance, empty for the root.
	Module     string
	Type, Name string
	Attributes model.Object
	// Sensitive are the places that Terraform would not show.
	Sensitive []model.Path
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

// stateDocument takes both a state file and the output of `show -json`.
type stateDocument struct {
	Version   int             `json:"version"`
	Resources []stateResource `json:"resources"`
	Encrypted json.RawMessage `json:"encrypted_data"`
	Backend   json.RawMessage `json:"backend"`

	FormatVersion string          `json:"format_version"`
	Values        *ShownValues    `json:"values"`
	Planned       json.RawMessage `json:"planned_values"`
}

type stateResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Instances []struct {
		Key        json.RawMessage   `json:"index_key"`
		Deposed    string            `json:"deposed"`
		Attributes model.Object      `json:"attributes"`
		Flat       map[string]string `json:"attributes_flat"`
		Sensitive  json.RawMessage   `json:"sensitive_attributes"`
	} `json:"instances"`
}

// ShownValues is how `show -json` gives the values of a state or a plan.
type ShownValues struct {
	Root shownModule `json:"root_module"`
}

type shownModule struct {
	Address   string `json:"address"`
	Resources []struct {
		Address   string       `json:"address"`
		Mode      string       `json:"mode"`
		Type      string       `json:"type"`
		Name      string       `json:"name"`
		Deposed   string       `json:"deposed_key"`
		Values    model.Object `json:"values"`
		Sensitive model.Object `json:"sensitive_values"`
	} `json:"resources"`
	Children []shownModule `json:"child_modules"`
}

const stateVersion = 4

// ParseState reads a state file, or the output of `show -json`.
func ParseState(data []byte) ([]Instance, error) {
	state, err := ParseWholeState(data)
	return state.Instances, err
}

// ParseWholeState is ParseState with the data sources.
func ParseWholeState(data []byte) (State, error) {
	instances, err := parseState(data)
	return State{Instances: instances}, err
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

func parseState(data []byte) ([]Instance, error) {
	var document stateDocument
	err := json.Unmarshal(data, &document)
	_, damaged := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty; save the state again with `tofu state pull`")
	case damaged:
		return nil, fmt.Errorf("it is truncated or is not JSON (%w); save the state again with `tofu state pull`", err)
	case document.Encrypted != nil:
		return nil, errors.New("it is encrypted; pass its initialised directory, or the output of `tofu show -json`")
	case document.Backend != nil:
		return nil, errors.New("it holds a backend's settings, not a state; pass the directory that .terraform is in")
	case document.Planned != nil:
		return nil, errors.New("it is a plan, not a state; pass the output of `tofu show -json` without a plan file")
	case document.Version > 0 && document.Version < stateVersion:
		return nil, fmt.Errorf("it has state format %d, from before Terraform 0.12; upgrade it with a refresh by Terraform 0.12 or later", document.Version)
	case document.Version > stateVersion:
		return nil, fmt.Errorf("it has state format %d, which is newer than this program knows; pass the output of `show -json`", document.Version)
	case err != nil || (document.Version == 0 && document.FormatVersion == ""):
		return nil, errors.New("it is not a Terraform state; pass a state file, the output of `show -json`, or an initialised directory")
	case document.Version == 0:
		return document.Values.Instances(), nil
	}
	var instances []Instance
	for _, resource := range document.Resources {
		instances = append(instances, resource.instances()...)
	}
	return instances, nil
}

func (r stateResource) instances() []Instance {
	var instances []Instance
	for _, saved := range r.Instances {
		if !isManaged(r.Mode) || saved.Deposed != "" {
			continue
		}
		instance := Instance{Module: r.Module, Type: r.Type, Name: r.Name, Attributes: saved.Attributes, Sensitive: savedPaths(saved.Sensitive)}
		instance.Address = strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") + indexOf(saved.Key)
		if instance.Attributes == nil {
			instance.Attributes = model.Object{}
			for name, value := range saved.Flat {
				instance.Attributes[name] = model.String(value)
			}
		}
		instances = append(instances, instance)
	}
	return instances
}

// isManaged takes a missing or strange mode to be managed: overlooking an object would import it twice.
func isManaged(mode string) bool { return mode != "data" && mode != "ephemeral" }

func indexOf(key json.RawMessage) string {
	switch value, _ := model.ParseJSON(string(key)); value := value.(type) {
	case model.String:
		return "[" + model.Quote(string(value)) + "]"
	case model.Number:
		return "[" + string(value) + "]"
	}
	return ""
}

// Instances returns the managed resources of every module. v may be nil.
func (v *ShownValues) Instances() []Instance {
	if v == nil {
		return nil
	}
	return v.Root.instances()
}

func (m shownModule) instances() []Instance {
	var instances []Instance
	for _, r := range m.Resources {
		if isManaged(r.Mode) && r.Deposed == "" {
			instances = append(instances, Instance{
				Address: r.Address, Module: m.Address, Type: r.Type, Name: r.Name, Attributes: r.Values, Sensitive: model.MarkedPaths(r.Sensitive),
			})
		}
	}
	for _, child := range m.Children {
		instances = append(instances, child.instances()...)
	}
	return instances
}
