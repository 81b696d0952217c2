// Package compare finds where two values differ: by meaning, led by a resource's
// fields, or exactly. Package mappings documents Expected, Change and the edits.
package compare

import (
	"maps"
	"slices"
	"sync"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Unknown stands for a value that a plan does not know yet.
const Unknown = model.Keyword("(known after apply)")

// The kinds of Change.
const (
	Updated = "updated"
	Added   = "added"
	Removed = "removed"
	Moved   = "moved"
)

// Expected is what an object should be.
type Expected struct {
	Attributes model.Object
	// Observed says that the attributes are an earlier reading of the API, and not a state's.
	Observed           bool
	Ignored, Sensitive []model.Path
}

// Live is an object as it is, with what its type declares.
type Live struct {
	Values model.Object
	// Body is the API's answer, before it was reshaped.
	Body string
	// Ignored is what generated configuration would name in ignore_changes.
	Ignored []model.Ignored

	Fields fields.List
	// Unordered names, by dotted path, the lists whose order means nothing.
	Unordered []string
	// ElementKeys gives, by the dotted path of a list, the attributes that identify its elements.
	ElementKeys map[string][]string
	// SameText, if set, reports whether two texts are spellings of one value of the attribute at a dotted path.
	SameText     func(path, a, b string) bool
	ZeroIsAbsent bool
	// NullIsUnread says that a null scalar is one that the provider does not read, and not one that is unset.
	NullIsUnread bool
	// Secrets holds the texts to hide besides those that the fields find.
	Secrets map[string]bool
}

// Change is one difference.
type Change struct {
	Edit           string
	Path, LivePath model.Path
	Expected, Live model.Value
	Element        string
	InSet          bool
}

// Result is the differences, and the places that could not be compared.
type Result struct {
	Changes   []Change
	Unchecked []model.Path
}

// ByMeaning finds the settable attributes in which a live object differs from what is expected.
func ByMeaning(expected Expected, live Live) Result {
	c := newComparer(expected, live)
	c.object(expected.Attributes, live.Values, live.Fields, position{})
	return c.Result
}

// Exactly finds the places in which two literals differ. Every change is Updated:
// elements pair by position, and an empty collection differs from another as a whole.
func Exactly(before, after model.Value) []Change {
	c := newComparer(Expected{}, Live{})
	c.exact = true
	c.value(before, after, &fields.Field{}, schema.Type(schema.Dynamic), position{})
	return c.Changes
}

// Documents finds the places in which two JSON documents differ. Lists are sets, a
// single value is a list of one, and an empty member differs from an absent one.
func Documents(before, after model.Value) []Change {
	root := &fields.Field{}
	c := newComparer(Expected{}, Live{
		Unordered:   []string{root.Path},
		ElementKeys: map[string][]string{root.Path: {"Sid"}},
	})
	c.document = true
	c.value(before, after, root, schema.Type(schema.Dynamic), position{})
	return c.Changes
}

type comparer struct {
	Result
	expected Expected
	live     Live
	// exact and document are set by Exactly and by Documents.
	exact, document bool
	// body parses Live.Body, once.
	body func() (model.Value, error)
}

func newComparer(expected Expected, live Live) *comparer {
	body := sync.OnceValues(func() (model.Value, error) { return model.ParseJSON(live.Body) })
	return &comparer{expected: expected, live: live, body: body}
}

// position is a place on both sides at once. Its Path is the expected side's.
type position struct {
	fields.Place
	live    model.Path
	element string
	// whole says that the API returns only what the user set here, so that false and 0 differ from null.
	whole bool
}

func (at position) attribute(f *fields.Field, owners ...model.Object) position {
	at.Place = at.Attribute(f).NamedIn(f, owners...)
	at.live = at.live.Attribute(f.Name)
	at.whole = at.whole || f.Whole
	return at
}

func (at position) key(key string) position {
	at.Place = at.Key(key)
	at.live = at.live.Key(key)
	return at
}

func (at position) index(expected, live int) position {
	at.Path = at.Path.Index(expected)
	at.live = at.live.Index(live)
	return at
}

func (c *comparer) object(expected, live model.Object, all fields.List, at position) {
	for _, f := range all {
		want, recorded := expected[f.Name]
		got := live[f.Name]
		switch {
		case f.Omitted && f.Configurable() && !model.Equal(want, got):
			c.noteUnchecked(want, at.attribute(f))
		case !f.Settable() || (want == nil && got == nil):
		case f.Computed && f.Name != "id" && echoesID(want, expected) && echoesID(got, live):
		case !recorded && !c.expected.Observed && f.Computed && f.DefaultValue == nil:
			// The state is from a release of the provider that lacked the attribute.
			c.noteUnchecked(got, at.attribute(f))
		default:
			c.attribute(want, got, f, at.attribute(f, expected, live))
		}
	}
}

// echoesID reports whether a value is null or only the id that the API gave its object.
func echoesID(v model.Value, owner model.Object) bool {
	return v == nil || model.Equal(v, owner["id"])
}

func (c *comparer) attribute(want, got model.Value, f *fields.Field, at position) {
	switch {
	case c.absent(want) && (c.stateMayLack(f, at) || at.IsMasked(got)):
		c.noteUnchecked(got, at)
	case c.absent(got) && (c.apiMayOmit(f, at) || at.IsMasked(want)):
		c.noteUnchecked(want, at)
	case got == nil && c.live.NullIsUnread && !c.expected.Observed && model.Text(want) != "":
		c.noteUnchecked(want, at)
	case f.StandIn != "" && want == model.String(f.StandIn):
		c.noteUnchecked(want, at)
	case want == nil && c.sameAsAbsent(got, f, at), got == nil && c.sameAsAbsent(want, f, at):
	case got == nil && c.droppedByReshape(at):
		c.noteUnchecked(want, at)
	default:
		c.value(want, got, f, f.Type, at)
	}
}

func (c *comparer) value(want, got model.Value, f *fields.Field, t schema.Type, at position) {
	wantObject, wantsObject := want.(model.Object)
	gotObject, gotAnObject := got.(model.Object)
	wantList, wantsList := want.(model.List)
	gotList, gotAList := got.(model.List)
	descend := !c.exact || (!model.IsEmpty(want) && !model.IsEmpty(got))
	switch {
	case want == Unknown:
		c.noteUnchecked(got, at)
	case wantsObject && gotAnObject && t.Kind() == schema.Object:
		c.object(wantObject, gotObject, f.Children, at)
	case descend && wantsObject && gotAnObject:
		c.members(wantObject, gotObject, f, t, at)
	case descend && wantsList && (gotAList || (got == nil && len(f.Children) > 0)):
		c.elements(wantList, gotList, f, t, at)
	case c.document && wantsList != gotAList && want != nil && got != nil:
		c.elements(asList(want), asList(got), f, t, at)
	case at.IsMasked(want) && at.IsMasked(got):
		c.noteUnchecked(want, at)
	case model.Equal(want, got):
	case c.exact:
		c.report(Updated, want, got, f, t, at)
	case c.sameScalar(want, got, f, t):
	case at.isMaskOf(got, want) || at.isMaskOf(want, got):
		c.noteUnchecked(want, at)
	default:
		c.report(Updated, want, got, f, t, at)
	}
}

// members compares a map, or an object of which the schema knows nothing. In the latter, zero means absent.
func (c *comparer) members(want, got model.Object, f *fields.Field, t schema.Type, at position) {
	keys := maps.Clone(want)
	maps.Copy(keys, got)
	for _, key := range keys.Keys() {
		zeroOrAbsent := (want[key] == nil && model.IsZero(got[key])) || (got[key] == nil && model.IsZero(want[key]))
		if c.exact || c.document || t.Kind() != schema.Dynamic || !zeroOrAbsent {
			c.value(want[key], got[key], f, elementType(t), at.key(key))
		}
	}
}

func asList(v model.Value) model.List {
	if list, isList := v.(model.List); isList {
		return list
	}
	return model.List{v}
}

func elementType(t schema.Type) schema.Type {
	if t.Kind() == schema.Dynamic {
		return t
	}
	return t.Element()
}

// noteUnchecked records a place whose value only one side knows, unless that is zero.
func (c *comparer) noteUnchecked(known model.Value, at position) {
	if !model.IsZero(known) {
		c.Unchecked = append(c.Unchecked, at.Path)
	}
}

func (c *comparer) report(edit string, want, got model.Value, f *fields.Field, t schema.Type, at position) {
	if slices.ContainsFunc(c.expected.Ignored, at.Path.Within) {
		c.Unchecked = append(c.Unchecked, at.Path)
		return
	}
	change := Change{
		Edit: edit, Path: at.Path, LivePath: at.live, Element: at.element, InSet: at.InSet,
		Expected: c.shown(want, f, t, at), Live: c.shown(got, f, t, at),
	}
	_, isText := want.(model.String)
	if isText && got != nil && model.Holds[model.Variable](model.List{change.Expected, change.Live}) {
		// Either text may give the other's secret away.
		change.Expected, change.Live = model.Variable{}, model.Variable{}
	}
	c.Changes = append(c.Changes, change)
}
