package starter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Adoption is a root configuration that puts the sources under the module.
type Adoption struct {
	Files map[string][]byte
	// Variables are those that it declares, with the secrets that were read.
	Variables []model.Variable
	// Inside counts the objects that go into the module, and Beside those that the
	// module does not take and the configuration declares itself.
	Inside, Beside int
	// Moved counts the objects of the state that change their address.
	Moved int
	// Forgotten are the addresses of the state's other objects. They leave the state, and are not destroyed.
	Forgotten []string
}

// adopter builds an Adoption.
type adopter struct {
	*Module
	state []run.Instance
	// held gives the address at which the state has each live object.
	held map[mappings.ID]string
	// placed holds the addresses of the state that the configuration accounts for.
	placed  map[string]bool
	config  *model.Config
	imports []emit.Block
}

// Adopt returns the configuration that calls the module at a path for each
// source. Nothing in the state, which may be empty, is planned to be destroyed.
func (m *Module) Adopt(path string, state []run.Instance) (*Adoption, error) {
	a := &adopter{
		Module: m, state: state, held: map[mappings.ID]string{}, placed: map[string]bool{},
		config: &model.Config{Provider: m.catalog.Provider(m.survey.Inventory)},
	}
	for _, instance := range state {
		for _, claim := range m.catalog.Claims(instance.Type, instance.Attributes) {
			if claim.Direct && a.held[claim.ID] == "" {
				a.held[claim.ID] = instance.Address
			}
		}
	}
	beside, err := a.declareBeside()
	if err != nil {
		return nil, err
	}
	adoption := &Adoption{Beside: len(a.config.Resources)}
	var calls []emit.Block
	var values model.List
	for _, src := range m.sources {
		block := (&call{Module: m, src: src, adopts: true, outside: beside.valueOf}).block(path)
		calls, values = append(calls, block), append(values, valuesOf(block))
		for _, e := range src.entries {
			a.place(e.item, "module."+src.label+"."+e.group.address(e.key))
		}
		adoption.Inside += len(src.entries)
	}
	for _, variable := range emit.ConfigVariables(a.config) {
		values = append(values, variable)
	}
	adoption.Variables, adoption.Moved, adoption.Files = emit.Variables(values...), len(a.config.Moves), emit.Files(a.config, emit.HCL)
	var removals []emit.Block
	adoption.Forgotten, removals = a.forgetRest()
	addBodies(adoption.Files, "", values)
	addDocuments(adoption.Files, map[string][]emit.Block{
		"main.tf": calls, "variables.tf": emit.VariableBlocks(adoption.Variables), "imports.tf": a.imports, "removed.tf": removals,
	})
	adoption.Files["README.md"] = a.adoptionReadme(adoption)
	return adoption, nil
}

// besides are the objects that the root configuration declares itself.
type besides map[*mappings.Item]model.Address

func (b besides) valueOf(to mappings.Referent) model.Value {
	if address, declared := b[to.Item]; declared && to.Item.Values.Text(to.Attribute) == to.Value {
		return model.Reference{To: address, Attribute: to.Attribute}
	}
	return model.String(to.Value)
}

// declareBeside writes what the module does not take as generate would, at the
// address that the state has for it. What is held stays held, unless the state has it.
func (a *adopter) declareBeside() (besides, error) {
	var items []*mappings.Item
	originals := map[*mappings.Item]*mappings.Item{}
	for _, item := range a.items {
		address := a.held[item.ID()]
		if _, left := a.leftOut[item]; (left && !item.Skipped()) || (item.Skip.Class == mappings.Filtered && address != "") {
			copied := *item
			copied.Skip, copied.Accepted = mappings.Skip{}, address != ""
			copied.Fixed, _ = model.ParseAddress(address) // if that fails, it moves to an address of its own
			items, originals[&copied] = append(items, &copied), item
		}
	}
	var err error
	if a.config.Resources, a.config.Review, err = a.catalog.Assemble(items, mappings.ForEach); err != nil {
		return nil, err
	}
	declared := besides{}
	for _, item := range items {
		if item.Written() {
			declared[originals[item]] = item.Address
			a.place(item, item.Address.String())
		}
	}
	return declared, nil
}

// place brings an object to an address. The import stands beside the move, so
// that a plan without the state imports the object, and does not create it again.
func (a *adopter) place(item *mappings.Item, address string) {
	a.imports = append(a.imports, newBlock("import", "", argument("to", model.Keyword(address)), argument("id", model.String(item.ImportID))))
	if len(a.imports) == 1 {
		a.imports[0].Comments = []string{"This file can be deleted after the first apply."}
	}
	if from := a.held[item.ID()]; from != "" && from != address {
		a.config.Moves = append(a.config.Moves, model.Move{From: from, To: address})
	}
	a.placed[a.held[item.ID()]] = true
}

// instanceKeys matches the keys in an address.
var instanceKeys = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// forgetRest returns the addresses of the state that have no place, and the blocks
// that drop them from it. Each moves to a block of its own first, as others of
// its old block may stay, and a removed block cannot name an instance.
func (a *adopter) forgetRest() (addresses []string, blocks []emit.Block) {
	byAddress, labels := map[string]run.Instance{}, names{}
	for _, instance := range a.state {
		if labels[instance.Name] = true; !a.placed[instance.Address] {
			byAddress[instance.Address] = instance
		}
	}
	addresses = slices.Sorted(maps.Keys(byAddress))
	for _, address := range addresses {
		instance := byAddress[address]
		aside := instance.Type + "." + labels.take("forgotten", cmp.Or(instanceKeys.FindString(address), instance.Name))
		removal := newBlock("removed", "", argument("from", model.Keyword(aside)))
		removal.Blocks = []emit.Block{newBlock("lifecycle", "", argument("destroy", model.Bool(false)))}
		blocks = append(blocks, emit.MovedBlock(address, aside), removal)
	}
	if len(blocks) > 0 {
		blocks[0].Comments = []string{
			"These objects are in the state, and not among those that were read. An apply forgets them, and destroys nothing.",
			"To go on managing one, copy its configuration here and delete its two blocks.",
		}
	}
	return addresses, blocks
}
