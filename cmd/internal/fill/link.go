package fill

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// link puts references in each module's new resources: to one another, and to what the module already manages.
func (j *job) link(ctx context.Context) {
	schemas := map[string]*schema.Resource{}
	for _, t := range j.pending() {
		if schemas[t.To.Type] == nil {
			schemas[t.To.Type] = schema.FromProvider(t.kind.Schema, nil)
		}
	}
	for _, module := range j.modules() {
		var nodes []mappings.Node
		existing := dependenciesOf(module.Module)
		for _, t := range j.pendingIn(module) {
			node := nodeAt(t.To)
			node.Resource = t.resource
			node.Schema = schemas[t.To.Type]
			node.Values = t.solution.Values
			node.Changing = len(t.solution.Configuration.Holds) > 0
			nodes = append(nodes, node)
			existing.addArguments(node.Block, t.Block, "to")
		}
		for _, managed := range j.session.State {
			address := managed.Addr()
			if address.Module != module.Address || j.session.Root.Instance(address) == nil {
				continue
			}
			if _, tried := schemas[address.Type]; !tried {
				schemas[address.Type] = j.schemaOf(ctx, address)
			}
			node := nodeAt(address)
			node.Values = managed.Attributes
			node.Schema = schemas[address.Type]
			nodes = append(nodes, node)
		}
		mappings.InferReferences(nodes, existing)
	}
}

// schemaOf returns the schema of a managed resource if its provider is running anyway, and else nil.
func (j *job) schemaOf(ctx context.Context, address addrs.Address) *schema.Resource {
	source := j.session.Root.Instance(address).Provider().Source
	for _, t := range j.pending() {
		if t.provider.Source != source {
			continue
		}
		plugin, _ := j.session.Plugin(ctx, t.provider) // it has read the target
		if kind, err := plugin.Resource(address.Type); err == nil && kind != nil {
			return schema.FromProvider(kind.Schema, nil)
		}
		break
	}
	return nil
}

func nodeAt(address addrs.Address) mappings.Node {
	return mappings.Node{
		Address: model.Address{Type: address.Type, Name: address.Name + address.Key.String()},
		Block:   model.Address{Type: address.Type, Name: address.Name},
	}
}

// dependencies holds what each thing in a module refers to. Whatever is not
// a managed resource is named as an expression would name it: local.x, module.x.
type dependencies map[model.Address]map[model.Address]bool

// dependenciesOf reads a module's references. The user's code may well refer to a resource that it has yet to get.
func dependenciesOf(module *config.Module) dependencies {
	d := dependencies{}
	for address, resource := range module.Resources {
		from := model.Address{Type: address.Type, Name: address.Name}
		if address.Mode != addrs.Managed {
			from = model.Address{Type: string(address.Mode), Name: address.Type}
		}
		d.addArguments(from, resource.Block, "")
		d.add(from, model.Address{Type: "provider", Name: resource.Provider.Name})
	}
	for ref, block := range module.Providers {
		d.addArguments(model.Address{Type: "provider", Name: ref.Name}, block, "")
	}
	for name, attribute := range module.Locals {
		d.addExpression(model.Address{Type: "local", Name: name}, attribute.Expr)
	}
	for name, call := range module.Calls {
		d.addArguments(model.Address{Type: "module", Name: name}, call.Block, "")
	}
	for name := range module.Variables { // a caller may feed any output back into any variable
		d.add(model.Address{Type: "var", Name: name}, model.Address{Type: "output"})
	}
	for _, block := range module.Outputs {
		d.addArguments(model.Address{Type: "output"}, block, "")
	}
	return d
}

func (d dependencies) add(from, to model.Address) {
	if d[from] == nil {
		d[from] = map[model.Address]bool{}
	}
	d[from][to] = true
}

func (d dependencies) addArguments(from model.Address, block *config.Block, except string) {
	for name, attribute := range block.Attributes {
		if name != except {
			d.addExpression(from, attribute.Expr)
		}
	}
	for _, nested := range block.Blocks {
		d.addArguments(from, nested, "")
	}
}

func (d dependencies) addExpression(from model.Address, expr hcl.Expression) {
	for _, traversal := range expr.Variables() {
		if path := model.PathOf(traversal); len(path) >= 2 {
			d.add(from, model.Address{Type: path[0].Name, Name: path[1].Name})
		}
	}
}
