package mappings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// field is what a Rule amends.
type field fields.Field

// compiled is a declaration joined with the schema.
type compiled struct {
	resource *schema.Resource
	fields   fields.List
	style    *model.Style
}

// compile joins a type's declaration with the table, once.
func (c *Catalog) compile(t *Type) (*compiled, error) {
	t.compileOnce.Do(func() {
		resource, err := c.Table.Resource(t.Name)
		if err == nil {
			t.compiled, err = compileType(t, resource)
		}
		if err == nil {
			c.explainIDs(t.Name, t.compiled.fields)
		}
		t.compileErr = err
	})
	return t.compiled, t.compileErr
}

func compileType(t *Type, resource *schema.Resource) (*compiled, error) {
	all, err := fields.Build(resource)
	if err != nil {
		return nil, fmt.Errorf("%s.%w", t.Name, err)
	}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(t.Rules)), slices.Collect(maps.Keys(t.Set))) {
		if resource.Attributes[path] == nil {
			const message = "the declaration of %s names %s, which the provider's schema does not have"
			return nil, fmt.Errorf(message, t.Name, path)
		}
	}
	for path, rules := range t.Rules {
		f, _ := all.At(model.PathTo(path))
		for _, rule := range rules {
			rule((*field)(f))
		}
	}
	return &compiled{resource: resource, fields: all, style: styleOf(t, all)}, nil
}

// leading are the attribute names that best introduce an object of any type.
var leading = []string{"name", "title", "ref", "description", "type", "kind", "enabled"}

func styleOf(t *Type, all fields.List) *model.Style {
	style := &model.Style{}
	var links []string
	for _, f := range all {
		template, set := t.Set[f.Name]
		if strings.HasPrefix(template, "{root") || template == "{owner}" {
			style.Shared = append(style.Shared, f.Name)
		} else if set {
			links = append(links, f.Name)
		}
		if f.Required {
			style.Required = append(style.Required, f.Name)
		}
		if f.Offered {
			style.Offered = append(style.Offered, f.Name)
		}
	}
	style.Order = slices.Concat(style.Shared, links, t.Order, leading)
	return style
}

// Style says how the item's attributes are best laid out.
func (item *Item) Style() *model.Style { return item.Type.compiled.style }

// IsDefault reports whether a value is the provider's default for the attribute at a path.
func (item *Item) IsDefault(path model.Path, v model.Value) bool {
	f, exact := item.Type.compiled.fields.At(path)
	return exact && f.DefaultValue != nil && model.Equal(v, f.DefaultValue)
}

// MayRefer reports whether the attribute at a path, or one within it, is declared to hold such a reference.
func (item *Item) MayRefer(path model.Path, to model.Reference) bool {
	f, _ := item.Type.compiled.fields.At(path)
	if f != nil && item.Type.Solved != nil { // its references are inferred
		return true
	}
	return f != nil && f.MayRefer(fields.Target{Type: to.To.Type, Attribute: to.Attribute})
}
