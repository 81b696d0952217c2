package starter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// An override replaces a whole attribute, and a rule's attributes are long. So where sources differ in a literal
// within one, such as a threshold or the countries in an expression, that literal becomes a variable.

// mostDifferences is how many literals of one attribute may differ. A source with more overrides the attribute.
const mostDifferences = 3

// literal is a value within an attribute that a variable could stand for.
type literal struct {
	value model.Value
	// label says what it is, within its entry.
	label string
}

// addInputs puts variables in the baseline and in the sources' entries, where those differ only in literals.
func (m *Module) addInputs(names model.Names) {
	for _, g := range m.groups {
		for _, key := range slices.Sorted(maps.Keys(g.baseline)) {
			base := g.baseline[key]
			for _, attribute := range base.generic.Keys() {
				if !allHave(g.byKey[key], attribute, base.generic[attribute]) {
					m.addInputsTo(g, base, attribute, names)
				}
			}
		}
	}
}

func (m *Module) addInputsTo(g *group, base *entry, attribute string, names model.Names) {
	shape, defaults := m.literalsOf(base, attribute)
	var alike []*entry
	var varying []int
	for _, e := range g.byKey[base.key] {
		ownShape, own := m.literalsOf(e, attribute)
		if !model.Equal(ownShape, shape) || !model.Equal(e.exact[attribute], e.generic[attribute]) {
			continue
		}
		if differing := differingLiterals(own, defaults); len(differing) <= mostDifferences {
			alike = append(alike, e)
			varying = append(varying, differing...)
		}
	}
	inputs := map[int]*placeholder{}
	slices.Sort(varying)
	for _, i := range slices.Compact(varying) {
		input := m.newInput(g, base, attribute, defaults[i], names)
		inputs[i] = input
		m.placeholders[input.code] = input
	}
	for _, e := range alike {
		e.generic[attribute] = m.withInputs(e, attribute, inputs, e.src.placeholders.byCode)
		e.exact[attribute] = e.generic[attribute]
	}
	base.generic[attribute] = m.withInputs(base, attribute, inputs, m.placeholders)
}

func differingLiterals(a, b []literal) (indices []int) {
	for i := range a {
		if !model.Equal(a[i].value, b[i].value) {
			indices = append(indices, i)
		}
	}
	return indices
}

// newInput names a variable after its entry and its literal: a rule's own name, unless another has taken that.
func (m *Module) newInput(g *group, base *entry, attribute string, l literal, names model.Names) *placeholder {
	object := cmp.Or(base.key, g.variable)
	if g.parent != nil {
		_, object = splitPartKey(base.key)
	}
	name := claimFirst(names, nameOf(object, l.label), nameOf(g.variable, base.key, l.label))
	input := newInput(name, l.value, "The "+l.label+" in "+attribute+" of "+g.variable+" "+base.key)
	input.variable.typ = typeOfLiteral(l.value)
	_, isList := l.value.(model.List)
	if isList && holdsDynamic([]*mappings.Field{fieldNamed(g.schema, attribute)}) {
		input.variable.typ = "any" // a provider tells a list from a tuple here
	}
	return &input
}

// withInputs returns an attribute with variables for some of its literals, by index. It records in placeholders
// what each stands for.
func (m *Module) withInputs(
	e *entry, attribute string, inputs map[int]*placeholder, placeholders map[model.Code]*placeholder,
) model.Value {
	index := -1
	return m.mapLiterals(e.generic[attribute], model.PathTo(attribute), func(l literal) model.Value {
		index++
		if inputs[index] == nil {
			return l.value
		}
		own := *inputs[index]
		own.value = l.value
		placeholders[own.code] = &own
		return own.code
	})
}

// literalsOf takes an attribute apart. Two with the same shape differ in nothing but their literals.
func (m *Module) literalsOf(e *entry, attribute string) (shape model.Value, literals []literal) {
	shape = m.mapLiterals(e.generic[attribute], model.PathTo(attribute), func(l literal) model.Value {
		literals = append(literals, l)
		return typeOfLiteral(l.value)
	})
	shape, _ = m.withoutKeys(shape)
	return shape, literals
}

func typeOfLiteral(v model.Value) model.Code {
	switch v.(type) {
	case model.Number:
		return "number"
	case model.Bool:
		return "bool"
	case model.List:
		return "list(string)"
	}
	return "string"
}

// mapLiterals replaces each member of a nested object that is a scalar or a list of strings, and each operand of an
// expression. An attribute that is a scalar itself has none, as an override of it is no longer than a variable.
func (m *Module) mapLiterals(v model.Value, at model.Path, change func(literal) model.Value) model.Value {
	isMember := len(at) > 1 && !at[len(at)-1].IsIndex()
	switch v := v.(type) {
	case model.Object:
		mapped := make(model.Object, len(v))
		for _, key := range v.Keys() {
			mapped[key] = m.mapLiterals(v[key], at.Key(key), change)
		}
		return mapped
	case model.List:
		if isMember && !slices.ContainsFunc(v, isNoString) {
			return change(literal{v, labelOf(at.Dotted())})
		}
		mapped := make(model.List, len(v))
		for i, element := range v {
			mapped[i] = m.mapLiterals(element, at.Index(i), change)
		}
		return mapped
	case model.String:
		return m.mapText(model.Template{v}, at, isMember, change)
	case model.Template:
		return m.mapText(v, at, isMember, change)
	case model.Number, model.Bool:
		if isMember {
			return change(literal{v, labelOf(at.Dotted())})
		}
	}
	return v
}

func isNoString(v model.Value) bool {
	_, isString := v.(model.String)
	return !isString
}

// mapText is mapLiterals for text. An operand with a placeholder in it, such as a host under the
// domain, has a literal on either side of that.
func (m *Module) mapText(
	parts model.Template, at model.Path, isMember bool, change func(literal) model.Value,
) model.Value {
	const codeMark = "\x00"
	text := ""
	starts := make([]int, len(parts))
	for i, part := range parts {
		starts[i] = len(text)
		text += cmp.Or(model.Text(part), codeMark)
	}
	operands := m.operandsOf(text, at, isMember)
	var mapped []model.Value
	for i, part := range parts {
		done := starts[i]
		end := done + len(model.Text(part))
		for _, operand := range operands {
			from, to := max(operand.Start, done), min(operand.End, end)
			if from < to {
				found := literal{model.String(text[from:to]), labelOf(cmp.Or(operand.Field, at.Dotted()))}
				mapped = append(mapped, model.String(text[done:from]), change(found))
				done = to
			}
		}
		if isNoString(part) {
			mapped = append(mapped, part)
		} else {
			mapped = append(mapped, model.String(text[done:end]))
		}
	}
	return model.Join(mapped...)
}

// operandsOf returns the operands of an expression. Any other member of a nested object is one operand.
func (m *Module) operandsOf(text string, at model.Path, isMember bool) []mappings.Operand {
	if find := m.catalog.Starter.Operands; find != nil {
		if operands, isExpression := find(at.Dotted(), text); isExpression {
			return operands
		}
	}
	if isMember {
		return []mappings.Operand{{End: len(text)}}
	}
	return nil
}

// labelOf shortens a dotted name to its end: status_code, but edge_ttl.default, as one word says too little.
func labelOf(dotted string) string {
	names := strings.Split(dotted, ".")
	last := len(names) - 1
	if last == 0 || strings.Contains(names[last], "_") {
		return names[last]
	}
	return names[last-1] + "." + names[last]
}
