package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// evaluation is what the module instances of one call of Evaluate share.
type evaluation struct {
	config *Config
	state  State
	// origins says that values carry their origins.
	origins bool
	// literals holds the marked value of each literal, so that it has one Origin however often it is read.
	literals memo[hcl.Expression]
	// references holds the one Origin of each reference to a resource or a module.
	references map[hcl.Expression]*Origin
	// terragruntFiles holds Terragrunt's files as they are evaluated.
	terragruntFiles map[terragruntFile]*ModuleInstance
	// names holds the root names that an expression reads.
	names map[hcl.Expression][]string
	// templates holds the strings of JSON configuration, parsed.
	templates map[hcl.Range]hcl.Expression
	// fileOfText holds the file behind each text that file or templatefile gave, to name it in errors.
	fileOfText map[string]string
	// depth counts the expressions that are being evaluated, and instances those made so far.
	depth, instances int
	err              error
}

// ModuleInstance is the root module, or one instance of a module call. Each value in it is
// worked out when it is first asked for.
type ModuleInstance struct {
	Address addrs.Module
	Module  *Module
	// Parent and Call are nil for the root module.
	Parent *ModuleInstance
	Call   *Call
	// Key and Each are those of the call's count or for_each.
	Key  addrs.Key
	Each cty.Value

	*evaluation
	// terragrunt is set in the stand-in for a module in which a file of Terragrunt's is evaluated.
	terragrunt *terragruntFile

	keyValue  cty.Value
	values    memo[valueName]
	resources map[*Resource]*expansion[*Instance]
	calls     map[*Call]*expansion[*ModuleInstance]
	providers map[ProviderRef]*Provider
	// invariants holds the values of expressions inside loops that read nothing of the loop.
	invariants map[hcl.Expression]result
}

// valueName is a reference's first name, such as "local", and its second.
type valueName struct{ kind, name string }

// memo computes each value once. A value that needs itself finds itself unknown.
type memo[K comparable] map[K]cty.Value

func (m memo[K]) get(key K, compute func() cty.Value) cty.Value {
	if value, known := m[key]; known {
		return value
	}
	m[key] = cty.DynamicVal
	value := compute()
	m[key] = value
	return value
}

// Evaluate returns the root module's instance. state, which may be nil, supplies the
// attributes of resources that the configuration does not set.
func (c *Config) Evaluate(state State) *ModuleInstance {
	return c.evaluate(state, c.loader.options.Origins)
}

// EvaluateValues is Evaluate without origins, whatever the options. It takes half the memory.
func (c *Config) EvaluateValues(state State) *ModuleInstance { return c.evaluate(state, false) }

func (c *Config) evaluate(state State, origins bool) *ModuleInstance {
	shared := &evaluation{
		config:     c,
		origins:    origins,
		state:      c.afterMoves(state),
		literals:   memo[hcl.Expression]{},
		names:      map[hcl.Expression][]string{},
		templates:  map[hcl.Range]hcl.Expression{},
		fileOfText: map[string]string{},
		references: map[hcl.Expression]*Origin{},

		terragruntFiles: map[terragruntFile]*ModuleInstance{},
	}
	return shared.newInstance(c.Root)
}

func (e *evaluation) newInstance(module *Module) *ModuleInstance {
	return &ModuleInstance{
		Module:     module,
		Each:       cty.NullVal(cty.DynamicPseudoType),
		evaluation: e,
		values:     memo[valueName]{},
		resources:  map[*Resource]*expansion[*Instance]{},
		calls:      map[*Call]*expansion[*ModuleInstance]{},
		providers:  map[ProviderRef]*Provider{},
		invariants: map[hcl.Expression]result{},
	}
}

// Err returns the first data file met so far that does not parse or is over a limit.
// What depends on it is unknown. Ask after reading the values that matter.
func (m *ModuleInstance) Err() error { return m.err }

// Value evaluates an expression in the module, outside any count or for_each.
func (m *ModuleInstance) Value(expr hcl.Expression) cty.Value { return m.scope().value(expr) }

// Local returns a local value.
func (m *ModuleInstance) Local(name string) cty.Value {
	return m.values.get(valueName{"local", name}, func() cty.Value {
		if attribute := m.Module.Locals[name]; attribute != nil {
			return m.Value(attribute.Expr)
		}
		return cty.DynamicVal
	})
}

// Output returns an output's value.
func (m *ModuleInstance) Output(name string) cty.Value {
	return m.values.get(valueName{"output", name}, func() cty.Value {
		if block := m.Module.Outputs[name]; block != nil {
			return m.Value(block.Expr("value"))
		}
		return cty.DynamicVal
	})
}

// Modules returns m and the module instances below it, each before its children.
func (m *ModuleInstance) Modules() []*ModuleInstance {
	modules := []*ModuleInstance{m}
	for _, name := range slices.Sorted(maps.Keys(m.Module.Calls)) {
		for _, child := range m.expandCall(m.Module.Calls[name]).ordered {
			modules = append(modules, child.Modules()...)
		}
	}
	return modules
}

// Instances returns the instances of the resources and data sources in and below m, in the
// order of Modules and then of addresses. Unexpanded names the blocks that it lacks.
func (m *ModuleInstance) Instances() []*Instance {
	var instances []*Instance
	for _, module := range m.Modules() {
		for _, resource := range module.Module.sortedResources() {
			instances = append(instances, module.expandResource(resource).ordered...)
		}
	}
	return instances
}

// Unexpanded returns the resources and the module calls, in and below m, whose instances
// are not known: count or for_each is unknown, or the module is not installed.
func (m *ModuleInstance) Unexpanded() []addrs.Address {
	var addresses []addrs.Address
	for _, module := range m.Modules() {
		for _, resource := range module.Module.sortedResources() {
			if !module.expandResource(resource).known {
				addresses = append(addresses, module.Address.Resolve(resource.Address))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(module.Module.Calls)) {
			if !module.expandCall(module.Module.Calls[name]).known {
				addresses = append(addresses, addrs.Address{Module: module.Address.Child(name, addrs.NoKey)})
			}
		}
	}
	return addresses
}

// ModuleAt returns the module instance at an absolute address, or nil.
func (m *ModuleInstance) ModuleAt(address addrs.Module) *ModuleInstance {
	for m.Parent != nil {
		m = m.Parent
	}
	for _, step := range address.Steps() {
		call := m.Module.Calls[step.Name]
		if call == nil {
			return nil
		}
		m = m.expandCall(call).byKey[step.Key]
		if m == nil {
			return nil
		}
	}
	return m
}

// Instance returns the resource instance at an absolute address, or nil.
func (m *ModuleInstance) Instance(address addrs.Address) *Instance {
	module := m.ModuleAt(address.Module)
	if module == nil {
		return nil
	}
	address.Module = addrs.Root
	resource := module.Module.Resources[address.Block()]
	if resource == nil {
		return nil
	}
	return module.expandResource(resource).byKey[address.Key]
}

func (m *Module) sortedResources() []*Resource {
	return slices.SortedFunc(maps.Values(m.Resources), func(a, b *Resource) int { return a.Address.Compare(b.Address) })
}
