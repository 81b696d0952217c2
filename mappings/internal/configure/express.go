package configure

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

// Expressed is an object's attributes as they are written.
type Expressed struct {
	// Attributes have a Variable for each secret, a File for each long body, and
	// Blocks for nested blocks. The variables and files have no names yet.
	Attributes model.Object
	Secrets    []secret.Found
	Warnings   []string

	spare fields.Spare
}

// Express turns the attributes of a Result into what is written. It does not change them.
func Express(attributes model.Object, all fields.List) Expressed {
	var e Expressed
	e.Attributes = e.object(attributes, all, fields.Place{})
	return e
}

func (e *Expressed) object(literals model.Object, all fields.List, at fields.Place) model.Object {
	attributes := e.spare.Object(len(literals))
	for _, f := range all {
		if literals[f.Name] != nil {
			attributes[f.Name] = e.value(literals[f.Name], f, at.Attribute(f).NamedIn(f, literals))
		}
	}
	return attributes
}

func (e *Expressed) value(v model.Value, f *fields.Field, at fields.Place) model.Value {
	if f.Bulk { // only then are notes of their own worth making, as every scalar comes this way
		v = e.bulk(v, f, at)
	} else {
		v = at.Rewrite(v, f.Type, func(part model.Value, at fields.Place) model.Value { return e.part(part, f, at) })
	}
	if elements, ok := v.(model.List); ok && fields.IsBlocks(f.Type) {
		return model.Blocks(elements)
	}
	if f.IsSingleBlock() {
		return model.Blocks{v}
	}
	return v
}

func (e *Expressed) bulk(v model.Value, f *fields.Field, at fields.Place) model.Value {
	change := func(own *Expressed, part model.Value, at fields.Place) model.Value { return own.part(part, f, at) }
	written, parts := fields.RewriteInParts(at, v, f, Expressed{}, change)
	for _, part := range parts {
		e.Secrets = append(e.Secrets, part.Secrets...)
		e.Warnings = append(e.Warnings, part.Warnings...)
	}
	return written
}

// part expresses what Rewrite finds within a field's collections.
func (e *Expressed) part(v model.Value, f *fields.Field, at fields.Place) model.Value {
	switch v := v.(type) {
	case model.String:
		return e.text(v, f, at)
	case model.Object:
		return e.spare.Shared(f, e.object(v, f.Children, at), v)
	}
	return v
}

// text writes a string as it is, with a variable for its secret, through jsonencode, or as a file.
func (e *Expressed) text(literal model.String, f *fields.Field, at fields.Place) model.Value {
	text := string(literal)
	if !norm.NFC.IsNormalString(text) {
		e.Warnings = append(e.Warnings,
			f.Path+" is not in Unicode normal form C; Terraform will normalise it at the next update")
	}
	if start, end := at.SecretIn(text); end > start {
		names := []string{at.Name(), f.JSONName()}
		e.Secrets = append(e.Secrets, secret.Found{Text: text, Start: start, End: end, Names: names})
		value := strings.TrimPrefix(text[start:end], secret.Redacted)
		return model.Join(literal[:start], model.Variable{Secret: value, Nonsensitive: !at.Sensitive}, literal[end:])
	}
	if f.JSONEncoded {
		if parsed, err := model.ParseJSON(text); err == nil {
			return model.Call{Function: "jsonencode", Arguments: model.List{parsed}}
		}
	}
	if f.Extension != "" && text != "" {
		return model.File{Path: f.Extension, Content: text}
	}
	return literal
}
