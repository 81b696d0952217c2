package starter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// variable is an input of the module or of an example. The README's template reads what is exported.
type variable struct {
	Name, Description string
	Required          bool
	typ               model.Code
	// defaultValue applies unless the variable is required. nil is null.
	defaultValue        model.Value
	sensitive, nullable bool
	validations         []emit.Block
}

func requiredString(name, description string, validations ...emit.Block) variable {
	return variable{Name: name, Description: description, Required: true, typ: "string", validations: validations}
}

// switchVariable is a boolean that is true by default.
func switchVariable(name, description string) variable {
	return variable{Name: name, Description: description, typ: "bool", defaultValue: model.Bool(true)}
}

func validation(test model.Code, format string, arguments ...any) emit.Block {
	return emit.Condition("validation", test, message(format, arguments...))
}

// Default is the default as HCL.
func (v variable) Default() string { return emit.Inline(v.defaultValue, nil) }

// ShortType is the type without an object's attributes, as in map(object).
func (v variable) ShortType() string {
	outer, _, _ := strings.Cut(string(v.typ), "({")
	return outer + strings.Repeat(")", strings.Count(outer, "(")-strings.Count(outer, ")"))
}

func variableBlocks(variables []variable) []emit.Block {
	blocks := make([]emit.Block, len(variables))
	for i, v := range variables {
		arguments := []emit.Argument{argument("description", model.String(v.Description)), argument("type", v.typ)}
		if !v.Required {
			arguments = append(arguments, argument("default", v.defaultValue))
		}
		if v.sensitive {
			arguments = append(arguments, argument("sensitive", model.Bool(true)))
		}
		if !v.nullable {
			arguments = append(arguments, argument("nullable", model.Bool(false)))
		}
		blocks[i] = newBlock("variable", v.Name, arguments...)
		blocks[i].Blocks = v.validations
	}
	return blocks
}

func (m *Module) variables() []variable {
	const offWithout = ", by the names in the README. What needs one is off without it."
	variables := slices.Concat(m.domainVariables(), m.ownerVariables(), m.subjectVariables(), m.inputVariables(),
		m.mapVariable(originKind,
			"Where traffic is sent, by the names in the README. Each defaults to the source's address."),
		m.mapVariable(externalKind, "Ids and names of things outside the module"+offWithout),
		m.mapVariable(secretKind, "Secrets"+offWithout),
		m.enableVariables())
	for _, g := range m.groups {
		variables = append(variables, g.changesVariable())
	}
	return variables
}

const domainPattern = `^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]$`

func (m *Module) domainVariables() []variable {
	if m.subject == nil {
		return nil
	}
	description := "The domain of the " + m.subject.Kind + ", such as " + sampleDomain + "."
	return []variable{requiredString(string(domainKind), description,
		validation(matches(domainPattern, domainVariable), "domain must be a domain name in lower case, "+
			"with no scheme and no final dot. Write an international one in its xn-- form."))}
}

func (m *Module) takesOwner() bool { return len(m.used[ownerKind]) > 0 }

func (m *Module) ownerVariables() []variable {
	if !m.takesOwner() {
		return nil
	}
	test := matches(m.catalog.Starter.OwnerPattern, ownerVariable)
	return []variable{requiredString(string(ownerKind), "The id of the account.",
		validation(test, "account_id must be the id of an account, not its name."))}
}

// matches is the condition that a value matches a pattern or, if that is empty, is one word.
func matches(pattern string, value model.Code) model.Code {
	return emit.Compose("can(regex(_1, _2))", model.String(cmp.Or(pattern, `^\S+$`)), value)
}

func (m *Module) subjectVariables() []variable {
	if m.subject == nil {
		return nil
	}
	const notAnID = "%[1]s_id must be the id of a %[1]s, not its name."
	kind := m.subject.Kind
	id := varRef(m.subjectIDName())
	test := matches(m.subject.IDPattern, id)
	if !m.createsSubject() {
		return []variable{requiredString(m.subjectIDName(), "The id of the "+kind+".", validation(test, notAnID, kind))}
	}
	create := fmt.Sprintf("Whether to create the %[1]s. If false, the one in %[1]s_id is used.", kind)
	return []variable{switchVariable(m.createName(), create), {
		Name: m.subjectIDName(), typ: "string", nullable: true,
		Description: fmt.Sprintf("The id of a %[1]s that exists. It is read only if create_%[1]s is false.", kind),
		validations: []emit.Block{validation(emit.Compose("_1 == null || _2", id, test), notAnID, kind)},
	}}
}

func (m *Module) inputVariables() (variables []variable) {
	for _, p := range m.used[inputKind] {
		v := p.variable
		v.defaultValue = p.value
		variables = append(variables, v)
	}
	return variables
}

// mapVariable fills the placeholders of a kind, if the module has any.
func (m *Module) mapVariable(kind placeholderKind, description string) []variable {
	var keys model.List
	for _, p := range m.used[kind] {
		keys = append(keys, model.String(p.Name))
	}
	if len(keys) == 0 {
		return nil
	}
	given := varRef(string(kind))
	onlyKnown := emit.Compose("length(setsubtract(keys(_1), _2)) == 0", given, model.Code(emit.Expression(keys, nil)))
	noneEmpty := emit.Compose(`alltrue([for value in _1 : value != null && value != ""])`, given)
	return []variable{{
		Name: string(kind), Description: description, typ: "map(string)", defaultValue: model.Object{},
		sensitive: kind == secretKind,
		validations: []emit.Block{
			validation(onlyKnown, "%s has a key that the module does not use. The README lists the keys.", kind),
			validation(noneEmpty, "%s has an empty value. Leave its key out instead.", kind),
		},
	}}
}

// enableVariables switch the product areas.
func (m *Module) enableVariables() (variables []variable) {
	members := map[string][]string{}
	for _, g := range m.groups {
		if !g.isSubject {
			members[g.enable] = append(members[g.enable], g.variable)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		variables = append(variables, switchVariable(name, "Whether to manage "+strings.Join(members[name], ", ")+"."))
	}
	return variables
}

// changesVariable takes the caller's changes to a group's baseline.
func (g *group) changesVariable() variable {
	v := variable{Name: g.variable, Description: g.describe(), typ: objectType(g.fields, true)}
	v.nullable = g.singleton && !g.isSubject
	if !v.nullable || g.baseline[""] != nil {
		v.defaultValue = model.Object{}
	}
	entries := varRef(g.variable)
	if g.singleton || g.isSubject {
		entries = emit.Compose("[_1]", entries)
	} else {
		v.typ = emit.Compose("map(_1)", v.typ)
	}
	if g.isUntyped {
		v.typ = "any"
		v.validations = g.shapeValidations(entries)
	}
	if g.parent != nil {
		v.validations = append(v.validations,
			validation(emit.Compose(`alltrue([for key in keys(_1) : strcontains(key, "/")])`, entries),
				"Each key of %s must be one of %s, a slash, and a name.", g.variable, g.parent.variable),
			validation(emit.Compose("alltrue([for entry in _1 : try(entry._2 >= 0, true)])", entries, name(position)),
				"In %s, a position must not be negative.", g.variable))
	}
	for _, f := range g.fields {
		if test, rule := limitOf(f); test != "" {
			test = emit.Compose("alltrue([for entry in _1 : try(_2, true)])", entries, test)
			v.validations = append(v.validations, validation(test, "In %s, %s must be %s.", g.variable, f.Name, rule))
		}
	}
	return v
}

func (g *group) describe() string {
	switch {
	case g.parent != nil:
		return fmt.Sprintf("Changes to the %[1]s of %[2]s, one by one, as for any collection. A key is one of %[2]s, "+
			"a slash, and a name. They are in order of position, and those without one come last.",
			g.parentAttribute, g.parent.variable)
	case g.isSubject:
		return "Attributes of the " + g.Name + " to override."
	case g.singleton && g.baseline[""] == nil:
		return "Attributes of the " + g.Name + ". With null, there is none."
	case g.singleton:
		return "Attributes of the " + g.Name + " to override. With null, there is none."
	}
	return "Changes to the baseline of " + g.Name +
		", by key: a new key adds an entry, a known one overrides the attributes it sets, and null removes it."
}

// shapeValidations do for a variable of type any what a type would, and catch a misspelt attribute too.
func (g *group) shapeValidations(entries model.Code) (validations []emit.Block) {
	allowOnly := func(fields []*mappings.Field, all, object model.Code, what string) {
		test := emit.Compose(`try(alltrue([
			for entry in _1 : length(setsubtract(keys(_2), _3)) == 0 if try(_2, null) != null
		]), false)`, all, object, model.Strings(namesOf(fields)...))
		validations = append(validations, validation(test,
			"%s must be null, or an object with no attributes but these: %s.",
			what, strings.Join(namesOf(fields), ", ")))
	}
	if g.singleton {
		allowOnly(g.fields, entries, "entry", g.variable)
	} else {
		values := emit.Compose("values(_1)", entries) // which refuses a list
		allowOnly(g.fields, values, "entry", g.variable+" must be a map, by key, and each entry")
	}
	for _, f := range g.fields {
		if f.Type.Kind() == schema.Object {
			allowOnly(f.Children, entries, emit.Compose("entry._1", name(f.Name)), "In "+g.variable+", "+f.Name)
		}
	}
	return validations
}

// limitOf returns the provider's limit on a field of "entry", as a test and in words, or nothing. The module
// repeats it so that the error names the variable.
func limitOf(f *mappings.Field) (test model.Code, rule string) {
	switch {
	case f.Type.Kind() == schema.String && len(f.OneOf) > 0:
		var allowed model.List
		for _, value := range f.OneOf {
			allowed = append(allowed, model.String(strings.ToLower(value)))
		}
		test = emit.Compose("contains(_1, lower(entry._2))", allowed, name(f.Name))
		return test, "one of " + strings.Join(f.OneOf, ", ")
	case f.Type.Kind() == schema.Number && f.Min != nil && f.Max != nil:
		low := strconv.FormatFloat(*f.Min, 'f', -1, 64)
		high := strconv.FormatFloat(*f.Max, 'f', -1, 64)
		test = emit.Compose("entry._1 >= _2 && entry._1 <= _3", name(f.Name), model.Number(low), model.Number(high))
		return test, "from " + low + " to " + high
	}
	return "", ""
}
