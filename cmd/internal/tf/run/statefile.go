package run

import (
	"bytes"
	"errors"
	"fmt"

	fastjson "github.com/go-json-experiment/json/v1"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/mappings/model"
)

const stateVersion = 4

// stateDocument is a state file, or the output of `show -json`, or something that is mistaken for one.
type stateDocument struct {
	Version   int             `json:"version"`
	Resources []stateResource `json:"resources"`

	FormatVersion string              `json:"format_version"`
	Values        fastjson.RawMessage `json:"values"`

	Encrypted present `json:"encrypted_data"`
	Backend   present `json:"backend"`
	Planned   present `json:"planned_values"`
}

// stateResource is a resource in a state file, whose format terraform-json does not cover.
type stateResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Instances []struct {
		Key        fastjson.RawMessage `json:"index_key"`
		Deposed    string              `json:"deposed"`
		Attributes model.Object        `json:"attributes"`
		Flat       map[string]string   `json:"attributes_flat"`
		Sensitive  fastjson.RawMessage `json:"sensitive_attributes"`
		Version    uint64              `json:"schema_version"`
		Private    string              `json:"private"`
	} `json:"instances"`
}

// shownValues is tfjson.StateValues without the outputs.
type shownValues struct {
	Root *tfjson.StateModule `json:"root_module"`
}

var errNotAState = errors.New(
	"it is not a Terraform state; pass a state file, the output of `show -json`, or an initialised directory")

// ParseState is ParseWholeState for the current managed objects alone.
func ParseState(data []byte) ([]Instance, error) {
	state, err := ParseWholeState(data)
	return state.Instances, err
}

// ParseWholeState reads a state file, or the output of `show -json`. An error says what to pass instead.
func ParseWholeState(data []byte) (State, error) {
	document, err := decodeState(data)
	if err != nil {
		return State{}, err
	}
	var state State
	for _, resource := range document.Resources {
		state.addSaved(resource)
	}
	if document.Version == 0 && document.Values != nil {
		var values shownValues
		if err := decode(document.Values, &values); err != nil {
			return State{}, errNotAState
		}
		state.addShown(values.Root)
	}
	return state, nil
}

func decodeState(data []byte) (*stateDocument, error) {
	if err := nesting.CheckJSON(data); err != nil {
		return nil, fmt.Errorf("%w; check that it is a state, and that it is not damaged", err)
	}
	var document stateDocument
	err := fastjson.Unmarshal(data, &document)
	_, damaged := errors.AsType[*fastjson.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty; save the state again with `tofu state pull`")
	case damaged:
		return nil, fmt.Errorf("it is truncated or is not JSON (%w); save the state again with `tofu state pull`", err)
	case bool(document.Encrypted):
		return nil, errors.New("it is encrypted; pass its initialised directory, or the output of `tofu show -json`")
	case bool(document.Backend):
		return nil, errors.New("it holds a backend's settings, not a state; pass the directory that .terraform is in")
	case bool(document.Planned):
		return nil, errors.New("it is a plan, not a state; pass the output of `tofu show -json` without a plan file")
	case document.Version > 0 && document.Version < stateVersion:
		return nil, fmt.Errorf("it has state format %d, from before Terraform 0.12; "+
			"upgrade it with a refresh by Terraform 0.12 or later", document.Version)
	case document.Version > stateVersion:
		return nil, fmt.Errorf("it has state format %d, which is newer than this program knows; "+
			"pass the output of `show -json`", document.Version)
	case err != nil || (document.Version == 0 && document.FormatVersion == ""):
		return nil, errNotAState
	}
	return &document, nil
}

func (s *State) addSaved(resource stateResource) {
	address := addrs.Address{Module: addrs.Module(resource.Module), Type: resource.Type, Name: resource.Name}
	if resource.Mode == "data" {
		address.Mode = addrs.Data
	}
	for _, saved := range resource.Instances {
		address.Key = savedKey(saved.Key)
		instance := Instance{
			Address:    address.String(),
			Module:     resource.Module,
			Type:       resource.Type,
			Name:       resource.Name,
			Attributes: saved.Attributes,
			Sensitive:  savedPaths(saved.Sensitive),

			SchemaVersion: saved.Version,
			Private:       saved.Private,
		}
		if instance.Attributes == nil {
			instance.Attributes = model.Object{}
			for name, value := range saved.Flat {
				instance.Attributes[name] = model.String(value)
			}
		}
		s.add(instance, resource.Mode, saved.Deposed != "")
	}
}

func savedKey(saved []byte) addrs.Key {
	switch key := gjson.ParseBytes(saved); key.Type {
	case gjson.String:
		return addrs.StringKey(key.Str)
	case gjson.Number:
		return addrs.IntKey(int(key.Int()))
	}
	return addrs.NoKey
}

// savedPaths reads the paths of a state file. One that leads into a set ends at the set.
func savedPaths(saved []byte) []model.Path {
	var paths []model.Path
	for _, steps := range gjson.ParseBytes(saved).Array() {
		paths = append(paths, savedPath(steps.Array()))
	}
	return paths
}

func savedPath(steps []gjson.Result) model.Path {
	var path model.Path
	for _, step := range steps {
		name := step.Get("value")
		index := step.Get("value.value")
		switch {
		case name.Type == gjson.String:
			path = path.Attribute(name.Str)
		case index.Type == gjson.String:
			path = path.Key(index.Str)
		case index.Type == gjson.Number:
			path = path.Index(int(index.Int()))
		default:
			return path
		}
	}
	return path
}

// addShown adds the objects of a module, which may be nil, and of those below it.
func (s *State) addShown(module *tfjson.StateModule) {
	if module == nil {
		return
	}
	for _, resource := range module.Resources {
		if resource == nil {
			continue
		}
		attributes, _ := valueOf(resource.AttributeValues).(model.Object)
		mask, _ := model.ParseJSON(string(resource.SensitiveValues)) // an absent mask marks nothing
		s.add(Instance{
			Address:    resource.Address,
			Module:     module.Address,
			Type:       resource.Type,
			Name:       resource.Name,
			Attributes: attributes,
			Sensitive:  model.MarkedPaths(mask),

			SchemaVersion: resource.SchemaVersion,
		}, string(resource.Mode), resource.DeposedKey != "")
	}
	for _, child := range module.ChildModules {
		s.addShown(child)
	}
}
