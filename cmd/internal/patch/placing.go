package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// choosePlace takes the address that generate would give, or else a place among the object's siblings.
func (a *adding) choosePlace() error {
	siblings, natural := a.editableSiblings(), a.item.AddressIn(mappings.Flat)
	if a.lock != nil {
		natural = a.item.AddressIn(a.lock.Options.Layout)
	}
	if len(siblings) > 0 {
		a.sibling = siblings[len(siblings)-1]
	}
	own := a.config.root.resources[natural.Block()]
	if natural.Key != "" && own != nil && a.fit(own, siblings) {
		return nil
	}
	if a.sibling != nil && (a.lock == nil || !a.isGenerated(a.sibling) || (natural.Key != "" && own == nil)) {
		for _, r := range byPopulation(siblings) {
			if a.fit(r, siblings) {
				return nil
			}
		}
	}
	if natural.Key == "" || own != nil || a.sibling != nil {
		natural = model.Address{Type: a.Type, Name: a.item.Name.Label}
	}
	return a.placeBlock(natural)
}

func (a *adding) isGenerated(h *holding) bool {
	entry := a.entries[h.item.ID()]
	return entry != nil && entry.Status == workspace.Managed
}

// editableSiblings returns the resources of the object's type and root, in the order of their code.
func (a *adding) editableSiblings() []*holding {
	if siblings, known := a.editable[kinOf(a.item)]; known {
		return siblings
	}
	siblings := slices.DeleteFunc(slices.Clone(a.siblings[kinOf(a.item)]), func(h *holding) bool { return h.at.blocked() != "" })
	slices.SortStableFunc(siblings, func(x, y *holding) int {
		return cmp.Or(cmp.Compare(len(y.at.module.address), len(x.at.module.address)), cmp.Compare(x.at.file.name, y.at.file.name), cmp.Compare(x.at.offset, y.at.offset))
	})
	a.editable[kinOf(a.item)] = siblings
	return siblings
}

// byPopulation returns the siblings' blocks, those with the most instances first.
func byPopulation(siblings []*holding) (blocks []*resource) {
	for _, h := range siblings {
		blocks = append(blocks, h.at.resource)
	}
	blocks = slices.Compact(blocks)
	slices.SortStableFunc(blocks, func(a, b *resource) int { return cmp.Compare(b.instances, a.instances) })
	return blocks
}

// placeBlock gives the object a block that does not exist yet.
func (a *adding) placeBlock(address model.Address) (err error) {
	r := &resource{module: a.config.root, address: address.Block()}
	if a.sibling != nil {
		r.module, r.file = a.sibling.at.module, a.sibling.at.file
	} else if r.file, err = a.config.file(a.generatedName(a.item.Name.File + ".tf")); err != nil {
		return err
	}
	if a.at = (instance{resource: r}); address.Key != "" {
		a.at.key = model.Path{}.Key(address.Key)
	}
	for r.module.resources[r.address] != nil || !a.isFree(a.at) {
		r.address.Name += "_" + mappings.Digest(a.item.ImportID)
	}
	a.home = a.isHome(r.file, a.sibling)
	return nil
}

// isHome reports whether generate would take a new object in a file, beside a sibling, for one of its own.
func (a *adding) isHome(f *file, sibling *holding) bool {
	return a.lock != nil && len(a.at.module.address) == 0 && (f.raw == nil || a.lock.Files[f.name] != "" || (sibling != nil && a.isGenerated(sibling)))
}

// isFree reports whether no code, state, directive or lock file has an address.
func (a *adding) isFree(at instance) bool {
	address := at.String()
	return !a.taken[address] && a.held[address] == nil && a.config.moves[address] == nil &&
		(a.reserved[address] == mappings.ID{} || a.reserved[address] == a.item.ID()) &&
		!slices.ContainsFunc(a.config.imports, func(d *directive) bool { return d.address == address })
}

// provider is the one that the nearest resource of the module uses.
func (a *adding) provider() model.Provider {
	provider, nearest := model.Provider{Prefix: a.catalog.Prefix, Name: a.catalog.Prefix}, a.at.resource
	if a.form == nil && a.sibling != nil {
		nearest = a.sibling.at.resource
	} else if a.form == nil {
		nearest = a.neighbour()
	}
	if nearest != nil && nearest.has("provider") {
		provider.Name, provider.Alias, _ = strings.Cut(nearest.source("provider"), ".")
	}
	return provider
}

// neighbour returns a resource of the root module in the object's zone or account, or else in any.
func (a *adding) neighbour() (best *resource) {
	bestRank := ""
	for k, holdings := range a.siblings {
		for _, h := range holdings {
			rank := "2" + h.at.address.String()
			if k.root == a.item.Root.ID {
				rank = "1" + h.at.address.String()
			}
			if h.at.module == a.config.root && (best == nil || rank < bestRank) {
				best, bestRank = h.at.resource, rank
			}
		}
	}
	return best
}

// source returns the code of one of the block's arguments, or "".
func (r *resource) source(name string) string {
	if !r.has(name) {
		return ""
	}
	return r.file.slice(spanOf(r.block.Body.Attributes[name].Expr.Range()))
}

func isPerInstance(code string) bool {
	return strings.Contains(code, "each.") || strings.Contains(code, "count.")
}
