package mappings

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// field is an attribute of the schema together with the rules declared for it.
type field struct {
	schema.Attribute
	// name is the last part of path.
	name, path string
	children   fields
	fallback   model.Value
	nullMeans  model.Value
	pattern    *regexp.Regexp

	omitted, omittedIfZero, kept, offered bool
	absentAsDefault, whole, jsonEncoded   bool
	withheld                              bool
	standIn, extension                    string
	findSecret                            SecretFinder
	references                            []reference
}

// fields are the attributes of one object, in order of name.
type fields []*field

func (all fields) named(name string) *field {
	if i, found := slices.BinarySearchFunc(all, name, func(f *field, name string) int { return cmp.Compare(f.name, name) }); found {
		return all[i]
	}
	return nil
}

func (f *field) configurable() bool { return f.Required || f.Optional }

func (f *field) jsonName() string { return cmp.Or(f.JSON, f.name) }

// compiled is a declaration joined with the schema.
type compiled struct {
	resource *schema.Resource
	fields   fields
	style    *model.Style
}

// compile joins a type's declaration with the table, once.
func (c *Catalog) compile(t *Type) (*compiled, error) {
	t.compileOnce.Do(func() {
		resource, err := c.Table.Resource(t.Name)
		if err == nil {
			t.compiled, err = compileType(t, resource)
		}
		t.compileErr = err
	})
	return t.compiled, t.compileErr
}

func compileType(t *Type, resource *schema.Resource) (*compiled, error) {
	root := &field{}
	byPath := map[string]*field{"": root}
	for _, path := range slices.Sorted(maps.Keys(resource.Attributes)) {
		f, err := newField(path, resource.Attributes[path])
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", t.Name, path, err)
		}
		owner := byPath[strings.TrimSuffix(strings.TrimSuffix(path, f.name), ".")]
		owner.children, byPath[path] = append(owner.children, f), f
	}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(t.Rules)), slices.Collect(maps.Keys(t.Set))) {
		if byPath[path] == nil {
			return nil, fmt.Errorf("the declaration of %s names %s, which the provider's schema does not have", t.Name, path)
		}
	}
	for path, rules := range t.Rules {
		for _, rule := range rules {
			rule(byPath[path])
		}
	}
	return &compiled{resource: resource, fields: root.children, style: styleOf(t, root.children)}, nil
}

func newField(path string, attribute *schema.Attribute) (f *field, err error) {
	f = &field{Attribute: *attribute, path: path, name: path[strings.LastIndex(path, ".")+1:]}
	if f.Sensitive {
		f.findSecret = wholeText
	}
	if f.Pattern != "" {
		if f.pattern, err = regexp.Compile(f.Pattern); err != nil {
			return nil, err
		}
	}
	if f.Default != nil {
		f.fallback, err = model.ParseJSON(string(f.Default))
	}
	return f, err
}

// leading are the attribute names that best introduce an object of any type.
var leading = []string{"name", "title", "ref", "description", "type", "kind", "enabled"}

func styleOf(t *Type, all fields) *model.Style {
	style := &model.Style{}
	var links []string
	for _, f := range all {
		switch template, set := t.Set[f.name]; {
		case set && (strings.HasPrefix(template, "{root") || template == "{owner}"):
			style.Shared = append(style.Shared, f.name)
		case set:
			links = append(links, f.name)
		}
		if f.Required {
			style.Required = append(style.Required, f.name)
		}
		if f.offered {
			style.Offered = append(style.Offered, f.name)
		}
	}
	style.Order = slices.Concat(style.Shared, links, t.Order, leading)
	return style
}
