package starter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// needs returns the conditions under which everything that a value reads exists.
func (m *Module) needs(v model.Value) []string {
	var conditions []string
	for expression := range model.Find[model.Code](v) {
		if p := m.sources[0].placeholders[expression]; p != nil && p.given() != "" {
			conditions = append(conditions, string(p.given()))
		}
	}
	for reference := range model.Find[model.Reference](v) {
		conditions = append(conditions, m.exists(reference.To))
	}
	slices.Sort(conditions)
	return slices.Compact(conditions)
}

// exists is the condition that the module has an entry. It is empty before the blocks are known.
func (m *Module) exists(place model.Address) string {
	switch b := m.byType[place.Type].blockOf[place.Key]; {
	case b == nil:
		return ""
	case b.single:
		return "length(" + b.resource() + ") > 0"
	default:
		return "contains(keys(local." + b.local + "), " + model.Quote(place.Key) + ")"
	}
}

// spelt returns an entry as the baseline has it: null while it lacks what it needs.
func (m *Module) spelt(e *entry) model.Value {
	if needs := m.needs(e.general); len(needs) > 0 {
		return emit.When(strings.Join(needs, " && "), m.resolved(e.general), e.group.order())
	}
	return m.resolved(e.general)
}

// resolved spells out the references in a value, with their addresses in the module.
func (m *Module) resolved(v model.Value) model.Value {
	return asData(model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value {
		if reference, ok := leaf.(model.Reference); ok {
			return code("%s.%s", m.byType[reference.To.Type].address(reference.To.Key), reference.Attribute)
		}
		return leaf
	}))
}

// asData turns nested blocks into the lists of objects that an input has for them.
func asData(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Blocks:
		return asData(model.List(v))
	case model.List:
		for i := range v {
			v[i] = asData(v[i])
		}
	case model.Object:
		for key := range v {
			v[key] = asData(v[key])
		}
	}
	return v
}

// isOn reports whether a call that changes no entry has the one at a place.
// given says whether it fills every external id and secret, or none.
func (m *Module) isOn(place model.Address, given bool) bool {
	e := m.byType[place.Type].baseline[place.Key]
	if e == nil {
		return false
	}
	for expression := range model.Find[model.Code](e.general) {
		if p := m.used[expression]; p != nil && p.given() != "" && !given {
			return false
		}
	}
	for reference := range model.Find[model.Reference](e.general) {
		if !m.isOn(reference.To, given) {
			return false
		}
	}
	return true
}

// localsBlock returns a block's baseline, and what the caller's changes make of it.
//
// Entries are told from null by can(keys()), and looked up through merge: a
// comparison would make a whole entry sensitive for one secret in it, and lookup
// or try would make it unknown for one id.
func (m *Module) localsBlock(b *block) emit.Block {
	baseline := "baseline_" + b.local
	if b.single {
		return m.singleLocals(b, baseline)
	}
	rows := model.Object{}
	for _, key := range b.keys {
		if e := b.baseline[key]; e != nil {
			rows[key] = m.spelt(e)
		}
	}
	stated, comment := table(baseline, rows, b.order()), "Each key is an address in the state: edit the values, never the key."
	for i, row := range stated.Entries {
		stated.Entries[i].Comments = m.warningsOf(b.baseline[row.Name])
	}
	if b.whole != nil {
		comment = "Each key is one of " + b.whole.input + ", a slash, and a name."
		slices.SortStableFunc(stated.Entries, func(x, y emit.Argument) int {
			return cmp.Compare(slices.Index(b.keys, x.Name), slices.Index(b.keys, y.Name))
		})
	}
	merged := code(`{
		for key, entry in merge(local.%[1]s, {
			for key, change in var.%[2]s :
			key => !can(keys(change)) ? null : merge(
				merge({ (key) = {} }, local.%[1]s)[key],
				%[3]s,
			)%[4]s
		}) : key => entry if var.%[5]s && can(keys(entry))
	}`, baseline, b.input, b.stated("change"), b.keyFilter(), b.toggle)
	return emit.Block{Type: "locals", Groups: [][]emit.Argument{
		{commented(stated, comment)},
		{commented(argument(b.local, merged), "The baseline with var."+b.input+" laid over it. What is null is left out.")},
	}}
}

func (m *Module) singleLocals(b *block, baseline string) emit.Block {
	stated := argument(baseline, model.Object{})
	if e := b.baseline[""]; e != nil {
		stated = emit.Argument{Comments: m.warningsOf(e), Name: baseline, Value: m.spelt(e), Order: b.order()}
	}
	merged := code("merge(\nlocal.%s,\n%s,\n)", baseline, b.stated("var."+b.input))
	if !b.isSubject {
		merged = code("can(keys(var.%s)) && can(keys(local.%s)) ? %s : null", b.input, baseline, merged)
	}
	return emit.Block{Type: "locals", Groups: [][]emit.Argument{{stated}, {argument(b.local, merged)}}}
}

func (m *Module) warningsOf(e *entry) (comments []string) {
	if e.group.whole != nil {
		return nil
	}
	for _, warning := range e.item.Warnings {
		comments = append(comments, "Warning: "+m.scrub(m.sources[0], warning)+".")
	}
	return comments
}

// stated is the code for what a caller's change says. A type fills in null for the rest.
func (g *group) stated(change string) string {
	if holdsDynamic(g.fields) {
		return change
	}
	return "{ for name, value in " + change + " : name => value if value != null }"
}

// keyFilter keeps a block to its own share of the caller's changes.
func (b *block) keyFilter() string {
	key := "key"
	if b.of != nil {
		b, key = b.of, wholeKeyCode
	}
	if b != b.blocks[0] {
		return "\nif contains(" + list(b.keys) + ", " + key + ")"
	}
	var others []string
	for _, other := range b.blocks[1:] {
		others = append(others, other.keys...)
	}
	if len(others) == 0 {
		return ""
	}
	return "\nif !contains(" + list(others) + ", " + key + ")"
}
