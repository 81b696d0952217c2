package starter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// input is a variable.
type input struct {
	name, description, typ string
	// fallback is the default, unless the input is required.
	fallback                      model.Value
	required, sensitive, nullable bool
	validations                   []emit.Block
}

func validation(test model.Code, message model.String) []emit.Block {
	return []emit.Block{emit.Condition("validation", test, message)}
}

func inputBlocks(inputs []input) []emit.Block {
	blocks := make([]emit.Block, len(inputs))
	for i, in := range inputs {
		arguments := []emit.Argument{argument("description", model.String(in.description)), argument("type", model.Keyword(in.typ))}
		if !in.required {
			arguments = append(arguments, argument("default", in.fallback))
		}
		if in.sensitive {
			arguments = append(arguments, argument("sensitive", model.Bool(true)))
		}
		if !in.nullable {
			arguments = append(arguments, argument("nullable", model.Bool(false)))
		}
		blocks[i] = newBlock("variable", in.name, arguments...)
		blocks[i].Blocks = in.validations
	}
	return blocks
}

func (m *Module) inputs() []input {
	inputs := slices.Concat(m.domainInputs(), m.ownerInputs(), m.subjectInputs())
	for _, p := range m.usedOf(region) {
		kind := m.sources[0].region.Kind
		inputs = append(inputs, input{
			name: kind, description: "The " + kind + " of the objects that have one.", typ: "string", fallback: p.value,
			validations: validation(matches("", p.code), text("%[1]s must be the name of a %[1]s.", kind)),
		})
	}
	inputs = slices.Concat(inputs,
		m.mapInput(origin, "Where traffic is sent, by the names in the README. Each defaults to the source's address."),
		m.mapInput(external, "Ids and names of things outside the module, by the names in the README. What needs one is off without it."),
		m.mapInput(secret, "Secrets, by the names in the README. What needs one is off without it."))
	for _, toggle := range m.toggles() {
		var members []string
		for _, g := range m.groups {
			if g.toggle == toggle && !g.isSubject {
				members = append(members, g.input)
			}
		}
		inputs = append(inputs, input{name: toggle, description: "Whether to manage " + strings.Join(members, ", ") + ".", typ: "bool", fallback: model.Bool(true)})
	}
	for _, g := range m.groups {
		inputs = append(inputs, g.variable())
	}
	return inputs
}

func (m *Module) toggles() []string {
	var toggles []string
	for _, g := range m.groups {
		if !g.isSubject {
			toggles = append(toggles, g.toggle)
		}
	}
	slices.Sort(toggles)
	return slices.Compact(toggles)
}

const domainPattern = `^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]$`

func (m *Module) domainInputs() []input {
	if m.subject == nil {
		return nil
	}
	return []input{{
		name: string(domainName), description: "The domain of the " + m.subject.Kind + ", such as " + sampleDomain + ".", typ: "string", required: true,
		validations: validation(code("can(regex(%s, var.domain))", model.Quote(domainPattern)),
			"domain must be a domain name in lower case, with no scheme and no final dot. Write an international one in its xn-- form."),
	}}
}

func (m *Module) takesOwner() bool { return m.used[ownerInput] != nil }

func (m *Module) ownerInputs() []input {
	if !m.takesOwner() {
		return nil
	}
	return []input{{
		name: string(owner), description: "The id of the account.", typ: "string", required: true,
		validations: validation(matches(m.catalog.Starter.OwnerPattern, ownerInput), "account_id must be the id of an account, not its name."),
	}}
}

func matches(pattern string, value model.Code) model.Code {
	if pattern == "" {
		pattern = `^\S+$`
	}
	return code("can(regex(%s, %s))", model.Quote(pattern), value)
}

func (m *Module) subjectInputs() []input {
	if m.subject == nil {
		return nil
	}
	kind := m.subject.Kind
	test, message := matches(m.subject.IDPattern, code("var.%s_id", kind)), text("%[1]s_id must be the id of a %[1]s, not its name.", kind)
	if !m.createsSubject() {
		return []input{{name: kind + "_id", description: "The id of the " + kind + ".", typ: "string", required: true, validations: validation(test, message)}}
	}
	return []input{
		{name: "create_" + kind, description: fmt.Sprintf("Whether to create the %[1]s. If false, the one in %[1]s_id is used.", kind), typ: "bool", fallback: model.Bool(true)},
		{
			name: kind + "_id", description: fmt.Sprintf("The id of a %[1]s that exists. It is read only if create_%[1]s is false.", kind), typ: "string", nullable: true,
			validations: validation(code("var.%s_id == null || %s", kind, test), message),
		},
	}
}

// mapInput fills the placeholders of a kind, if the module has any.
func (m *Module) mapInput(kind placeholderKind, description string) []input {
	var keys []string
	for _, p := range m.usedOf(kind) {
		keys = append(keys, p.name)
	}
	if len(keys) == 0 {
		return nil
	}
	return []input{{
		name: string(kind), description: description, typ: "map(string)", fallback: model.Object{}, sensitive: kind == secret,
		validations: slices.Concat(
			validation(code("length(setsubtract(keys(var.%s), %s)) == 0", kind, emit.Expression(model.Strings(keys...), nil)),
				text("%s has a key that the module does not use. The README lists the keys.", kind)),
			validation(code(`alltrue([for value in var.%s : value != null && value != ""])`, kind),
				text("%s has an empty value. Leave its key out instead.", kind))),
	}}
}

func (g *group) variable() input {
	in := input{name: g.input, typ: objectType(g.fields, true), fallback: model.Object{}, nullable: g.single && !g.isSubject}
	entries := "var." + g.input
	switch {
	case g.isSubject:
		in.description, entries = "Attributes of the "+g.Name+" to override.", "["+entries+"]"
	case g.single && g.baseline[""] == nil:
		in.description, in.fallback, entries = "Attributes of the "+g.Name+". With null, there is none.", nil, "["+entries+"]"
	case g.single:
		in.description, entries = "Attributes of the "+g.Name+" to override. With null, there is none.", "["+entries+"]"
	default:
		in.description = "Changes to the baseline of " + g.Name + ", by key: a new key adds an entry, a known one overrides the attributes it sets, and null removes it."
		in.typ = "map(" + in.typ + ")"
	}
	if g.whole != nil {
		in.description = fmt.Sprintf("Changes to the %[1]s of %[2]s, one by one, as for any collection. A key is one of %[2]s, a slash, and a name. "+
			"They are in order of position, and those without one come last.", g.attribute, g.whole.input)
		in.validations = slices.Concat(
			validation(code(`alltrue([for key in keys(%s) : strcontains(key, "/")])`, entries), text("Each key of %s must be one of %s, a slash, and a name.", g.input, g.whole.input)),
			validation(code("alltrue([for entry in %s : try(entry.%s >= 0, true)])", entries, position), text("In %s, a position must not be negative.", g.input)))
	}
	if holdsDynamic(g.fields) {
		in.typ, in.validations = "any", append(g.shapeValidation(entries), in.validations...)
	}
	for _, f := range g.fields {
		in.validations = append(in.validations, g.limitValidation(f, entries)...)
	}
	return in
}

// shapeValidation does for an input of type any what a type would, and catches a misspelt attribute too.
func (g *group) shapeValidation(entries string) (validations []emit.Block) {
	if !g.single {
		validations = validation(code("can(keys(%s))", entries), text("%s must be a map, by key.", g.input))
	}
	onlyKnown := func(object, subject string, fields []*mappings.Field) []emit.Block {
		known := make([]string, len(fields))
		for i, f := range fields {
			known[i] = f.Name
		}
		return validation(
			code("try(alltrue([\nfor entry in %s :\nlength(setsubtract(keys(%s), %s)) == 0\nif try(%[2]s, null) != null\n]), false)", entries, object, list(known)),
			text("%s must be null, or an object with no attributes but these: %s.", subject, strings.Join(known, ", ")))
	}
	validations = append(validations, onlyKnown("entry", "Each entry of "+g.input, g.fields)...)
	for _, f := range g.fields {
		if f.Type.Kind() == schema.Object {
			validations = append(validations, onlyKnown("entry."+f.Name, "In "+g.input+", "+f.Name, f.Children)...)
		}
	}
	return validations
}

// limitValidation repeats a limit of the provider's, so that the error names the input.
func (g *group) limitValidation(f *mappings.Field, entries string) []emit.Block {
	var test, rule string
	switch kind := f.Type.Kind(); {
	case kind == schema.String && len(f.OneOf) > 0:
		allowed := make([]string, len(f.OneOf))
		for i, value := range f.OneOf {
			allowed[i] = strings.ToLower(value)
		}
		test, rule = fmt.Sprintf("contains(%s, lower(entry.%s))", list(allowed), f.Name), "one of "+strings.Join(f.OneOf, ", ")
	case kind == schema.Number && f.Min != nil && f.Max != nil:
		test, rule = fmt.Sprintf("entry.%[1]s >= %[2]v && entry.%[1]s <= %[3]v", f.Name, number(*f.Min), number(*f.Max)), "from "+number(*f.Min)+" to "+number(*f.Max)
	default:
		return nil
	}
	return validation(code("alltrue([for entry in %s : try(%s, true)])", entries, test), text("In %s, %s must be %s.", g.input, f.Name, rule))
}
