package starter

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// dispute is something on which no majority of the sources agrees.
type dispute struct {
	key string
	// attribute is empty if the dispute keeps the whole entry out of the baseline.
	attribute string
}

// chooseBaseline takes the entries that most sources have, each with the values that most of those give it.
func (m *Module) chooseBaseline(g *group) {
	voters := map[string][]*entry{}
	typical := map[string]*entry{}
	for _, key := range slices.Sorted(maps.Keys(g.byKey)) {
		entries := slices.DeleteFunc(slices.Clone(g.byKey[key]), func(e *entry) bool { return e.ownedBecause != "" })
		alike := m.withCommonEssence(entries)
		if g.isSubject || m.isMost(len(alike)) {
			voters[key] = entries
			typical[key] = mostTypical(alike)
		} else if m.isMost(len(entries)) {
			g.disputes = append(g.disputes, dispute{key: key})
		}
	}
	var positions map[string]model.Number
	if g.parent != nil {
		positions = g.assignPositions(voters)
	}
	g.baseline = make(map[string]*entry, len(voters))
	for _, key := range slices.Sorted(maps.Keys(voters)) {
		base, disputed := merge(voters[key], *typical[key])
		if g.parent != nil {
			base.generic[position] = positions[key]
			disputed = slices.DeleteFunc(disputed, func(attribute string) bool { return attribute == position })
		}
		for _, attribute := range disputed {
			g.disputes = append(g.disputes, dispute{key, attribute})
		}
		g.baseline[key] = base
	}
}

// isMost reports whether so many sources are more than half of all.
func (m *Module) isMost(count int) bool { return 2*count > len(m.sources) }

// withCommonEssence returns the entries that have the essence which most of them have, or none.
func (m *Module) withCommonEssence(entries []*entry) (alike []*entry) {
	if m.catalog.Starter.Essence == nil || len(entries) < 2 {
		return entries
	}
	essences := make([]model.Value, len(entries))
	for i, e := range entries {
		essences[i], _ = m.withoutKeys(m.catalog.Starter.Essence(e.typ.Name, e.generic))
	}
	common, found := majority(essences)
	for i, e := range entries {
		if found && model.Equal(essences[i], common) {
			alike = append(alike, e)
		}
	}
	return alike
}

// merge makes one entry of several with the same key. Each value is the one that most of them have, where absence
// counts as a value. For the attributes in which some value has no majority, it follows the typical entry.
func merge(entries []*entry, typical entry) (merged *entry, disputed []string) {
	values := make([]model.Value, len(entries))
	for i, e := range entries {
		values[i] = e.generic
	}
	typical.generic, disputed = voteOnMembers(values, typical.generic)
	return &typical, disputed
}

// vote returns the value that most have, or else makes one of the members or elements that most have.
// hasMajority is false if any part of the result is typical's for want of a majority.
func vote(values []model.Value, typical model.Value) (chosen model.Value, hasMajority bool) {
	if common, found := majority(values); found {
		return common, true
	}
	switch typical := typical.(type) {
	case model.Object:
		if members, disputed := voteOnMembers(values, typical); len(members) > 0 {
			return members, len(disputed) == 0
		}
	case model.List:
		if model.Holds[model.Object](typical) {
			return voteOnElements(values, typical)
		}
	}
	return typical, false
}

func voteOnMembers(values []model.Value, typical model.Object) (chosen model.Object, disputed []string) {
	all := model.Object{}
	for _, v := range values {
		object, _ := v.(model.Object)
		maps.Copy(all, object)
	}
	chosen = model.Object{}
	for _, name := range all.Keys() {
		member, hasMajority := vote(valuesAt(model.Path{}.Key(name), values), typical[name])
		if member != nil {
			chosen[name] = member
		}
		if !hasMajority {
			disputed = append(disputed, name)
		}
	}
	return chosen, disputed
}

// voteOnElements pairs elements by position, which makes sense only if most lists are as long as the typical one.
func voteOnElements(values []model.Value, typical model.List) (chosen model.List, hasMajority bool) {
	asLong := slices.DeleteFunc(slices.Clone(values), func(v model.Value) bool {
		list, _ := v.(model.List)
		return len(list) != len(typical)
	})
	if 2*len(asLong) <= len(values) {
		return typical, false
	}
	hasMajority = true
	for i := range typical {
		element, isAgreed := vote(valuesAt(model.Path{}.Index(i), asLong), typical[i])
		chosen = append(chosen, element)
		hasMajority = hasMajority && isAgreed
	}
	return chosen, hasMajority
}

func valuesAt(path model.Path, values []model.Value) []model.Value {
	found := make([]model.Value, len(values))
	for i, v := range values {
		found[i] = path.In(v)
	}
	return found
}

// majority returns the value that more than half of the values equal, by Boyer and Moore's method.
func majority(values []model.Value) (common model.Value, found bool) {
	lead := 0
	for _, v := range values {
		if lead == 0 {
			common = v
		}
		if model.Equal(v, common) {
			lead++
		} else {
			lead--
		}
	}
	count := 0
	for _, v := range values {
		if model.Equal(v, common) {
			count++
		}
	}
	return common, 2*count > len(values)
}

// mostTypical returns the entry that agrees best with the others, value by value. Of several that do equally
// well it returns the safest, and else the first.
func mostTypical(entries []*entry) *entry {
	if len(entries) == 1 {
		return entries[0]
	}
	leaves := make([][]string, len(entries))
	counts := map[string]int{}
	for i, e := range entries {
		model.MapLeaves(e.generic, nil, func(at model.Path, v model.Value) model.Value {
			leaf := at.String() + " = " + model.JSON(v)
			leaves[i] = append(leaves[i], leaf)
			counts[leaf]++
			return v
		})
	}
	var best *entry
	var bestScore int
	for i, e := range entries {
		score := 0
		for _, leaf := range leaves[i] {
			without := len(entries) - counts[leaf]
			score += counts[leaf] - without
		}
		if best == nil || score > bestScore || (score == bestScore && isSafer(e.item, best.item)) {
			best = e
			bestScore = score
		}
	}
	return best
}

// isSafer reports whether drift would call a change from one object to the other a risk, and not the change back.
// Where it would call neither one, an object that somebody has set is safer than one that nobody has touched.
func isSafer(one, other *mappings.Item) bool {
	isRisk := func(before, after *mappings.Item) bool {
		change := mappings.Transition{Root: one.Root, Key: one.Identity, Before: before.Values, After: after.Values}
		return one.Type.Drift.Risk != nil && one.Type.Drift.Risk(change) != ""
	}
	if isRisk(one, other) != isRisk(other, one) {
		return isRisk(one, other)
	}
	return !one.Untouched() && other.Untouched()
}

// optionalIn returns the external ids and secrets that a value of the baseline reads.
func (m *Module) optionalIn(v model.Value) []*placeholder {
	return slices.DeleteFunc(m.placeholdersIn(v), func(p *placeholder) bool { return !p.isOptional() })
}

// isEnabled reports whether a call that changes no entry has the one with an id. withOptional says whether the
// call sets every external id and secret, or none.
func (m *Module) isEnabled(id model.Address, withOptional bool) bool {
	e := m.byType[id.Type].baseline[id.Key]
	if e == nil || (!withOptional && len(m.optionalIn(e.generic)) > 0) {
		return false
	}
	for reference := range model.Find[model.Reference](e.generic) {
		if !m.isEnabled(reference.To, withOptional) {
			return false
		}
	}
	return true
}
