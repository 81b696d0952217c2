// Package redact removes the secrets from an API's body, so that what is left
// can be saved and still generates the same configuration.
package redact

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/secret"
	"github.com/import-infra/import-infra/mappings/model"
)

// Object is what converting a body found out about it.
type Object struct {
	Fields fields.List
	// Values are the decoded body, and Attributes what is written of it.
	Values, Attributes model.Object
	// Secrets are those that became variables.
	Secrets []secret.Found
	// IDs are the strings by which the object is known. They are no secret, whatever their names.
	IDs []string
}

// Body returns a body without the secrets that became variables, those that the schema
// marks on other attributes, and any field named like a credential that is not written.
// Keys keep their order. White space goes, except in JSON that an attribute holds as text.
func Body(body string, object Object) string {
	r := redactor{secrets: slices.Clip(object.Secrets), public: map[string]bool{}, jsonTexts: map[string]bool{}}
	for _, id := range object.IDs {
		r.public[id] = true
	}
	for text := range model.Find[model.String](object.Attributes) {
		r.public[string(text)] = true
	}
	r.addDefaults(object.Fields)
	r.addValues(object.Values, object.Fields)
	r.write("", gjson.Parse(body), false)
	return r.out.String()
}

type redactor struct {
	secrets []secret.Found
	// public holds the strings that the configuration shows anyway.
	public map[string]bool
	// jsonTexts holds the parts of the body that an attribute keeps byte for byte.
	jsonTexts map[string]bool
	out       strings.Builder
}

// addDefaults makes public the values that the configuration says by leaving them out.
func (r *redactor) addDefaults(all fields.List) {
	for _, f := range all {
		if text, ok := f.DefaultValue.(model.String); ok {
			r.public[string(text)] = true
		}
		r.addDefaults(f.Children)
	}
}

// addValues notes the JSON texts, and the secrets of attributes that the configuration leaves out.
func (r *redactor) addValues(v model.Value, all fields.List) {
	for object := range model.Find[model.Object](v) {
		for _, f := range all {
			if f.FindSecret == nil && !f.JSONText {
				r.addValues(object[f.Name], f.Children)
				continue
			}
			for text := range model.Find[model.String](object[f.Name]) {
				r.addText(string(text), f)
			}
		}
	}
}

func (r *redactor) addText(text string, f *fields.Field) {
	if f.JSONText && f.Settable() {
		r.jsonTexts[text] = true
	}
	if f.FindSecret == nil || r.public[text] {
		return
	}
	if start, end := f.FindSecret(f.Name, text); end > start {
		r.secrets = append(r.secrets, secret.Found{Text: text, Start: start, End: end, Names: []string{f.JSONName()}})
	}
}

// write copies a node. name is the nearest key above it.
func (r *redactor) write(name string, node gjson.Result, keepSpace bool) {
	if node.Type != gjson.JSON {
		if redacted := r.redact(name, node.Str); redacted != node.Str {
			node.Raw = model.JSON(model.String(redacted))
		}
		r.out.WriteString(node.Raw)
		return
	}
	keepSpace = keepSpace || r.jsonTexts[node.Raw]
	done := 0
	// skipTo copies the punctuation ahead of a key or a member, and moves past that.
	skipTo := func(next gjson.Result) {
		start := next.Index - node.Index
		r.writePunctuation(node.Raw[done:start], keepSpace)
		done = start + len(next.Raw)
	}
	node.ForEach(func(key, member gjson.Result) bool {
		if node.IsObject() {
			name = key.Str
			skipTo(key)
			r.out.WriteString(key.Raw)
		}
		skipTo(member)
		r.write(name, member, keepSpace)
		return true
	})
	r.writePunctuation(node.Raw[done:], keepSpace)
}

func (r *redactor) writePunctuation(text string, keepSpace bool) {
	if !keepSpace {
		text = strings.Join(strings.Fields(text), "")
	}
	r.out.WriteString(text)
}

func (r *redactor) redact(name, text string) string {
	// A short secret could be any word, so only a long one is looked for inside other text.
	const distinctive = 12
	for _, found := range r.secrets {
		if text == found.Text && (!r.public[text] || slices.Contains(found.Names, name)) {
			return without(text, found.Start, found.End)
		}
	}
	if r.public[text] {
		return text
	}
	for _, found := range r.secrets {
		value := found.Text[found.Start:found.End]
		if len(value) >= distinctive && !secret.IsMask(value) {
			text = strings.ReplaceAll(text, value, secret.Redacted)
		}
	}
	start, end := secret.ByName(name, text)
	return without(text, start, end)
}

// without replaces text[start:end], unless that is empty or only the API's own mask.
func without(text string, start, end int) string {
	if end <= start || secret.IsMask(text[start:end]) {
		return text
	}
	return text[:start] + secret.Redacted + text[end:]
}
