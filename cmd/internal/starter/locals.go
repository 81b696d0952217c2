package starter

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// The code of this file tells an entry from null by can(keys()), and looks one up through merge. A comparison
// would make a whole entry sensitive for one secret in it, and lookup or try would make it unknown for one id.

// baselinePrefix begins the name of the local value that holds a collection's baseline.
const baselinePrefix = "baseline_"

// parentKey is the key of the entry that the part under "key" belongs to.
const parentKey = model.Code(`regex("^(.*)/", key)[0]`)

// localsBlock returns a collection's baseline, and what the caller's changes make of it.
func (m *Module) localsBlock(c *collection) emit.Block {
	if c.singleton {
		return m.singletonLocals(c)
	}
	changed := "merge(merge({ (key) = {} }, _1)[key], _2)"
	if !c.isUntyped {
		changed = "merge(\nmerge({ (key) = {} }, _1)[key],\n_2,\n)"
	}
	baseline := localRef(baselinePrefix + c.local)
	merged := emit.Compose(`{
		for key, entry in merge(_1, {
			for key, change in _2 :
			key => !can(keys(change)) ? null : _3 _4
		}) : key => entry if _5 && can(keys(entry))
	}`, baseline, varRef(c.variable), emit.Compose(changed, baseline, c.setAttributes("change")), c.keyFilter(),
		varRef(c.enable))
	comment := "The baseline with var." + c.variable + " laid over it. What is null is left out."
	groups := [][]emit.Argument{{m.baselineTable(c)}, {argument(c.local, merged, comment)}}
	return emit.Block{Type: "locals", Groups: groups, Remarks: c.remarks()}
}

// remarks says what the ids are that stay in the baseline, such as a managed ruleset's.
func (c *collection) remarks() map[string]string {
	remarks := map[string]string{}
	for _, key := range c.keys {
		e := c.baseline[key]
		if e == nil {
			continue
		}
		for text := range model.Find[model.String](e.generic) {
			if remark := e.live.Remarks[string(text)]; remark != "" {
				remarks[string(text)] = e.src.anonymise(remark)
			}
		}
	}
	return remarks
}

func (m *Module) baselineTable(c *collection) emit.Argument {
	rows := model.Object{}
	for _, key := range c.keys {
		if e := c.baseline[key]; e != nil {
			rows[key] = m.baselineValue(e, c.order())
		}
	}
	baseline := table(baselinePrefix+c.local, rows, c.order())
	if c.parent != nil {
		baseline.Comments = []string{"Each key is one of " + c.parent.variable + ", a slash, and a name."}
		slices.SortStableFunc(baseline.Entries, func(x, y emit.Argument) int {
			return compareParts(c.baseline[x.Name], c.baseline[y.Name])
		})
		return baseline
	}
	baseline.Comments = []string{"Each key is an address in the state: edit the values, never the key."}
	for i, row := range baseline.Entries {
		baseline.Entries[i].Comments = m.warningsOf(c.baseline[row.Name])
	}
	return baseline
}

// compareParts orders parts by parent and position.
func compareParts(a, b *entry) int {
	parentOfA, _ := splitPartKey(a.key)
	parentOfB, _ := splitPartKey(b.key)
	positionOfA, _ := a.generic[position].(model.Number)
	positionOfB, _ := b.generic[position].(model.Number)
	return cmp.Or(cmp.Compare(parentOfA, parentOfB), cmp.Compare(positionOfA.Float(), positionOfB.Float()))
}

func (m *Module) singletonLocals(c *collection) emit.Block {
	baseline := emit.Argument{Name: baselinePrefix + c.local, Value: model.Object{}, Order: c.order()}
	if e := c.baseline[""]; e != nil {
		baseline.Comments = m.warningsOf(e)
		baseline.Value = m.baselineValue(e, c.order())
	}
	change := varRef(c.variable)
	merged := emit.Compose("merge(\n_1,\n_2,\n)", localRef(baseline.Name), c.setAttributes(change))
	if !c.isSubject {
		merged = emit.Compose("can(keys(_1)) && can(keys(_2)) ? _3 : null", change, localRef(baseline.Name), merged)
	}
	return emit.Block{Type: "locals", Groups: [][]emit.Argument{{baseline}, {argument(c.local, merged)}}}
}

func (m *Module) warningsOf(e *entry) (comments []string) {
	for _, warning := range e.item.Warnings {
		comments = append(comments, "Warning: "+e.src.anonymise(warning)+".")
	}
	return comments
}

// baselineValue returns an entry as the baseline has it: null unless every input and entry that it reads is there.
func (m *Module) baselineValue(e *entry, order []string) model.Value {
	var conditions []model.Code
	for _, p := range m.optionalIn(e.generic) {
		conditions = append(conditions, p.isSet())
	}
	value := blocksAsLists(model.MapLeaves(e.generic, nil, func(_ model.Path, leaf model.Value) model.Value {
		reference, isReference := leaf.(model.Reference)
		if !isReference {
			return leaf
		}
		target := m.byType[reference.To.Type]
		conditions = append(conditions, target.exists(reference.To.Key))
		return emit.Compose("_1._2", name(target.address(reference.To.Key).String()), name(reference.Attribute))
	}))
	if len(conditions) == 0 {
		return value
	}
	slices.Sort(conditions)
	return emit.When(string(chain("_1 && _2", slices.Compact(conditions))), value, order)
}

// exists is the condition that the module has the entry with a key.
func (g *group) exists(key string) model.Code {
	if g.singleton {
		return emit.Compose("length(_1) > 0", g.blockOf[key].resource())
	}
	return emit.Compose("contains(keys(_1), _2)", localRef(g.collectionOf[key].local), model.String(key))
}

// setAttributes is the attributes that a caller's change sets. A typed variable fills in null for the rest.
func (g *group) setAttributes(change model.Code) model.Code {
	if g.isUntyped {
		return change
	}
	return emit.Compose("{ for name, value in _1 : name => value if value != null }", change)
}

// keyFilter is the clause of a for expression that keeps a collection to its own share of the caller's changes.
func (c *collection) keyFilter() model.Code {
	key := model.Code("key")
	if c.parentCollection != nil {
		key = parentKey
		c = c.parentCollection
	}
	if len(c.collections) == 1 {
		return ""
	}
	if c != c.collections[0] {
		return emit.Compose("\nif contains(_1, _2)", model.Strings(c.keys...), key)
	}
	var others []string
	for _, other := range c.collections[1:] {
		others = append(others, other.keys...)
	}
	return emit.Compose("\nif !contains(_1, _2)", model.Strings(others...), key)
}

// allKeys is the keys of the group's local values whose names have a prefix.
func (g *group) allKeys(prefix string) model.Value {
	var keys model.List
	for _, c := range g.collections {
		keys = append(keys, emit.Compose("keys(_1)", localRef(prefix+c.local)))
	}
	if len(keys) == 1 {
		return keys[0]
	}
	return model.Call{Function: "concat", Arguments: keys}
}

// partsArgument lists the parts of one instance of the parent's block, in order.
func (c *collection) partsArgument() emit.Argument {
	withoutPosition := emit.Compose("{ for name, value in part : name => value if name != _1 }", model.String(position))
	parts := emit.Compose(`values({
		for key, part in _1 :
		format("%012.3f %s", try(part._2 + 0, 99999999), key) => _3
		if _4 == each.key
	})`, localRef(c.local), name(position), withoutPosition, parentKey)
	return argument(c.parentAttribute, parts, "In order of position. Those without one come last, in order of key.")
}
