package fill

import (
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

const commentReplaced = "prevent_destroy stops that plan. Settle the difference, and then take it out."

// convert passes the solutions through the mapping engine, a provider at a time, and gives each target its resource.
func (j *job) convert() error {
	// A module's variable is declared under the same name in each module on the way to it.
	variables := map[string]bool{}
	for _, module := range j.session.Root.Modules() {
		for name := range module.Module.Variables {
			variables[name] = true
		}
	}
	var sources []string
	bySource := map[string][]*target{}
	for _, t := range j.pending() {
		source := t.provider.Source
		if bySource[source] == nil {
			sources = append(sources, source)
		}
		bySource[source] = append(bySource[source], t)
	}
	for _, source := range sources {
		if err := convertAll(bySource[source], variables); err != nil {
			return err
		}
	}
	return nil
}

// convertAll converts the targets of one provider. It adds the variables that it names to those that are taken.
func convertAll(targets []*target, variables map[string]bool) error {
	catalog, inventory, err := catalogOf(targets)
	if err != nil {
		return err
	}
	items, err := catalog.Convert(inventory, mappings.Selection{Types: catalog.Types})
	if err != nil {
		return err
	}
	labels := model.Names{}
	byAddress := map[model.Address]*target{}
	for i, item := range items {
		t := targets[i]
		label := labelOf(t.To)
		label = strings.TrimPrefix(labels.Claim(t.To.Type+"."+label), t.To.Type+".")
		item.Name = mappings.Name{Label: label, Key: t.To.Name + t.To.Key.String()}
		item.ImportID = t.To.String()
		item.Accepted = true
		item.Lifecycle.PreventDestroy = t.solution.Replaces
		byAddress[item.AddressIn(mappings.Flat)] = t
	}
	catalog.Assign(items, mappings.Reserved{Variables: variables})
	resources, _, err := catalog.Assemble(items, mappings.Flat)
	for _, resource := range resources {
		byAddress[resource.Address].take(resource)
		for variable := range model.Find[model.Variable](resource.Attributes) {
			variables[variable.Name] = true
		}
	}
	return err
}

// catalogOf declares the targets' types, with nothing but their schemas, and lists the targets as objects.
func catalogOf(targets []*target) (*mappings.Catalog, *discover.Inventory, error) {
	catalog := &mappings.Catalog{
		Table:  &schema.Table{Source: targets[0].provider.Source},
		Prefix: prefixOf(targets[0].To.Type),
		Label:  func(discover.Root) string { return "" },
	}
	inventory := &discover.Inventory{}
	solutions := map[*discover.Object]*mappings.Solution{}
	for _, t := range targets {
		if catalog.Table.Resources[t.To.Type] == nil {
			if err := catalog.Table.Add(t.To.Type, schema.FromProvider(t.kind.Schema, t.kind.Identity)); err != nil {
				return nil, nil, err
			}
			importID := func(model.Object) string { return "" } // the import block has it
			catalog.Types = append(catalog.Types, &mappings.Type{Name: t.To.Type, ImportID: importID})
		}
		object := &discover.Object{Type: t.To.Type, ID: t.id, Body: "{}"}
		inventory.Objects = append(inventory.Objects, object)
		solutions[object] = t.solution
		t.maskWarnings()
	}
	catalog.Steps = mappings.SolvedSteps(func(object *discover.Object) *mappings.Solution { return solutions[object] })
	return catalog, inventory, nil
}

// maskWarnings takes the object's secrets out of what its provider said.
func (t *target) maskWarnings() {
	secrets := report.Secrets{}
	for _, secret := range t.solution.Secrets {
		secrets.Add(secret)
	}
	warnings := t.solution.Configuration.Warnings
	for i, warning := range warnings {
		warnings[i] = secrets.Mask(warning)
	}
}

// labelOf is the part of a variable's name that stands for an address.
func labelOf(address addrs.Address) string {
	var words []string
	for _, step := range address.Module.Steps() {
		words = append(words, step.Name)
	}
	words = append(words, address.Name, model.Text(model.FromCty(address.Key.Value())))
	return mappings.Slug(strings.Join(words, " "))
}

// take gives the target its resource, at the address that the import block chose.
func (t *target) take(resource *model.Resource) {
	resource.Address = model.Address{Type: t.To.Type, Name: t.To.Name, Key: model.Text(model.FromCty(t.To.Key.Value()))}
	if t.solution.Replaces {
		resource.Comments = append(resource.Comments, commentReplaced)
	}
	t.resource = resource
}
