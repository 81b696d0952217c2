package starter

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// placeholder is code in an entry that stands for something of the caller's. The README's template reads the
// exported fields.
type placeholder struct {
	kind placeholderKind
	code model.Code
	// value is what it stands for in its source.
	value model.Value
	// Name is its key in the variable of its kind.
	Name string
	// Referent is what an external id names.
	Referent mappings.Referent
	// UsedBy describes the first place where it stands.
	UsedBy string
}

// placeholderKind is the name of the variable that fills a placeholder.
type placeholderKind string

const (
	domainKind   placeholderKind = "domain"
	ownerKind    placeholderKind = "account_id"
	originKind   placeholderKind = "origins"
	externalKind placeholderKind = "external_ids"
	secretKind   placeholderKind = "secrets"
	// A region's variable is named after its kind of root, and the module itself supplies its subject's id.
	regionKind    placeholderKind = "region"
	subjectIDKind placeholderKind = "subject"
	// A file is no input. It is here to get a name of its own.
	fileKind placeholderKind = "file"
)

const (
	domainVariable = model.Code("var.domain")
	ownerVariable  = model.Code("var.account_id")
)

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

// addScalar records a placeholder whose code is the same in every source, and returns that code.
func (all *placeholders) addScalar(kind placeholderKind, code model.Code, value string) model.Code {
	if all.byCode[code] == nil {
		all.byCode[code] = &placeholder{kind: kind, code: code, value: model.String(value)}
	}
	return code
}

// addKeyed returns the placeholder with a meaning, which is a key of its kind's variable. At the first use of the
// meaning that is p, with a name made of nameParts.
func (all *placeholders) addKeyed(meaning string, p placeholder, nameParts ...string) *placeholder {
	key := [2]string{string(p.kind), meaning}
	if known := all.byMeaning[key]; known != nil {
		return known
	}
	p.Name = all.names[p.kind].Claim(nameOf(nameParts...))
	if p.kind == originKind {
		p.code = emit.Compose("local.origins._1", name(p.Name))
	} else {
		p.code = emit.Compose("var._1[_2]", name(p.kind), model.String(p.Name))
	}
	all.byMeaning[key] = &p
	all.byCode[p.code] = &p
	return &p
}

// in returns the placeholders within a value.
func (all *placeholders) in(v model.Value) (found []*placeholder) {
	for code := range model.Find[model.Code](v) {
		if p := all.byCode[code]; p != nil {
			found = append(found, p)
		}
	}
	return found
}

// Default is the value in the source, as text.
func (p *placeholder) Default() string { return model.Text(p.value) }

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

// usedOf returns the placeholders of a kind that the baseline reads, in order of name.
func (m *Module) usedOf(kind placeholderKind) (used []*placeholder) {
	for _, p := range m.used {
		if p.kind == kind {
			used = append(used, p)
		}
	}
	slices.SortFunc(used, func(a, b *placeholder) int { return cmp.Compare(a.Name, b.Name) })
	return used
}
