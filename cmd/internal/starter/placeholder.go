package starter

import (
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// placeholder is code in an entry that stands for something of the caller's.
type placeholder struct {
	kind placeholderKind
	code model.Code
	// name is its key in the input of its kind.
	name string
	// value is what it stands for in its source.
	value model.Value
	// referent is what an external id names.
	referent mappings.Referent
	// usedBy describes the first place where it stands.
	usedBy string
}

// placeholderKind is the name of the input that fills a placeholder.
type placeholderKind string

const (
	domainName placeholderKind = "domain"
	owner      placeholderKind = "account_id"
	origin     placeholderKind = "origins"
	external   placeholderKind = "external_ids"
	secret     placeholderKind = "secrets"
	// A region's input is named after its kind. subjectID is filled by the module itself, and body names a file.
	region    placeholderKind = "region"
	subjectID placeholderKind = "subject"
	body      placeholderKind = "body"
)

const ownerInput = model.Code("var.account_id")

type placeholderIdentity struct {
	kind placeholderKind
	what string
}

// fixed returns a placeholder whose code is the same in every source.
func (src *source) fixed(kind placeholderKind, expression model.Code, value string) model.Code {
	if src.placeholders[expression] == nil {
		src.placeholders[expression] = &placeholder{kind: kind, code: expression, value: model.String(value)}
	}
	return expression
}

// keyed returns the placeholder for something, naming it at its first use.
func (src *source) keyed(kind placeholderKind, what string, proposed placeholder, nameParts ...string) *placeholder {
	identity := placeholderIdentity{kind, what}
	if src.named[identity] == nil {
		proposed.kind, proposed.name = kind, src.taken[kind].take(nameParts...)
		switch kind {
		case origin:
			proposed.code = code("local.origins.%s", proposed.name)
		default:
			proposed.code = code("var.%s[%s]", kind, model.Quote(proposed.name))
		}
		src.named[identity], src.placeholders[proposed.code] = &proposed, &proposed
	}
	return src.named[identity]
}

// given is the condition that the caller has filled the placeholder, or "" if
// it always is. It reads keys alone, as a value may be unknown until an apply.
func (p *placeholder) given() model.Code {
	switch p.kind {
	case external:
		return code("contains(keys(var.%s), %s)", external, model.Quote(p.name))
	case secret:
		return code("contains(local.given_secrets, %s)", model.Quote(p.name))
	}
	return ""
}
