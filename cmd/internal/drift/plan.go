package drift

import (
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

// AddPlan adds the resources of a plan, as `show -json` gives it. dir is its configuration, or "".
func (b *Baseline) AddPlan(path, dir string) error {
	data, err := textfile.Read(path)
	var plan *run.Plan
	if err == nil {
		plan, err = run.ParsePlan(data)
	}
	if err == nil && plan.Errored {
		err = errors.New("planning failed, so it is not complete; mend the error and plan again")
	}
	if err != nil {
		return fmt.Errorf("cannot read the plan %s: %w", path, err)
	}
	b.deposed = append(b.deposed, plan.Prior.Deposed...)
	return b.add(resourcesOf(plan), path, dir)
}

func resourcesOf(plan *run.Plan) []Resource {
	// A refresh drops a deleted object from the state, and its id with it.
	earlier := map[string]model.Object{}
	for _, drifted := range plan.Drift {
		if !drifted.Deposed {
			earlier[drifted.Address] = drifted.Change.Before
		}
	}
	var resources []Resource
	planned := map[string]bool{}
	for _, change := range plan.Changes {
		if !change.Deposed {
			resources = append(resources, plannedResource(change, earlier[change.Address]))
			planned[change.Address] = true
		}
	}
	for _, instance := range plan.Prior.Instances { // those that -target or -refresh-only left out
		if !planned[instance.Address] {
			resources = append(resources, Resource{Instance: instance})
		}
	}
	return resources
}

// plannedResource takes what the state had before the refresh, which may be nil.
func plannedResource(c run.ResourceChange, earlier model.Object) Resource {
	instance := run.Instance{Address: c.Address, Module: c.Module, Type: c.Type, Name: c.Name}
	for _, identity := range []model.Object{c.Change.After, earlier, c.Change.Before} {
		if identity != nil {
			instance.Attributes = identity
		}
	}
	instance.Sensitive = model.MarkedPaths(c.Change.BeforeSensitive)
	instance.Sensitive = append(instance.Sensitive, model.MarkedPaths(c.Change.AfterSensitive)...)
	planned := &Planned{Create: earlier == nil && c.Change.Before == nil}
	if c.Change.After != nil {
		planned.Values, _ = withUnknowns(c.Change.After, c.Change.Unknown).(model.Object)
	}
	return Resource{Instance: instance, Plan: planned}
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
