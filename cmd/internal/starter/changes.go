package starter

import (
	"cmp"
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// changes returns, by group and key, what the call must lay over the baseline to give its source: whole entries that
// it adds, the attributes that it overrides, and null for what it removes. It binds the baseline's placeholders.
func (c *call) changes() map[*group]model.Object {
	overrides := map[*entry]model.Object{}
	for _, g := range c.groups {
		for _, key := range slices.Sorted(maps.Keys(g.baseline)) {
			if e := c.entryLike(g.baseline[key]); e != nil {
				overrides[e] = c.overrides(g.baseline[key], e)
			}
		}
	}
	changes := map[*group]model.Object{}
	for _, g := range c.groups {
		changes[g] = c.removals(g)
	}
	for _, e := range c.src.byID {
		g := c.byType[e.typ.Name]
		base := g.baseline[e.key]
		switch {
		case c.omits(e):
		case base == nil || !c.enables(base):
			changes[g][e.key] = c.fillIn(e.exact, g.resourceGroup())
		case len(overrides[e]) > 0:
			changes[g][e.key] = c.fillIn(overrides[e], g.resourceGroup())
		}
	}
	return changes
}

// omits reports whether an entry is one that only its owner's own call has.
func (c *call) omits(e *entry) bool { return e.ownedBecause != "" && !c.adopts }

// has reports whether the call gives the module an entry with an id.
func (c *call) has(id model.Address) bool {
	e := c.src.byID[id]
	return e != nil && !c.omits(e)
}

// entryLike returns the call's entry with the key of one of the baseline, or nil.
func (c *call) entryLike(base *entry) *entry {
	if !c.has(base.id()) {
		return nil
	}
	return c.src.byID[base.id()]
}

// removals has null for each entry of the baseline that the source lacks. Parts go with their parent.
func (c *call) removals(g *group) model.Object {
	removals := model.Object{}
	for key, base := range g.baseline {
		if c.has(base.id()) || g.isSubject {
			continue
		}
		if g.parent != nil {
			if parent, _ := splitPartKey(key); !c.has(model.Address{Type: g.parent.Name, Key: parent}) {
				continue
			}
		}
		removals[key] = nil
	}
	return removals
}

// overrides returns the attributes of an entry that the baseline does not give, and null for those that it lacks.
func (c *call) overrides(base, own *entry) model.Object {
	overrides := maps.Clone(own.exact)
	for _, attribute := range base.generic.Keys() {
		if c.bind(base.generic[attribute], own.exact[attribute]) {
			delete(overrides, attribute)
		} else {
			overrides[attribute] = own.exact[attribute]
		}
	}
	return overrides
}

// bind reports whether the call can make a value of the baseline equal one of the source, by what it passes for the
// placeholders. If so, it binds them. One that is bound already cannot stand for something else.
func (c *call) bind(base, own model.Value) bool {
	baseShape, baseCodes := c.withoutKeys(base)
	ownShape, ownCodes := c.withoutKeys(own)
	if !model.Equal(baseShape, ownShape) {
		return false
	}
	added := map[model.Code]model.Code{}
	for i, code := range baseCodes {
		if earlier := cmp.Or(c.bound[code], added[code]); earlier != "" && earlier != ownCodes[i] {
			return false
		}
		added[code] = ownCodes[i]
	}
	maps.Copy(c.bound, added)
	return true
}

// enables reports whether the call gives all that an entry of the baseline reads. Otherwise that entry is null,
// and the call must pass its own whole.
func (c *call) enables(base *entry) bool {
	for _, p := range c.optionalIn(base.generic) {
		if c.bound[p.code] == "" {
			return false
		}
	}
	for reference := range model.Find[model.Reference](base.generic) {
		if !c.has(reference.To) {
			return false
		}
	}
	return true
}
