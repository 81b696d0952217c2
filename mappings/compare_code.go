package mappings

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// CodeComparison says how a resource's configuration stands to the live object
// and to its state. Each Path counts elements as the configuration does.
type CodeComparison struct {
	// Pending is how the live object differs from the configuration.
	Pending []Change
	// Unapplied is how the state differs from the configuration.
	Unapplied []Change
	// Shifted names the attributes whose lists the comparison has shortened, so
	// that their positions are not those of the configuration.
	Shifted map[string]bool
}

// CompareCode compares what a configuration says, with Unknown for what cannot
// be worked out. As in a plan, the state fills in each computed attribute that
// the configuration leaves out; it also stands in for each Unknown.
func (c *Catalog) CompareCode(code model.Object, state Expected, live *Item) (result CodeComparison, err error) {
	recorded, err := c.Recorded(live, state.Attributes)
	if err != nil {
		return result, err
	}
	filler := &comparer{expected: &Expected{}, item: recorded, zeroIsAbsent: c.ZeroIsAbsent}
	state.Attributes = filler.fillObject(code, recorded.Values, live.Type.compiled.fields)
	pending, err := c.Compare(state, live)
	if err != nil {
		return result, err
	}
	unapplied, err := c.Compare(state, recorded)
	return CodeComparison{Pending: pending.Changes, Unapplied: unapplied.Changes, Shifted: shifted(state.Attributes, live)}, err
}

// Recorded returns a live item as a state's attributes describe it. The type's Adjust has no say in it.
func (c *Catalog) Recorded(live *Item, attributes model.Object) (*Item, error) {
	compiled, err := c.compile(live.Type)
	if err != nil {
		return nil, err
	}
	item := &Item{Type: live.Type, Root: live.Root, ImportID: live.ImportID}
	item.Values, _ = plainCopy(attributes, compiled.fields, schema.Type(schema.Object), true).(model.Object)
	item.Attributes = (&draft{item: item, zeroIsAbsent: c.ZeroIsAbsent}).object(item.Values, compiled.fields, place{})
	return item, nil
}

func (c *comparer) fillObject(code, state model.Object, all fields) model.Object {
	filled := model.Object{}
	for _, f := range all {
		recorded, known := state[f.name]
		switch written := code[f.name]; {
		case written != nil:
			filled[f.name] = c.fill(written, recorded, f, f.Type)
		case known && f.Computed && f.fallback == nil:
			filled[f.name] = recorded
		}
	}
	return filled
}

func (c *comparer) fill(code, state model.Value, f *field, t schema.Type) model.Value {
	switch code := code.(type) {
	case model.Keyword:
		return state
	case model.Object:
		recorded, _ := state.(model.Object)
		if t.Kind() == schema.Object {
			return c.fillObject(code, recorded, f.children)
		}
		filled := maps.Clone(code)
		for key, member := range code {
			filled[key] = c.fill(member, recorded[key], f, elementType(t))
		}
		return filled
	case model.List:
		recorded, _ := state.(model.List)
		filled := slices.Clone(code)
		for i, j := range c.pair(code, recorded, f, t, position{}).partner {
			if j != unpaired {
				filled[i] = c.fill(code[i], recorded[j], f, elementType(t))
			}
		}
		return filled
	}
	return code
}

func shifted(attributes model.Object, live *Item) map[string]bool {
	names := map[string]bool{}
	if respell := live.Type.Drift.Respell; respell != nil {
		respelt, _ := plainCopy(attributes, live.Type.compiled.fields, schema.Type(schema.Object), false).(model.Object)
		respell(respelt, live)
		for name := range attributes {
			names[name] = len(respelt.List(name)) < len(attributes.List(name))
		}
	}
	return names
}

// fieldAt returns the attribute that a path leads to or into, and whether it ends there.
func (item *Item) fieldAt(path model.Path) (f *field, exact bool) {
	all := item.Type.compiled.fields
	for _, step := range path {
		if exact = !step.Key && !step.IsIndex() && all.named(step.Name) != nil; exact {
			f = all.named(step.Name)
			all = f.children
		}
	}
	return f, exact
}

// IsDefault reports whether a value is the provider's default for the attribute at a path.
func (item *Item) IsDefault(path model.Path, v model.Value) bool {
	f, exact := item.fieldAt(path)
	return exact && f.fallback != nil && model.Equal(v, f.fallback)
}

// MayRefer reports whether the attribute at a path, or one within it, is declared to hold such a reference.
func (item *Item) MayRefer(path model.Path, to model.Reference) bool {
	f, _ := item.fieldAt(path)
	return f != nil && f.mayRefer(target{to.To.Type, to.Attribute})
}

func (f *field) mayRefer(to target) bool {
	return slices.ContainsFunc(f.references, func(r reference) bool { return r.target == to }) ||
		slices.ContainsFunc(f.children, func(child *field) bool { return child.mayRefer(to) })
}

// HoldAt returns the hold that is about the attribute at a path, or one within it, or "".
func (item *Item) HoldAt(path model.Path) string {
	if f, _ := item.fieldAt(path); f != nil {
		for _, hold := range item.Holds {
			if strings.HasPrefix(hold, f.path+":") || strings.HasPrefix(hold, f.path+".") {
				return hold
			}
		}
	}
	return ""
}

// Style says how the item's attributes are best laid out.
func (item *Item) Style() *model.Style { return item.Type.compiled.style }

// SecretsIn returns the secrets among the attributes that a state has for a resource of a declared type.
func (c *Catalog) SecretsIn(typeName string, attributes model.Object) (secrets []string) {
	if item, err := c.Recorded(&Item{Type: c.Type(typeName)}, attributes); err == nil {
		for variable := range model.Find[model.Variable](item.Attributes) {
			secrets = append(secrets, variable.Secret)
		}
	}
	return secrets
}
