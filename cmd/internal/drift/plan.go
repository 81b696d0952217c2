package drift

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Planned is what a plan makes of a resource.
type Planned struct {
	// Values hold mappings.Unknown for what is known only after the apply. They are nil if the resource goes.
	Values model.Object
	// Create says that the plan knows of no object that the resource has or had.
	Create bool
}

type planDocument struct {
	Planned json.RawMessage  `json:"planned_values"`
	Errored bool             `json:"errored"`
	Changes []resourceChange `json:"resource_changes"`
	Drift   []resourceChange `json:"resource_drift"`
	Prior   struct {
		Values *run.ShownValues `json:"values"`
	} `json:"prior_state"`
}

type resourceChange struct {
	Address string `json:"address"`
	Module  string `json:"module_address"`
	Mode    string `json:"mode"`
	Type    string `json:"type"`
	Name    string `json:"name"`
	Deposed string `json:"deposed"`
	Change  struct {
		Before    model.Object    `json:"before"`
		After     model.Object    `json:"after"`
		Unknown   json.RawMessage `json:"after_unknown"`
		WasSecret json.RawMessage `json:"before_sensitive"`
		IsSecret  json.RawMessage `json:"after_sensitive"`
	} `json:"change"`
}

// AddPlan adds the resources of a plan, as `show -json` gives it. dir is its configuration, or "".
func (b *Baseline) AddPlan(path, dir string) error {
	data, err := textfile.Read(path)
	var resources []Resource
	if err == nil {
		resources, err = parsePlan(data)
	}
	if err != nil {
		return fmt.Errorf("cannot read the plan %s: %w", path, err)
	}
	return b.add(resources, path, dir)
}

func parsePlan(data []byte) ([]Resource, error) {
	const remedy = "pass the output of `tofu show -json PLANFILE`"
	var document planDocument
	switch err := json.Unmarshal(data, &document); {
	case bytes.HasPrefix(data, []byte("PK")):
		return nil, errors.New("it is a binary plan; " + remedy)
	case err != nil:
		return nil, fmt.Errorf("it is cut short or is not a plan in JSON (%w); %s", err, remedy)
	case document.Planned == nil:
		return nil, errors.New("it is not a plan; " + remedy + ", or pass a state to --state")
	case document.Errored:
		return nil, errors.New("planning failed, so it is not complete; mend the error and plan again")
	}
	// A refresh drops a deleted object from the state, and its id with it.
	earlier, planned := map[string]model.Object{}, map[string]bool{}
	for _, drifted := range document.Drift {
		earlier[drifted.Address] = drifted.Change.Before
	}
	var resources []Resource
	for _, change := range document.Changes {
		if change.Mode == "managed" && change.Deposed == "" {
			resources, planned[change.Address] = append(resources, change.resource(earlier[change.Address])), true
		}
	}
	for _, instance := range document.Prior.Values.Instances() { // those that -target or -refresh-only left out
		if !planned[instance.Address] {
			resources = append(resources, Resource{Instance: instance})
		}
	}
	return resources, nil
}

func (c resourceChange) resource(earlier model.Object) Resource {
	r := Resource{Instance: run.Instance{Address: c.Address, Module: c.Module, Type: c.Type, Name: c.Name}, Plan: &Planned{}}
	for _, identity := range []model.Object{c.Change.After, earlier, c.Change.Before} {
		if identity != nil {
			r.Attributes = identity
		}
	}
	r.Plan.Create = earlier == nil && c.Change.Before == nil
	if c.Change.After != nil {
		r.Plan.Values, _ = withUnknowns(c.Change.After, maskOf(c.Change.Unknown)).(model.Object)
	}
	r.Sensitive = append(model.MarkedPaths(maskOf(c.Change.WasSecret)), model.MarkedPaths(maskOf(c.Change.IsSecret))...)
	return r
}

func maskOf(text json.RawMessage) model.Value {
	mask, _ := model.ParseJSON(string(text)) // an absent mask marks nothing
	return mask
}

// withUnknowns returns a copy of a value with mappings.Unknown wherever the mask is true.
func withUnknowns(v, mask model.Value) model.Value {
	object, isObject := v.(model.Object)
	list, isList := v.(model.List)
	objectMask, _ := mask.(model.Object)
	listMask, _ := mask.(model.List)
	switch {
	case mask == model.Bool(true):
		return mappings.Unknown
	case isObject:
		object = maps.Clone(object)
		for name, inner := range objectMask {
			object[name] = withUnknowns(object[name], inner)
		}
		return object
	case isList && len(list) == len(listMask):
		marked := make(model.List, len(list))
		for i := range list {
			marked[i] = withUnknowns(list[i], listMask[i])
		}
		return marked
	}
	return v
}
