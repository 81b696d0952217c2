package mappings

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Unknown stands in expected attributes for a value that a plan does not know yet.
const Unknown = model.Keyword("(known after apply)")

// Expected is what an object should be.
type Expected struct {
	// Attributes come from a state or a plan, or are the Values of an earlier Item.
	Attributes model.Object
	// Observed says that they are an earlier Item's, in which absent means null.
	Observed bool
	// Ignored are the entries of ignore_changes. The empty path is "all".
	Ignored []model.Path
	// Sensitive are places to hide besides those that the type declares.
	Sensitive []model.Path
}

// Edit is the kind of a Change.
type Edit string

const (
	// Updated is another value for an attribute, a map's key or an element. Either side may be null.
	Updated Edit = "updated"
	// Added is an element that only the live list has.
	Added Edit = "added"
	// Removed is an element that only the expected list has.
	Removed Edit = "removed"
	// Moved is an element at another place in the order. Changes within it come separately.
	Moved Edit = "moved"
)

// Change is one difference between what is expected and what is live.
type Change struct {
	Edit Edit
	// Path counts elements as the expected side does, and LivePath as the item's
	// Values do. Both end in the element's only position if it is Added or Removed.
	Path, LivePath model.Path
	// Expected and Live are literals and Blocks, without computed attributes and
	// nested defaults. An empty model.Variable stands for each secret.
	Expected, Live model.Value
	// Element names the nearest element on the path, if it has a name, a description or a ref.
	Element string
	// InSet says that the path leads through a set, whose positions mean nothing in code.
	InSet bool
}

// Sensitive reports whether a secret was taken out of either value.
func (c Change) Sensitive() bool {
	return model.Holds[model.Variable](c.Expected) || model.Holds[model.Variable](c.Live)
}

// Comparison is the result of Compare.
type Comparison struct {
	Changes []Change
	// Unchecked are the attributes of which one side does not know the value, and those that differ but are ignored.
	Unchecked []model.Path
}

// Compare finds the configurable attributes in which a converted item differs
// in meaning from what is expected. It changes neither.
func (c *Catalog) Compare(expected Expected, live *Item) (Comparison, error) {
	compiled, err := c.compile(live.Type)
	if err != nil {
		return Comparison{}, err
	}
	attributes, _ := plainCopy(expected.Attributes, compiled.fields, schema.Type(schema.Object), !expected.Observed).(model.Object)
	if respell := live.Type.Drift.Respell; respell != nil {
		respell(attributes, live)
	}
	for name := range live.Type.Set {
		if attributes[name] == nil || live.Values[name] == nil { // a resource may name its place in another way
			attributes[name] = live.Values[name]
		}
	}
	run := &comparer{expected: &expected, item: live, zeroIsAbsent: c.ZeroIsAbsent}
	run.object(attributes, live.Values, compiled.fields, position{})
	return run.Comparison, nil
}

type comparer struct {
	Comparison
	expected     *Expected
	item         *Item
	zeroIsAbsent bool
}

// position is a place on both sides at once. Its path is the expected side's.
type position struct {
	place
	live    model.Path
	element string
	// exact: the API returns only what the user set, so that false and 0 differ from null.
	exact bool
}

func (at position) attribute(f *field) position {
	at.place, at.live, at.exact = at.into(f), at.live.Attribute(f.name), at.exact || f.whole
	return at
}

func (at position) key(key string) position {
	at.path, at.live = at.path.Key(key), at.live.Key(key)
	return at
}

func (at position) index(expected, live int) position {
	at.path, at.live = at.path.Index(expected), at.live.Index(live)
	return at
}

// trial returns a comparer whose findings are thrown away.
func (c *comparer) trial() *comparer {
	return &comparer{expected: c.expected, item: c.item, zeroIsAbsent: c.zeroIsAbsent}
}

func (f *field) compared() bool {
	return f.configurable() && !f.omitted && (f.path != "id" || f.Required)
}

func (c *comparer) object(expected, live model.Object, all fields, at position) {
	for _, f := range all {
		want, recorded := expected[f.name]
		got := live[f.name]
		switch {
		case !f.compared() || (want == nil && got == nil):
		case f.Computed && f.name != "id" && echoesID(want, expected) && echoesID(got, live):
		case !recorded && !c.expected.Observed && f.Computed && f.fallback == nil:
			// The state is from a release of the provider that lacked the attribute.
			c.pass(got, at.attribute(f))
		default:
			c.attribute(want, got, f, at.attribute(f))
		}
	}
}

// echoesID reports whether a value is null or only the id that the API gave its object.
func echoesID(v model.Value, owner model.Object) bool {
	return v == nil || model.Equal(v, owner["id"])
}

func (c *comparer) attribute(want, got model.Value, f *field, at position) {
	switch {
	case c.absent(want) && (c.unrecorded(f, at) || at.masks(got)):
		c.pass(got, at)
	case c.absent(got) && (c.unreturned(f, at) || at.masks(want)), f.standIn != "" && want == model.String(f.standIn):
		c.pass(want, at)
	case want == nil && c.vacant(got, f, at), got == nil && c.vacant(want, f, at):
	case got == nil && c.setAside(at):
		c.pass(want, at)
	default:
		c.value(want, got, f, f.Type, at)
	}
}

func (c *comparer) absent(v model.Value) bool {
	return v == nil || (c.zeroIsAbsent && model.IsZero(v))
}

// unrecorded reports whether a state may lack an attribute that has a value.
func (c *comparer) unrecorded(f *field, at position) bool {
	if c.expected.Observed {
		return f.withheld
	}
	return f.NotReadBack || f.withheld || (f.Required && !c.zeroIsAbsent) ||
		slices.ContainsFunc(c.item.Lifecycle.Ignored, func(ignored model.Ignored) bool { return Within(at.live, ignored.Path) })
}

// unreturned reports whether the API may leave out an attribute that has a value.
func (c *comparer) unreturned(f *field, at position) bool {
	if c.expected.Observed {
		return false
	}
	return f.NotReadBack || f.withheld || f.JSON == "-" || at.sensitive ||
		(!c.zeroIsAbsent && (f.Required || !model.IsZero(f.fallback)))
}

// oneWay reports whether only one of a state and the API is likely to hold an attribute.
func (c *comparer) oneWay(f *field) bool {
	return !c.expected.Observed && (f.NotReadBack || f.withheld || f.Sensitive || f.JSON == "-")
}

// vacant reports whether a value says no more than leaving its attribute out.
func (c *comparer) vacant(v model.Value, f *field, at position) bool {
	object, isObject := v.(model.Object)
	switch {
	case v == nil || v == Unknown || model.Equal(v, f.fallback):
		return true
	case isObject && f.Type.Kind() == schema.Object:
		// An object without attributes says something by being there.
		return len(f.children) > 0 && !slices.ContainsFunc(f.children, func(child *field) bool {
			return child.compared() && !c.oneWay(child) && !c.vacant(object[child.name], child, at.attribute(child))
		})
	case !model.IsZero(f.fallback):
		return false
	}
	_, isList := v.(model.List)
	return model.IsEmpty(v) || (model.IsZero(v) && !isList && (!at.exact || f.omittedIfZero || c.zeroIsAbsent))
}

func (c *comparer) value(want, got model.Value, f *field, t schema.Type, at position) {
	wantObject, wantsObject := want.(model.Object)
	gotObject, gotAnObject := got.(model.Object)
	wantList, wantsList := want.(model.List)
	gotList, gotAList := got.(model.List)
	switch {
	case want == Unknown:
		c.pass(got, at)
	case wantsObject && gotAnObject && t.Kind() == schema.Object:
		c.object(wantObject, gotObject, f.children, at)
	case wantsObject && gotAnObject:
		c.members(wantObject, gotObject, f, t, at)
	case wantsList && (gotAList || (got == nil && len(f.children) > 0)):
		c.elements(wantList, gotList, f, t, at)
	case sameScalar(want, got, f, t):
	case at.concealed(got, want) || at.concealed(want, got):
		c.pass(want, at)
	default:
		c.report(Updated, want, got, f, t, at)
	}
}

// members compares a map, or an object of which the schema knows nothing.
func (c *comparer) members(want, got model.Object, f *field, t schema.Type, at position) {
	keys := maps.Clone(want)
	maps.Copy(keys, got)
	for _, key := range keys.Keys() {
		oneSided := want[key] == nil || got[key] == nil
		if t.Kind() != schema.Dynamic || !oneSided || !model.IsZero(want[key]) || !model.IsZero(got[key]) {
			c.value(want[key], got[key], f, elementType(t), at.key(key))
		}
	}
}

func elementType(t schema.Type) schema.Type {
	if t.Kind() == schema.Dynamic {
		return t
	}
	return t.Element()
}

// pass notes that a value could not be checked.
func (c *comparer) pass(known model.Value, at position) {
	if !model.IsZero(known) {
		c.Unchecked = append(c.Unchecked, at.path)
	}
}

func (c *comparer) report(edit Edit, want, got model.Value, f *field, t schema.Type, at position) {
	if slices.ContainsFunc(c.expected.Ignored, func(ignored model.Path) bool { return Within(at.path, ignored) }) {
		c.Unchecked = append(c.Unchecked, at.path)
		return
	}
	change := Change{Edit: edit, Path: at.path, LivePath: at.live, Element: at.element, InSet: at.inSet}
	change.Expected, change.Live = c.shown(want, f, t, at), c.shown(got, f, t, at)
	if _, isText := want.(model.String); isText && got != nil && change.Sensitive() { // one may give the other away
		change.Expected, change.Live = model.Variable{}, model.Variable{}
	}
	c.Changes = append(c.Changes, change)
}

// Within reports whether a path is, or leads on from, another. As in HCL, a key
// and an attribute of one name are the same step.
func Within(path, outer model.Path) bool {
	return len(path) >= len(outer) && slices.EqualFunc(path[:len(outer)], outer, func(a, b model.Step) bool {
		return a.Name == b.Name && a.Index == b.Index
	})
}
