package starter

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// The code of this file tells an entry from null by can(keys()), and looks one up through merge. A comparison
// would make a whole entry sensitive for one secret in it, and lookup or try would make it unknown for one id.

// baselinePrefix begins the name of the local value that holds a block's baseline.
const baselinePrefix = "baseline_"

// parentKey is the key of the entry that the part under "key" belongs to.
const parentKey = model.Code(`regex("^(.*)/", key)[0]`)

// localsBlock returns a block's baseline, and what the caller's changes make of it.
func (m *Module) localsBlock(b *block) emit.Block {
	if b.singleton {
		return m.singletonLocals(b)
	}
	merged := emit.Compose(`{
		for key, entry in merge(_1, {
			for key, change in _2 :
			key => !can(keys(change)) ? null : merge(
				merge({ (key) = {} }, _1)[key],
				_3,
			)_4
		}) : key => entry if _5 && can(keys(entry))
	}`, localRef(baselinePrefix+b.local), varRef(b.variable), b.setAttributes("change"), b.keyFilter(),
		varRef(b.enable))
	comment := "The baseline with var." + b.variable + " laid over it. What is null is left out."
	groups := [][]emit.Argument{{m.baselineTable(b)}, {argument(b.local, merged, comment)}}
	return emit.Block{Type: "locals", Groups: groups}
}

func (m *Module) baselineTable(b *block) emit.Argument {
	rows := model.Object{}
	for _, key := range b.keys {
		if e := b.baseline[key]; e != nil {
			rows[key] = m.baselineValue(e, b.order())
		}
	}
	baseline := table(baselinePrefix+b.local, rows, b.order())
	if b.parent != nil {
		baseline.Comments = []string{"Each key is one of " + b.parent.variable + ", a slash, and a name."}
		slices.SortStableFunc(baseline.Entries, func(x, y emit.Argument) int {
			return cmp.Compare(slices.Index(b.keys, x.Name), slices.Index(b.keys, y.Name))
		})
		return baseline
	}
	baseline.Comments = []string{"Each key is an address in the state: edit the values, never the key."}
	for i, row := range baseline.Entries {
		baseline.Entries[i].Comments = m.warningsOf(b.baseline[row.Name])
	}
	return baseline
}

func (m *Module) singletonLocals(b *block) emit.Block {
	baseline := emit.Argument{Name: baselinePrefix + b.local, Value: model.Object{}, Order: b.order()}
	if e := b.baseline[""]; e != nil {
		baseline.Comments = m.warningsOf(e)
		baseline.Value = m.baselineValue(e, b.order())
	}
	change := varRef(b.variable)
	merged := emit.Compose("merge(\n_1,\n_2,\n)", localRef(baseline.Name), b.setAttributes(change))
	if !b.isSubject {
		merged = emit.Compose("can(keys(_1)) && can(keys(_2)) ? _3 : null", change, localRef(baseline.Name), merged)
	}
	return emit.Block{Type: "locals", Groups: [][]emit.Argument{{baseline}, {argument(b.local, merged)}}}
}

func (m *Module) warningsOf(e *entry) (comments []string) {
	for _, warning := range e.item.Warnings {
		comments = append(comments, "Warning: "+m.sources[0].anonymise(warning)+".")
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
	return emit.Compose("contains(keys(_1), _2)", localRef(g.blockOf[key].local), model.String(key))
}

// setAttributes is the attributes that a caller's change sets. A typed variable fills in null for the rest.
func (g *group) setAttributes(change model.Code) model.Code {
	if holdsDynamic(g.fields) {
		return change
	}
	return emit.Compose("{ for name, value in _1 : name => value if value != null }", change)
}

// keyFilter is the clause of a for expression that keeps a block to its own share of the caller's changes.
func (b *block) keyFilter() model.Code {
	key := model.Code("key")
	if b.parentBlock != nil {
		key = parentKey
		b = b.parentBlock
	}
	if b != b.blocks[0] {
		return emit.Compose("\nif contains(_1, _2)", model.Strings(b.keys...), key)
	}
	var others []string
	for _, other := range b.blocks[1:] {
		others = append(others, other.keys...)
	}
	if len(others) == 0 {
		return ""
	}
	return emit.Compose("\nif !contains(_1, _2)", model.Strings(others...), key)
}

// allKeys is the keys of the group's local values whose names have a prefix.
func (g *group) allKeys(prefix string) model.Value {
	var keys model.List
	for _, b := range g.blocks {
		keys = append(keys, emit.Compose("keys(_1)", localRef(prefix+b.local)))
	}
	if len(keys) == 1 {
		return keys[0]
	}
	return model.Call{Function: "concat", Arguments: keys}
}

// partsArgument lists the parts of one instance of the parent's block, in order.
func (b *block) partsArgument() emit.Argument {
	withoutPosition := emit.Compose("{ for name, value in part : name => value if name != _1 }", model.String(position))
	parts := emit.Compose(`values({
		for key, part in _1 :
		format("%012.3f %s", try(part._2 + 0, 99999999), key) => _3
		if _4 == each.key
	})`, localRef(b.local), name(position), withoutPosition, parentKey)
	return argument(b.parentAttribute, parts, "In order of position. Those without one come last, in order of key.")
}
