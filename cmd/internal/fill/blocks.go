package fill

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// modules returns the modules that get a resource, and those that call them. Each comes after those that it calls.
func (j *job) modules() []*config.ModuleInstance {
	wanted := map[*config.ModuleInstance]bool{}
	for _, t := range j.pending() {
		for module := t.module; module != nil; module = module.Parent {
			wanted[module] = true
		}
	}
	all := slices.Clone(j.session.Root.Modules())
	all = slices.DeleteFunc(all, func(module *config.ModuleInstance) bool { return !wanted[module] })
	slices.Reverse(all)
	return all
}

func (j *job) pendingIn(module *config.ModuleInstance) []*target {
	return slices.DeleteFunc(j.pending(), func(t *target) bool { return t.module != module })
}

// resourceBlocks returns the blocks that declare a module's targets.
func (j *job) resourceBlocks(module *config.ModuleInstance) []emit.Block {
	locals := model.Names{}
	for name := range module.Module.Locals {
		locals[name] = true
	}
	var blocks []emit.Block
	for _, instances := range byBlock(j.pendingIn(module)) {
		first := instances[0]
		provider := model.Provider{Prefix: prefixOf(first.To.Type), Name: first.ref.Name, Alias: first.ref.Alias}
		if first.To.Key == addrs.NoKey {
			blocks = append(blocks, emit.ResourceBlock(first.resource, provider))
			continue
		}
		resources := make([]*model.Resource, len(instances))
		for i, t := range instances {
			resources[i] = t.resource
		}
		_, counted := first.index()
		blocks = append(blocks, emit.InstanceBlocks(resources, counted, provider, locals)...)
	}
	return blocks
}

// variablesWithin returns the variables of the new resources in a module, and the secrets of those in the modules
// that it calls. A stand-in needs no passing, as it is its variable's default.
func (j *job) variablesWithin(module *config.ModuleInstance) []model.Variable {
	var values model.List
	for _, t := range j.pending() {
		if !(addrs.Address{Module: module.Address}).Contains(t.To) {
			continue
		}
		for variable := range model.Find[model.Variable](t.resource.Attributes) {
			if t.module == module || variable.StandIn == "" {
				values = append(values, variable)
			}
		}
	}
	return emit.Variables(values)
}

// variableBlocks declares a module's variables. In a called module each needs a
// default, as an override file cannot supply an argument that is required.
func (j *job) variableBlocks(module *config.ModuleInstance) []emit.Block {
	variables := j.variablesWithin(module)
	blocks := emit.VariableBlocks(variables)
	for i, variable := range variables {
		if module.Parent != nil && variable.StandIn == "" {
			blocks[i].Groups[0] = append(blocks[i].Groups[0], emit.Argument{Name: "default"})
		}
	}
	return blocks
}

// overrideBlocks pass secrets on to the modules that a module calls. An override
// file adds arguments to a module block without an edit of the file that holds it.
func (j *job) overrideBlocks(module *config.ModuleInstance) []emit.Block {
	var blocks []emit.Block
	for _, child := range j.modules() {
		if child.Parent != module {
			continue
		}
		var arguments []emit.Argument
		for _, variable := range j.variablesWithin(child) {
			if variable.StandIn == "" {
				value := model.Variable{Name: variable.Name}
				arguments = append(arguments, emit.Argument{Name: variable.Name, Value: value})
			}
		}
		if len(arguments) > 0 {
			call := emit.Block{Type: "module", Labels: []string{child.Call.Name}, Groups: [][]emit.Argument{arguments}}
			blocks = append(blocks, call)
		}
	}
	return blocks
}
