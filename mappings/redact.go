package mappings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/model"
)

// Redact removes the secrets from an inventory's bodies, in place. It takes
// those that generating would turn into variables, those that the schema marks
// on computed attributes, and any other field named like a credential that the
// configuration has no use for. The result generates the same configuration.
func (c *Catalog) Redact(inventory *discover.Inventory) error {
	converter := c.newConverter(inventory)
	bodies := make([]string, len(inventory.Objects))
	for i, object := range inventory.Objects {
		d, err := converter.convert(object)
		if err != nil {
			return fmt.Errorf("%s %s: %w", object.Type, object.ID, err)
		}
		var body strings.Builder
		newRedactor(d).write(&body, "", gjson.Parse(object.Body))
		bodies[i] = body.String()
	}
	for i, object := range inventory.Objects {
		object.Body = bodies[i]
	}
	return nil
}

type redactor struct {
	secrets []foundSecret
	// public holds the strings that the configuration shows anyway.
	public map[string]bool
}

func newRedactor(d *draft) *redactor {
	r := &redactor{secrets: d.secrets, public: map[string]bool{d.item.ObjectID: true}}
	for text := range model.Find[model.String](d.item.Attributes) {
		r.public[string(text)] = true
	}
	for _, text := range d.item.Exports {
		r.public[text] = true
	}
	r.addDefaults(d.item.Type.compiled.fields)
	r.addMarked(d.item.Values, d.item.Type.compiled.fields)
	return r
}

// addDefaults makes public the values that the configuration says by leaving them out.
func (r *redactor) addDefaults(all fields) {
	for _, f := range all {
		if text, ok := f.fallback.(model.String); ok {
			r.public[string(text)] = true
		}
		r.addDefaults(f.children)
	}
}

// addMarked adds the secrets of attributes that the configuration leaves out.
func (r *redactor) addMarked(v model.Value, all fields) {
	for object := range model.Find[model.Object](v) {
		for _, f := range all {
			if f.findSecret == nil {
				r.addMarked(object[f.name], f.children)
				continue
			}
			for text := range model.Find[model.String](object[f.name]) {
				if start, end := f.findSecret(f.name, string(text)); end > start && !r.public[string(text)] {
					r.secrets = append(r.secrets, foundSecret{string(text), start, end, []string{f.jsonName()}})
				}
			}
		}
	}
}

// write copies JSON with its keys in the order they came in, which matters to
// attributes that hold JSON as text.
func (r *redactor) write(out *strings.Builder, name string, node gjson.Result) {
	if node.Type != gjson.JSON {
		if redacted := r.redact(name, node.Str); redacted != node.Str {
			node.Raw = model.JSON(model.String(redacted))
		}
		out.WriteString(node.Raw)
		return
	}
	open, end, separator := "[", "]", ""
	if node.IsObject() {
		open, end = "{", "}"
	}
	out.WriteString(open)
	node.ForEach(func(key, member gjson.Result) bool {
		out.WriteString(separator)
		separator = ","
		if node.IsObject() {
			name = key.Str
			out.WriteString(key.Raw + ":")
		}
		r.write(out, name, member)
		return true
	})
	out.WriteString(end)
}

func (r *redactor) redact(name, text string) string {
	// A short secret could be any word, so only a long one is hunted inside other text.
	const distinctive = 12
	for _, secret := range r.secrets {
		if text == secret.text && (!r.public[text] || slices.Contains(secret.names, name)) {
			return without(text, secret.start, secret.end)
		}
	}
	if r.public[text] {
		return text
	}
	for _, secret := range r.secrets {
		if value := secret.text[secret.start:secret.end]; len(value) >= distinctive && !mask.MatchString(value) {
			text = strings.ReplaceAll(text, value, Redacted)
		}
	}
	start, end := SecretByName(name, text)
	return without(text, start, end)
}

// without replaces text[start:end], unless that is empty or only the API's own mask.
func without(text string, start, end int) string {
	if end <= start || mask.MatchString(text[start:end]) {
		return text
	}
	return text[:start] + Redacted + text[end:]
}
