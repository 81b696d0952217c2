package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// Origin is a place where a value, or a part of a computed one, was written. With
// Options.Origins it is a cty mark of type *Origin.
//
// Only leaves carry origins: primitives, null, unknown values and empty collections. cty passes
// a collection's marks to each element that is read, which would make them grow as n². For the
// same reason keys and conditions pass none on. Origins are candidates: to know that an edit
// has the wanted effect, evaluate again.
type Origin struct {
	Kind Kind
	File string
	// Expr is the literal: a number with its sign, a boolean, null, [], {}, a whole string or heredoc
	// without interpolation, or one literal part of a template. It is nil for the content of a file.
	Expr hcl.Expression
	// Format is "yaml", "json" or "csv" for a leaf that was decoded from File, or from the string Expr.
	Format string
	// Path leads to that leaf in the document. In CSV it is the row, without the header, and the column.
	Path model.Path
	// Default is the variable whose default this is. Without an Expr, the value is that of an
	// optional() attribute of its type which was left out.
	Default *Variable
	// Value and Of are set by the kinds that say so.
	Value cty.Value
	Of    *Origin
}

// maxOrigins bounds the origins of one computed leaf.
const maxOrigins = 1000

// members is the mark of a set. Its elements cannot carry marks, so this holds them as they would be.
type members struct{ elements []cty.Value }

// Origins returns the origins of every leaf in a value, in the order of their places. They are of
// the kinds that are given, or else Literal.
func Origins(value cty.Value, kinds ...Kind) []*Origin {
	found := map[*Origin]bool{}
	eachOrigin(value, func(origin *Origin) bool {
		if slices.Contains(kinds, origin.Kind) || (kinds == nil && origin.Kind == Literal) {
			found[origin] = true
		}
		return true
	})
	return slices.SortedFunc(maps.Keys(found), compareOrigins)
}

// Members returns the elements of a known list, tuple or set, with their origins.
func Members(collection cty.Value) []cty.Value { return membersOf(collection) }

func compareOrigins(a, b *Origin) int {
	if a.Of != nil && b.Of != nil {
		return compareOrigins(a.Of, b.Of)
	}
	offset := func(origin *Origin) int {
		if origin.Expr == nil {
			return -1
		}
		return origin.Expr.Range().Start.Byte
	}
	if order := cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(offset(a), offset(b))); order != 0 {
		return order
	}
	return cmp.Compare(a.Path.String(), b.Path.String())
}

// eachOrigin stops, and returns false, when yield does.
func eachOrigin(value cty.Value, yield func(*Origin) bool) bool {
	for origin := range cty.ValueMarksOfType[*Origin](value) {
		if !yield(origin) {
			return false
		}
	}
	if isLeaf(value) {
		return true
	}
	for _, element := range membersOf(value) {
		if !eachOrigin(element, yield) {
			return false
		}
	}
	return true
}

func isLeaf(value cty.Value) bool {
	if value.Type().IsPrimitiveType() || !value.IsKnown() || value.IsNull() {
		return true // taking the marks off would copy them
	}
	value, _ = value.Unmark()
	return !value.CanIterateElements() || value.LengthInt() == 0
}

// withoutMarks drops a value's own marks, and keeps those of its elements.
func withoutMarks(value cty.Value) cty.Value {
	plain, _ := value.Unmark()
	return plain
}

func (s scope) hasOrigins() bool { return s.module.origins }

func (s scope) unmarkDeep(value cty.Value) cty.Value {
	if s.hasOrigins() {
		value, _ = value.UnmarkDeep()
	}
	return value
}

func (s scope) marksOf(values ...cty.Value) cty.ValueMarks {
	if !s.hasOrigins() {
		return nil
	}
	return leafMarks(values...)
}

// leafMarks returns the marks for a leaf that was computed from values.
func leafMarks(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for _, value := range values {
		eachOrigin(value, func(origin *Origin) bool {
			marks[origin] = struct{}{}
			return len(marks) < maxOrigins
		})
	}
	return marks
}

// membersOf returns the elements of a known collection, in order.
func membersOf(collection cty.Value) []cty.Value {
	plain, marks := collection.Unmark()
	for mark := range marks {
		if set, ok := mark.(*members); ok && plain.Type().IsSetType() {
			return set.elements
		}
	}
	return plain.AsValueSlice()
}

// setOf returns the set of one or more elements of the same type.
func setOf(elements []cty.Value) cty.Value {
	if !slices.ContainsFunc(elements, cty.Value.ContainsMarked) {
		return cty.SetVal(elements)
	}
	plain := make([]cty.Value, len(elements))
	for i, element := range elements {
		plain[i], _ = element.UnmarkDeep()
	}
	return poolOf(elements).restore(cty.SetVal(plain))
}

// pool finds a marked value by its unmarked twin. It gives the origins back to elements
// that a function has sorted, filtered or put into a set.
type pool map[int][]twins

type twins struct{ plain, marked cty.Value }

func poolOf(values []cty.Value) pool {
	p := pool{}
	for _, marked := range values {
		plain, _ := marked.UnmarkDeep()
		hash := plain.Hash()
		same := slices.IndexFunc(p[hash], func(known twins) bool { return known.plain.RawEquals(plain) })
		switch {
		case same < 0:
			p[hash] = append(p[hash], twins{plain, marked})
		case isLeaf(plain) && len(p[hash][same].marked.Marks()) < fewOrigins:
			p[hash][same].marked = p[hash][same].marked.WithSameMarks(marked)
		}
	}
	return p
}

// fewOrigins is as many origins as each element of a large collection can afford.
const fewOrigins = 8

// restore returns an unmarked value with the origins that the pool has for it or its elements.
func (p pool) restore(value cty.Value) cty.Value {
	for _, known := range p[value.Hash()] {
		if known.plain.RawEquals(value) {
			return known.marked
		}
	}
	return mapElements(value, func(_, element cty.Value) cty.Value { return p.restore(element) })
}

// mapElements returns an unmarked collection with each element replaced by one that differs
// only by its marks. A leaf is returned as it is.
func mapElements(collection cty.Value, change func(key, element cty.Value) cty.Value) cty.Value {
	if isLeaf(collection) {
		return collection
	}
	ty := collection.Type()
	if ty.IsObjectType() || ty.IsMapType() {
		byKey := make(map[string]cty.Value, collection.LengthInt())
		for key, element := range collection.Elements() {
			byKey[key.AsString()] = change(key, element)
		}
		if ty.IsMapType() {
			return cty.MapVal(byKey)
		}
		return cty.ObjectVal(byKey)
	}
	elements := make([]cty.Value, 0, collection.LengthInt())
	for key, element := range collection.Elements() {
		elements = append(elements, change(key, element))
	}
	switch {
	case ty.IsListType():
		return cty.ListVal(elements)
	case ty.IsSetType():
		return collection.Mark(&members{elements})
	}
	return cty.TupleVal(elements)
}

// markLeaves adds marks to every leaf of a value.
func markLeaves(value cty.Value, marks cty.ValueMarks) cty.Value {
	if isLeaf(value) {
		return value.WithMarks(marks)
	}
	return mapElements(withoutMarks(value), func(_, element cty.Value) cty.Value { return markLeaves(element, marks) })
}

// tidy takes from a collection the marks that cty has lifted onto it from its sources.
// A set gets back the origins of its elements.
func (s scope) tidy(value cty.Value, sources ...cty.Value) cty.Value {
	if !s.hasOrigins() || isLeaf(value) {
		return value
	}
	plain := withoutMarks(value)
	if !plain.Type().IsSetType() {
		return plain
	}
	return poolOf(elementsIn(sources)).restore(plain)
}

func elementsIn(values []cty.Value) []cty.Value {
	var elements []cty.Value
	for _, value := range values {
		if !isLeaf(value) {
			elements = append(elements, membersOf(value)...)
		}
	}
	return elements
}
