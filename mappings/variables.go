package mappings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
)

// A variable's name is set in CI as TF_VAR_name, so it should say what it is, and must not change.

// elementNames are the attributes by which a person knows an element of a list, the best first.
var elementNames = []string{"name", "key", "header_name", "header", "description", "ref"}

func nameOfElement(v model.Value) string {
	element, _ := v.(model.Object)
	for _, attribute := range elementNames {
		if name, _ := element[attribute].(model.String); name != "" && len(CredentialsIn(string(name))) == 0 {
			return string(name)
		}
	}
	return ""
}

// place is a path as a person would say it: with the name of each element, and no position.
type place struct {
	// steps are the attributes, keys and names. chosen is the last that the user chose, if any.
	steps  []string
	chosen string
}

func (item *Item) placeOf(at model.Path) (p place) {
	all := item.Type.compiled.fields
	for i, step := range at {
		name := step.Name
		var f *fields.Field
		if step.IsIndex() {
			name = nameOfElement(at[:i+1].In(item.Attributes))
		} else {
			f = all.Named(name)
		}
		if f != nil {
			all = f.Children
		} else {
			p.chosen = cmp.Or(name, p.chosen)
		}
		if name != "" {
			p.steps = append(p.steps, name)
		}
	}
	return p
}

// variableNames returns, by path, what each of an item's variables within a list is
// called: after its binding or header, or after its whole place if that is ambiguous.
func (item *Item) variableNames() map[string]string {
	places := map[string]place{}
	uses := map[string]int{}
	model.MapLeaves(item.Attributes, nil, func(at model.Path, v model.Value) model.Value {
		if _, isVariable := v.(model.Variable); isVariable && slices.ContainsFunc(at, model.Step.IsIndex) {
			p := item.placeOf(at)
			places[at.String()] = p
			uses[Slug(p.chosen)]++
		}
		return v
	})
	names := map[string]string{}
	for path, p := range places {
		names[path] = p.chosen
		if p.chosen == "" || uses[Slug(p.chosen)] > 1 {
			names[path] = strings.Join(p.steps, ".")
		}
	}
	return names
}

// KeepVariables gives the item the variables that its earlier attributes had, under their names. A
// value that was a variable stays one, although it would be plain today: someone may rely on either.
func (item *Item) KeepVariables(earlier model.Object) {
	if model.Holds[model.Variable](earlier) {
		item.Attributes, _ = keptVariables(item.Attributes, earlier).(model.Object)
	}
}

func keptVariables(now, earlier model.Value) model.Value {
	switch now := now.(type) {
	case model.Object:
		members, _ := earlier.(model.Object)
		kept := maps.Clone(now)
		for name, member := range now {
			kept[name] = keptVariables(member, members[name])
		}
		return kept
	case model.List:
		elements, _ := earlier.(model.List)
		return model.List(keptInElements(now, elements))
	case model.Blocks:
		elements, _ := earlier.(model.Blocks)
		return model.Blocks(keptInElements(now, elements))
	case model.String:
		if variable, wasOne := earlier.(model.Variable); wasOne && variable.StandIn == "" && now != "" {
			variable.Secret = string(now)
			return variable
		}
	case model.Variable, model.Template:
		return withNameOf(earlier, now)
	}
	return now
}

// withNameOf names the variable of one string after that of another. A string has at most one.
func withNameOf(earlier, now model.Value) model.Value {
	switch earlier.(type) {
	case model.Variable, model.Template:
	default:
		return now
	}
	for old := range model.Find[model.Variable](earlier) {
		now = model.MapLeaves(now, nil, func(_ model.Path, v model.Value) model.Value {
			if variable, isVariable := v.(model.Variable); isVariable {
				variable.Name = old.Name
				variable.Description = old.Description
				return variable
			}
			return v
		})
	}
	return now
}

// keptInElements pairs the elements of two lists by name, and those without one in order.
func keptInElements(now, earlier []model.Value) []model.Value {
	waiting := map[string][]model.Value{}
	for _, element := range earlier {
		waiting[pairingName(element)] = append(waiting[pairingName(element)], element)
	}
	kept := slices.Clone(now)
	for i, element := range now {
		if name := pairingName(element); len(waiting[name]) > 0 {
			kept[i] = keptVariables(element, waiting[name][0])
			waiting[name] = waiting[name][1:]
		}
	}
	return kept
}

// pairingName is what an element keeps through an edit: a rule's ref, its name, or the text ahead of its secret.
func pairingName(element model.Value) string {
	switch element := element.(type) {
	case model.Object:
		return cmp.Or(element.Text("ref"), nameOfElement(element))
	case model.Template:
		return model.Text(element[0])
	}
	return model.Text(element)
}
