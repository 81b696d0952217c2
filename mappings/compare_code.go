package mappings

import (
	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/internal/configure"
	"github.com/import-infra/import-infra/mappings/internal/infer"
	"github.com/import-infra/import-infra/mappings/model"
)

// CodeComparison says how a resource's configuration stands to the live object
// and to its state. Each Path counts elements as the configuration does.
type CodeComparison struct {
	// Pending is how the live object differs from the configuration.
	Pending []Change
	// Unapplied is how the state differs from the configuration.
	Unapplied []Change
	// Shifted names the attributes whose lists the comparison has shortened, so
	// that their positions are not those of the configuration.
	Shifted map[string]bool
}

// CompareCode compares what a configuration says, with Unknown for what cannot
// be worked out. As in a plan, the state fills in each computed attribute that
// the configuration leaves out; it also stands in for each Unknown.
func (c *Catalog) CompareCode(code model.Object, state Expected, live *Item) (result CodeComparison, err error) {
	recorded, err := c.Recorded(live, state.Attributes)
	if err != nil {
		return result, err
	}
	state.Attributes = compare.Proposed(code, c.compared(recorded))
	pending, err := c.Compare(state, live)
	if err != nil {
		return result, err
	}
	unapplied, err := c.Compare(state, recorded)
	result.Pending, result.Unapplied = pending.Changes, unapplied.Changes
	result.Shifted = shifted(state.Attributes, live)
	return result, err
}

// Recorded returns a live item as a state's attributes describe it. The type's Adjust has no say in it.
func (c *Catalog) Recorded(live *Item, attributes model.Object) (*Item, error) {
	compiled, err := c.compile(live.Type)
	if err != nil {
		return nil, err
	}
	item := &Item{Type: live.Type, Root: live.Root, ImportID: live.ImportID}
	item.Values = compare.FromState(attributes, compiled.fields)
	configuration := configure.FromSchema(item.Values, compiled.fields, c.ZeroIsAbsent)
	if item.Type.Solved != nil {
		configuration.Attributes = infer.Secrets(configuration.Attributes, compiled.fields)
	}
	item.setConfiguration(configuration)
	return item, nil
}

// StateValues returns a state's attributes in the form of an item's Values.
func (c *Catalog) StateValues(t *Type, attributes model.Object) (model.Object, error) {
	compiled, err := c.compile(t)
	if err != nil {
		return nil, err
	}
	return compare.FromState(attributes, compiled.fields), nil
}

func shifted(attributes model.Object, live *Item) map[string]bool {
	names := map[string]bool{}
	if respell := live.Type.Drift.Respell; respell != nil {
		respelt := compare.Copy(attributes, live.Type.compiled.fields)
		respell(respelt, live)
		for name := range attributes {
			names[name] = len(respelt.List(name)) < len(attributes.List(name))
		}
	}
	return names
}
