package addrs

import (
	"cmp"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// Key tells the instances of one block apart: a number under count, a string under for_each.
type Key struct {
	kind  keyKind
	index int
	text  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	intKey
	stringKey
)

// NoKey is the key of the only instance of a block without count or for_each.
var NoKey Key

// IntKey returns the key of an instance of count.
func IntKey(index int) Key { return Key{kind: intKey, index: index} }

// StringKey returns the key of an instance of for_each. The empty string is a key too.
func StringKey(text string) Key { return Key{kind: stringKey, text: text} }

// KeyOf returns the key that a value names, and false unless it is a known string or whole number.
func KeyOf(value cty.Value) (Key, bool) {
	value, _ = value.Unmark()
	if !value.IsKnown() || value.IsNull() {
		return NoKey, false
	}
	switch value.Type() {
	case cty.String:
		return StringKey(value.AsString()), true
	case cty.Number:
		index, accuracy := value.AsBigFloat().Int64()
		return IntKey(int(index)), accuracy == big.Exact
	}
	return NoKey, false
}

// Value is count.index or each.key. It is null for NoKey.
func (k Key) Value() cty.Value {
	switch k.kind {
	case intKey:
		return cty.NumberIntVal(int64(k.index))
	case stringKey:
		return cty.StringVal(k.text)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// Text returns the string of a for_each key, and false for any other key.
func (k Key) Text() (string, bool) { return k.text, k.kind == stringKey }

// String spells the key with its brackets. It is empty for NoKey.
func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case stringKey:
		return "[" + model.Quote(k.text) + "]"
	}
	return ""
}

// Compare orders keys: none, then numbers, then strings.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), cmp.Compare(k.text, other.text))
}
