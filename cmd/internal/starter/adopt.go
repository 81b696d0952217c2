package starter

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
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
	// InModule counts the objects that go into the module, and InRoot those that the module does not take and the
	// configuration declares itself. Held counts those that it holds for review.
	InModule, InRoot, Held int
	// HasState says that a state with objects was given, and Moved counts those of them that change their address.
	HasState bool
	Moved    int
	// Forgotten are the addresses of the state's other objects. They leave the state, and are not destroyed.
	Forgotten []string
}

// adopter builds an Adoption.
type adopter struct {
	*Module
	// stateAddress gives the address at which the state has each live object.
	stateAddress map[mappings.ID]string
	// accounted holds the addresses of the state that the configuration keeps or moves.
	accounted map[string]bool
	config    *model.Config
	imports   []emit.Block
}

// Adopt returns the configuration that calls the module at a path for each
// source. Nothing in the state, which may be empty, is planned to be destroyed.
func (m *Module) Adopt(path string, state []run.Instance) (*Adoption, error) {
	config := &model.Config{Provider: m.catalog.Provider(m.survey.Inventory)}
	a := &adopter{Module: m, stateAddress: m.stateAddresses(state), accounted: map[string]bool{}, config: config}
	inRoot, err := a.declareInRoot()
	if err != nil {
		return nil, err
	}
	adoption := &Adoption{InRoot: len(config.Resources), Held: len(config.Review), HasState: len(state) > 0}
	calls, values := a.calls(path, inRoot)
	for _, src := range m.sources {
		for _, e := range src.entries {
			address := m.byType[e.typ.Name].address(e.key)
			a.importTo(addrs.Root.Child(src.label, addrs.NoKey).Resolve(address).String(), e.item)
		}
		adoption.InModule += len(src.entries)
	}
	for _, variable := range emit.ConfigVariables(config) {
		values = append(values, variable)
	}
	forgotten, removals := a.forgetRest(state)
	adoption.Forgotten = forgotten
	adoption.Moved = len(config.Moves)
	adoption.Variables = emit.Variables(values...)
	adoption.Files = emit.Files(config, emit.HCL)
	addBodies(adoption.Files, "", values)
	addDocuments(adoption.Files, map[string][]emit.Block{
		"main.tf":      calls,
		"variables.tf": emit.VariableBlocks(adoption.Variables),
		"imports.tf":   a.imports,
		"removed.tf":   removals,
	})
	adoption.Files["README.md"], err = prose.Render("adoption.md.tmpl", adoption)
	return adoption, err
}

// calls returns a call for each source, after the local values that they read, and all that they pass.
func (a *adopter) calls(path string, inRoot map[*mappings.Item]model.Address) (blocks []emit.Block, values model.List) {
	names := model.Names{}
	sharedIDs := a.nameSharedIDs(names)
	a.config.ReservedLocals = names
	usedIDs := model.Object{}
	for _, src := range a.sources {
		c := a.newCall(src)
		c.adopts = true
		c.inRoot = inRoot
		c.sharedIDs = sharedIDs
		c.usedIDs = usedIDs
		blocks = append(blocks, c.block(path))
		values = append(values, c.values)
	}
	if len(usedIDs) > 0 {
		blocks = slices.Insert(blocks, 0, blockOfValues("locals", usedIDs))
	}
	return blocks, values
}

// nameSharedIDs gives a name to each id, of an account or of something outside the module, that several sources have.
func (m *Module) nameSharedIDs(names model.Names) map[model.Value]string {
	seenIn := map[model.Value]*genericSource{}
	shared := map[model.Value]string{}
	for _, src := range m.sources {
		for _, code := range slices.Sorted(maps.Keys(src.placeholders.byCode)) {
			p := src.placeholders.byCode[code]
			if (p.kind != ownerKind && p.kind != externalKind) || !isOpaqueID(p.Default()) {
				continue
			}
			if other := seenIn[p.value]; other != nil && other != src && shared[p.value] == "" {
				shared[p.value] = names.Claim(cmp.Or(p.Name, string(ownerKind)))
			}
			seenIn[p.value] = src
		}
	}
	return shared
}

func (m *Module) stateAddresses(state []run.Instance) map[mappings.ID]string {
	addresses := map[mappings.ID]string{}
	for _, instance := range state {
		for _, claim := range m.catalog.Claims(instance.Type, instance.Attributes) {
			if claim.Direct && addresses[claim.ID] == "" {
				addresses[claim.ID] = instance.Address
			}
		}
	}
	return addresses
}

// declareInRoot writes what the module does not take as generate would, at the address that the state has for it,
// and returns the addresses. What is held for review stays held, unless the state has it.
func (a *adopter) declareInRoot() (map[*mappings.Item]model.Address, error) {
	var copies []*mappings.Item
	originals := map[*mappings.Item]*mappings.Item{}
	for _, item := range a.items {
		address := a.stateAddress[item.ID()]
		isLeftOut := a.leftOut[item] != "" && !item.Skipped()
		isFilteredButManaged := item.Skip.Class == mappings.Filtered && address != ""
		if !isLeftOut && !isFilteredButManaged {
			continue
		}
		copied := *item
		copied.Skip = mappings.Skip{}
		copied.Accepted = address != ""
		copied.Fixed, _ = model.ParseAddress(address) // if that fails, it moves to an address of its own
		copies = append(copies, &copied)
		originals[&copied] = item
	}
	var err error
	a.config.Resources, a.config.Review, err = a.catalog.Assemble(copies, mappings.ForEach)
	if err != nil {
		return nil, err
	}
	declared := map[*mappings.Item]model.Address{}
	for _, item := range copies {
		if item.Written() {
			declared[originals[item]] = item.Address
			a.importTo(item.Address.String(), item)
		}
	}
	return declared, nil
}

// importTo brings an object to an address, and moves it there if the state has it elsewhere. The import stands
// beside the move, so that a plan without the state imports the object, and does not create it again.
func (a *adopter) importTo(address string, item *mappings.Item) {
	block := emit.ImportBlockTo(address, item.ImportID)
	if len(a.imports) == 0 {
		block.Comments = []string{"This file can be deleted after the first apply."}
	}
	a.imports = append(a.imports, block)
	from := a.stateAddress[item.ID()]
	if from != "" && from != address {
		a.config.Moves = append(a.config.Moves, model.Move{From: from, To: address})
	}
	a.accounted[from] = true
}

// forgetRest returns the addresses of the state that are not accounted for, and the blocks that drop them from it.
// Each moves to a block of its own first, as others of its old block may stay, and a removed block cannot name an
// instance.
func (a *adopter) forgetRest(state []run.Instance) (addresses []string, blocks []emit.Block) {
	byAddress := map[string]addrs.Address{}
	labels := model.Names{}
	for _, instance := range state {
		labels[instance.Name] = true
		if !a.accounted[instance.Address] {
			byAddress[instance.Address] = instance.Addr()
		}
	}
	addresses = slices.Sorted(maps.Keys(byAddress))
	for _, address := range addresses {
		parsed := byAddress[address]
		label := labels.Claim(nameOf("forgotten", cmp.Or(firstKey(parsed), parsed.Name)))
		aside := addrs.Address{Type: parsed.Type, Name: label}.String()
		blocks = append(blocks, emit.MovedBlock(address, aside), emit.RemovedBlock(aside))
	}
	if len(blocks) > 0 {
		blocks[0].Comments = []string{
			"These objects are in the state, and not among those that were read. " +
				"An apply forgets them, and destroys nothing.",
			"To go on managing one, copy its configuration here and delete its two blocks.",
		}
	}
	return addresses, blocks
}

// firstKey returns the outermost instance key of an address, or "".
func firstKey(address addrs.Address) (key string) {
	for _, step := range address.Module.Steps() {
		key = cmp.Or(key, step.Key.String())
	}
	return cmp.Or(key, address.Key.String())
}
