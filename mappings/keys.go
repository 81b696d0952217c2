package mappings

import (
	"regexp"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/naming"
	"github.com/import-infra/import-infra/mappings/model"
)

// Digest is a short, stable stand-in for text, for telling keys apart.
func Digest(text string) string { return naming.Digest(text) }

// Slug reduces text to the characters of an HCL name, in lower case. Text with
// letters outside ASCII gains a digest, as so much of it is lost.
func Slug(text string) string { return naming.Slug(text) }

var keyPlaceholder = regexp.MustCompile(`\{([a-z0-9_.]+)\}`)

// Rekey gives the item the identity that a template such as "{name}/{type}"
// makes of its attributes. A secret never becomes part of a key.
func (item *Item) Rekey(template string) {
	key := keyPlaceholder.ReplaceAllStringFunc(template, func(placeholder string) string {
		return item.publicText(strings.Trim(placeholder, "{}"))
	})
	key = naming.Key(key)
	if key != "" && item.Identity != "" {
		item.Identity = key
		item.Qualified = nil
	}
}

func (item *Item) publicText(path string) string {
	all := item.Type.compiled.fields
	for _, step := range model.PathTo(path) {
		f := all.Named(step.Name)
		if f == nil || f.FindSecret != nil {
			return ""
		}
		all = f.Children
	}
	return item.Values.Text(path)
}

// UnknownInKey returns the first placeholder of a key template that is no
// attribute of the type, or "".
func (c *Catalog) UnknownInKey(t *Type, template string) string {
	compiled, err := c.compile(t)
	for _, match := range keyPlaceholder.FindAllStringSubmatch(template, -1) {
		if err != nil || compiled.resource.Attributes[match[1]] == nil {
			return match[1]
		}
	}
	return ""
}
