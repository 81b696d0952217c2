package run

import (
	"bytes"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
	"github.com/import-infra/import-infra/mappings/model"
)

// Plan is a real plan. It holds secrets as they are.
type Plan struct {
	// Changes has an entry for each managed resource that was planned, changed or not.
	Changes []ResourceChange
	// Drift has an entry for each managed resource that the refresh found changed or gone.
	Drift []ResourceChange
	// Prior is the state after the refresh.
	Prior State
	// Variables holds the value of each root variable.
	Variables model.Object
	// Errored says that planning failed. Changes may then lack any resource.
	Errored bool
	// Errors are those that the run reported. A plan that is read from a file has none.
	Errors []Diagnostic

	formatVersion    string
	hasPlannedValues bool
}

// ResourceChange is what a plan would do to one object.
type ResourceChange struct {
	Address string
	// PreviousAddress is empty unless the object moves.
	PreviousAddress string
	// Module is the address of its module instance, empty for the root.
	Module     string
	Type, Name string
	// Deposed says that the object was replaced at its address, and is yet to be destroyed.
	Deposed bool
	Change  Change
}

// Change holds an object's values on both sides of a plan.
type Change struct {
	Actions tfjson.Actions
	// Before is nil for an object that is created, and After for one that goes.
	Before, After model.Object
	// These masks have the shape of the values, and are true where one is unknown or sensitive.
	Unknown, BeforeSensitive, AfterSensitive model.Value
	// Importing is nil unless the object is imported.
	Importing *tfjson.Importing
}

// Action is "no-op", "create", "update", "delete", "forget" or "replace".
func (c ResourceChange) Action() string {
	if len(c.Change.Actions) == 1 {
		return string(c.Change.Actions[0])
	}
	return "replace"
}

// Imports reports whether the resource is not yet in the state, and would be imported.
func (c ResourceChange) Imports() bool { return c.Change.Importing != nil }

// shownPlan is the part of tfjson.Plan that is used. That type has no "errored", decodes the
// numbers of the prior state as floats, and would hold every value three times.
type shownPlan struct {
	FormatVersion string                         `json:"format_version"`
	Errored       bool                           `json:"errored"`
	Variables     map[string]tfjson.PlanVariable `json:"variables"`
	Changes       []tfjson.ResourceChange        `json:"resource_changes"`
	Drift         []tfjson.ResourceChange        `json:"resource_drift"`
	PlannedValues present                        `json:"planned_values"`
	Prior         struct {
		Values shownValues `json:"values"`
	} `json:"prior_state"`
}

// ParsePlan reads the output of `show -json PLANFILE`. An error says what to pass instead.
func ParsePlan(data []byte) (*Plan, error) {
	const remedy = "pass the output of `tofu show -json PLANFILE`"
	if bytes.HasPrefix(data, []byte("PK")) {
		return nil, errors.New("it is a binary plan; " + remedy)
	}
	plan, err := decodePlan(data)
	switch {
	case errors.Is(err, nesting.ErrTooDeep):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("it is cut short or is not a plan in JSON (%w); %s", err, remedy)
	case !plan.hasPlannedValues:
		return nil, errors.New("it is not a plan; " + remedy + ", or pass a state to --state")
	}
	return plan, nil
}

func decodePlan(data []byte) (*Plan, error) {
	var shown shownPlan
	if err := decode(data, &shown); err != nil {
		return nil, err
	}
	plan := &Plan{
		Changes:          managedChanges(shown.Changes),
		Drift:            managedChanges(shown.Drift),
		Variables:        model.Object{},
		Errored:          shown.Errored,
		formatVersion:    shown.FormatVersion,
		hasPlannedValues: bool(shown.PlannedValues),
	}
	plan.Prior.addShown(shown.Prior.Values.Root)
	for name, variable := range shown.Variables {
		plan.Variables[name] = valueOf(variable.Value)
	}
	return plan, nil
}

func managedChanges(shown []tfjson.ResourceChange) []ResourceChange {
	var changes []ResourceChange
	for _, resource := range shown {
		if resource.Mode != tfjson.ManagedResourceMode || resource.Change == nil {
			continue
		}
		before, _ := valueOf(resource.Change.Before).(model.Object)
		after, _ := valueOf(resource.Change.After).(model.Object)
		changes = append(changes, ResourceChange{
			Address:         resource.Address,
			PreviousAddress: resource.PreviousAddress,
			Module:          resource.ModuleAddress,
			Type:            resource.Type,
			Name:            resource.Name,
			Deposed:         resource.DeposedKey != "",
			Change: Change{
				Actions:         resource.Change.Actions,
				Before:          before,
				After:           after,
				Unknown:         valueOf(resource.Change.AfterUnknown),
				BeforeSensitive: valueOf(resource.Change.BeforeSensitive),
				AfterSensitive:  valueOf(resource.Change.AfterSensitive),
				Importing:       resource.Change.Importing,
			},
		})
	}
	return changes
}
