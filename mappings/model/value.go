// Package model describes a Terraform configuration without reference to any
// platform or syntax. Mappers build it; the emitter and the reports read it.
package model

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Value is a literal or an expression. A nil Value is null, which differs from
// false, 0, "", [] and {}. API responses and states are read into the literal
// kinds, so one set of helpers serves all three.
type Value interface{ isValue() }

type (
	// Bool is a literal boolean.
	Bool bool
	// Number is a literal in JSON's number syntax. Text keeps every digit.
	Number string
	// String is literal text: template markers in it have no meaning.
	String string
	// List is a sequence, whether the schema calls it a list, a set or a tuple.
	List []Value
	// Object is an object or a map.
	Object map[string]Value
)

func (Bool) isValue()   {}
func (Number) isValue() {}
func (String) isValue() {}
func (List) isValue()   {}
func (Object) isValue() {}

// Int returns n as a Number.
func Int(n int64) Number { return Number(strconv.FormatInt(n, 10)) }

// Strings returns texts as a List.
func Strings(texts ...string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = String(text)
	}
	return list
}

// Float returns the nearest float64.
func (n Number) Float() float64 {
	f, _ := strconv.ParseFloat(string(n), 64) // out of range gives ±Inf, which still orders correctly
	return f
}

// Keys returns the object's keys in sorted order.
func (o Object) Keys() []string {
	keys := slices.AppendSeq(slices.Grow([]string(nil), len(o)), maps.Keys(o))
	slices.Sort(keys)
	return keys
}

// At follows a dotted path of keys. It is null where the path leads nowhere.
func (o Object) At(dotted string) Value {
	first, rest, nested := strings.Cut(dotted, ".")
	if !nested {
		return o[first]
	}
	inner, _ := o[first].(Object)
	return inner.At(rest)
}

// Text is the scalar at a dotted path as text, or "".
func (o Object) Text(dotted string) string { return Text(o.At(dotted)) }

// Flag reports whether the value at a dotted path is true.
func (o Object) Flag(dotted string) bool {
	flag, _ := o.At(dotted).(Bool)
	return bool(flag)
}

// Object is the object at a dotted path, or nil. It is not a copy.
func (o Object) Object(dotted string) Object {
	inner, _ := o.At(dotted).(Object)
	return inner
}

// List is the list at a dotted path, or nil. It is not a copy.
func (o Object) List(dotted string) List {
	list, _ := o.At(dotted).(List)
	return list
}

// Objects returns the objects in the list at a dotted path. They are not copies.
func (o Object) Objects(dotted string) []Object {
	var objects []Object
	for _, element := range o.List(dotted) {
		if object, ok := element.(Object); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// Pick returns a new object with those of the keys that o has.
func (o Object) Pick(keys ...string) Object {
	picked := make(Object, len(keys))
	for _, key := range keys {
		if value, ok := o[key]; ok {
			picked[key] = value
		}
	}
	return picked
}

// Text returns a string, number or boolean as text, and "" for anything else.
func Text(v Value) string {
	switch v := v.(type) {
	case String:
		return string(v)
	case Number:
		return string(v)
	case Bool:
		return strconv.FormatBool(bool(v))
	}
	return ""
}

// IsZero reports whether v is null, false, 0, "", or holds nothing but those.
func IsZero(v Value) bool {
	switch v := v.(type) {
	case nil:
		return true
	case Bool:
		return !bool(v)
	case Number:
		return v.Float() == 0
	case String:
		return v == ""
	case List:
		return !slices.ContainsFunc(v, func(element Value) bool { return !IsZero(element) })
	case Object:
		return IsZero(List(slices.Collect(maps.Values(v))))
	}
	return false
}

// IsEmpty reports whether v is null, "", [] or {}.
func IsEmpty(v Value) bool {
	switch v := v.(type) {
	case String:
		return v == ""
	case List:
		return len(v) == 0
	case Object:
		return len(v) == 0
	case Blocks:
		return len(v) == 0
	}
	return v == nil
}

// Equal reports whether a and b are the same value. Numbers compare by
// magnitude, so 1 equals 1.0; lists compare in order.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case Number:
		b, ok := b.(Number)
		return ok && (a == b || sameMagnitude(a, b))
	case List:
		b, ok := b.(List)
		return ok && slices.EqualFunc(a, b, Equal)
	case Object:
		b, ok := b.(Object)
		return ok && maps.EqualFunc(a, b, Equal)
	case Blocks:
		b, ok := b.(Blocks)
		return ok && Equal(List(a), List(b))
	case Template:
		b, ok := b.(Template)
		return ok && Equal(List(a), List(b))
	case Call:
		b, ok := b.(Call)
		return ok && a.Function == b.Function && Equal(a.Arguments, b.Arguments)
	}
	return a == b
}

func sameMagnitude(a, b Number) bool {
	const precision = 512 // what Terraform keeps
	x, _, errX := big.ParseFloat(string(a), 10, precision, big.ToNearestEven)
	y, _, errY := big.ParseFloat(string(b), 10, precision, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}
