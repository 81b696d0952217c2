package starter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// placeholder is code in an entry that stands for something of the caller's. The README's template reads the
// exported fields.
type placeholder struct {
	kind placeholderKind
	code model.Code
	// value is what it stands for in its source. Among the module's placeholders, it is the default.
	value model.Value
	// Name is its key in the variable of its kind, or the name of a variable of its own.
	Name string
	// variable declares one of inputKind, but for the default.
	variable variable
	// Referent is what an external id names.
	Referent mappings.Referent
	// UsedBy describes the first place where it stands.
	UsedBy string
}

// placeholderKind is, for most kinds, the name of the variable that fills a placeholder.
type placeholderKind string

const (
	domainKind   placeholderKind = "domain"
	ownerKind    placeholderKind = "account_id"
	originKind   placeholderKind = "origins"
	externalKind placeholderKind = "external_ids"
	secretKind   placeholderKind = "secrets"
	// A placeholder of inputKind has a variable of its own, with a default.
	inputKind placeholderKind = "input"
	// The module itself supplies its subject's id.
	subjectIDKind placeholderKind = "subject"
	// A file is no input. It is here to get a name of its own.
	fileKind placeholderKind = "file"
)

const (
	domainVariable = model.Code("var.domain")
	ownerVariable  = model.Code("var.account_id")
)

// newInput returns a placeholder that has a string variable of its own.
func newInput(name string, value model.Value, description string, validations ...emit.Block) placeholder {
	description = strings.TrimRight(description, ". ") + "."
	return placeholder{
		kind: inputKind, code: varRef(name), value: value, Name: name,
		variable: variable{Name: name, Description: description, typ: "string", validations: validations},
	}
}

// placeholders holds those of one source.
type placeholders struct {
	byCode map[model.Code]*placeholder
	// byMeaning finds a placeholder by its kind and by what it stands for.
	byMeaning map[[2]string]*placeholder
	names     map[placeholderKind]model.Names
}

func newPlaceholders() *placeholders {
	return &placeholders{
		byCode:    map[model.Code]*placeholder{},
		byMeaning: map[[2]string]*placeholder{},
		names:     map[placeholderKind]model.Names{originKind: {}, externalKind: {}, secretKind: {}, fileKind: {}},
	}
}

// add records a placeholder whose code is the same in every source, and returns that code.
func (all *placeholders) add(p placeholder) model.Code {
	if all.byCode[p.code] == nil {
		all.byCode[p.code] = &p
	}
	return p.code
}

// addKeyed returns the placeholder with a meaning, which is a key of its kind's variable. At the first use of the
// meaning that is p, under the first of the wanted names that is free.
func (all *placeholders) addKeyed(meaning string, p placeholder, wanted ...string) *placeholder {
	key := [2]string{string(p.kind), meaning}
	if known := all.byMeaning[key]; known != nil {
		return known
	}
	p.Name = claimFirst(all.names[p.kind], wanted...)
	if p.kind == originKind {
		p.code = emit.Compose("local.origins._1", name(p.Name))
	} else {
		p.code = emit.Compose("var._1[_2]", name(p.kind), model.String(p.Name))
	}
	all.byMeaning[key] = &p
	all.byCode[p.code] = &p
	return &p
}

// claimFirst takes the first of some names that is free. If none is, the last gets a number.
func claimFirst(names model.Names, wanted ...string) string {
	for _, name := range wanted {
		if !names[name] {
			return names.Claim(name)
		}
	}
	return names.Claim(wanted[len(wanted)-1])
}

// Default is the value as text.
func (p *placeholder) Default() string { return model.Text(p.value) }

// isKeyed reports whether the placeholder is a key of a map, which two sources may name differently.
func (p *placeholder) isKeyed() bool { return p.kind == originKind || p.isOptional() }

// isOptional reports whether a caller may leave the placeholder unset. What needs it is then switched off.
func (p *placeholder) isOptional() bool { return p.kind == externalKind || p.kind == secretKind }

// isSet is the condition that the caller has set an optional placeholder. It reads keys alone, as a value may be
// unknown until an apply.
func (p *placeholder) isSet() model.Code {
	if p.kind == secretKind {
		return emit.Compose("contains(local.given_secrets, _1)", model.String(p.Name))
	}
	return emit.Compose("contains(keys(var.external_ids), _1)", model.String(p.Name))
}

// joinPlaceholders returns the placeholders of all sources by code. Each is that of the first source
// which has the commonest value for it.
func joinPlaceholders(sources []*genericSource) map[model.Code]*placeholder {
	type use struct {
		code  model.Code
		value string
	}
	counts := map[use]int{}
	for _, src := range sources {
		for code, p := range src.placeholders.byCode {
			counts[use{code, p.Default()}]++
		}
	}
	joined := map[model.Code]*placeholder{}
	for _, src := range sources {
		for code, p := range src.placeholders.byCode {
			best := joined[code]
			if best == nil || counts[use{code, p.Default()}] > counts[use{code, best.Default()}] {
				joined[code] = p
			}
		}
	}
	return joined
}

// placeholdersIn returns the placeholders within a value, in no fixed order.
func (m *Module) placeholdersIn(v model.Value) (found []*placeholder) {
	for code := range model.Find[model.Code](v) {
		if p := m.placeholders[code]; p != nil {
			found = append(found, p)
		}
	}
	return found
}

// withoutKeys returns a value with the kind of each keyed placeholder in its place, and the codes that stood there,
// in order. Values of two sources that are then equal differ in nothing but what those stand for.
func (m *Module) withoutKeys(v model.Value) (shape model.Value, codes []model.Code) {
	shape = model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value {
		code, _ := leaf.(model.Code)
		p := m.placeholders[code]
		if p == nil || !p.isKeyed() {
			return leaf
		}
		codes = append(codes, code)
		return model.Keyword(p.kind)
	})
	return shape, codes
}

// findUsed records the placeholders that the baseline reads.
func (m *Module) findUsed() {
	var values model.List
	for _, g := range m.groups {
		values = append(values, g.shared)
		for _, e := range g.baseline {
			values = append(values, e.generic)
		}
	}
	used := map[*placeholder]bool{}
	for _, p := range m.placeholdersIn(values) {
		used[p] = true
	}
	m.used = map[placeholderKind][]*placeholder{}
	byName := func(a, b *placeholder) int { return cmp.Compare(a.Name, b.Name) }
	for _, p := range slices.SortedFunc(maps.Keys(used), byName) {
		m.used[p.kind] = append(m.used[p.kind], p)
	}
}
