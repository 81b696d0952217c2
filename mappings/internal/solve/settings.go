package solve

import (
	"cmp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/import-infra/import-infra/mappings/model"
)

// form is how a field is written.
type form uint8

const (
	absent form = iota
	// live is the state's value as it stands.
	live
	// encoded is a call of jsonencode.
	encoded
	// standIn is a fake value, for one that the provider needs and does not read.
	standIn

	// The rest are other spellings, for a state that is no valid configuration.
	// One is kept only where a plan shows that the provider takes it for the same.
	emptyAsNull
	zeroAsNull
	lowerCase
	upperCase
	withScheme
)

var spellings = []form{emptyAsNull, zeroAsNull, lowerCase, upperCase, withScheme}

// standIns are plainly fake, in the shapes that validators commonly ask for.
var standIns = []string{
	"not-the-real-value",
	"Not-the-real-value-0000000000000000",
	"nottherealvalue0", // valid as base64 too
	`{"not":"the-real-value"}`,
	"https://not-the-real-value.invalid",
}

// setting is the position of one field's switch.
type setting struct {
	form form
	// fake is the text of a standIn. innerFakes gives some of its members another, as a JSON
	// object by their names, so that a setting stays comparable.
	fake, innerFakes string
	ignored          bool
	// duplicate marks a field that is absent as it conflicts with another that says the same.
	duplicate bool
	// redundant marks a field that is absent as a plan to create is the same without it.
	redundant bool
}

// settings has an entry for each field of a tree.
type settings []setting

// move sets one switch.
type move struct {
	field *field
	to    setting
}

func (all settings) with(moves ...move) settings {
	changed := slices.Clone(all)
	for _, m := range moves {
		changed[m.field.index] = m.to
	}
	return changed
}

// written reports whether a field and all around it are in the configuration.
func (all settings) written(f *field) bool { return all[f.index].form != absent && all.reaches(f) }

// reaches reports whether the field's own switch has any effect.
func (all settings) reaches(f *field) bool { return f.parent == nil || all.written(f.parent) }

// start writes what is required and what is not zero. A computed false or 0 is
// written too, as the platform's own choice might be another.
func (t *tree) start() settings {
	all := make(settings, len(t.all))
	for _, f := range t.all {
		switch {
		case !f.configurable():
		case f.Required && (f.value == nil || (f.block && f.zero())):
			all[f.index] = f.standingIn(standIns[0])
			if outer := f.emptyOuter(); outer != nil { // better no block than a block of fakes
				all[outer.index] = setting{ignored: !outer.inSet}
			}
		case f.Required:
			all[f.index].form = live
		case f.Deprecated:
		case !f.zero() || (f.Computed && !model.IsEmpty(f.value)):
			all[f.index].form = live
		}
	}
	return all
}

func (f *field) standingIn(text string) setting {
	return setting{form: standIn, fake: text, ignored: !f.inSet && !f.WriteOnly}
}

// withInnerFake returns a stand-in in which one member has a text of its own.
func (s setting) withInnerFake(name, text string) setting {
	texts := s.innerTexts()
	texts[name] = model.String(text)
	s.innerFakes = model.JSON(texts)
	return s
}

func (s setting) innerTexts() model.Object {
	parsed, _ := model.ParseJSON(cmp.Or(s.innerFakes, "{}")) // withInnerFake wrote it
	texts, _ := parsed.(model.Object)
	return texts
}

// ignored lists the fields of ignore_changes.
func (t *tree) ignored(all settings) []*field {
	return t.where(func(f *field) bool { return all[f.index].ignored && all.reaches(f) })
}

func (t *tree) where(test func(*field) bool) []*field {
	var found []*field
	for _, f := range t.all {
		if test(f) {
			found = append(found, f)
		}
	}
	return found
}

// attributes returns the configuration that the settings describe.
func (t *tree) attributes(all settings) model.Object { return all.object(t.top) }

// arguments returns the configuration as Terraform would evaluate it.
func (t *tree) arguments(all settings) cty.Value { return model.ToCty(evaluate(t.attributes(all))) }

func (all settings) object(fields []*field) model.Object {
	object := model.Object{}
	for _, f := range fields {
		switch s := all[f.index]; {
		case s.form == absent:
		case s.form == live && len(f.elements) > 0:
			object[f.name] = all.elements(f)
		default:
			object[f.name] = f.as(s)
		}
	}
	return object
}

func (all settings) elements(f *field) model.Value {
	list, byKey := model.List{}, model.Object{}
	for _, e := range f.elements {
		var v model.Value
		if !e.null {
			v = all.object(e.fields)
		}
		list = append(list, v)
		byKey[e.key] = v
	}
	switch {
	case f.single():
		return list[0]
	case f.nesting == tfjson.SchemaNestingModeMap:
		return byKey
	}
	return list
}

// as returns the field's value in a form.
func (f *field) as(s setting) model.Value {
	text, isText := f.value.(model.String)
	switch {
	case s.form == standIn:
		return fake(f.member, s)
	case s.form == encoded:
		return model.Call{Function: "jsonencode", Arguments: model.List{document(f.value)}}
	case s.form == emptyAsNull && f.holdsObjects():
		return nulling(f.value, func(v model.Value) bool { return v == model.String("") })
	case s.form == zeroAsNull && f.holdsObjects():
		return nulling(f.value, model.IsZero)
	case s.form == lowerCase && isText:
		return model.String(strings.ToLower(string(text)))
	case s.form == upperCase && isText:
		return model.String(strings.ToUpper(string(text)))
	case s.form == withScheme && isText && text != "" && !strings.Contains(string(text), ":"):
		return "https://" + text
	}
	return f.value
}

// holdsObjects reports whether the field is a plain attribute of objects, each of which needs every key.
func (f *field) holdsObjects() bool {
	return f.inner == nil && f.AttributeType.IsCollectionType() && f.AttributeType.ElementType().IsObjectType()
}

func nulling(v model.Value, unset func(model.Value) bool) model.Value {
	return model.MapLeaves(v, nil, func(at model.Path, leaf model.Value) model.Value {
		if unset(leaf) && !at[len(at)-1].IsIndex() {
			return nil
		}
		return leaf
	})
}

// document returns the JSON object or array in a string, unless it is empty or there is none.
func document(v model.Value) model.Value {
	text, _ := v.(model.String)
	if trimmed := strings.TrimSpace(string(text)); trimmed == "" || !strings.ContainsRune("{[", rune(trimmed[0])) {
		return nil
	}
	parsed, err := model.ParseJSON(string(text))
	if err != nil || model.IsEmpty(parsed) {
		return nil
	}
	return parsed
}

// fake returns a value of a member's type that holds only what it must.
func fake(m member, s setting) model.Value {
	if m.inner == nil {
		return fakeOfType(m.AttributeType, cmp.Or(s.innerTexts().Text(m.name), s.fake))
	}
	object := model.Object{}
	for _, inner := range membersOf(m.inner) {
		if inner.Required {
			object[inner.name] = fake(inner, s)
		}
	}
	switch {
	case m.single():
		return object
	case m.nesting == tfjson.SchemaNestingModeMap:
		return model.Object{standIns[0]: object}
	}
	return model.List{object}
}

func fakeOfType(ty cty.Type, text string) model.Value {
	switch {
	case ty == cty.Number:
		return model.Int(1)
	case ty == cty.Bool:
		return model.Bool(false)
	case ty.IsListType() || ty.IsSetType():
		return model.List{fakeOfType(ty.ElementType(), text)}
	case ty.IsMapType():
		return model.Object{standIns[0]: fakeOfType(ty.ElementType(), text)}
	case ty.IsObjectType():
		object := model.Object{}
		for name := range ty.AttributeTypes() {
			object[name] = nil
		}
		return object
	}
	return model.Variable{StandIn: text, Nonsensitive: true}
}

// evaluate replaces the expressions that the solver writes by their values.
func evaluate(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Variable:
		return model.String(v.StandIn)
	case model.Call:
		text, _ := stdlib.JSONEncode(model.ToCty(v.Arguments[0])) // literals always encode
		return model.FromCty(text)
	}
	return model.MapMembers(v, evaluate)
}
