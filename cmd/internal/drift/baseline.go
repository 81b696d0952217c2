package drift

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

// The kinds of baseline.
const (
	FromState    = "state"
	FromPlan     = "plan"
	FromSnapshot = "snapshot"
	FromDemo     = "demo"
)

// Baseline is the expected side of a comparison.
type Baseline struct {
	Origin    Origin
	Resources []Resource
	// Data holds the data sources of the states.
	Data []Resource
	// Snapshot stands in place of Resources.
	Snapshot *discover.Inventory
	// Locks are the lock files of the directory and of its parts.
	Locks []*workspace.Lock
	// Options say how the configuration behind a state or a plan is read.
	Options config.Options
	// ReportOnly says that no more than a report is made of the baseline, which may then pass
	// over the bulk of a generated directory. It must be set before a state or a plan is added.
	ReportOnly bool

	// deposed are the objects that were replaced at their address and are yet to be destroyed.
	deposed []run.Instance
	// outlines are the states that Complete has yet to fill in.
	outlines []outline
	// expected is made of Resources when a check first needs it.
	expected *expectations
}

// Resource is one instance of a state or a plan.
type Resource struct {
	run.Instance
	// Source is the state or plan that holds it, and Dir the root module that declares it, if known.
	Source, Dir string
	// Declared is its address in that module, after any moved blocks.
	Declared addrs.Address
	// Ignored are the entries of its ignore_changes.
	Ignored []model.Path
	// Plan is set for a resource of a plan, whose Attributes then only identify the object.
	Plan *Planned

	// code is nil without configuration, and block if that does not declare the resource.
	code  *code
	block *config.Resource
}

// AddState adds a state's instances. dir is its configuration, or "". After an outline, Complete must be called.
func (b *Baseline) AddState(state run.State, dir string) error {
	if state.Whole != nil {
		b.outlines = append(b.outlines, outline{state.Source, len(b.Resources), state.Whole})
	}
	resources := make([]Resource, len(state.Instances))
	for i, instance := range state.Instances {
		resources[i] = Resource{Instance: instance}
	}
	b.deposed = append(b.deposed, state.Deposed...)
	for _, instance := range state.Data {
		b.Data = append(b.Data, Resource{Instance: instance, Source: state.Source, Dir: dir})
	}
	return b.add(resources, state.Source, dir)
}

// Config returns the configuration that the resource was read with, or nil. It may lack large generated files.
func (r *Resource) Config() *config.Config {
	if r.code == nil {
		return nil
	}
	return r.code.Config
}

func (b *Baseline) add(resources []Resource, source, dir string) error {
	options := b.Options
	bulk := b.bulkIn(dir)
	if bulk != nil {
		options.Skip = func(name string) bool { return bulk.files[name] }
	}
	code, err := loadCode(dir, options)
	if err != nil {
		return err
	}
	for _, r := range resources {
		r.Source = source
		r.Dir = dir
		r.code = code
		if code != nil {
			r.Declared = code.Moved(r.Addr())
			r.block = code.Resource(r.Declared)
		}
		if r.block != nil {
			r.Ignored = r.block.IgnoreChanges
		} else if bulk != nil {
			r.Ignored = bulk.ignored[r.Address]
		}
		b.Resources = append(b.Resources, r)
	}
	b.Origin.Sources = append(b.Origin.Sources, source)
	return nil
}

// Platforms returns the names of the platforms whose types the resources have.
func (b *Baseline) Platforms() []string {
	var names []string
	for _, platform := range providers.All() {
		belongs := func(r Resource) bool { return strings.HasPrefix(r.Type, platform.Name+"_") }
		if slices.ContainsFunc(b.Resources, belongs) {
			names = append(names, platform.Name)
		}
	}
	return names
}

// Types returns the resources' types, in order.
func (b *Baseline) Types() []string {
	types := map[string]bool{}
	for _, r := range b.Resources {
		types[r.Type] = true
	}
	return slices.Sorted(maps.Keys(types))
}

// values returns what a resource expects: its state, or its planned values with the state's for those not yet known.
func (r *Resource) values() model.Object {
	if r.Plan == nil {
		return r.Attributes
	}
	values := model.Object{}
	for name, value := range r.Plan.Values {
		values[name] = value
		if model.Holds[model.Keyword](value) {
			values[name] = r.Attributes[name]
		}
	}
	return values
}

// ignores reports whether ignore_changes covers a place in the resource.
func (r *Resource) ignores(path model.Path) bool { return slices.ContainsFunc(r.Ignored, path.Within) }
